"""Paired rows at a standard scale, so that no setting depends on their length or offset."""

from typing import Literal, NamedTuple

import numpy as np

from ..._core.linalg import row_products, unit_of, unit_rows
from ..._utils.validation import widened
from .residual import ResidualMap, replace

Move = Literal["store", "queries"]
EVEN = 0.01  # lengths that differ by less than this share were normalised, and then rounded


class Pairs(NamedTuple):
    """Float32 rows. `X` is centred, and the rows of `X` and `Y` have a mean square of one."""

    X: np.ndarray
    Y: np.ndarray
    truth: np.ndarray  # the new model's unit vectors, whose neighbours a search should find
    move: Move

    def take(self, rows: np.ndarray) -> "Pairs":
        return Pairs(self.X[rows], self.Y[rows], self.truth[rows], self.move)

    def narrowed(self) -> "Pairs":
        """Keep all inner products in no more columns than rows, which makes trial fits cheap."""
        X, Y = (Z @ np.linalg.qr(Z.T)[0] if len(Z) < Z.shape[1] else Z for Z in (self.X, self.Y))
        return self._replace(X=X, Y=Y)

    def scores(self, Y: np.ndarray, mapped: np.ndarray) -> np.ndarray:
        """Return the inner products of these rows, with the queries along the first axis."""
        return Y @ mapped.T if self.move == "store" else mapped @ Y.T


class Scaling(NamedTuple):
    """What `standardise` did."""

    unit_input: bool
    origin: np.ndarray
    spread: float
    length: float

    def undo(self, its_map: ResidualMap) -> ResidualMap:
        """Turn a map of standard rows into one of the rows as they came."""
        layers = its_map.layers and [its_map.layers[0] / self.spread, *its_map.layers[1:]]
        return replace(
            its_map,
            matrix=its_map.matrix.astype(np.float64) / self.spread,
            origin=self.origin + self.spread * its_map.origin.astype(np.float64),
            offset=self.length * its_map.offset.astype(np.float64),
            gain=self.length * its_map.gain,
            layers=layers,
            unit_input=self.unit_input,
        )


def lengths(rows: np.ndarray) -> np.ndarray:
    unit = unit_of(rows)
    scaled = widened(rows) if unit == 1 else rows / unit
    return unit * np.sqrt(row_products(scaled, scaled), dtype=np.float64)


def typical_length(rows: np.ndarray) -> float:
    """Return the root mean square of the rows' lengths."""
    return float(np.hypot.reduce(lengths(rows)) / np.sqrt(len(rows)))


def has_even_lengths(rows: np.ndarray) -> bool:
    present = (found := lengths(rows))[found > 0]
    return not len(present) or bool(np.ptp(present) <= EVEN * present.max())


def standardise(
    X: np.ndarray, Y: np.ndarray, move: Move, unit_input: bool = False, unit_output: bool = False
) -> tuple[Pairs, Scaling]:
    X, Y = widened(X), widened(Y)
    truth = unit_rows(Y if move == "store" else X).astype(np.float32, copy=False)
    X = unit_rows(X) if unit_input else X
    origin = X.mean(axis=0, dtype=np.float64).astype(X.dtype)
    X = X - origin
    spread, length = typical_length(X) or 1.0, typical_length(Y) or 1.0
    X, Y = X / spread, unit_rows(Y) if unit_output else Y / length
    pairs = Pairs(X.astype(np.float32, copy=False), Y.astype(np.float32, copy=False), truth, move)
    return pairs, Scaling(unit_input, origin, spread, length)
