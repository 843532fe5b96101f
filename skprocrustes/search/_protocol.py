"""What a search of your own must offer, and the rest of the interface built on that."""

from collections.abc import Callable
from typing import Any, Literal, Protocol

import numpy as np

from ._approximate import NNDescentSearch
from ._base import BaseSearch, Neighbours, Request
from ._exact import ExactSearch

SearchName = Literal["auto", "exact", "nndescent"]
SEARCHES: dict[str, Callable] = {
    "auto": ExactSearch,
    "exact": ExactSearch,
    "nndescent": NNDescentSearch,
}


class Search(Protocol):
    """Finds the largest inner products. See :ref:`own_parts` for an example."""

    def top_k(
        self, queries: np.ndarray, candidates: np.ndarray, k: int, penalty: np.ndarray
    ) -> Neighbours:
        """Find each query's ``k`` best candidates under ``queries @ candidates.T - penalty``.

        Parameters
        ----------
        queries : ndarray of shape (n_queries, n_dimensions)
            The vectors to find neighbours for; at least one.
        candidates : ndarray of shape (n_candidates, n_dimensions)
            The vectors to search.
        k : int
            The number of neighbours, at most ``n_candidates``.
        penalty : ndarray of shape (n_candidates,)
            What each candidate's score is lowered by.

        Returns
        -------
        scores, indices : ndarray of shape (n_queries, k)
            The scores and the candidates' rows, best first.
        """


def full_search(search: Search) -> BaseSearch:
    """Give any search the other methods of :class:`ExactSearch`."""
    return search if isinstance(search, BaseSearch) else _OwnSearch(search)


class _OwnSearch(BaseSearch):
    is_exact, n_jobs = False, None

    def __init__(self, search: Search) -> None:
        self.search = search

    def _search(self, request: Request) -> tuple[Neighbours, Neighbours | None]:
        queries, candidates, k, penalty, query_penalty, both, _ = request
        forward = self._one_way(queries, candidates, k, penalty)
        return forward, self._one_way(candidates, queries, k, query_penalty) if both else None

    def _one_way(self, queries: Any, candidates: Any, k: int, penalty: np.ndarray) -> Neighbours:
        shape = len(queries), min(k, len(candidates))
        if 0 in shape:
            return np.empty(shape, np.float32), np.empty(shape, np.intp)
        scores, rows = map(np.asarray, self.search.top_k(queries, candidates, shape[1], penalty))
        if not (
            scores.shape == rows.shape == shape and 0 <= rows.min() <= rows.max() < len(penalty)
        ):
            raise ValueError(
                f"{type(self.search).__name__}.top_k must return scores and rows of the "
                f"candidates, each of shape {shape}; got {scores.shape} and {rows.shape}."
            )
        return scores.astype(np.float32), rows.astype(np.intp)
