"""Exact top-k inner products."""

import threading
from contextlib import closing
from typing import Any

import numpy as np

from .._utils.threads import count_threads, thread_map
from . import _paths
from ._base import BaseSearch, Neighbours, Prepared, Request
from ._blocks import Block, TopK, claim_each, cut, load_block
from ._keys import NO_NEIGHBOUR, index_of, score_of

WORTH_THREADS = 3 * 10**7  # multiplications that take about as long as starting threads


class ExactSearch(BaseSearch):
    """Find the largest inner products exactly, without storing the similarity matrix.

    Pairs are screened in low precision, with a slack that provably covers the rounding, and the
    survivors are scored in float32. The result is the same to the bit on every CPU, for every
    batch and number of threads. Ties go to the lower index.

    Parameters
    ----------
    n_jobs : int, optional
        The number of threads. ``None`` follows the limit in force: all cores, or joblib's
        limit inside one of its workers.
    device : str, default="cpu"
        ``"cuda"`` or ``"cuda:1"`` searches on a GPU, and needs the extra ``gpu``.

    Examples
    --------
    >>> from skprocrustes.search import ExactSearch
    >>> scores, indices = ExactSearch().top_k([[1, 0]], [[0, 1], [2, 0], [1, 1]], k=2)
    >>> scores, indices
    (array([[2., 1.]], dtype=float32), array([[1, 2]]))
    """

    def __init__(self, n_jobs: int | None = None, device: str = "cpu") -> None:
        self.n_jobs = n_jobs
        self.device = device

    def _search(self, request: Request) -> tuple[Neighbours, Neighbours]:
        queries, candidates, k, penalty, query_penalty, both, prepared = request
        (n, width), m = queries.shape, len(candidates)
        n_threads = count_threads(self.n_jobs) if n * m * width > WORTH_THREADS else 1
        if prepared:
            prepared.n_searches += 1
        if self.device == "cpu":
            reused = prepared is not None and prepared.n_searches > 1
            path = _paths.choose_path(n, m, width, min(k, max(m, n * both)), reused)
        else:
            path, n_threads = _paths.device_path(self.device), 1
        forward = _Side("queries", queries, min(k, m), query_penalty, path)
        backward = _Side("candidates", candidates, min(k, n) * both, penalty, path, prepared)
        if n:
            _sweep_all(path, forward, backward, n_threads)
        return forward.neighbours(), backward.neighbours()


class _Side:
    """The queries or the candidates of one search, with the best neighbours of each."""

    def __init__(
        self,
        name: str,
        matrix: np.ndarray,
        k: int,
        penalty: np.ndarray,
        path: Any,
        prepared: Prepared | None = None,
    ) -> None:
        self.name, self.matrix, self.path, self.prepared = name, matrix, path, prepared
        self.is_queries = name == "queries"
        self.keys = np.full((len(matrix), k), NO_NEIGHBOUR)
        self.penalty = penalty

    def cut(self, n_shares: int) -> list[slice]:
        largest = self.path.query_rows if self.is_queries else self.path.candidate_rows
        return cut(len(self.matrix), largest, 1 if self.prepared else n_shares)

    def load(self, rows: slice) -> tuple[Block, TopK]:
        kept = self.prepared.derived if self.prepared else {}
        key = self.path, rows.start
        if key not in kept:
            kept[key] = self.path.pack(load_block(self.matrix, rows, self.name), self.is_queries)
        return kept[key], TopK(self.keys[rows], self.penalty[rows])

    def neighbours(self) -> Neighbours:
        best_first = self.keys[:, ::-1]
        return score_of(best_first), index_of(best_first)


def _sweep_all(path: Any, queries: _Side, candidates: _Side, n_threads: int) -> None:
    """Hold the smaller side in memory, and pass each block of the larger one over it."""
    held, streamed = sorted([candidates, queries], key=lambda side: len(side.matrix))
    # Threads that update the held side's neighbours take turns, so give them blocks to spare.
    contended = n_threads > 1 and held.keys.size > 0
    blocks = thread_map(held.load, held.cut(n_threads * (1 + contended)), n_threads)
    locks = [threading.Lock() for _ in blocks]

    def pass_over(rows: slice) -> None:
        block, top = streamed.load(rows)
        turns = claim_each(locks if contended else [threading.Lock() for _ in blocks])
        with closing(turns):
            for position in turns:
                other, other_top = blocks[position]
                if streamed.is_queries:
                    path.sweep(block, other, top, other_top)
                else:
                    path.sweep(other, block, other_top, top)

    thread_map(pass_over, streamed.cut(n_threads), n_threads)
