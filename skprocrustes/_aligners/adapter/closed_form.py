"""One family of linear maps that holds Procrustes, ridge regression and whitened Procrustes.

Both spaces are whitened with the ridge penalty `alpha`, and turned onto each other. Each axis is
weighted by a `power` of the spaces' correlation on it, and the target's covariance is restored.
A power of one is ridge regression. A power of zero with a huge penalty is Procrustes.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..moments import paired_moments
from .pairs import Pairs
from .residual import ResidualMap

SILENT = 1e-5  # of the strongest correlation; on a weaker axis any turn would be noise


def closed_form_maps(pairs: Pairs, grid: Mapping[float, Sequence[float]]) -> Iterator[ResidualMap]:
    """Yield a map for each power of each penalty, which gives `X` the mean and spread of `Y`."""
    moments = paired_moments(pairs.X, pairs.Y, None, True, 2, (1, 1))
    (x_values, x_axes), (y_values, y_axes) = (
        _spectrum(scatter, len(pairs.X)) for scatter in (moments.xx, moments.yy)
    )
    cross = x_axes.T @ moments.xy.astype(np.float32) @ y_axes
    x_total, y_total = (float(values.sum()) or 1.0 for values in (x_values, y_values))
    origin, offset, n_pairs = moments.x_mean, moments.y_mean, len(pairs.X)
    gain, move = (float(y_values.sum()) / n_pairs) ** 0.5, pairs.move
    del moments, pairs  # dozens of these generators may be open at once

    for alpha, powers in grid.items():
        x_roots = np.sqrt(x_values + alpha * x_total / n_pairs)[:, None]
        y_roots = np.sqrt(y_values + alpha * y_total / n_pairs)
        U, correlations, Vt = np.linalg.svd(cross / x_roots / y_roots, full_matrices=False)
        # A query should give the old store the scores that it would give the moved one, and so
        # takes the transpose of the store's map.
        U, Vt = (U / x_roots, Vt * y_roots) if move == "store" else (U * x_roots, Vt / y_roots)
        correlations /= correlations[0] or 1
        for power in powers:
            core = (U * (correlations**power * (correlations > SILENT))) @ Vt
            core /= np.sqrt(x_values @ np.square(core).sum(axis=1) / n_pairs) or 1
            yield ResidualMap(x_axes @ core @ y_axes.T, origin, offset, gain)


def _spectrum(scatter: np.ndarray, n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the eigenvalues and axes that so many rows can span."""
    values, axes = np.linalg.eigh(scatter)
    return values[-n_rows:].clip(0).astype(np.float32), axes[:, -n_rows:].astype(np.float32)
