"""Sums over paired rows, from which a linear map can be solved."""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from .._utils.validation import widened

BLOCK = 16384


class Moments(NamedTuple):
    """Weighted float64 sums of products about the means, which are zero if not centring."""

    n_pairs: int
    weight: float
    x_mean: np.ndarray
    y_mean: np.ndarray
    xy: np.ndarray  # as precise as the rows were, until batches are merged
    xx: Any  # the scatter matrix of X where the solver needs it, and else its trace
    yy: Any  # the scatter matrix of Y where the solver needs it, and else zero
    x_unit: float = 1.0  # what the rows were divided by; see `unit_of`
    y_unit: float = 1.0

    def merged(self, other: "Moments") -> "Moments":
        """Combine two batches without the cancellation that raw sums would suffer."""
        weight = self.weight + other.weight
        share = other.weight / weight if weight else 0
        dx, dy = other.x_mean - self.x_mean, other.y_mean - self.y_mean
        pull = self.weight * share * dx
        return Moments(
            self.n_pairs + other.n_pairs,
            weight,
            self.x_mean + share * dx,
            self.y_mean + share * dy,
            np.outer(pull, dy) + self.xy + other.xy,
            self.xx + other.xx + (np.outer(pull, dx) if np.ndim(self.xx) else pull @ dx),
            self.yy
            + other.yy
            + (np.outer(self.weight * share * dy, dy) if np.ndim(self.yy) else 0),
            self.x_unit,
            self.y_unit,
        )


def paired_moments(
    X: np.ndarray,
    Y: np.ndarray,
    weights: np.ndarray | None,
    center: bool,
    n_scatters: int,
    units: tuple,
) -> Moments:
    """Sum block by block, with the scatter matrices of neither space, of X, or of both."""

    def of_block(start: int) -> Moments:
        block = slice(start, start + BLOCK)
        # Inverting the scatter matrix needs all the digits; a rotation does not.
        x, y = (Z[block].astype(np.float64) if n_scatters else widened(Z[block]) for Z in (X, Y))
        if units != (1, 1):
            x, y = x / units[0], y / units[1]
        w = np.ones(len(x)) if weights is None else weights[block]
        x_mean, y_mean = np.zeros(x.shape[1]), np.zeros(y.shape[1])
        if center and w.any():
            x_mean, y_mean = (np.einsum("i,ij->j", w / w.sum(), z) for z in (x, y))
            x, y = x - x_mean.astype(x.dtype), y - y_mean.astype(y.dtype)
        weighted = x if weights is None else x * w[:, None].astype(x.dtype)
        xx = weighted.T @ x if n_scatters else float(np.vdot(weighted, x))
        yy = (y.T * w) @ y if n_scatters == 2 else 0.0
        return Moments(len(x), w.sum(), x_mean, y_mean, weighted.T @ y, xx, yy, *units)

    return reduce(Moments.merged, map(of_block, range(0, len(X), BLOCK)))
