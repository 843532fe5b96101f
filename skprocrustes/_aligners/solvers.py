"""Solve for a linear map, given the moments of paired rows."""

import numpy as np

from .._core.linalg import nearest_orthogonal, whitened_procrustes, whitening
from .moments import Moments

# Shares of the largest eigenvalue.
STRONG = 1e-6  # above it, products in single precision will do
RESOLVED = {4: 1e-12, 8: 1e-7}  # above it, enough digits survive squaring; by bytes in a number


def polar_factor(cross: np.ndarray) -> np.ndarray:
    """Return `nearest_orthogonal(cross)`, in half the time that an SVD takes.

    It is `cross` times the inverse root of `cross.T @ cross`. Squaring loses the weakest axes,
    so those are solved apart, by a small SVD within the directions that the rest leave free.
    """
    if len(cross) < cross.shape[1]:
        return polar_factor(cross.T).T
    double = cross.astype(np.float64, copy=False)
    if not 1e-100 < float(max(cross.max(), -cross.min())) < 1e100:  # too extreme to square
        return nearest_orthogonal(double)
    values, axes = np.linalg.eigh(double.T @ double)
    n_weak, n_faint = values.searchsorted(
        [RESOLVED[cross.itemsize] * values[-1], STRONG * values[-1]]
    )
    if n_weak > len(values) // 2 or (n_weak and len(cross) > len(values)):
        return nearest_orthogonal(double)
    root = np.multiply(axes[:, n_faint:], values[n_faint:] ** -0.25, dtype=cross.dtype)
    polar = (cross @ (root @ root.T)).astype(np.float64, copy=False)
    if n_faint > n_weak:
        faint = axes[:, n_weak:n_faint]
        polar += (double @ faint / np.sqrt(values[n_weak:n_faint])) @ faint.T
    if n_weak:
        weak = axes[:, :n_weak]
        free = np.random.default_rng(0).standard_normal(weak.shape)
        for _ in range(2):  # the second pass removes what rounding left of the first
            free = np.linalg.qr(free - polar @ (polar.T @ free))[0]
        polar += free @ nearest_orthogonal(free.T @ double @ weak) @ weak.T
    return polar


def orthogonal_map(moments: Moments, rotation: bool) -> np.ndarray:
    # With few pairs most axes are weak, and the short cut would be a detour.
    if rotation or 2 * moments.n_pairs < min(moments.xy.shape):
        return nearest_orthogonal(moments.xy.astype(np.float64), rotation)
    return polar_factor(moments.xy)


def whitened_map(moments: Moments, alphas: list[float], reweight: float) -> np.ndarray:
    """Whiten both spaces, turn X onto Y, damp the axes that agree little, and give it Y's shape."""
    (whiten_x, _), (whiten_y, colour_y) = (
        whitening(scatter, alpha / (scatter.diagonal().mean() or 1))
        for scatter, alpha in zip((moments.xx, moments.yy), alphas, strict=True)
    )
    U, V, correlations = whitened_procrustes(moments.xy, [whiten_x, whiten_y])
    # Where the pairs say nothing, any turn would be noise.
    weights = correlations**reweight * (correlations > 1e-6 * correlations[0])
    return whiten_x @ (U * weights) @ V.T @ colour_y


def best_scale(moments: Moments, matrix: np.ndarray) -> float:
    # A map into fewer dimensions keeps only a part of X's spread.
    spread = np.vdot(moments.xx @ matrix, matrix) if np.ndim(moments.xx) else moments.xx
    return float(np.vdot(matrix, moments.xy) / spread) if spread else 1.0


def ridge_map(moments: Moments, alpha: float) -> np.ndarray:
    regularised = moments.xx + alpha * np.eye(len(moments.xx))
    return np.linalg.pinv(regularised, 1e-13, hermitian=True) @ moments.xy
