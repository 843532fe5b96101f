"""The interface that every search offers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from .._utils.threads import thread_map
from .._utils.validation import as_vectors, check_integer, check_number
from ._blocks import cut, load_block

Neighbours = tuple[np.ndarray, np.ndarray]

SUMMED_AT_ONCE = 1024  # rows of each side, whose product stays in cache
SMALLEST_BETA = 1e-6  # the result is divided by beta, which would magnify float32's rounding


class Prepared:
    """Candidates that keep what a search derives from them, from one call to the next."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix
        self.derived: dict[Any, Any] = {}
        self.n_searches = 0

    def __reduce__(self) -> tuple:
        return Prepared, (self.matrix,)


class Request(NamedTuple):
    """The checked arguments of one search."""

    queries: np.ndarray
    candidates: np.ndarray
    k: int
    penalty: np.ndarray
    query_penalty: np.ndarray
    both: bool
    prepared: Prepared | None


class BaseSearch(BaseEstimator):
    """Subclasses define `_search`, which answers a `Request` in one or both directions."""

    is_exact = True
    n_jobs: int | None

    def prepare(self, candidates: ArrayLike) -> Prepared:
        """Wrap candidates so that repeated :meth:`top_k` calls on them are faster.

        Parameters
        ----------
        candidates : array-like of shape (n_candidates, n_dimensions)
            The vectors to search. They are not copied, and must not change afterwards.

        Returns
        -------
        object
            What to pass as ``candidates``.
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
        return self._search(_check_request(queries, candidates, k, penalty, None, False))[0]

    def top_k_both(
        self,
        queries: ArrayLike,
        candidates: ArrayLike | Prepared,
        k: int,
        penalty: ArrayLike | None = None,
        query_penalty: ArrayLike | None = None,
    ) -> tuple[Neighbours, Neighbours]:
        """Search in both directions in one pass.

        Parameters
        ----------
        queries : array-like of shape (n_queries, n_dimensions)
            The vectors of one side.
        candidates : array-like of shape (n_candidates, n_dimensions)
            The vectors of the other, or the result of :meth:`prepare`.
        k : int
            The number of neighbours; all of a side if it has fewer rows.
        penalty : array-like of shape (n_candidates,), optional
            What each candidate's score is lowered by, as a query's neighbour.
        query_penalty : array-like of shape (n_queries,), optional
            What each query's score is lowered by, as a candidate's neighbour.

        Returns
        -------
        forward : tuple of two ndarrays of shape (n_queries, k)
            The result of ``top_k(queries, candidates, k, penalty)``.
        backward : tuple of two ndarrays of shape (n_candidates, k)
            The result of ``top_k(candidates, queries, k, query_penalty)``.
        """
        return self._search(_check_request(queries, candidates, k, penalty, query_penalty, True))

    def log_sum_exp(self, queries: ArrayLike, candidates: ArrayLike, beta: float) -> np.ndarray:
        """Compute each query's soft maximum of its inner products with all candidates.

        Parameters
        ----------
        queries : array-like of shape (n_queries, n_dimensions)
            The vectors to compute it for.
        candidates : array-like of shape (n_candidates, n_dimensions)
            The vectors to sum over.
        beta : float
            The inverse temperature.

        Returns
        -------
        ndarray of shape (n_queries,)
            ``log(sum(exp(beta * queries @ candidates.T), axis=1)) / beta``, in float32.
        """
        check_number(beta, "beta", SMALLEST_BETA)
        queries, candidates = _check_sides(queries, candidates)

        def reduce(rows: slice) -> np.ndarray:
            scaled = load_block(queries, rows, "queries").vectors * np.float32(beta)
            total = np.full(len(scaled), -np.inf)
            for columns in cut(len(candidates), SUMMED_AT_ONCE):
                terms = scaled @ load_block(candidates, columns, "candidates").vectors.T
                peak = terms.max(axis=1)
                terms -= peak[:, None]
                total = np.logaddexp(total, peak + np.log(np.exp(terms, out=terms).sum(axis=1)))
            return total / beta

        totals = thread_map(reduce, cut(len(queries), SUMMED_AT_ONCE), self.n_jobs)
        return np.concatenate([np.empty(0), *totals], dtype=np.float32)

    def _search(self, request: Request) -> Any:
        raise NotImplementedError


def _check_request(
    queries: Any, candidates: Any, k: int, penalty: Any, query_penalty: Any, both: bool
) -> Request:
    check_integer(k, "k", 1)
    prepared = candidates if isinstance(candidates, Prepared) else None
    queries, candidates = _check_sides(queries, prepared.matrix if prepared else candidates)
    penalty = _check_penalty(penalty, len(candidates), "candidates")
    query_penalty = _check_penalty(query_penalty, len(queries), "queries")
    return Request(queries, candidates, k, penalty, query_penalty, both, prepared)


def _check_matrix(matrix: ArrayLike, name: str) -> np.ndarray:
    matrix = np.asarray(as_vectors(matrix))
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
    penalty = np.require(as_vectors(penalty), np.float32, ["C", "W"])
    if penalty.shape != (n_rows,):
        raise ValueError(
            f"The penalty needs one value for each of the {n_rows} {name}, got {penalty.shape}."
        )
    if not np.isfinite(penalty).all():
        raise ValueError(f"The penalty of the {name} contains NaN or infinity.")
    return penalty
