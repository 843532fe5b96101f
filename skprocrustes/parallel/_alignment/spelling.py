"""How alike two words are spelt."""

import numpy as np
from anyascii import anyascii
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

_LETTERS = 30  # compared, at most
_SHORTEST = 4  # shorter words resemble each other by accident, and must be equal
_BATCH = 1 << 14


def likeness(
    source_words: list[str], target_words: list[str], sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """For pairs of word numbers: 1 if spelt the same, falling to 0 at half the letters in common.

    Words are compared in Latin letters without accents, so that names match across scripts.
    """
    left, left_sizes = _plain(source_words)
    right, right_sizes = _plain(target_words)
    alike = np.zeros(len(sources), np.float32)
    for at in range(0, len(sources), _BATCH):
        rows, columns = sources[at : at + _BATCH], targets[at : at + _BATCH]
        shared = cpdist(left[rows], right[columns], scorer=LCSseq.normalized_similarity)
        short = np.minimum(left_sizes[rows], right_sizes[columns]) < _SHORTEST
        alike[at : at + _BATCH] = np.where(short, shared == 1, np.maximum(2 * shared - 1, 0) ** 2)
    return alike


def _plain(words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    plain = [(word if word.isascii() else anyascii(word) or word)[:_LETTERS] for word in words]
    return np.array(plain, object), np.array([len(word) for word in plain])


def stems(words: list[str], letters: int) -> np.ndarray:
    """Number the words by their first letters: a stemmer that needs to know no language."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(word[:letters], len(numbers)) for word in words], np.int32)
