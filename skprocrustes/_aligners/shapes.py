"""Superimpose landmark configurations, as geometric morphometrics does."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from .._utils.validation import FLOATS, check_integer, check_number, check_option, widened
from .superimposition import Motions, centroids, fit_to, sizes, superimpose

AXES = "xyz"
FLAT = 1e-9  # of a specimen's longest axis; a shorter one is rounding


class ShapeAligner(TransformerMixin, BaseEstimator):
    """Remove position, orientation and size from landmarks, by Generalized Procrustes Analysis.

    ``fit`` finds the mean shape. ``transform`` fits each specimen to it alone, and gives one row
    of coordinates for each, so the aligner can stand before PCA or a classifier in a
    cross-validated pipeline. A landmark with a NaN is missing, and a specimen is fitted on the
    landmarks that it has. See :ref:`shapes`.

    Parameters
    ----------
    scaling : {"full", "partial"} or None, default="full"
        A partial fit gives each specimen a centroid size of one. A full fit then shrinks it to
        the size that lies closest to the mean shape. ``None`` keeps the sizes.
    tangent : bool, default=False
        Whether ``transform`` projects the fits onto the tangent space at the mean shape, which
        becomes the origin. With ``scaling=None`` it subtracts the mean.
    constraint : {"rotation", "orthogonal"}, default="rotation"
        ``"orthogonal"`` allows mirroring, so that left and right become one shape.
    missing : {"consensus", "nan"}, default="consensus"
        What to give for a missing landmark: its place in the consensus, or NaN for an imputer.
    max_iter : int, default=100
        The most sweeps over the specimens.
    tol : float, default=1e-10
        Stop when the consensus moves by less than this share of the specimens' variance.

    Attributes
    ----------
    consensus_ : ndarray of shape (n_landmarks, n_dimensions)
        The mean of the fitted specimens. It faces as the first of the most complete ones does.
    centroid_sizes_ : ndarray of shape (n_specimens,)
        :meth:`centroid_sizes` of the fitted specimens.
    distances_ : ndarray of shape (n_specimens,)
        Their :meth:`distances` from the consensus.
    n_iter_ : int
        The sweeps made.

    Examples
    --------
    >>> from skprocrustes import ShapeAligner
    >>> triangles = [[[0, 0], [3, 0], [0, 3]], [[5, 5], [5, 11], [-1, 5]]]
    >>> aligner = ShapeAligner().fit(triangles)
    >>> aligner.centroid_sizes_.round(2), aligner.distances_.round(2)
    (array([3.46, 6.93]), array([0., 0.]))
    >>> aligner.transform(triangles).shape
    (2, 6)
    """

    def __init__(
        self,
        scaling: Literal["full", "partial"] | None = "full",
        *,
        tangent: bool = False,
        constraint: Literal["rotation", "orthogonal"] = "rotation",
        missing: Literal["consensus", "nan"] = "consensus",
        max_iter: int = 100,
        tol: float = 1e-10,
    ) -> None:
        self.scaling = scaling
        self.tangent = tangent
        self.constraint = constraint
        self.missing = missing
        self.max_iter = max_iter
        self.tol = tol

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Find the mean shape.

        Parameters
        ----------
        X : array-like of shape (n_specimens, n_landmarks, n_dimensions)
            The coordinates, with NaN for missing landmarks.
        y : ignored
            It lets the aligner be a step of a supervised pipeline.

        Returns
        -------
        self
        """
        self._check_parameters()
        specimens, known, _ = _check_specimens(X)
        if not known.any(axis=0).all():
            raise ValueError(
                f"Landmark {known.any(axis=0).argmin()} is missing in every specimen: leave it out."
            )
        motions = Motions(True, self.scaling, self.constraint)
        start = _fit_to_most_complete(specimens, known, motions)
        _, consensus, self.n_iter_, converged = superimpose(
            start, known, motions, self.max_iter, self.tol
        )
        if not converged:
            message = f"The consensus still moved after max_iter={self.max_iter} sweeps; raise it."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.consensus_ = consensus - consensus.mean(axis=0)
        self.n_features_in_ = len(consensus)
        self.centroid_sizes_, self.distances_ = self.centroid_sizes(X), self.distances(X)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Fit each specimen to the consensus, and return its coordinates as one row.

        Parameters
        ----------
        X : array-like of shape (n_specimens, n_landmarks, n_dimensions)
            The coordinates, with NaN for missing landmarks.

        Returns
        -------
        ndarray of shape (n_specimens, n_landmarks * n_dimensions)
            The aligned or the tangent coordinates: x and y of the first landmark, and so on.
        """
        return self._superimposed(X, self.tangent).reshape(-1, self.consensus_.size)

    def align(self, X: ArrayLike) -> np.ndarray:
        """Fit each specimen to the consensus, and return it as landmarks, as for a plot.

        Parameters
        ----------
        X : array-like of shape (n_specimens, n_landmarks, n_dimensions)
            The coordinates, with NaN for missing landmarks.

        Returns
        -------
        ndarray of shape (n_specimens, n_landmarks, n_dimensions)
            The aligned coordinates, whatever ``tangent`` is.
        """
        return self._superimposed(X, tangent=False)

    def centroid_sizes(self, X: ArrayLike) -> np.ndarray:
        """Measure each specimen's root sum of squares about its centroid.

        Parameters
        ----------
        X : array-like of shape (n_specimens, n_landmarks, n_dimensions)
            The coordinates. Missing landmarks are taken to add as much as in the consensus.

        Returns
        -------
        ndarray of shape (n_specimens,)
            The sizes, in the unit of the coordinates.
        """
        specimens, known, _ = self._check_like_fitted(X)
        shares = _known_sizes(self.consensus_, known) / np.linalg.norm(self.consensus_)
        return _known_sizes(specimens, known) / shares

    def distances(self, X: ArrayLike) -> np.ndarray:
        """Measure each specimen's Procrustes distance from the consensus.

        Parameters
        ----------
        X : array-like of shape (n_specimens, n_landmarks, n_dimensions)
            The coordinates. Only the landmarks that a specimen has are compared.

        Returns
        -------
        ndarray of shape (n_specimens,)
            The Riemannian distance ``rho``, from 0 to pi / 2. The full Procrustes distance is
            ``sin(rho)``, and the partial one ``2 * sin(rho / 2)``. With ``scaling=None`` it is the
            root sum of squares, in the unit of the coordinates.
        """
        specimens, known, _ = self._check_like_fitted(X)
        if self.scaling is None:
            return sizes(self._fitted(specimens, known) - self.consensus_, known)
        fitted, mean = (
            (shapes - centroids(shapes, known)[:, None])
            / _known_sizes(shapes, known)[:, None, None]
            for shapes in (self._fitted(specimens, known), self.consensus_)
        )
        return 2 * np.arcsin(sizes(fitted - mean, known) / 2)  # an arccosine is coarse near zero

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the output columns.

        Parameters
        ----------
        input_features : ignored
            The names do not depend on them.

        Returns
        -------
        ndarray of str
            ``x0``, ``y0``, ``x1`` and so on, by the landmark's position.
        """
        check_is_fitted(self)
        n_landmarks, width = self.consensus_.shape
        axes = AXES[:width] if width <= len(AXES) else [f"axis{i}_" for i in range(width)]
        return np.array([f"{axis}{i}" for i in range(n_landmarks) for axis in axes], dtype=object)

    def _fitted(self, specimens: np.ndarray, known: np.ndarray) -> np.ndarray:
        motions = Motions(True, self.scaling, self.constraint)
        fits = fit_to(self.consensus_, np.ones(known.shape[1]), specimens, known, motions)
        return fits.apply(specimens)

    def _superimposed(self, X: Any, tangent: bool) -> np.ndarray:
        specimens, known, dtype = self._check_like_fitted(X)
        shapes = np.where(known[..., None], self._fitted(specimens, known), self.consensus_)
        if tangent:
            shapes -= self.consensus_
        if tangent and self.scaling:
            pole = self.consensus_ / np.linalg.norm(self.consensus_)
            shapes -= np.tensordot(shapes, pole)[:, None, None] * pole
        if self.missing == "nan":
            shapes[known == 0] = np.nan
        return shapes.astype(dtype, copy=False)

    def _check_like_fitted(self, X: Any) -> tuple[np.ndarray, np.ndarray, np.dtype]:
        check_is_fitted(self)
        checked = _check_specimens(X)
        if (found := checked[0].shape[1:]) != (fitted := self.consensus_.shape):
            raise ValueError(
                f"X has {found[0]} landmarks in {found[1]} dimensions, but the fitted specimens "
                f"have {fitted[0]} in {fitted[1]}."
            )
        return checked

    def _check_parameters(self) -> None:
        check_option(self.scaling, "scaling", ["full", "partial", None])
        check_option(self.tangent, "tangent", [True, False])
        check_option(self.constraint, "constraint", ["rotation", "orthogonal"])
        check_option(self.missing, "missing", ["consensus", "nan"])
        check_integer(self.max_iter, "max_iter", 1)
        check_number(self.tol, "tol", 0)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _check_specimens(X: Any) -> tuple[np.ndarray, np.ndarray, np.dtype]:
    """Return float64 coordinates, a weight of 0 for each missing landmark, and the output dtype."""
    if isinstance(X, list | tuple) and len(shapes := {np.shape(each) for each in X}) > 1:
        raise ValueError(
            f"The specimens have the shapes {sorted(shapes)}, but need the same landmarks. Give a "
            "missing one as NaN."
        )
    X = check_array(
        X,
        dtype=FLOATS,
        ensure_2d=False,
        allow_nd=True,
        ensure_all_finite="allow-nan",
        input_name="X",
    )
    if X.ndim != 3 or min(X.shape[1:]) < 2:
        raise ValueError(
            "X must have the shape (n_specimens, n_landmarks, n_dimensions), with at least two "
            f"landmarks and dimensions, got {X.shape}. Pass one specimen as [specimen], and rows "
            "of x, y, x, y as X.reshape(len(X), -1, 2)."
        )
    is_known = ~np.isnan(X).any(axis=2)
    specimens, known = np.where(is_known[..., None], X, 0).astype(np.float64), is_known * 1.0
    # The rotation is settled by landmarks that span all dimensions but one.
    first = specimens[np.arange(len(X)), is_known.argmax(axis=1)]
    spans = np.linalg.svd((specimens - first[:, None]) * known[..., None], compute_uv=False)
    if (is_flat := (spans > FLAT * spans[:, :1]).sum(axis=1) < min(X.shape[1:]) - 1).any():
        at = is_flat.argmax()
        raise ValueError(
            f"Specimen {at} cannot be oriented: its {is_known[at].sum()} known landmark(s) are too "
            "few, or lie on one point or line."
        )
    return specimens, known, widened(X[:0]).dtype


def _known_sizes(shapes: np.ndarray, known: np.ndarray) -> np.ndarray:
    return sizes(shapes - centroids(shapes, known)[:, None], known)


def _fit_to_most_complete(specimens: np.ndarray, known: np.ndarray, motions: Motions) -> np.ndarray:
    """Align roughly, on the landmarks that each specimen shares with the most complete one."""
    best = known.sum(axis=1).argmax()
    shared = known * known[best]
    shared = np.where(shared.sum(axis=1, keepdims=True) >= specimens.shape[2], shared, known)
    reference = specimens[best] - centroids(specimens[best], known[best])
    # A full fit could shrink a specimen that shares little to nothing.
    motions = motions._replace(scaling=motions.scaling and "partial")
    reference *= known[best, :, None] / (sizes(reference, known[best]) if motions.scaling else 1)
    return fit_to(reference, known[best], specimens, shared, motions).apply(specimens)
