"""Rank one vocabulary for queries from another, under a metric."""

from typing import Any

import numpy as np

from .._core.linalg import is_present
from .._utils.forks import ForkSafeLock
from .._utils.parameters import make_part
from ._penalties import CSLS, METRICS, half_mean, penalties

LAST = 2  # added to the highest penalty, it puts a missing word's zero vector after every other
N_RIVALS = 4  # each candidate's nearest queries that are kept, for the reranker
WORTH_BOUNDING = 2 * 10**9  # pairs of words, above which all penalties take seconds
SETTLED = 10  # candidates whose true penalty is needed for each one that is fetched, at most
SPARE, MOST_SPARE = 4, 256  # candidates fetched beyond k, in case true penalties push some out


def make_metric(metric: Any) -> Any:
    return make_part(metric, "metric", METRICS, "penalty")


def nearest_depth(metric: Any) -> int:
    """Return how many nearest queries give a candidate its penalty and its rivals, or else 0."""
    return max(metric.n_neighbors, N_RIVALS) if type(metric) is CSLS else 0


class Ranker:
    """Searches `candidates`, whose penalties come from the whole vocabulary of `queries`.

    Both hold unit-length rows. Where the metric has a lower bound, a candidate's true penalty is
    computed only once it could win, if there are very many or only `n_wanted` will be fetched.
    The answers are those of the full computation. `nearest` spares the search for the penalties:
    the cosines and rows of each candidate's nearest queries, down to `nearest_depth`.
    """

    def __init__(
        self,
        queries: np.ndarray,
        candidates: np.ndarray,
        metric: Any,
        search: Any,
        nearest: tuple | None = None,
        n_wanted: float = np.inf,
    ) -> None:
        self.candidates, self.metric, self.search = candidates, metric, search
        self._prepared = search.prepare(candidates)
        # An approximate search would rebuild its index at every change of the penalties.
        can_bound = _has_bound(metric) and getattr(search, "is_exact", False)
        is_few = n_wanted * SETTLED < len(candidates)
        lazy = can_bound and (is_few or len(queries) * len(candidates) > WORTH_BOUNDING)
        self.queries, self._prepared_queries = queries, search.prepare(queries)
        self._is_exact = np.zeros(len(candidates), bool)
        self._penalty = np.zeros(len(candidates), np.float32)
        self._rivals = np.full((len(candidates), min(N_RIVALS, len(queries))), -1)
        self._rival_cosines = np.zeros(self._rivals.shape, np.float32)
        self._lock = ForkSafeLock()
        if nearest is not None:
            self._settle_by(np.arange(len(candidates)), *nearest)
        elif lazy:
            self._penalty[:] = metric.penalty_bound(candidates, queries, search)
        else:
            self._settle(np.arange(len(candidates)))
        absent = ~is_present(candidates)
        self._penalty[absent], self._is_exact[absent] = self._penalty.max() + LAST, True

    def rivals(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the cosines and rows of these candidates' nearest queries."""
        with self._lock:
            if len(new := np.unique(rows[self._rivals[rows, 0] < 0])):
                self._rival_cosines[new], self._rivals[new] = self._search_back(new, N_RIVALS)
            return self._rival_cosines[rows], self._rivals[rows]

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
        pending, depth = np.arange(len(vectors)), k + SPARE
        with self._lock:
            while len(pending):
                # A bound can only overrate its candidate, so a top k with true penalties is final.
                upper, found = self.search.top_k(
                    vectors[pending], self._prepared, depth, self._penalty
                )
                scores[pending], rows[pending] = upper[:, :k], found[:, :k]
                exact = self._is_exact[found]
                unsettled = ~exact & (exact.cumsum(axis=1) < k)
                self._settle(found[unsettled])
                pending, depth = pending[unsettled.any(axis=1)], min(2 * depth, k + MOST_SPARE)
        return scores, rows

    def _settle(self, rows: np.ndarray) -> None:
        rows = np.unique(rows[~self._is_exact[rows]])
        if not len(rows):
            return
        if depth := nearest_depth(self.metric):
            self._settle_by(rows, *self._search_back(rows, depth))
        else:
            own = self._rows(rows)
            self._penalty[rows] = penalties(self.metric, own, self.queries, self.search)
            self._is_exact[rows] = True

    def _settle_by(self, rows: np.ndarray, cosines: np.ndarray, found: np.ndarray) -> None:
        self._penalty[rows] = half_mean(cosines[:, : self.metric.n_neighbors])
        self._rival_cosines[rows], self._rivals[rows] = cosines[:, :N_RIVALS], found[:, :N_RIVALS]
        self._is_exact[rows] = True

    def _search_back(self, rows: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        return self.search.top_k(self._rows(rows), self._prepared_queries, k)

    def _rows(self, rows: np.ndarray) -> np.ndarray:
        return self.candidates if len(rows) == len(self.candidates) else self.candidates[rows]


def _has_bound(metric: Any) -> bool:
    """A subclass that redefines `penalty` alone must not inherit its parent's bound."""
    for kind in type(metric).__mro__:
        if "penalty_bound" in vars(kind) or "penalty" in vars(kind):
            return "penalty_bound" in vars(kind)
    return False
