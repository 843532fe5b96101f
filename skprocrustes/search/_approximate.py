"""Approximate search on a neighbour graph."""

import sys
import threading
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from .._utils.forks import delay_forks, on_fork
from .._utils.imports import importing
from .._utils.threads import count_threads
from .._utils.validation import check_integer, check_number
from ._base import BaseSearch, Neighbours, Request
from ._blocks import cut, load_block
from ._exact import ExactSearch
from ._keys import encode, index_of, score_of
from ._numpy_path import exact_products

CANDIDATES_PER_NEIGHBOR = 4  # with fewer, a query would visit nearly the whole graph
RESCORED_AT_ONCE = 512  # queries, whose products then stay in cache

# numba's workqueue layer aborts the process if two threads enter parallel kernels at once.
_kernels = delay_forks(threading.RLock())
_inherited_openmp = False


class NNDescentSearch(BaseSearch):
    """Find most of the largest inner products with a pynndescent index.

    It pays only for very many candidates that are searched again and again through
    :meth:`prepare`, with one penalty: the index is slow to build and to compile. The scores
    that it returns are exact, but it may miss a neighbour. Calls from several threads take turns.
    A process that was forked after numba started GNU OpenMP cannot use it, and searches exactly.

    Parameters
    ----------
    n_neighbors : int, default=40
        The degree of the graph. More raises the recall and the time to build.
    epsilon : float, default=0.25
        How far a query strays from its best find. More raises the recall and the time to search.
    random_state : int, RandomState or None, default=0
        Seeds the index.
    n_jobs : int, optional
        The number of threads. ``None`` follows the limit in force.

    Examples
    --------
    >>> from skprocrustes import BootstrapDictionaryInducer
    >>> from skprocrustes.search import NNDescentSearch
    >>> inducer = BootstrapDictionaryInducer(search=NNDescentSearch(epsilon=0.3))
    """

    is_exact = False

    def __init__(
        self,
        n_neighbors: int = 40,
        epsilon: float = 0.25,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.epsilon = epsilon
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _search(self, request: Request) -> tuple[Neighbours, Neighbours | None]:
        check_integer(self.n_neighbors, "n_neighbors", 2)
        check_number(self.epsilon, "epsilon", 0)
        queries, candidates, k, penalty, query_penalty, both, prepared = request
        forward = self._one_way(
            queries, candidates, k, penalty, prepared.derived if prepared else {}
        )
        return forward, self._one_way(candidates, queries, k, query_penalty, {}) if both else None

    def _one_way(
        self, queries: np.ndarray, candidates: np.ndarray, k: int, penalty: np.ndarray, kept: dict
    ) -> Neighbours:
        exact = ExactSearch(self.n_jobs)
        too_few = len(candidates) <= CANDIDATES_PER_NEIGHBOR * max(k, self.n_neighbors)
        if not len(queries) or too_few or _inherited_openmp:
            return exact.top_k(queries, candidates, k, penalty)
        asked = load_block(queries, slice(0, None), "queries").vectors
        _index_class()  # imported outside the lock, since a fork takes the two in this order
        with _kernels:
            if "index" not in kept or not np.array_equal(kept["index"][0], penalty):
                kept["index"] = penalty.copy(), *self._build(candidates, penalty)
            _, vectors, index = kept["index"]
            padded = np.pad(asked, ((0, 0), (0, 1)))
            found = index.query(padded, k, self.epsilon)[0].astype(np.int64)
        keys = np.empty(found.shape, np.int64)
        for rows in cut(len(asked), RESCORED_AT_ONCE):
            for place, columns in enumerate(found[rows].T):
                products = exact_products(asked[rows], vectors[columns])
                keys[rows, place] = encode(products - penalty[columns], columns)
        keys = np.sort(keys, axis=1)[:, ::-1]
        scores, indices = score_of(keys), index_of(keys)
        lost = (found < 0).any(axis=1)  # the graph led to fewer than k
        scores[lost], indices[lost] = exact.top_k(queries[lost], candidates, k, penalty)
        return scores, indices

    def _build(self, candidates: np.ndarray, penalty: np.ndarray) -> tuple[np.ndarray, Any]:
        # With this last coordinate, the squared distance is a constant minus twice the score.
        block = load_block(candidates, slice(0, None), "candidates")
        height = 2 * penalty - block.norms**2
        lifted = np.column_stack([block.vectors, np.sqrt(height - height.min())])
        return block.vectors, _index_class()(
            lifted,
            n_neighbors=self.n_neighbors,
            random_state=self.random_state,
            n_jobs=min(count_threads(self.n_jobs), count_threads(-1)),
            parallel_batch_queries=True,
        )


@cache
def _index_class() -> Any:
    with importing:
        from .._utils.compiling import tolerant_caches

        with tolerant_caches():
            from pynndescent import NNDescent
    return NNDescent


def _note_openmp() -> None:
    """numba ends a forked child that enters a parallel kernel on its parent's GNU OpenMP."""
    global _inherited_openmp
    if sys.platform == "linux" and "numba" in sys.modules:
        with suppress(ValueError):  # no layer has been started
            _inherited_openmp = sys.modules["numba"].threading_layer() == "omp"


on_fork(_note_openmp)
