"""Find every occurrence of some phrases."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._alignment.corpus import MAX_LENGTH, TOKENS_AT_ONCE, Side
from .._alignment.groups import span_keys

_LAST_BIT = 15  # of a word's mask of phrase lengths; longer phrases share it


class Spans(NamedTuple):
    """Spans of one side's tokens."""

    starts: np.ndarray
    lengths: np.ndarray

    def take(self, rows: np.ndarray) -> "Spans":
        return Spans(self.starts[rows], self.lengths[rows])

    def keys(self, values: np.ndarray) -> np.ndarray:
        """The same number for spans whose tokens have the same ``values``."""
        starts, lengths = self.starts.astype(np.int32), self.lengths.astype(np.uint8)
        return span_keys(values, starts, lengths)

    def window(self, values: np.ndarray, width: int, filling: int) -> np.ndarray:
        """One row for each span: its tokens' values, then the filling."""
        offsets = np.arange(width, dtype=np.int32)
        rows = values.take(self.starts[:, None] + offsets, mode="clip").astype(np.int32)
        return np.where(offsets < self.lengths[:, None], rows, filling)


def find_phrases(
    side: Side, phrases: Spans, may_open: np.ndarray | None = None, ids: np.ndarray | None = None
) -> tuple[Spans, np.ndarray]:
    """Return the occurrences of distinct phrases, and which phrase each is.

    ``may_open`` says for each form whether an occurrence can begin with it. The phrases are
    spans of the side itself, or else of the word numbers ``ids``.
    """
    ids = side.ids if ids is None else ids
    keys = phrases.keys(ids)
    order = np.argsort(keys)
    keys = keys[order]
    # Bit n: the word opens, or closes, a phrase of n tokens.
    opens, closes = np.zeros((2, len(side.words)), np.uint16)
    bits = (1 << np.minimum(phrases.lengths, _LAST_BIT).astype(int)).astype(np.uint16)
    np.bitwise_or.at(opens, ids[phrases.starts], bits)
    np.bitwise_or.at(closes, ids[phrases.starts + phrases.lengths - 1], bits)
    parts = [np.zeros((3, 0), np.int32)]
    for at in range(0, len(side.ids), TOKENS_AT_ONCE):
        tokens = slice(at, at + TOKENS_AT_ONCE)
        opened = opens[side.ids[tokens]]
        if may_open is not None:
            opened *= may_open[side.form_ids(tokens)]
        starts = np.flatnonzero(opened)
        opened, starts = opened[starts], starts + at
        for length in np.unique(phrases.lengths).tolist():
            closed = closes[side.ids.take(starts + length - 1, mode="clip")]
            found = starts[(opened & closed & (1 << min(length, _LAST_BIT))) != 0]
            found = found[found + length <= side.starts[side.sentence_of(found) + 1]]
            spans = Spans(found, np.full(len(found), length))
            found_keys = spans.keys(side.ids)
            nearest = np.searchsorted(keys[:-1], found_keys)
            columns = np.array([*spans, order[nearest]], np.int32)
            parts.append(columns[:, keys[nearest] == found_keys])
    starts, lengths, which = np.concatenate(parts, axis=1)
    return Spans(starts, lengths), which


def find_terms(side: Side, terms: Sequence[tuple[str, ...]]) -> tuple[Spans, np.ndarray]:
    """Return the occurrences of distinct terms, given as words, and which term each is."""
    number = {word: at for at, word in enumerate(side.words)}
    known = [
        at
        for at, term in enumerate(terms)
        if 0 < len(term) <= MAX_LENGTH and all(word in number for word in term)
    ]
    ids = np.array([number[word] for word in chain(*(terms[at] for at in known))], np.int32)
    lengths = np.array([len(terms[at]) for at in known], np.int32)
    found, which = find_phrases(side, Spans(np.cumsum(lengths) - lengths, lengths), ids=ids)
    return found, np.array(known, np.int32)[which]


def sentences_with(side: Side, found: Spans, which: np.ndarray, size: int) -> sparse.csr_matrix:
    """Whether each of ``size`` phrases is in each sentence."""
    where = which, side.sentence_of(found.starts)
    return sparse.csr_matrix((np.ones(len(which), bool), where), shape=(size, len(side)))
