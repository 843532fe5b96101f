"""Two ways to induce pairs from mapped vocabularies. Each returns the pairs and a criterion."""

import numpy as np

from ..retrieval import best_partners, half_mean, mutual_pairs
from ._toolkit import Toolkit

CRITERION_WORDS = 10_000
N_CHOICES = 16


def mutual_neighbours(kit: Toolkit, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, float]:
    """The paper's step: words that are each other's best translation."""
    forward, backward, cosines = best_partners(kit.metric, A, B, kit.search)
    return mutual_pairs(forward, backward), float(cosines[:CRITERION_WORDS].mean(dtype=np.float64))


def sampled_neighbours(
    kit: Toolkit, A: np.ndarray, B: np.ndarray, greed: float
) -> tuple[np.ndarray, float]:
    """Pair every word with one of its best CSLS candidates, each taken with chance `greed`.

    The noise lets a poor map escape. One search gives both the hubness and the candidates.
    """
    sides = kit.search.top_k_both(A, B, N_CHOICES)
    partners = []
    for (cosines, candidates), (their_cosines, _) in sides, sides[::-1]:
        order = np.argsort(half_mean(their_cosines[:, :10])[candidates] - cosines, axis=1)
        rows = np.arange(len(order))
        choice = (kit.random.geometric(greed, len(rows)) - 1) % order.shape[1]
        partners.append(candidates[rows, order[rows, choice]])
    criterion = np.mean([cosines[:, 0].mean() for cosines, _ in sides])
    return both_ways(*partners), float(criterion)


def both_ways(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """List each source word with its partner, then each target word with its own."""
    sources, targets = np.arange(len(forward)), np.arange(len(backward))
    return np.column_stack([np.r_[sources, backward], np.r_[forward, targets]])
