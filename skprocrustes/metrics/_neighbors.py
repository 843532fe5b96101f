"""How many of a search's results survive a change of vectors."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from .._core.linalg import unit_rows
from .._core.maps import apply
from .._utils.validation import (
    FLOATS,
    as_vectors,
    check_integer,
    check_option,
    check_same_length,
    widened,
)
from ..search import ExactSearch
from ._scorers import last_step


def neighbor_recall(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    k: int = 10,
    *,
    queries: ArrayLike | None = None,
    mapped_queries: ArrayLike | None = None,
) -> float:
    """Return the share of each query's nearest rows of ``y_true`` that it finds in ``y_pred``.

    Rows are ranked by cosine. Recall falls as a store grows, so compare only stores of one size.

    Parameters
    ----------
    y_true : array-like of shape (n_stored, n_features)
        The store as the queries' model embeds it.
    y_pred : array-like of shape (n_stored, width)
        The store that is searched in its place: the mapped one, or with ``mapped_queries`` the
        old one.
    k : int, default=10
        How many results count.
    queries : array-like of shape (n_queries, n_features), optional
        By default each row of ``y_true`` is a query, and is left out of its own results.
    mapped_queries : array-like of shape (n_queries, width), optional
        The queries as they search ``y_pred``, if not as they are.

    Returns
    -------
    float
        Recall@k, from 0 to 1.

    Examples
    --------
    >>> from skprocrustes.metrics import neighbor_recall
    >>> true, mapped = [[1, 0], [1, 1], [0, 1]], [[1, 0], [0, 1], [1, 1]]
    >>> neighbor_recall(true, mapped, k=1, queries=[[1, 0], [0, 1]])
    0.5
    """
    check_integer(k, "k", 1)
    true, pred = _directions(y_true, "y_true"), _directions(y_pred, "y_pred")
    asked = true if queries is None else _directions(queries, "queries")
    mapped = asked if mapped_queries is None else _directions(mapped_queries, "mapped_queries")
    check_same_length(y_true=true, y_pred=pred)
    check_same_length(queries=asked, mapped_queries=mapped)
    if len(true) <= k + (queries is None):
        raise ValueError(
            f"Any search of {len(true)} rows finds the top {k}. Pass more, or lower k."
        )
    wanted, found = (
        _nearest(*sides, k, skip_own=queries is None) for sides in ((asked, true), (mapped, pred))
    )
    merged = np.sort(np.hstack([wanted, found]), axis=1)
    return float((merged[:, 1:] == merged[:, :-1]).sum() / wanted.size)


def make_neighbor_scorer(k: int = 10, move: Literal["store", "queries"] | None = None) -> Callable:
    """Return a scorer of :func:`neighbor_recall` among the scored pairs.

    Parameters
    ----------
    k : int, default=10
        How many results count.
    move : {"store", "queries"}, optional
        What ``X`` holds. By default it is the estimator's own ``move``, or else the store.

    Returns
    -------
    callable
        ``scorer(estimator, X, y)``, for any regressor, aligner or adapter, or a ``Pipeline`` that
        ends in one.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.model_selection import cross_val_score
    >>> from skprocrustes import ProcrustesAligner
    >>> from skprocrustes.metrics import make_neighbor_scorer
    >>> Y = np.random.default_rng(0).normal(size=(200, 20))
    >>> cross_val_score(ProcrustesAligner(), -Y, Y, scoring=make_neighbor_scorer(), cv=2)
    array([1., 1.])
    """
    check_integer(k, "k", 1)
    check_option(move, "move", ["store", "queries", None])
    return partial(_score_neighbors, k=k, move=move)


def _score_neighbors(estimator: Any, X: Any, y: Any, *, k: int, move: str | None) -> float:
    last = last_step(estimator)
    mapped = estimator.transform(X) if hasattr(estimator, "transform") else estimator.predict(X)
    shared = y
    if len(getattr(last, "maps_", ())) == 2:  # an aligner may move y too
        shared = apply(last.maps_[1], check_array(as_vectors(y), dtype=FLOATS))
    if (move or getattr(last, "move", "store")) == "queries":
        return neighbor_recall(X, shared, k, mapped_queries=mapped)
    return neighbor_recall(y, mapped, k, mapped_queries=shared)


def _directions(vectors: Any, name: str) -> np.ndarray:
    return unit_rows(widened(check_array(as_vectors(vectors), dtype=FLOATS, input_name=name)))


def _nearest(queries: np.ndarray, store: np.ndarray, k: int, skip_own: bool) -> np.ndarray:
    rows = ExactSearch().top_k(queries, store, k + skip_own)[1]
    if skip_own:  # which need not come first, or at all
        is_own = rows == np.arange(len(rows))[:, None]
        rows = np.take_along_axis(rows, is_own.argsort(axis=1, kind="stable"), axis=1)
    return rows[:, :k]
