"""How consistent a list of pairs is with the shapes of its two spaces."""

from typing import Any

import numpy as np

from .._core.linalg import nearest_orthogonal


def neighbourhood_overlap(x: np.ndarray, y: np.ndarray, search: Any, k: int = 10) -> float:
    """Return the share of each pair's nearest pairs in `x` that are also its nearest in `y`."""
    if len(x) <= 2 * k:
        return 0.0
    left, right = (search.top_k(z, z, k + 1)[1][:, 1:] for z in (x, y))
    return float((left[..., None] == right[:, None]).any(axis=2).mean())


def split_half_recall(X: np.ndarray, Y: np.ndarray, pairs: np.ndarray, search: Any) -> float:
    """Return the share of pairs that an orthogonal map fitted on the other half finds again."""
    fitted, tested = pairs[::2], pairs[1::2]
    if not len(tested):
        return 0.0
    turn = nearest_orthogonal(X[fitted[:, 0]].T @ Y[fitted[:, 1]])
    return float((search.top_k(X[tested[:, 0]] @ turn, Y, 1)[1][:, 0] == tested[:, 1]).mean())
