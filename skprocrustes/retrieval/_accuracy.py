"""P@k and the reciprocal rank. Every score in this package comes from here."""

from typing import Any

import numpy as np

from .._core.linalg import is_off_centre, unit_rows
from .._core.pairs import is_listed
from ._ranker import Ranker


def first_right(found: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Return the rank of the first right candidate in each row of `found`, from 1, or infinity.

    `answers` pairs a row's position with a right candidate.
    """
    is_right = is_listed(np.arange(len(found)), found, answers)
    return np.where(is_right, np.arange(1.0, found.shape[1] + 1), np.inf).min(
        axis=1, initial=np.inf
    )


def precision_at(ranks: np.ndarray, k: int, weights: np.ndarray | None = None) -> float:
    return float(np.average(ranks <= k, weights=weights))


def reciprocal_rank(ranks: np.ndarray) -> float:
    return float((1 / ranks).mean())


def query_weights(positions: np.ndarray, weights: np.ndarray | None) -> np.ndarray | None:
    """Weigh a query that several samples repeat as much as their mean."""
    return None if weights is None else np.bincount(positions, weights) / np.bincount(positions)


def retrieval_ranks(
    queries: np.ndarray,
    candidates: np.ndarray,
    answers: np.ndarray,
    metric: Any,
    search: Any,
    k: int,
) -> np.ndarray:
    """Search mapped candidates for mapped queries down to depth `k`; see `first_right`."""
    if is_off_centre(candidates):
        mean = candidates.mean(axis=0, dtype=np.float64)
        queries, candidates = queries - mean, candidates - mean
    queries = unit_rows(queries)
    _, found = Ranker(queries, unit_rows(candidates), metric, search).top_k(queries, k)
    return first_right(found, answers)
