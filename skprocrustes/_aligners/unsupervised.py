"""First guesses at a dictionary from the shapes of two spaces alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._core.linalg import principal_axes, row_products, unit_rows
from .._core.pairs import both_ways
from ..retrieval import best_partners

N_WORDS = 2000  # a soft matching holds the square of this
# Each view of the spaces suits other languages: (dimensions, whitening, weight of frequency).
VIEWS = (50, 0.25, 0.5), (50, 0.0, 0.0), (100, 0.25, 0.5), (50, 0.0, 0.5), (70, 0.25, 0.0)
COOLING = np.repeat([0.1, 0.05, 0.03], [20, 15, 10]).tolist()  # a cold start would stick at once
RANK_OFFSET = 30  # the order of the very commonest words differs most between languages
N_SCALINGS = 5  # Sinkhorn steps; each pass starts from the last one's, so few will do
LEAST_LOGIT = -40  # lower ones would give subnormal numbers, which are slow


def unsupervised_starts(
    X: np.ndarray, Y: np.ndarray, ordered: bool, metric: Any, search: Any
) -> Iterator[np.ndarray]:
    """Yield one guess after another. `ordered` says that the rows are in order of frequency."""
    for position, (width, whitening, frequency) in enumerate(VIEWS):
        A, B = (_view(Z[:N_WORDS], width, whitening) for Z in (X, Y))
        yield soft_matching(A, B, frequency * ordered)
        if position == 0:
            n_words = min(len(X), len(Y), N_WORDS)
            A, B = _profiles(X[:n_words]), _profiles(Y[:n_words])
            yield both_ways(*best_partners(metric, A, B, search)[:2])


def soft_matching(A: np.ndarray, B: np.ndarray, frequency: float) -> np.ndarray:
    """Alternate a soft one-to-one matching with the map that it implies, cooling as it goes.

    This follows the entropic Gromov-Wasserstein iteration. It starts by matching words that are
    equally central in their spaces, and `frequency` favours those of similar rank.
    """
    a_rank, b_rank = (np.log(np.arange(len(Z), dtype=np.float32) + RANK_OFFSET) for Z in (A, B))
    prior = -frequency * (a_rank[:, None] - b_rank) ** 2
    logits = -((_centrality(A)[:, None] - _centrality(B)) ** 2)
    columns = np.ones(len(B), np.float32)
    for temperature in COOLING:
        logits += prior
        logits -= logits.max(axis=1, keepdims=True)
        plan = np.exp(np.maximum(logits, LEAST_LOGIT, out=logits), out=logits)
        for _ in range(N_SCALINGS):  # Sinkhorn's scaling gives every word an equal share
            rows = 1 / (plan @ columns)
            columns = len(A) / len(B) / (rows @ plan)
        cross = (A * rows[:, None]).T @ (plan @ (B * columns[:, None]))
        U, agreement, Vt = np.linalg.svd(cross, full_matrices=False)
        a, b = (unit_rows(Z @ (axes * agreement**0.5)) for Z, axes in ((A, U), (B, Vt.T)))
        logits = (a / temperature) @ b.T
    plan *= rows[:, None] * columns
    return both_ways(plan.argmax(axis=1), plan.argmax(axis=0))


def _view(vectors: np.ndarray, width: int, whitening: float) -> np.ndarray:
    centred = (vectors - vectors.mean(axis=0)).astype(np.float32)
    variances, axes = principal_axes(centred.T @ centred)
    variances = variances[:width].clip(1e-4 * variances[0] + 1e-20)
    return unit_rows(centred @ (axes[:, :width] * variances**-whitening))


def _centrality(vectors: np.ndarray) -> np.ndarray:
    energy = row_products(vectors @ (vectors.T @ vectors), vectors)
    return (energy - energy.mean()) / (energy.std() + 1e-9)


def _profiles(vectors: np.ndarray) -> np.ndarray:
    """Each word's sorted similarities, which no rotation changes (Artetxe et al., 2018)."""
    U, singular, _ = np.linalg.svd(vectors.astype(np.float32), full_matrices=False)
    profiles = unit_rows(np.sort((U * singular) @ U.T, axis=1))
    return unit_rows(profiles - profiles.mean(axis=0))
