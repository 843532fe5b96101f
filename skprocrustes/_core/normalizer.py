"""Length normalisation and centring."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from .._utils.threads import map_rows, thread_map
from .._utils.validation import FLOATS, as_list, as_vectors, check_option, widened
from .linalg import is_off_centre, is_present, unit_rows


class EmbeddingNormalizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Scale vectors to unit length and centre them.

    Word vectors share a large common direction, which hides the differences that an alignment
    needs. The default steps remove it. Zero vectors, which stand for missing words, stay zero.

    Parameters
    ----------
    steps : sequence of {"unit", "center"}, default=("unit", "center", "unit")
        What to do, in order.
    recenter : bool, default=False
        Whether to centre first of all if the vectors lie far from the origin for their width, as
        map coordinates do. Scaling them to unit length there would distort them.

    Attributes
    ----------
    means_ : list of ndarray
        The mean that each ``"center"`` step subtracts.
    offset_ : ndarray or None
        What is subtracted before the steps.

    Examples
    --------
    >>> from skprocrustes import EmbeddingNormalizer
    >>> EmbeddingNormalizer().fit_transform([[3.0, 0.0], [0.0, 5.0]]).round(2)
    array([[ 0.71, -0.71],
           [-0.71,  0.71]])
    """

    def __init__(
        self,
        steps: Sequence[Literal["unit", "center"]] = ("unit", "center", "unit"),
        recenter: bool = False,
    ) -> None:
        self.steps = steps
        self.recenter = recenter

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Learn the means.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            A whole space.
        y : ignored
            It lets this be a step of a pipeline.

        Returns
        -------
        self
        """
        self._check_parameters()
        vectors = validate_data(self, as_vectors(X), dtype=FLOATS)
        self.means_: list[np.ndarray] = []
        self.offset_: np.ndarray | None = None
        if self.recenter and is_off_centre(vectors):
            self.offset_ = self._mean_after(vectors, 0)
        for position, step in enumerate(self.steps):
            if step == "center":
                self.means_.append(self._mean_after(vectors, position))
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Normalise vectors.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The vectors.

        Returns
        -------
        ndarray of shape (n_samples, n_features)
            The normalised vectors.
        """
        check_is_fitted(self)
        return map_rows(
            self._transform_rows, validate_data(self, as_vectors(X), dtype=FLOATS, reset=False)
        )

    def _check_parameters(self) -> None:
        for step in as_list(self.steps, "steps"):
            check_option(step, "Each of steps", ["unit", "center"])
        check_option(self.recenter, "recenter", [True, False])

    def _mean_after(self, vectors: np.ndarray, n_steps: int) -> np.ndarray:
        def total(block: slice) -> np.ndarray:
            return self._transform_rows(vectors[block], n_steps).sum(axis=0, dtype=np.float64)

        n_present = max(1, int(map_rows(is_present, vectors).sum()))
        return np.sum(thread_map(total, gen_batches(len(vectors), 1024)), axis=0) / n_present

    def _transform_rows(self, rows: np.ndarray, n_steps: int | None = None) -> np.ndarray:
        rows, means = widened(rows), iter(self.means_)
        missing = ~is_present(rows)
        if self.offset_ is not None:
            rows = (rows - self.offset_).astype(rows.dtype)
            rows[missing] = 0
        for step in self.steps[:n_steps]:
            if step == "unit":
                rows = unit_rows(rows)
            else:
                rows = rows - next(means).astype(rows.dtype)
                rows[missing] = 0
        return rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
