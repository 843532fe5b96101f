"""Exact top-k inner products."""

import threading
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from .._threads import count_threads, thread_map
from .._validation import check_integer, check_number
from . import _paths
from ._blocks import Block, Tally, claim_each, cut, load_block
from ._keys import NO_NEIGHBOUR, index_of, score_of

Neighbours = tuple[np.ndarray, np.ndarray]
WORTH_THREADS = 3 * 10**7  # multiplications


class Prepared:
    """Candidates that keep their packed blocks from one search to the next."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix
        self.blocks: dict[tuple[Any, int], Block] = {}
        self.n_searches = 0

    def __reduce__(self) -> tuple:
        return Prepared, (self.matrix,)


class ExactSearch(BaseEstimator):
    """Find the largest inner products exactly, without storing the similarity matrix.

    Pairs are screened in low precision, with a slack that provably covers the rounding, and the
    survivors are scored in float32. The result is the same to the bit on every CPU, for every
    batch and number of threads. Ties go to the lower index.

    Parameters
    ----------
    n_jobs : int, optional
        The number of threads. ``None`` follows the limit in force: all cores, or joblib's
        limit inside one of its workers.

    Examples
    --------
    >>> from skprocrustes.search import ExactSearch
    >>> scores, indices = ExactSearch().top_k([[1, 0]], [[0, 1], [2, 0], [1, 1]], k=2)
    >>> scores, indices
    (array([[2., 1.]], dtype=float32), array([[1, 2]]))
    """

    def __init__(self, n_jobs: int | None = None) -> None:
        self.n_jobs = n_jobs

    def prepare(self, candidates: ArrayLike) -> Prepared:
        """Return a stand-in for ``candidates`` that makes repeated :meth:`top_k` calls faster.

        It refers to the array, which must not change while the stand-in is in use.
        """
        return Prepared(_check_matrix(candidates, "candidates"))

    def top_k(
        self,
        queries: ArrayLike,
        candidates: ArrayLike | Prepared,
        k: int,
        penalty: ArrayLike | None = None,
    ) -> Neighbours:
        """Find each query's ``k`` best candidates under ``queries @ candidates.T - penalty``.

        Parameters
        ----------
        queries : array-like of shape (n_queries, n_dimensions)
            The vectors to find neighbours for.
        candidates : array-like of shape (n_candidates, n_dimensions)
            The vectors to search, or the result of :meth:`prepare`.
        k : int
            The number of neighbours; all candidates if there are fewer.
        penalty : array-like of shape (n_candidates,), optional
            What each candidate's score is lowered by.

        Returns
        -------
        scores, indices : ndarray of shape (n_queries, k)
            The float32 scores and the candidates' rows, best first.
        """
        return self._search(queries, candidates, k, penalty, None, both=False)[0]

    def top_k_both(
        self,
        queries: ArrayLike,
        candidates: ArrayLike | Prepared,
        k: int,
        penalty: ArrayLike | None = None,
        query_penalty: ArrayLike | None = None,
    ) -> tuple[Neighbours, Neighbours]:
        """Search in both directions in one pass.

        Returns ``top_k(queries, candidates, k, penalty)`` and
        ``top_k(candidates, queries, k, query_penalty)``.
        """
        return self._search(queries, candidates, k, penalty, query_penalty, both=True)

    def log_sum_exp(self, queries: ArrayLike, candidates: ArrayLike, beta: float) -> np.ndarray:
        """Return ``log(sum(exp(beta * queries @ candidates.T), axis=1)) / beta``."""
        check_number(beta, "beta", 1e-6)
        queries, candidates = _check_sides(queries, candidates)

        def reduce(rows: slice) -> np.ndarray:
            scaled = load_block(queries, rows, "queries").vectors * np.float32(beta)
            total = np.full(len(scaled), -np.inf)
            for columns in cut(len(candidates), 1024):
                terms = scaled @ load_block(candidates, columns, "candidates").vectors.T
                peak = terms.max(axis=1)
                terms -= peak[:, None]
                total = np.logaddexp(total, peak + np.log(np.exp(terms, out=terms).sum(axis=1)))
            return total / beta

        totals = thread_map(reduce, cut(len(queries), 1024), self.n_jobs)
        return np.concatenate([np.empty(0), *totals], dtype=np.float32)

    def _search(
        self, queries: Any, candidates: Any, k: int, penalty: Any, query_penalty: Any, both: bool
    ) -> tuple[Neighbours, Neighbours]:
        check_integer(k, "k", 1)
        prepared = candidates if isinstance(candidates, Prepared) else None
        queries, candidates = _check_sides(queries, prepared.matrix if prepared else candidates)
        (n, width), m = queries.shape, len(candidates)
        n_threads = count_threads(self.n_jobs) if n * m * width > WORTH_THREADS else 1
        if prepared:
            prepared.n_searches += 1
        reused = prepared is not None and prepared.n_searches > 1
        path = _paths.choose_path(n, m, width, min(k, max(m, n * both)), reused)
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
        penalty: Any,
        path: Any,
        prepared: Prepared | None = None,
    ) -> None:
        self.name, self.matrix, self.path, self.prepared = name, matrix, path, prepared
        self.is_queries = name == "queries"
        self.keys = np.full((len(matrix), k), NO_NEIGHBOUR)
        self.penalty = _check_penalty(penalty, len(matrix), name)

    def cut(self, n_parts: int) -> list[slice]:
        largest = self.path.query_rows if self.is_queries else self.path.candidate_rows
        return cut(len(self.matrix), largest, 1 if self.prepared else n_parts)

    def load(self, rows: slice) -> tuple[Block, Tally]:
        kept = self.prepared.blocks if self.prepared else {}
        key = self.path, rows.start
        if key not in kept:
            kept[key] = self.path.pack(load_block(self.matrix, rows, self.name), self.is_queries)
        return kept[key], Tally(self.keys[rows], self.penalty[rows])

    def neighbours(self) -> Neighbours:
        best_first = self.keys[:, ::-1]
        return score_of(best_first), index_of(best_first)


def _sweep_all(path: Any, queries: _Side, candidates: _Side, n_threads: int) -> None:
    """Hold the smaller side in memory, and pass each block of the larger one over it."""
    held, streamed = sorted([candidates, queries], key=lambda side: len(side.matrix))
    # Threads that update the held side's neighbours take turns, so give them blocks to spare.
    contended = n_threads > 1 and held.keys.size > 0
    parts = thread_map(held.load, held.cut(n_threads * (1 + contended)), n_threads)
    locks = [threading.Lock() for _ in parts]

    def pass_over(rows: slice) -> None:
        block, tally = streamed.load(rows)
        turns = claim_each(locks if contended else [threading.Lock() for _ in parts])
        with closing(turns):
            for position in turns:
                other, other_tally = parts[position]
                if streamed.is_queries:
                    path.sweep(block, other, tally, other_tally)
                else:
                    path.sweep(other, block, other_tally, tally)

    thread_map(pass_over, streamed.cut(n_threads), n_threads)


def _check_matrix(matrix: ArrayLike, name: str) -> np.ndarray:
    matrix = np.asarray(matrix)
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiub":
        raise ValueError(
            f"{name} must be a 2-D array of numbers, got shape {matrix.shape} and {matrix.dtype}."
        )
    return matrix


def _check_sides(queries: ArrayLike, candidates: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    queries, candidates = _check_matrix(queries, "queries"), _check_matrix(candidates, "candidates")
    if not len(candidates):
        raise ValueError("There are no candidates to search.")
    if queries.shape[1] != candidates.shape[1]:
        raise ValueError(
            f"The widths differ: queries have {queries.shape[1]} dimensions and candidates "
            f"{candidates.shape[1]}."
        )
    return queries, candidates


def _check_penalty(penalty: ArrayLike | None, n_rows: int, name: str) -> np.ndarray:
    if penalty is None:
        return np.zeros(n_rows, np.float32)
    penalty = np.require(penalty, np.float32, ["C", "W"])
    if penalty.shape != (n_rows,):
        raise ValueError(
            f"The penalty needs one value for each of the {n_rows} {name}, got {penalty.shape}."
        )
    if not np.isfinite(penalty).all():
        raise ValueError(f"The penalty of the {name} contains NaN or infinity.")
    return penalty
