"""Map two or more spaces into a latent one."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from .._core.linalg import nearest_orthogonal, row_products, unit_of
from .._core.maps import AffineMap, apply
from .._utils.validation import (
    FLOATS,
    as_vectors,
    check_integer,
    check_number,
    check_option,
    check_same_length,
    check_weights,
    widened,
)
from ..retrieval import Metric, MetricName, make_metric
from .base import BaseAligner, check_stacked, known_rows, listed_widths
from .gpa import generalized_maps, row_space
from .pairing import warn_if_unpaired
from .superimposition import Fits, Motions, centroids, sizes, superimpose

Constraint = Literal["orthogonal", "rotation"]
WIDE = 1024  # columns, beyond which a square matrix for each space and sweep is too costly


class GeneralizedProcrustesAligner(BaseAligner):
    """Map two or more spaces into a latent space, where paired rows lie close together.

    ``y`` is one more space, a list of spaces of any widths, or an array of several with shape
    ``(n_samples, n_spaces - 1, width)``. A row of NaN is not known in that space, which is fitted
    to the consensus on the rows that it has. For two spaces without re-weighting, the relative map
    is that of :class:`ProcrustesAligner`. For landmarks, see :class:`ShapeAligner`.

    Parameters
    ----------
    max_iter : int, default=100
        The most sweeps over the spaces. Two spaces need one.
    tol : float, default=1e-8
        Stop when a sweep raises the agreement by less than this share.
    center : bool, default=True
        Whether to move each space's mean to the origin.
    scale : bool, default=False
        Whether to give each space the same size: a root sum of squares of one.
    constraint : {"orthogonal", "rotation"}, default="orthogonal"
        ``"rotation"`` forbids mirroring and needs equal widths.
    whiten : bool, default=False
        Whether to rotate the spaces whitened, and undo that afterwards (Artetxe et al., 2018).
    reweight : float, default=0.0
        Weight each latent axis by this power of the spaces' agreement on it. For word vectors,
        use 0.5 with ``whiten=True``.
    shrinkage : float, default=0.05
        What whitening adds to each variance, as a share of the mean variance.
    dewhiten : float, default=1.0
        How much of the whitening to undo, as a power. Below 1, strong directions stay damped.
    metric : {"csls", "cosine", "inverted_softmax"} or object, default="csls"
        How :meth:`score` ranks; see :mod:`skprocrustes.retrieval`.
    n_jobs : int, optional
        Threads for :meth:`score`. ``None`` follows the limit in force.

    Attributes
    ----------
    maps_ : list of transformers
        Each space's map into the latent space, that of ``X`` first. The latent space is as wide
        as the widest space, or when re-weighting the second widest. With over 1,024 columns
        and fewer rows than columns, it has one dimension for each row.
    consensus_ : ndarray of shape (n_samples, n_features_out)
        The mean of the mapped spaces that know each row. A row of zero weight is zero.
    distances_ : ndarray of shape (n_spaces,)
        The root sum of squares between each mapped space and the consensus.
    n_iter_ : int
        The sweeps made.

    Examples
    --------
    >>> import numpy as np
    >>> from skprocrustes import GeneralizedProcrustesAligner
    >>> X = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 2.0]])
    >>> Y, Z = X[:, ::-1], 3 - X
    >>> aligner = GeneralizedProcrustesAligner().fit(X, np.stack([Y, Z], axis=1))
    >>> np.allclose(aligner.transform(X), aligner.maps_[2].transform(Z))
    True
    """

    _allows_unknown_rows = True

    def __init__(
        self,
        max_iter: int = 100,
        tol: float = 1e-8,
        center: bool = True,
        scale: bool = False,
        constraint: Constraint = "orthogonal",
        whiten: bool = False,
        reweight: float = 0.0,
        *,
        shrinkage: float = 0.05,
        dewhiten: float = 1.0,
        metric: MetricName | Metric = "csls",
        n_jobs: int | None = None,
    ) -> None:
        self.max_iter = max_iter
        self.tol = tol
        self.center = center
        self.scale = scale
        self.constraint = constraint
        self.whiten = whiten
        self.reweight = reweight
        self.shrinkage = shrinkage
        self.dewhiten = dewhiten
        self.metric = metric
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit a map for ``X`` and for each space in ``y``.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The first space.
        y : array-like of shape (n_samples, width) or (n_samples, n_spaces - 1, width), or list
            The paired rows of the other spaces. A list holds an array for each space; with as
            many spaces as rows, and all of one width, it is taken for the rows of a 3-D array.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row counts.

        Returns
        -------
        self
        """
        first, others = self._check_spaces(X, y, reset=True)
        listed = listed_widths(X, y)
        widths = [first.shape[1], *(listed or [others.shape[2]] * others.shape[1])]
        self._check_widths(widths)
        parts = [first[None], others.swapaxes(0, 1)]
        known = np.concatenate([~np.isnan(part[..., 0]) for part in parts])
        weights = _space_weights(known, sample_weight)

        warn_if_unpaired(first, others, weights[0])
        spaces, means, bases, unit = self._standardise(parts, weights)
        shrinkage = self.shrinkage if self.whiten else None
        matrices, self.n_iter_, converged = generalized_maps(
            spaces,
            self._forbids_mirroring(bases[0]),
            shrinkage,
            self.dewhiten,
            self.reweight,
            self.max_iter,
            self.tol,
        )
        if self.reweight:  # no two spaces can agree on an axis that only one of them has
            matrices = matrices[..., : sorted(widths)[-2]]
        mapped = spaces @ np.ascontiguousarray(matrices, spaces.dtype)
        offsets: Any = [None] * len(widths)
        if (self.center or self.scale) and not known.all():
            fits, mapped, converged = self._refit_on_known_rows(mapped, weights, bases[0])
            matrices = matrices @ fits.matrices
            offsets = fits.offsets * unit if self.center else offsets
        if not converged:
            message = f"The spaces still moved after max_iter={self.max_iter} sweeps; raise it."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self._describe(mapped, weights)
        self.consensus_ *= unit
        self.distances_ *= unit

        self.maps_ = []
        paddings = [0] * len(listed) or _count_padding(others)
        for i, n_padding in enumerate([0, *paddings]):
            matrix = _compose(bases[i], matrices[i], widths[i])
            self.maps_.append(AffineMap(matrix, means[i][: widths[i]], offsets[i], n_padding))
            bases[i] = None  # as large as the input
        return self

    def map_for(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> AffineMap:
        """Fit a map from one more space, such as a new specimen, onto :attr:`consensus_`.

        The fitted spaces do not move. ``X`` is centred, scaled and turned, but never whitened or
        re-weighted.

        Parameters
        ----------
        X : array-like of shape (n_samples, width)
            The new space. Row ``i`` pairs with row ``i`` of the fitted spaces, or is NaN.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row counts.

        Returns
        -------
        AffineMap
            Its map into the latent space.
        """
        check_is_fitted(self)
        vectors = _check_space(X)
        check_same_length(X=vectors, consensus_=self.consensus_)
        width = vectors.shape[1]
        self._check_widths([self.n_features_in_, width])
        known = known_rows(vectors, "X")
        row_weights = _space_weights(np.ones((1, len(vectors)), bool), sample_weight)
        if not (weights := row_weights * known).any():
            raise ValueError("X has no row that is known and has a non-zero weight.")
        (space,), (mean,), (basis,), _ = self._standardise([vectors[None]], weights)
        cross = space.T @ (np.sqrt(weights.T) * self.consensus_)
        turn = nearest_orthogonal(cross, self._forbids_mirroring(basis))
        offset = None
        if self.center and not known.all():
            offset = centroids(self.consensus_, weights[0])
        if self.scale and not known.all():  # to the share of the size that these rows have
            part = sizes(self.consensus_ - (0 if offset is None else offset), weights[0])
            turn *= part / (sizes(self.consensus_, row_weights[0]) or 1)
        return AffineMap(_compose(basis, turn, width), mean, offset)

    def align(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> np.ndarray:
        """Return the rows of one more space in the latent one.

        Parameters
        ----------
        X, sample_weight
            As for :meth:`map_for`.

        Returns
        -------
        ndarray of shape (n_samples, n_features_out)
            The mapped rows. Unknown ones stay NaN.
        """
        return apply(self.map_for(X, sample_weight), _check_space(X))

    def _check_spaces(self, X: Any, y: Any, reset: bool) -> tuple[np.ndarray, np.ndarray]:
        return check_stacked(self, X, y, reset)

    def _check_parameters(self) -> None:
        check_option(self.constraint, "constraint", ["orthogonal", "rotation"])
        check_integer(self.max_iter, "max_iter", 1)
        for name in "tol", "reweight", "shrinkage", "dewhiten":
            check_number(getattr(self, name), name, 0)
        for name in "center", "scale", "whiten":
            check_option(getattr(self, name), name, [True, False])
        make_metric(self.metric)

    def _check_widths(self, widths: list[int]) -> None:
        self._check_parameters()
        if self.constraint == "rotation" and len(set(widths)) > 1:
            other = next(width for width in widths if width != widths[0])
            raise ValueError(f"A rotation needs equal widths, got {widths[0]} and {other}.")

    def _forbids_mirroring(self, basis: Any) -> bool:
        # Wide rows leave spare dimensions, through which a rotation reaches any mirror image.
        return self.constraint == "rotation" and not np.ndim(basis)

    def _standardise(self, parts: list[np.ndarray], weights: np.ndarray) -> tuple:
        """Centre, weight, scale and stack the spaces; `parts` are stacks of equal width.

        Returns the stack, the means, and for each space what turns its centred rows into those
        of the stack: a factor, or a basis if the rows are too wide to keep. Last comes the unit
        that the stack is in.
        """
        n_rows, width = weights.shape[1], max(part.shape[2] for part in parts)
        units = [unit_of(part.swapaxes(0, 1)) for part in parts]
        is_wide = width > max(WIDE, n_rows)
        if is_wide:
            units = [unit for part, unit in zip(parts, units, strict=True) for _ in part]
            parts = [space[None] for part in parts for space in part]
        dtype = np.result_type(np.float32, *{part.dtype for part in parts})
        stack = np.zeros((len(weights), n_rows, n_rows if is_wide else width), dtype)
        means: list[np.ndarray] = []
        bases = []
        for part, unit in zip(parts, units, strict=True):
            unit = unit if self.scale else max(units)
            at = slice(len(means), len(means) + len(part))
            size = weights.max(axis=0).sum() if self.scale else None
            rows, mean, factor = _centre_and_scale(
                part if unit == 1 else part / unit, weights[at], self.center, size
            )
            means.extend(mean * unit)
            factor /= unit if self.scale else 1
            if is_wide:
                basis, stack[at] = row_space(rows[0])
                bases.append(basis * basis.dtype.type(factor[0]))
            else:
                stack[at, :, : part.shape[2]] = rows
                bases.extend(factor)
        return stack, means, bases, 1.0 if self.scale else max(units)

    def _refit_on_known_rows(
        self, weighted: np.ndarray, weights: np.ndarray, basis: Any
    ) -> tuple[Fits, np.ndarray, bool]:
        """Correct for the rows that a space lacks, without which its mean and size are off."""
        motions = Motions(self.center, None, None)
        if not (self.whiten or self.reweight):  # whose sizes and axes must stay as they are
            turn: Constraint = "rotation" if self._forbids_mirroring(basis) else "orthogonal"
            motions = Motions(self.center, "partial" if self.scale else None, turn)
        roots = np.sqrt(weights)[..., None]
        mapped = weighted / np.where(roots > 0, roots, 1)
        fits, _, n_iter, converged = superimpose(mapped, weights, motions, self.max_iter, self.tol)
        self.n_iter_ = max(self.n_iter_, n_iter)
        return fits, (fits.apply(mapped) * roots).astype(weighted.dtype), converged

    def _describe(self, weighted: np.ndarray, weights: np.ndarray) -> None:
        roots = np.sqrt(weights, dtype=weighted.dtype)[..., None]
        total = (roots**2).sum(axis=0)
        self.consensus_ = np.einsum(
            "sr,srd->rd", roots[..., 0] / np.where(total > 0, total, 1).T, weighted
        )
        for start in range(0, weighted.shape[1], 256):  # keeps the temporary in cache
            rows = slice(start, start + 256)
            weighted[:, rows] -= roots[:, rows] * self.consensus_[rows]
        self.distances_ = np.sqrt(row_products(weighted, weighted).sum(axis=1))


def _check_space(X: Any) -> np.ndarray:
    return check_array(as_vectors(X), dtype=FLOATS, input_name="X", ensure_all_finite="allow-nan")


def _space_weights(known: np.ndarray, sample_weight: Any) -> np.ndarray:
    """Return each row's weight in each space, which is zero where it is not known."""
    weights = check_weights(sample_weight, known.shape[1])
    wanted = np.ones(known.shape[1]) if weights is None else weights
    weights = known * wanted
    if not weights.any(axis=1).all():
        empty = weights.any(axis=1).argmin()
        raise ValueError(f"Space {empty} has no row that is known and has a non-zero weight.")
    if (lost := (wanted > 0) & ~known.any(axis=0)).any():
        raise ValueError(f"Row {lost.argmax()} is NaN in every space: leave it out.")
    return weights


def _count_padding(others: np.ndarray) -> list[int]:
    """Count each space's last columns that hold only zeros, without copying the spaces."""
    used = (np.fmax.reduce(others) > 0) | (np.fmin.reduce(others) < 0)
    return used[:, ::-1].argmax(axis=1).tolist()


def _centre_and_scale(part: np.ndarray, weights: np.ndarray, center: bool, n_rows: Any) -> tuple:
    """Unless `n_rows` is None, scale so that this many typical rows have a size of one."""
    rows = widened(np.array(part, order="C"))
    rows[weights == 0] = 0
    shares = weights / weights.sum(axis=1, keepdims=True)
    mean, factor = np.zeros((len(rows), rows.shape[2])), np.ones(len(rows))
    if center:
        mean = np.einsum("sr,srd->sd", shares, rows)
        rows -= mean[:, None].astype(rows.dtype)
    if n_rows is not None:
        size = np.sqrt(row_products(shares, row_products(rows, rows)) * n_rows)
        factor = 1 / np.where(size > 0, size, 1)
    rows *= (np.sqrt(weights) * factor[:, None])[..., None].astype(rows.dtype)
    return rows, mean, factor


def _compose(basis: Any, matrix: np.ndarray, width: int) -> np.ndarray:
    return basis[:width] @ matrix.astype(basis.dtype) if np.ndim(basis) else basis * matrix[:width]
