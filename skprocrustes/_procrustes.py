"""Map one space into another's coordinates."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ._base import BaseAligner, check_paired
from ._linalg import nearest_orthogonal
from ._maps import AffineMap, ChainedMap
from ._moments import Moments, paired_moments
from ._ranker import make_metric
from ._validation import check_number, check_option, check_weights


def orthogonal_map(moments: Moments, rotation: bool, scale: bool) -> tuple[np.ndarray, float]:
    """Return the best orthogonal matrix and the factor to multiply it by."""
    matrix = nearest_orthogonal(moments.xy, rotation)
    if not scale:
        return matrix, 1.0
    # A map into fewer dimensions keeps only a part of X's spread.
    spread = np.vdot(moments.xx @ matrix, matrix) if np.ndim(moments.xx) else moments.xx
    return matrix, float(np.vdot(matrix, moments.xy) / spread) if spread else 1.0


def ridge_map(moments: Moments, alpha: float) -> np.ndarray:
    regularised = moments.xx + alpha * np.eye(len(moments.xx))
    return np.linalg.pinv(regularised, 1e-13, hermitian=True) @ moments.xy


class ProcrustesAligner(BaseAligner):
    """Map ``X`` into the coordinates of ``y``, whose own vectors stay as they are.

    Row ``i`` of ``X`` and row ``i`` of ``y`` are the same thing in two spaces, which may differ
    in width. With ``center=False`` this is :func:`scipy.linalg.orthogonal_procrustes`.

    Parameters
    ----------
    center : bool, default=True
        Whether to move the mean of ``X`` onto that of ``y``.
    scale : bool, default=False
        Whether to fit one scale factor too.
    constraint : {"orthogonal", "rotation"} or None, default="orthogonal"
        ``"rotation"`` forbids mirroring and needs equal widths. ``None`` is ridge regression.
    metric : {"csls", "cosine", "inverted_softmax"} or object, default="csls"
        How :meth:`score` ranks; see :mod:`skprocrustes.retrieval`.
    alpha : float, default=1.0
        The ridge penalty, as in :class:`sklearn.linear_model.Ridge`, for ``constraint=None``.
    n_jobs : int, optional
        Threads for :meth:`score`. ``None`` follows the limit in force.

    Attributes
    ----------
    maps_ : list of two transformers
        The map of ``X``, with its ``matrix``, and the identity map of ``y``.
    scale_ : float
        The scale factor, which the matrix includes.

    Examples
    --------
    >>> from skprocrustes import ProcrustesAligner
    >>> X = [[0, 0], [1, 0], [0, 2]]
    >>> Y = [[5, 5], [5, 6], [3, 5]]
    >>> ProcrustesAligner().fit(X, Y).transform([[2, 0]]).round(6)
    array([[5., 7.]])
    """

    def __init__(
        self,
        center: bool = True,
        scale: bool = False,
        constraint: str | None = "orthogonal",
        metric: Any = "csls",
        *,
        alpha: float = 1.0,
        n_jobs: int | None = None,
    ) -> None:
        self.center = center
        self.scale = scale
        self.constraint = constraint
        self.metric = metric
        self.alpha = alpha
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the map on the paired rows of ``X`` and ``y``."""
        return self._solve(self._measure(X, y, sample_weight, reset=True))

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Add a batch of pairs. The result is that of :meth:`fit` on all batches together."""
        seen = getattr(self, "_moments", None)
        batch = self._measure(X, y, sample_weight, reset=seen is None)
        if seen is None:
            return self._solve(batch)
        if batch.xy.shape != seen.xy.shape:
            raise ValueError(f"y has {batch.xy.shape[1]} columns, but had {seen.xy.shape[1]}.")
        if np.shape(batch.xx) != np.shape(seen.xx):
            raise ValueError("constraint and scale cannot change between calls to partial_fit.")
        return self._solve(seen.merged(batch))

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        """Map vectors in the coordinates of ``y`` back into those of ``X``."""
        check_is_fitted(self)
        return np.asarray(self.maps_[0].inverse_transform(X))

    def _measure(self, X: Any, y: Any, sample_weight: Any, reset: bool) -> Moments:
        X, Y = check_paired(self, X, y, reset)
        check_option(self.constraint, "constraint", ["orthogonal", "rotation", None])
        check_option(self.center, "center", [True, False])
        check_option(self.scale, "scale", [True, False])
        check_number(self.alpha, "alpha", 0)
        make_metric(self.metric)
        if self.constraint == "rotation" and X.shape[1] != Y.shape[1]:
            raise ValueError(f"A rotation needs equal widths, got {X.shape[1]} and {Y.shape[1]}.")
        scatter = self.constraint is None or (self.scale and X.shape[1] > Y.shape[1])
        return paired_moments(X, Y, check_weights(sample_weight, len(X)), self.center, scatter)

    def _solve(self, moments: Moments) -> Self:
        if not moments.weight:
            raise ValueError("Every sample_weight is zero.")
        if self.constraint is None:
            matrix, self.scale_ = ridge_map(moments, self.alpha), 1.0
        else:
            matrix, self.scale_ = orthogonal_map(moments, self.constraint == "rotation", self.scale)
        means = (moments.x_mean, moments.y_mean) if self.center else (None, None)
        self.maps_ = [AffineMap(self.scale_ * matrix, *means), ChainedMap([], matrix.shape[1])]
        self._moments = moments
        return self
