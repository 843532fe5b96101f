"""What the aligners share: input checks, `transform` and `score`."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from .._core.linalg import distinct_rows
from .._core.maps import AffineMap, aligned_names, apply
from .._utils.parameters import NamedPartsEstimator
from .._utils.threads import map_rows
from .._utils.validation import FLOATS, as_vectors, check_same_length, check_weights
from ..retrieval import METRICS, make_metric, precision_at, query_weights, retrieval_ranks
from ..search import ExactSearch
from .pairing import warn_if_reordered

_FREEZE = (
    "y must hold the vectors paired with X, but it looks like class labels. Before a classifier "
    "in a Pipeline, fit this step first and wrap it in sklearn.frozen.FrozenEstimator."
)


def check_paired(estimator: Any, X: Any, y: Any, reset: bool, stacked: bool = False) -> tuple:
    """Return X and y as arrays of paired rows. If stacked, y may be 3-D, and both have NaN."""
    if y is None:
        raise ValueError(
            f"{type(estimator).__name__} requires y to be passed, but the target y is None."
        )
    warn_if_reordered(X, y)
    X, y = as_vectors(X), as_vectors(y)
    finite = "allow-nan" if stacked else True
    X = validate_data(estimator, X, dtype=FLOATS, reset=reset, ensure_all_finite=finite)
    raw = y if hasattr(y, "shape") else np.asarray(y)
    if len(raw.shape) == 1:
        y = np.asarray(raw)[:, None]
        if len(y) and isinstance(y[0, 0], str):
            raise ValueError(_FREEZE)
    y = check_array(y, dtype=FLOATS, input_name="y", allow_nd=stacked, ensure_all_finite=finite)
    check_same_length(X=X, y=y)
    if reset and y[0].size == 1 and (y == y.round()).all():
        warnings.warn(_FREEZE, UserWarning, stacklevel=3)
    return X, y


def check_stacked(estimator: Any, X: Any, y: Any, reset: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return X, and y with shape (n_samples, n_other_spaces, width) and NaN for unknown rows."""
    if widths := listed_widths(X, y):
        y = _padded(y, max(widths))
    shape: Any = getattr(y, "shape", ())
    if getattr(X, "ndim", 2) == 3 or (len(shape) == 3 and shape[0] != len(X) == shape[1]):
        raise ValueError(
            "The first axis of X and y must be the paired rows, not the spaces. For a stack "
            "of specimens, use ShapeAligner, or pass X=specimens[0] and y=list(specimens[1:])."
        )
    X, y = check_paired(estimator, X, y, reset, stacked=True)
    if y.ndim > 3 or not y.size:
        raise ValueError(f"y must have shape (n_samples, n_spaces - 1, width), got {y.shape}.")
    y = y if y.ndim == 3 else y[:, None]
    for name, rows in ("X", X), ("y", y):
        if not known_rows(rows, name).any():
            raise ValueError(f"{name} contains nothing but NaN.")
    return X, y


def known_rows(rows: np.ndarray, name: str) -> np.ndarray:
    """Mark the rows that are not NaN, without a copy of them all."""
    known = ~np.isnan(rows.max(axis=-1))
    if not np.isnan(rows[~known]).all():
        raise ValueError(f"{name} contains NaN in part of a row. An unknown row must be all NaN.")
    return known


def listed_widths(X: Any, y: Any) -> list[int]:
    """Return the widths of `y` if it is a list of whole spaces, and not a list of rows."""
    if not (isinstance(y, list | tuple) and y and all(np.ndim(item) == 2 for item in y)):
        return []
    shapes, n_rows = [np.shape(item) for item in y], len(as_vectors(X))
    if len(y) == n_rows and len(set(shapes)) == 1:
        return []
    for position, (length, _) in enumerate(shapes, 1):
        if length != n_rows:
            raise ValueError(f"Space {position} has {length} rows, but X has {n_rows}.")
    return [width for _, width in shapes]


def _padded(spaces: Any, width: int) -> np.ndarray:
    spaces = [
        check_array(as_vectors(space), dtype=FLOATS, ensure_all_finite="allow-nan", input_name="y")
        for space in spaces
    ]
    dtype = np.result_type(*{space.dtype for space in spaces})
    stack = np.zeros((len(spaces[0]), len(spaces), width), dtype)
    for position, space in enumerate(spaces):
        stack[:, position, : space.shape[1]] = space
        stack[~known_rows(space, "y"), position] = np.nan
    return stack


