"""A dictionary in the analyzer's tokens, as the translator uses it."""

from typing import Any, NamedTuple

from ..._core.tokens import PLACEHOLDER, Splitter, fold, fold_term
from .._terms.dictionaries import entries

Words = tuple[str, ...]


class Sense(NamedTuple):
    words: Words
    forms: Words
    origin: str


Lexicon = dict[Words, list[Sense]]


def read_lexicon(dictionary: Any, titles: Any, split: tuple[Splitter, Splitter]) -> Lexicon:
    """Each source term's senses: approved ones, then titles, then the rest as they were given."""
    rows = [(source, target, "titles") for source, target, _ in entries(titles, "titles")]
    rows += entries(dictionary, "dictionary")
    lexicon: Lexicon = {}
    for source, target, origin in sorted(rows, key=lambda row: row[2] != "approved"):
        term, forms = fold_term(source, split[0]), tuple(split[1](target))
        words = tuple(map(fold, forms))
        if term and words and placeholders(term) == placeholders(words):
            lexicon.setdefault(term, []).append(Sense(words, forms, origin))
    return lexicon


def placeholders(words: Words) -> list[str]:
    """In order, since printf fills them in order."""
    return [word for word in words if PLACEHOLDER.fullmatch(word)]


def find_run(items: list | tuple, run: tuple) -> list[int]:
    """Where the run begins among the items."""
    return [
        at
        for at, item in enumerate(items)
        if item == run[0] and tuple(items[at : at + len(run)]) == run
    ]
