"""Retrieval accuracy of paired vectors."""

from typing import Any

import numpy as np

from .._core.linalg import unit_rows
from ._ranker import Ranker


def retrieval_accuracy(
    queries: np.ndarray,
    candidates: np.ndarray,
    answers: np.ndarray,
    groups: np.ndarray,
    metric: Any,
    search: Any,
    k: int = 1,
    weights: np.ndarray | None = None,
) -> float:
    """Return P@k where `candidates[answers[i]]` is right for `queries[groups[i]]`."""
    queries = unit_rows(queries)
    _, found = Ranker(queries, unit_rows(candidates), metric, search).top_k(queries, k)
    return grouped_mean((found[groups] == answers[:, None]).any(axis=1), groups, weights)


def grouped_mean(hits: np.ndarray, groups: np.ndarray, weights: np.ndarray | None = None) -> float:
    """Return the share of groups with a hit. A group weighs as much as its mean member."""
    if weights is not None:
        weights = np.bincount(groups, weights) / np.bincount(groups)
    return float(np.average(np.bincount(groups, hits) > 0, weights=weights))