class AlignedOutputMixin(TransformerMixin):
    """For estimators whose output is that of `maps_[0]`."""

    maps_: list

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Name the output columns.

        Parameters
        ----------
        input_features : array-like of str, optional
            Only checked against the names seen in ``fit``.

        Returns
        -------
        ndarray of str
            ``aligned0``, ``aligned1`` and so on.
        """
        check_is_fitted(self)
        if input_features is not None and hasattr(self, "n_features_in_"):
            given = np.asarray(input_features, dtype=object)
            if not np.array_equal(given, getattr(self, "feature_names_in_", given)):
                raise ValueError("input_features is not equal to feature_names_in_")
            if len(given) != self.n_features_in_:
                raise ValueError(
                    f"input_features should have length equal to {self.n_features_in_}"
                )
        return aligned_names(self.maps_[0].n_features_out_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        tags.target_tags.required = tags.target_tags.multi_output = True
        return tags


class LinearMapMixin:
    """Lets an estimator that maps X into the coordinates of y serve as a linear model."""

    maps_: list

    @property
    def coef_(self) -> np.ndarray:
        return self._affine_map().matrix.T.astype(self._dtype(), order="C")

    @property
    def intercept_(self) -> np.ndarray:
        its_map = self._affine_map()
        return apply(its_map, np.zeros((1, its_map.n_features_in_)))[0].astype(self._dtype())

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Map vectors as :meth:`transform` does, under the name that ``cross_val_predict`` calls.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The vectors.

        Returns
        -------
        ndarray of shape (n_samples, n_features_out)
            The vectors in the coordinates of ``y``.
        """
        return map_first(self, X)

    def _affine_map(self) -> AffineMap:
        check_is_fitted(self)
        if not isinstance(self.maps_[0], AffineMap):
            raise AttributeError(
                "The fitted map is not linear, so it has no coef_ or intercept_. Fit with "
                "linear=True for one that is."
            )
        return self.maps_[0]

    def _dtype(self) -> str:
        return getattr(self, "dtype_", "float64")  # which files of format 1 do not record


def map_first(estimator: Any, X: Any, out: Any = None, allow_unknown: bool = False) -> np.ndarray:
    """Check vectors of a fitted estimator's first space, and map them block by block."""
    check_is_fitted(estimator)
    finite = "allow-nan" if allow_unknown else True
    rows = validate_data(
        estimator, as_vectors(X), dtype=FLOATS, reset=False, ensure_all_finite=finite
    )
    if allow_unknown:
        known_rows(rows, "X")
    return map_rows(lambda block: apply(estimator.maps_[0], block), rows, out)


class BaseAligner(AlignedOutputMixin, NamedPartsEstimator):
    """A transformer fitted on paired rows, with one map for each space in `maps_`."""

    _named_parts = {"metric": METRICS}
    __metadata_request__transform = {"out": "$UNUSED$"}
    _allows_unknown_rows = False
    metric: Any
    n_jobs: int | None

    def transform(self, X: ArrayLike, out: np.ndarray | None = None) -> np.ndarray:
        """Map vectors of the first space into the shared space.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The vectors. A memory map is read block by block.
        out : ndarray, optional
            Where to write the result, for example a memory map.

        Returns
        -------
        ndarray of shape (n_samples, n_features_out)
            The mapped vectors.
        """
        return map_first(self, X, out, self._allows_unknown_rows)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of distinct rows of ``X`` whose nearest row of ``y`` is a partner.

        The candidates are the distinct rows of ``y`` alone, so the score falls as more rows are
        passed. :func:`~skprocrustes.metrics.make_retrieval_scorer` ranks a whole vocabulary.
        With more than two spaces, the result is the mean over those in ``y``.

        Parameters
        ----------
        X, y, sample_weight
            Paired rows, as for :meth:`fit`.

        Returns
        -------
        float
            P@1, from 0 to 1.
        """
        check_is_fitted(self)
        widths = listed_widths(X, y)
        X, others = self._check_spaces(X, y, reset=False)
        if others.shape[1] != len(self.maps_) - 1:
            raise ValueError(f"y holds {others.shape[1]} spaces, not {len(self.maps_) - 1}.")
        weights = check_weights(sample_weight, len(X))
        metric, search, scores = make_metric(self.metric), ExactSearch(self.n_jobs), []
        for position, its_map in enumerate(self.maps_[1:]):
            known = ~np.isnan(others[:, position, 0]) & ~np.isnan(X[:, 0])
            if known.any():
                width = widths[position] if widths else None
                sources, targets = X[known], others[known, position, :width]
                (first, groups), (distinct, answers) = map(distinct_rows, (sources, targets))
                queries = apply(self.maps_[0], sources[first])
                candidates = np.asarray(its_map.transform(targets[distinct]))
                pairs = np.column_stack([groups, answers])
                ranks = retrieval_ranks(queries, candidates, pairs, metric, search, 1)
                kept = None if weights is None else weights[known]
                scores.append(precision_at(ranks, 1, query_weights(groups, kept)))
        return float(np.mean(scores))

    def _check_spaces(self, X: Any, y: Any, reset: bool) -> tuple[np.ndarray, np.ndarray]:
        """Return X, and y with shape (n_samples, n_other_spaces, width)."""
        X, y = check_paired(self, X, y, reset)
        return X, y[:, None]
