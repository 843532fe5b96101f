"""Sums over paired rows, from which a linear map can be solved."""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import gen_batches

from ._validation import widened


class Moments(NamedTuple):
    """Weighted float64 sums of products about the means, which are zero if not centring."""

    weight: float
    x_mean: np.ndarray
    y_mean: np.ndarray
    xy: np.ndarray
    xx: Any  # the scatter matrix of X where the solver needs it, and else its trace

    def merged(self, other: "Moments") -> "Moments":
        """Combine two batches without the cancellation that raw sums would suffer."""
        weight = self.weight + other.weight
        share = other.weight / weight if weight else 0
        dx, dy = other.x_mean - self.x_mean, other.y_mean - self.y_mean
        pull = self.weight * share * dx
        return Moments(
            weight,
            self.x_mean + share * dx,
            self.y_mean + share * dy,
            self.xy + other.xy + np.outer(pull, dy),
            self.xx + other.xx + (np.outer(pull, dx) if np.ndim(self.xx) else pull @ dx),
        )


def paired_moments(
    X: np.ndarray, Y: np.ndarray, weights: np.ndarray | None, center: bool, scatter: bool
) -> Moments:
    def of_block(block: slice) -> Moments:
        # Inverting the scatter matrix needs all the digits; a rotation does not.
        x, y = (Z[block].astype(np.float64) if scatter else widened(Z[block]) for Z in (X, Y))
        w = np.ones(len(x)) if weights is None else weights[block]
        x_mean, y_mean = np.zeros(x.shape[1]), np.zeros(y.shape[1])
        if center and w.any():
            x_mean, y_mean = (np.einsum("i,ij->j", w / w.sum(), z) for z in (x, y))
            x, y = x - x_mean.astype(x.dtype), y - y_mean.astype(y.dtype)
        weighted = x if weights is None else x * w[:, None].astype(x.dtype)
        xx = weighted.T @ x if scatter else float(np.vdot(weighted, x))
        return Moments(w.sum(), x_mean, y_mean, (weighted.T @ y).astype(np.float64), xx)

    return reduce(Moments.merged, map(of_block, gen_batches(len(X), 16384)))
