"""Turn dictionary entries into edges, and hold other edges to approved terms and titles."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import log
from typing import NamedTuple

import numpy as np

from .._terms.title_finder import TitleFinder
from .lexicon import Words, find_run
from .search import Edges
from .sentences import Batch, Sentence
from .spans import bounds_of, own_sums, padded, running
from .writing import capitalize

Senses = dict[Words, list[tuple[Words, str]]]  # forms and origin, best first
_FEATURES = "entry", "entry rank", "copy", "inflected term"


class Term(NamedTuple):
    """A span whose translation is fixed, up to its inflection."""

    start: int
    stop: int
    targets: list[Words]


class Entries:
    def __init__(self, senses: Senses) -> None:
        self._senses = senses
        self._sizes: dict[str, set[int]] = {}  # by first word
        for term in senses:
            self._sizes.setdefault(term[0], set()).add(len(term))
        self._approved, titles = (
            {t: found for t, all_ in senses.items() if (found := [f for f, o in all_ if o == kind])}
            for kind in ("approved", "titles")
        )
        self._titles, self.title_finder = titles, TitleFinder(titles)
        self.has_approved = bool(self._approved)

    def _spans(self, words: Words) -> Iterator[tuple[int, int]]:
        for start, word in enumerate(words):
            for size in self._sizes.get(word, ()):
                if start + size <= len(words) and words[start : start + size] in self._senses:
                    yield start, start + size

    def approved_terms(self, sentence: Sentence) -> list[Term]:
        """The longest win."""
        words = sentence.words
        spans = self._spans(words) if self._approved else ()
        terms = [Term(i, j, found) for i, j in spans if (found := self._approved.get(words[i:j]))]
        return _apart(
            sorted(terms, key=lambda term: (term.start - term.stop, term.start)), sentence
        )

    def fixed_terms(self, sentence: Sentence) -> list[Term]:
        titles = [
            Term(start, stop, self._titles[sentence.words[start:stop]])
            for start, stop in self.title_finder.find(sentence.forms)
            if sentence.words[start:stop] in self._titles
        ]
        return _apart(self.approved_terms(sentence) + titles, sentence)

    def edges(
        self, batch: Batch, terms: list[Term], has_pattern: set, number: Callable[[str], int]
    ) -> Edges:
        """Fixed terms, the senses of what has no pattern, and a copy of each word that has none."""
        rows: list[tuple] = [
            (term.start, term.stop, forms, 0, 0, 0, at > 0)
            for term in terms
            for at, forms in enumerate(term.targets)
        ]
        for sentence, first in zip(batch.sentences, batch.starts.tolist(), strict=False):
            for start, stop in self._spans(sentence.words):
                if (first + start, first + stop) not in has_pattern:
                    senses = self._senses[sentence.words[start:stop]]
                    plain = (forms for forms, origin in senses if origin != "titles")
                    for rank, forms in enumerate(plain, 1):
                        forms = capitalize(forms) if batch.has_capital[first + start] else forms
                        rows.append((first + start, first + stop, forms, 1, log(rank), 0, 0))
        listed = {row[0] for row in rows if row[1] == row[0] + 1 and row[3]}
        for at, form in enumerate(batch.forms):
            if (at, at + 1) not in has_pattern and at not in listed:
                rows.append((at, at + 1, (" " + form.strip(),), 0, 0, 1, 0))
        starts, stops, targets, *values = zip(*rows, strict=True) if rows else [()] * 7
        symbols = padded([list(map(number, forms)) for forms in targets])
        features = {name: np.array(v, float) for name, v in zip(_FEATURES, values, strict=True)}
        return Edges(
            bounds_of(np.array(starts, np.int32), np.array(stops, np.int32)), symbols, features
        )


def _apart(terms: list[Term], sentence: Sentence) -> list[Term]:
    """Of terms that overlap the first stays. One with a tag inside it cannot be kept whole."""
    taken: set[int] = set()
    kept = []
    for term in terms:
        places = range(term.start, term.stop)
        if taken.isdisjoint(places) and not any(at in sentence.walls for at in places[1:]):
            taken.update(places)
            kept.append(term)
    return kept


def respects(edges: Edges, terms: list[Term], size: int, form: Callable[[int], str]) -> np.ndarray:
    """Whether each fixed term that an edge touches is inside it, and written as it must be."""
    begins, is_inside = np.zeros((2, size + 1), bool)
    for term in terms:
        begins[term.start], is_inside[term.start + 1 : term.stop] = True, True
    is_allowed = ~is_inside[edges.bounds].any(axis=1)
    by_start = {term.start: tuple(map(_tokens, term.targets)) for term in terms}
    for row in np.flatnonzero(is_allowed & (own_sums(running(begins), edges.bounds) > 0)).tolist():
        runs = edges.bounds[row].reshape(-1, 2).tolist()
        wanted = Counter(by_start[at] for run in runs for at in range(*run) if at in by_start)
        written = [form(at).strip() if at >= 0 else "" for at in edges.targets[row].tolist()]
        is_allowed[row] = all(
            sum(len(find_run(written, tokens)) for tokens in choices) >= times
            for choices, times in wanted.items()
        )
    return is_allowed


def _tokens(forms: Words) -> Words:
    return tuple(map(str.strip, forms))
