"""Allow for a dictionary whose pairs were chosen by the frequency of their answers.

A list that was turned round has only frequent answers. Left alone, the reranker would learn to
avoid rare words, through any feature that betrays them.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

FIRST_BIN, BINS_PER_DOUBLING = 250, 2  # of the rank of frequency
STIFFNESS = 1.0  # pulls the offsets to zero, so that a bin without answers has a finite one
TOLERANCE = 1e-4  # of the loss; the offsets are then right to a tenth
CHOSEN = 2.0  # the spread of the offsets, which is at most about 1 in an ordinary list
FEWEST_IN_A_BIN = 0.02  # of the candidates; the offsets of emptier bins are noise


def selection_offsets(
    scores: np.ndarray, right: np.ndarray, ranks: np.ndarray, distances: np.ndarray
) -> np.ndarray:
    """Return what to add to the scores, for answers of each frequency to be as common as here.

    Frequent words have frequent translations anyway. So a weight for the `distances` between the
    frequencies of word and candidate is fitted too, and the offsets take only what is left.
    """
    bins, rows = (BINS_PER_DOUBLING * np.log2(1 + ranks / FIRST_BIN)).astype(int), right.any(axis=1)
    scores, wrong, own, distances = scores[rows], ~right[rows], bins[rows], distances[rows]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        single = weights.astype(np.float32)
        shares = softmax(scores + single[own] + single[-1] * distances, axis=1) + np.float32(1e-30)
        wanted = np.where(wrong, 0, shares)
        found = wanted.sum(axis=1, keepdims=True)
        errors = shares - wanted / found
        gradient = np.bincount(own.ravel(), errors.ravel(), len(weights))
        gradient[-1] = np.vdot(errors, distances)
        value = STIFFNESS * weights @ weights / 2 - np.log(found).sum(dtype=np.float64)
        return value, gradient + STIFFNESS * weights

    start, options = np.zeros(bins.max() + 2), {"ftol": TOLERANCE}
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    return fitted.astype(np.float32)[bins]


def is_chosen_by_answers(offsets: np.ndarray) -> bool:
    low, high = np.quantile(offsets, [FEWEST_IN_A_BIN, 1 - FEWEST_IN_A_BIN])
    return bool(high - low > CHOSEN)
