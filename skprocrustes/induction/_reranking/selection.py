"""Allow for a dictionary whose pairs were chosen by the frequency of their answers.

A list that was turned round has only frequent answers. Left alone, the reranker would learn to
avoid rare words, through any feature that betrays them.
"""

import numpy as np
from scipy.special import softmax

FIRST_BIN, BINS_PER_DOUBLING = 250, 2  # of the rank of frequency
N_ROUNDS = 5  # of iterative scaling, which all but converges in so many
CHOSEN = 1.0  # the spread of the offsets; about half of this in an ordinary list
FEWEST_IN_A_BIN = 0.02  # of the candidates; the offsets of emptier bins are noise


def selection_offsets(scores: np.ndarray, right: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Return what to add to the scores, for answers of each frequency to be as common as here."""
    bins = (BINS_PER_DOUBLING * np.log2(1 + ranks / FIRST_BIN)).astype(int)
    offsets, rows = np.zeros(bins.max() + 1), right.any(axis=1)
    scores, right, own = scores[rows], right[rows], bins[rows]
    for _ in range(N_ROUNDS if rows.any() else 0):
        moved = scores + offsets[own]
        seen, expected = (
            np.bincount(own.ravel(), softmax(logits, axis=1).ravel(), len(offsets))
            for logits in (np.where(right, moved, -np.inf), moved)
        )
        offsets += np.log((seen + 1) / (expected + 1))
    return offsets[bins].astype(np.float32)


def is_chosen_by_answers(offsets: np.ndarray) -> bool:
    low, high = np.quantile(offsets, [FEWEST_IN_A_BIN, 1 - FEWEST_IN_A_BIN])
    return bool(high - low > CHOSEN)
