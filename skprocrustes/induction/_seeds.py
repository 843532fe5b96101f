"""Find seed pairs in the spelling of two vocabularies."""

import numpy as np
from rapidfuzz import fuzz, process

from .._core.linalg import nearest_orthogonal, unit_rows
from .._core.pairs import NO_PAIRS, first_per_word
from .._core.spelling import LONGEST, Spelling
from .._utils.threads import thread_map

LIKENESS = 85  # percent of the letters that two cognates share, in order
SHORTEST_COGNATE = 5


def identical_pairs(source_words: np.ndarray, target_words: np.ndarray) -> np.ndarray:
    place_of = {word: place for place, word in enumerate(target_words)}
    pairs = [(i, place_of[word]) for i, word in enumerate(source_words) if word in place_of]
    return np.array(pairs, dtype=np.intp).reshape(-1, 2)


def numeral_pairs(source_words: np.ndarray, target_words: np.ndarray) -> np.ndarray:
    pairs = identical_pairs(source_words, target_words)
    return pairs[np.array([word.isdecimal() for word in source_words[pairs[:, 0]]], dtype=bool)]


def cognate_pairs(source: Spelling, target: Spelling) -> np.ndarray:
    """Pair words of near-identical transliteration, where neither has a closer match."""
    source_lengths, target_lengths = _usable_lengths(source), _usable_lengths(target)

    def compare(length: int) -> np.ndarray:
        rows = np.flatnonzero(source_lengths == length)
        at_best = 200 * np.minimum(target_lengths, length) / (target_lengths + length)
        columns = np.flatnonzero(at_best >= LIKENESS)
        likeness = process.cdist(
            source.latin[rows],
            target.latin[columns],
            scorer=fuzz.ratio,
            score_cutoff=LIKENESS,
            dtype=np.uint8,
        )
        i, j = np.divmod(np.flatnonzero(likeness), max(len(columns), 1))
        return np.column_stack([rows[i], columns[j], likeness[i, j]])

    found = np.vstack(thread_map(compare, range(SHORTEST_COGNATE, LONGEST + 1)))
    found = found[np.argsort(-found[:, 2], kind="stable")]
    unbeaten = np.ones(len(found), dtype=bool)
    for words in found[:, :2].T:
        _, first, groups = np.unique(words, return_index=True, return_inverse=True)
        unbeaten &= found[:, 2] == found[first, 2][groups]
    return first_per_word(found[unbeaten, :2])


def if_informative(pairs: np.ndarray, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Return the pairs if a map from half of them brings the rest closer than chance."""
    if len(pairs) < 20:
        return NO_PAIRS
    x, y = X[pairs[:8000, 0]], Y[pairs[:8000, 1]]
    turn = nearest_orthogonal(x[::2].T @ y[::2])
    return pairs if beats_chance(unit_rows(x[1::2] @ turn), unit_rows(y[1::2])) else NO_PAIRS


def beats_chance(left: np.ndarray, right: np.ndarray) -> bool:
    """Say whether paired rows are more alike than unpaired ones, by five standard errors."""
    gains = ((left - left.mean(axis=0)) * (right - right.mean(axis=0))).sum(axis=1)
    return bool(gains.mean() * np.sqrt(len(gains)) > 5 * gains.std())


def _usable_lengths(spelling: Spelling) -> np.ndarray:
    """Give 0 for short words and for codes with digits, which match by accident."""
    usable = np.array([word.isalpha() for word in spelling.latin])
    return spelling.lengths * (usable & (spelling.lengths >= SHORTEST_COGNATE))
