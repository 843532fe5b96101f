"""A dictionary in the analyzer's tokens, as the translator uses it."""

from collections.abc import Iterable
from functools import cache
from itertools import compress
from typing import NamedTuple

from ..._core.entries import plain_pairs
from ..._core.tokens import Splitter, fold, fold_term
from .._alignment.corpus import Corpus
from .._reading.literals import MASKS, mask
from .._terms.phrases import find_terms, sentences_with

Words = tuple[str, ...]
Row = tuple[str, str, str]  # source, target and origin

_FROM_TEXT = "titles", "learned", "reversed_learned"  # origins whose entries have no marks


class Sense(NamedTuple):
    words: Words
    forms: Words  # masked
    origin: str


Lexicon = dict[Words, list[Sense]]


def read_lexicon(rows: list[Row], split: tuple[Splitter, Splitter], corpus: Corpus) -> Lexicon:
    """Each source term's senses: approved ones, and then the rest as they were given."""

    @cache
    def analyze(text: str, side: int) -> tuple[Words, Words, list[str]]:
        text, literals = mask(text)
        forms = tuple(split[side](text))
        return with_literals(map(fold, forms), literals), forms, literals

    lexicon: Lexicon = {}
    rows = _without_marks(rows, split, corpus)
    for source, target, origin in sorted(rows, key=lambda row: row[2] != "approved"):
        (term, _, literals), (words, forms, target_literals) = (
            analyze(source, 0),
            analyze(target, 1),
        )
        if term and words and literals == target_literals:
            lexicon.setdefault(term, []).append(Sense(words, forms, origin))
    return lexicon


def with_literals(words: Iterable[str], literals: list[str]) -> Words:
    remaining = iter(literals)
    return tuple(next(remaining, word) if word in MASKS else word for word in words)


def _without_marks(rows: list[Row], split: tuple[Splitter, Splitter], corpus: Corpus) -> list[Row]:
    """Read "chien {m}, cabot" as plain words, unless the text translates its source just so."""
    plain = {row[:2]: plain_pairs(*row[:2]) for row in rows if row[2] not in _FROM_TEXT}
    plain = {pair: pairs for pair, pairs in plain.items() if pairs != [pair]}
    if not plain:
        return rows
    present = []
    for side, one, texts in zip(corpus, split, zip(*plain, strict=True), strict=True):
        number: dict[Words, int] = {}
        terms = [number.setdefault(fold_term(text, one), len(number)) for text in texts]
        present.append(sentences_with(side, *find_terms(side, list(number)), len(number))[terms])
    is_phrase = 2 * present[0].multiply(present[1]).getnnz(axis=1) > present[0].getnnz(axis=1)
    plain = dict(compress(plain.items(), ~is_phrase))
    return [(*pair, row[2]) for row in rows for pair in plain.get(row[:2], [row[:2]])]


def find_run(items: list | tuple, run: tuple) -> list[int]:
    """Where the run begins among the items."""
    return [
        at
        for at, item in enumerate(items)
        if item == run[0] and tuple(items[at : at + len(run)]) == run
    ]
