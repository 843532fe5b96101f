"""How much spelling speaks for a link between two words."""

import numpy as np
from rapidfuzz.distance import LCSseq

from ..._core.spelling import likeness, transliterate

_LETTERS = 30  # compared at most, which keeps the comparison fast
_SHORTEST = 4  # shorter words resemble each other by accident, and must be equal
_BATCH = 1 << 14  # pairs compared at once, to bound the memory


def cognate_scores(
    source_words: list[str], target_words: list[str], sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """For pairs of word numbers: 1 if spelt alike, falling to 0 at half the letters in common."""
    left, left_sizes = _plain(source_words)
    right, right_sizes = _plain(target_words)
    alike = np.zeros(len(sources), np.float32)
    for at in range(0, len(sources), _BATCH):
        rows, columns = sources[at : at + _BATCH], targets[at : at + _BATCH]
        shared = likeness(left[rows], right[columns], LCSseq.normalized_similarity)
        short = np.minimum(left_sizes[rows], right_sizes[columns]) < _SHORTEST
        alike[at : at + _BATCH] = np.where(short, shared == 1, np.maximum(2 * shared - 1, 0) ** 2)
    return alike


def _plain(words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    plain = [(transliterate(word) or word)[:_LETTERS] for word in words]
    return np.array(plain, object), np.array([len(word) for word in plain])
