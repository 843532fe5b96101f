"""The built-in metrics, each a penalty that is subtracted from the cosine."""

from collections.abc import Callable
from typing import Any, Literal, Protocol

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from .._core.linalg import unit_rows
from .._utils.threads import map_rows, thread_map
from .._utils.validation import check_integer, check_number

MetricName = Literal["csls", "cosine", "inverted_softmax"]
BOUND_SHARE = 40  # a bound looks at one query in so many
GROUP_SIZE = 1500  # candidates that share those queries; for fewer, packing them would not pay
N_ROUNDS = 2  # of k-means, which only has to put like candidates together


class Metric(Protocol):
    """Ranks candidates by their cosine minus a penalty. See :ref:`own_parts` for an example."""

    def penalty(self, candidates: np.ndarray, queries: np.ndarray, search: Any) -> np.ndarray:
        """Return what each candidate's cosines are lowered by.

        Parameters
        ----------
        candidates, queries : ndarray of shape (n_words, n_dimensions)
            Two whole vocabularies in the shared space, as vectors of length one.
        search : object
            The search in use, with the methods of :class:`~skprocrustes.search.ExactSearch`.

        Returns
        -------
        ndarray of shape (n_candidates,)
            The penalties.
        """


class Cosine(BaseEstimator):
    """Plain cosine similarity, which lets hubs be the neighbour of many queries.

    Examples
    --------
    >>> from skprocrustes import ProcrustesAligner
    >>> from skprocrustes.retrieval import Cosine
    >>> ProcrustesAligner(metric=Cosine())
    ProcrustesAligner(metric=Cosine())
    """

    def penalty(self, candidates: np.ndarray, queries: np.ndarray, search: Any) -> np.ndarray:
        """Return zeros.

        Parameters
        ----------
        candidates, queries, search
            As for :meth:`Metric.penalty`.

        Returns
        -------
        ndarray of shape (n_candidates,)
            The penalties.
        """
        return np.zeros(len(candidates), np.float32)


class CSLS(BaseEstimator):
    """Cross-domain similarity local scaling (Conneau et al., 2018).

    A candidate pays half of its mean cosine with its nearest queries. That ranks as the published
    ``2 cos - r(query) - r(candidate)`` does, whose middle term is the same for all candidates.

    Parameters
    ----------
    n_neighbors : int, default=10
        The size of the neighbourhood; the whole vocabulary if that is smaller.

    Examples
    --------
    >>> import numpy as np
    >>> from skprocrustes.retrieval import CSLS
    >>> from skprocrustes.search import ExactSearch
    >>> CSLS(n_neighbors=1).penalty(np.eye(2), np.array([[1.0, 0.0]]), ExactSearch())
    array([0.5, 0. ], dtype=float32)
    """

    def __init__(self, n_neighbors: int = 10) -> None:
        self.n_neighbors = n_neighbors

    def penalty(self, candidates: np.ndarray, queries: np.ndarray, search: Any) -> np.ndarray:
        """Return half of each candidate's mean cosine with its nearest queries.

        Parameters
        ----------
        candidates, queries, search
            As for :meth:`Metric.penalty`.

        Returns
        -------
        ndarray of shape (n_candidates,)
            The penalties.
        """
        self._check_parameters()
        return half_mean(search.top_k(candidates, queries, self.n_neighbors)[0])

    def penalty_bound(self, candidates: np.ndarray, queries: np.ndarray, search: Any) -> np.ndarray:
        """Return the penalty against the queries in each candidate's region, which is no larger.

        Parameters
        ----------
        candidates, queries, search
            As for :meth:`Metric.penalty`.

        Returns
        -------
        ndarray of shape (n_candidates,)
            The penalties.
        """
        self._check_parameters()
        size = min(len(queries), max(self.n_neighbors, len(queries) // BOUND_SHARE))
        groups, centres = _group(candidates, search)
        bound = np.empty(len(candidates), np.float32)

        def settle(group: int) -> None:
            members, pool = groups == group, np.argpartition(-closeness[group], size - 1)[:size]
            bound[members] = self.penalty(candidates[members], queries[pool], search)

        closeness = map_rows(lambda rows: rows @ centres.T, queries).T
        thread_map(settle, np.unique(groups))
        return bound

    def _check_parameters(self) -> None:
        check_integer(self.n_neighbors, "n_neighbors", 1)


def _group(vectors: np.ndarray, search: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return each vector's group, and the groups' mean directions."""
    centres = vectors[::GROUP_SIZE]
    for _ in range(N_ROUNDS):
        groups = search.top_k(vectors, centres, 1)[1][:, 0]
        parts = np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))
        centres = unit_rows(sparse.csr_array(parts) @ vectors)
    return groups, centres


class InvertedSoftmax(BaseEstimator):
    """The probability that a candidate translates back to the query (Smith et al., 2017).

    Parameters
    ----------
    beta : float, default=30.0
        The inverse temperature.

    Examples
    --------
    >>> from skprocrustes import ProcrustesAligner
    >>> ProcrustesAligner(metric="inverted_softmax").set_params(metric__beta=10)
    ProcrustesAligner(metric=InvertedSoftmax(beta=10))
    """

    def __init__(self, beta: float = 30.0) -> None:
        self.beta = beta

    def penalty(self, candidates: np.ndarray, queries: np.ndarray, search: Any) -> np.ndarray:
        """Return the log of each candidate's normalising sum, over ``beta``.

        Parameters
        ----------
        candidates, queries, search
            As for :meth:`Metric.penalty`.

        Returns
        -------
        ndarray of shape (n_candidates,)
            The penalties.
        """
        return search.log_sum_exp(candidates, queries, self.beta)

    def _check_parameters(self) -> None:
        check_number(self.beta, "beta", 1e-6)


METRICS: dict[str, Callable] = {"csls": CSLS, "cosine": Cosine, "inverted_softmax": InvertedSoftmax}


def penalties(metric: Metric, candidates: np.ndarray, queries: np.ndarray, search: Any) -> Any:
    """Call a metric, which may be the user's own, and check its answer."""
    values = np.asarray(metric.penalty(candidates, queries, search), np.float32)
    if values.shape != (len(candidates),):
        raise ValueError(
            f"{type(metric).__name__}.penalty must return one number for each of the "
            f"{len(candidates)} candidates, got shape {values.shape}."
        )
    return values


def half_mean(cosines: np.ndarray) -> np.ndarray:
    return cosines.mean(axis=1) / 2
