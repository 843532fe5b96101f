"""How consistent a list of pairs is with the shapes of its two spaces."""

from typing import Any

import numpy as np

from .._core.linalg import nearest_orthogonal, unit_rows

STANDARD_ERRORS = 5  # so many that thousands of fits meet no false alarm


def neighbourhood_overlap(x: np.ndarray, y: np.ndarray, search: Any, k: int = 10) -> float:
    """Return the share of each pair's nearest pairs in `x` that are also its nearest in `y`."""
    if len(x) <= 2 * k:
        return 0.0
    left, right = (search.top_k(z, z, k + 1)[1][:, 1:] for z in (x, y))
    return float((left[..., None] == right[:, None]).any(axis=2).mean())


def split_half(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit an orthogonal map on every other pair of rows, and return the rest, mapped."""
    return unit_rows(x[1::2] @ nearest_orthogonal(x[::2].T @ y[::2])), unit_rows(y[1::2])


def beats_chance(left: np.ndarray, right: np.ndarray) -> bool:
    """Say whether paired rows are clearly more alike than unpaired ones."""
    gains = ((left - left.mean(axis=0)) * (right - right.mean(axis=0))).sum(axis=1)
    return bool(gains.mean() * np.sqrt(len(gains)) > STANDARD_ERRORS * gains.std())
