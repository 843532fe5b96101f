"""Rank one vocabulary for queries from another, under a metric."""

import threading
from typing import Any

import numpy as np

from ._parts import make_part
from .retrieval import CSLS, METRICS

WORTH_BOUNDING = 2 * 10**9  # pairs of words, above which all penalties take seconds


def make_metric(metric: Any) -> Any:
    return make_part(metric, "metric", METRICS, "penalty")


class Ranker:
    """Searches `candidates`, whose penalties come from the whole vocabulary of `queries`.

    Both hold unit-length rows. Where the metric has a lower bound, a candidate's true penalty is
    computed only once it could win. The answers are those of the full computation.
    """

    def __init__(
        self, queries: np.ndarray, candidates: np.ndarray, metric: Any, search: Any
    ) -> None:
        self.candidates, self.metric, self.search = candidates, metric, search
        self._prepared = search.prepare(candidates)
        # An approximate search would rebuild its index at every change of the penalties.
        can_bound = _has_bound(metric) and getattr(search, "is_exact", False)
        lazy = can_bound and len(queries) * len(candidates) > WORTH_BOUNDING
        first = metric.penalty_bound if lazy else metric.penalty
        self._penalty = np.array(first(candidates, queries, search), dtype=np.float32)
        self._is_exact = np.full(len(candidates), not lazy)
        self._queries = search.prepare(queries) if type(metric) is CSLS else queries
        self._lock = threading.Lock()

    def penalty(self, rows: np.ndarray) -> np.ndarray:
        """Return the true penalty of these candidates."""
        with self._lock:
            self._settle(rows)
            return self._penalty[rows]

    def top_k(self, vectors: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        if self._is_exact.all():
            return self.search.top_k(vectors, self._prepared, k, self._penalty)
        k = min(k, len(self.candidates))
        scores = np.empty((len(vectors), k), np.float32)
        rows = np.empty((len(vectors), k), np.intp)
        pending, depth = np.arange(len(vectors)), k + 4
        with self._lock:
            while len(pending):
                # A bound flatters its candidate, so a top k of true penalties is the true top k.
                hopes, found = self.search.top_k(
                    vectors[pending], self._prepared, depth, self._penalty
                )
                scores[pending], rows[pending] = hopes[:, :k], found[:, :k]
                exact = self._is_exact[found]
                contenders = ~exact & (exact.cumsum(axis=1) < k)
                self._settle(found[contenders])
                pending, depth = pending[contenders.any(axis=1)], min(2 * depth, k + 256)
        return scores, rows

    def _settle(self, rows: np.ndarray) -> None:
        rows = np.unique(rows[~self._is_exact[rows]])
        if len(rows):
            candidates = self.candidates[rows]
            self._penalty[rows] = self.metric.penalty(candidates, self._queries, self.search)
            self._is_exact[rows] = True


def _has_bound(metric: Any) -> bool:
    """A subclass that redefines `penalty` alone must not inherit its parent's bound."""
    for kind in type(metric).__mro__:
        if "penalty_bound" in vars(kind) or "penalty" in vars(kind):
            return "penalty_bound" in vars(kind)
    return False
