"""Map one space into another's coordinates."""

from math import prod
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from .._core.linalg import unit_of
from .._core.maps import AffineMap, ChainedMap
from .._utils.validation import FLOATS, check_number, check_option, check_weights
from ..retrieval import Metric, MetricName, make_metric
from .base import BaseAligner, LinearMapMixin, check_paired
from .moments import Moments, paired_moments
from .pairing import warn_if_unpaired
from .solvers import best_scale, orthogonal_map, ridge_map, whitened_map

OVERWHELMING = 1e100  # a penalty that any larger one could not be told from
WIDEST = 10_000  # a square matrix with this side takes 800 MB, and minutes to decompose


def _are_plain_pairs(X: Any, y: Any) -> bool:
    """Whether checking could only object to their values, at a cost above that of a small fit."""
    plain = all(type(Z) is np.ndarray and Z.ndim == 2 and Z.dtype in FLOATS for Z in (X, y))
    return plain and len(X) == len(y) and X.size > 0 and y.shape[1] > 1


class ProcrustesAligner(LinearMapMixin, BaseAligner):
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
    whiten : bool, default=False
        Whether to turn the spaces whitened, and then give ``X`` the covariance of ``y``. The map
        is no longer orthogonal.
    reweight : float, default=0.0
        When whitening, weight each axis by this power of the spaces' correlation on it. To move
        between embedding models, :class:`EmbeddingAdapter` makes such choices itself.
    alpha : float, default=1.0
        The ridge penalty, as in :class:`sklearn.linear_model.Ridge`, for ``constraint=None`` and
        for whitening. The default suits vectors of length one.
    n_jobs : int, optional
        Threads for :meth:`score`. ``None`` follows the limit in force.

    Attributes
    ----------
    maps_ : list of two transformers
        The map of ``X``, with its ``matrix``, and the identity map of ``y``.
    coef_ : ndarray of shape (n_features_out, n_features)
        The map as a linear model has it, for use elsewhere: ``X @ coef_.T + intercept_``.
    intercept_ : ndarray of shape (n_features_out,)
        What is added.
    dtype_ : str
        The dtype of both: that of ``X``, with float32 for half precision.
    scale_ : float
        The scale factor, which the matrix includes.
    moments_ : dict
        What :meth:`partial_fit` goes on from: ``n_pairs``, their total ``weight``, ``x_mean``,
        ``y_mean``, and the sums of products ``xy``, ``xx`` and ``yy``. Where the map needs no
        more, ``xx`` is only the trace and ``yy`` is zero. All are in multiples of
        ``x_unit`` and ``y_unit``, which are 1 unless the numbers are huge or tiny.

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
        constraint: Literal["orthogonal", "rotation"] | None = "orthogonal",
        metric: MetricName | Metric = "csls",
        *,
        whiten: bool = False,
        reweight: float = 0.0,
        alpha: float = 1.0,
        n_jobs: int | None = None,
    ) -> None:
        self.center = center
        self.scale = scale
        self.constraint = constraint
        self.metric = metric
        self.whiten = whiten
        self.reweight = reweight
        self.alpha = alpha
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the map on the paired rows of ``X`` and ``y``.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The vectors to move.
        y : array-like of shape (n_samples, n_features_out)
            The same things in the other space.
        sample_weight : array-like of shape (n_samples,), optional
            How much each pair counts.

        Returns
        -------
        self
        """
        return self._solve(self._measure(X, y, sample_weight, None))

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Add a batch of pairs. The result is that of :meth:`fit` on all batches together.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The vectors to move.
        y : array-like of shape (n_samples, n_features_out)
            The same things in the other space.
        sample_weight : array-like of shape (n_samples,), optional
            How much each pair counts.

        Returns
        -------
        self
        """
        seen = Moments(**self.moments_) if hasattr(self, "moments_") else None
        batch = self._measure(X, y, sample_weight, seen)
        if seen is None:
            return self._solve(batch)
        if batch.xy.shape != seen.xy.shape:
            raise ValueError(f"y has {batch.xy.shape[1]} columns, but had {seen.xy.shape[1]}.")
        if (np.ndim(batch.xx), np.ndim(batch.yy)) != (np.ndim(seen.xx), np.ndim(seen.yy)):
            raise ValueError("constraint, scale and whiten cannot change between batches.")
        return self._solve(seen.merged(batch))

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        """Map vectors in the coordinates of ``y`` back into those of ``X``.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features_out)
            The vectors.

        Returns
        -------
        ndarray of shape (n_samples, n_features)
            Their originals, by least squares where the map loses dimensions.
        """
        check_is_fitted(self)
        return np.asarray(self.maps_[0].inverse_transform(X))

    def _check_parameters(self) -> None:
        check_option(self.constraint, "constraint", ["orthogonal", "rotation", None])
        for name in "center", "scale", "whiten":
            check_option(getattr(self, name), name, [True, False])
        for name in "alpha", "reweight":
            check_number(getattr(self, name), name, 0)
        make_metric(self.metric)
        if self.whiten and self.constraint != "orthogonal":
            raise ValueError(f"whiten=True does not go with constraint={self.constraint!r}.")
        if self.reweight and not self.whiten:
            raise ValueError("reweight needs whiten=True.")

    def _measure(self, X: Any, y: Any, sample_weight: Any, seen: Moments | None) -> Moments:
        reset = seen is None
        if _are_plain_pairs(X, y):
            X, Y = validate_data(self, X, y, reset=reset, skip_check_array=True)
        else:
            X, Y = check_paired(self, X, y, reset)
        self._check_parameters()
        if self.constraint == "rotation" and X.shape[1] != Y.shape[1]:
            raise ValueError(f"A rotation needs equal widths, got {X.shape[1]} and {Y.shape[1]}.")
        scatter = self.constraint is None or (self.scale and X.shape[1] > Y.shape[1])
        n_scatters = 2 if self.whiten else int(scatter)
        widths = X.shape[1], Y.shape[1]
        shape = max([widths, *((width, width) for width in widths[:n_scatters])], key=prod)
        if prod(shape) > WIDEST**2 and len(X) < max(shape):
            raise ValueError(
                f"These {len(X)} rows would need a {shape[0]} x {shape[1]} matrix. "
                "GeneralizedProcrustesAligner aligns such wide data without one."
            )
        with np.errstate(invalid="ignore", over="ignore"):
            weights = check_weights(sample_weight, len(X))
            units = (unit_of(X), unit_of(Y)) if seen is None else (seen.x_unit, seen.y_unit)
            moments = paired_moments(X, Y, weights, self.center, n_scatters, units)
        if not np.isfinite(moments.xy).all():  # any NaN or infinity in the rows shows here
            check_paired(self, X, Y, reset=False)
            raise ValueError("Products of X and y overflow: some rows dwarf the others.")
        warn_if_unpaired(X, Y[:, None], weights)
        if reset:
            self.dtype_ = "float64" if X.dtype == np.float64 else "float32"
        return moments

    def _solve(self, moments: Moments) -> Self:
        if not moments.weight:
            raise ValueError("Every sample_weight is zero.")
        units = moments.x_unit, moments.y_unit
        alphas = [min(self.alpha / unit / unit, OVERWHELMING) for unit in units]
        if self.constraint is None:
            matrix = ridge_map(moments, alphas[0])
        elif self.whiten:
            matrix = whitened_map(moments, alphas, self.reweight)
        else:
            matrix = orthogonal_map(moments, self.constraint == "rotation")
        self.scale_ = best_scale(moments, matrix) if self.scale and self.constraint else 1.0
        matrix *= self.scale_
        if self.scale or self.whiten or not self.constraint:  # all but a rigid map
            matrix *= units[1] / units[0]
            self.scale_ *= units[1] / units[0] if self.constraint and not self.whiten else 1
        means = (
            (moments.x_mean * units[0], moments.y_mean * units[1]) if self.center else (None, None)
        )
        self.maps_ = [AffineMap(matrix, *means), ChainedMap([], matrix.shape[1])]
        self.moments_ = moments._asdict()
        return self
