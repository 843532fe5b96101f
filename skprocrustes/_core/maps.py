"""Fitted maps from one space into another."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import check_array

from .._utils.threads import map_rows
from .._utils.validation import FLOATS, as_vectors, widened
from .linalg import unit_rows


def aligned_names(width: int) -> np.ndarray:
    return np.array([f"aligned{i}" for i in range(width)], dtype=object)


def apply(transformer: Any, vectors: np.ndarray) -> np.ndarray:
    """Transform checked vectors into a plain array, whatever `transform_output` is set to."""
    if hasattr(transformer, "_transform_rows"):
        return transformer._transform_rows(widened(vectors))
    with config_context(transform_output="default"):
        return np.asarray(transformer.transform(widened(vectors)))


def project(its_map: Any, vectors: np.ndarray) -> np.ndarray:
    """Map vectors into the shared space, as the unit float32 rows that a search takes."""
    return map_rows(
        lambda rows: unit_rows(apply(its_map, rows)).astype(np.float32, copy=False), vectors
    )


class FittedMap(TransformerMixin, BaseEstimator):
    """A transformer that is fitted from birth, and so is its own clone."""

    n_features_in_: int
    n_features_out_: int

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Do nothing: the map is already fitted.

        Parameters
        ----------
        X, y : ignored
            They let the map be a step of a pipeline.

        Returns
        -------
        self
        """
        return self

    def transform(self, X: ArrayLike, out: np.ndarray | None = None) -> np.ndarray:
        """Map vectors.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features_in)
            The vectors. A memory map is read block by block.
        out : ndarray, optional
            Where to write the result, for example a memory map.

        Returns
        -------
        ndarray of shape (n_samples, n_features_out)
            The mapped vectors.
        """
        rows = check_array(as_vectors(X), dtype=FLOATS, input_name="X", ensure_min_samples=0)
        if rows.shape[1] not in self._accepted_widths():
            raise ValueError(
                f"X has {rows.shape[1]} features, but this map expects {self.n_features_in_}. "
                "Is it the map of another space?"
            )
        return map_rows(lambda block: apply(self, block), rows, out)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the output columns.

        Parameters
        ----------
        input_features : ignored
            The names do not depend on them.

        Returns
        -------
        ndarray of str
            ``aligned0``, ``aligned1`` and so on.
        """
        return aligned_names(self.n_features_out_)

    def _accepted_widths(self) -> range:
        return range(self.n_features_in_, self.n_features_in_ + 1)

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_clone__(self) -> Self:
        return self


class AffineMap(FittedMap):
    """The map ``(X - origin) @ matrix + offset``.

    Parameters
    ----------
    matrix : ndarray of shape (n_features_in, n_features_out)
        The linear part. Vectors are rows, so it multiplies from the right.
    origin : ndarray of shape (n_features_in,), optional
        What is subtracted first.
    offset : ndarray of shape (n_features_out,), optional
        What is added last.
    n_padding : int, default=0
        How many of the last input columns were zero padding, which ``X`` may leave out.
    """

    def __init__(
        self,
        matrix: np.ndarray,
        origin: np.ndarray | None = None,
        offset: np.ndarray | None = None,
        n_padding: int = 0,
    ) -> None:
        self.matrix = matrix
        self.origin = origin
        self.offset = offset
        self.n_padding = n_padding
        self.n_features_in_, self.n_features_out_ = matrix.shape

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        """Map back, by least squares where the map loses dimensions.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features_out)
            Mapped vectors.

        Returns
        -------
        ndarray of shape (n_samples, n_features_in)
            The vectors that they came from.
        """
        return AffineMap(np.linalg.pinv(self.matrix), self.offset, self.origin).transform(X)

    def _transform_rows(self, rows: np.ndarray) -> np.ndarray:
        width, dtype = rows.shape[1], rows.dtype
        if self.origin is not None:
            rows = rows - self.origin[:width].astype(dtype)
        mapped = rows @ self.matrix[:width].astype(dtype, copy=False)
        if self.offset is not None:
            mapped += self.offset.astype(dtype)
        return mapped

    def _accepted_widths(self) -> range:
        return range(self.n_features_in_ - self.n_padding, self.n_features_in_ + 1)

    def __repr__(self) -> str:
        return f"AffineMap({self.n_features_in_} -> {self.n_features_out_} dimensions)"


class ChainedMap(FittedMap):
    """Fitted transformers applied in turn. With none, vectors stay as they are.

    Parameters
    ----------
    transformers : list
        The fitted steps.
    width : int
        The number of input dimensions.
    """

    def __init__(self, transformers: list, width: int) -> None:
        self.transformers = transformers
        self.width = self.n_features_in_ = width

    def then(self, transformer: Any) -> "ChainedMap":
        """Add a step.

        Parameters
        ----------
        transformer : fitted transformer
            What to apply last.

        Returns
        -------
        ChainedMap
            A new chain.
        """
        return ChainedMap([*self.transformers, transformer], self.width)

    @property
    def n_features_out_(self) -> int:  # type: ignore[override]
        return self._transform_rows(np.ones((1, self.width))).shape[1]

    def _transform_rows(self, rows: np.ndarray) -> np.ndarray:
        for transformer in self.transformers:
            rows = apply(transformer, rows)
        return rows if self.transformers else rows.copy()


def shifted(maps: list[ChainedMap], origin: np.ndarray | None) -> list[ChainedMap]:
    """Move the origin of the maps' shared space, if there is a new one."""
    return (
        maps if origin is None else [m.then(AffineMap(np.eye(len(origin)), origin)) for m in maps]
    )


def merged(chain: ChainedMap) -> ChainedMap:
    """Multiply out the linear steps that follow an affine one, which halves the time of most."""
    steps: list[Any] = []
    for step in chain.transformers:
        last = steps[-1] if steps else None
        if type(step) is type(last) is AffineMap and step.origin is last.offset is None:
            matrix = np.matmul(last.matrix, step.matrix[: last.n_features_out_], dtype=np.float64)
            steps[-1] = AffineMap(matrix, last.origin, step.offset, last.n_padding)
        else:
            steps.append(step)
    return ChainedMap(steps, chain.width)


def fit_chain(transformer: Any, vectors: np.ndarray) -> ChainedMap:
    """Start a chain with a clone of the transformer, fitted on the vectors, or with nothing."""
    with config_context(transform_output="default"):
        steps = [] if transformer is None else [clone(transformer, safe=False).fit(vectors)]
    return ChainedMap(steps, vectors.shape[1])


def restrict_to_narrower(maps: list, widths: list[int]) -> list:
    """Drop the axes that only the wider of two spaces reaches: they can only blur a cosine."""
    if widths[0] == widths[1]:
        return maps
    side = int(widths[1] < widths[0])
    image = apply(maps[side], np.vstack([np.eye(widths[side]), np.zeros(widths[side])]))
    if image.shape[1] <= widths[side]:
        return maps
    shared_axes = AffineMap(np.linalg.qr((image[:-1] - image[-1]).T)[0])
    return [ChainedMap([maps[s], shared_axes], widths[s]) for s in (0, 1)]
