"""The gradient of a two-way contrastive loss (InfoNCE) by two linear maps."""

import numpy as np

from .._core.linalg import row_products
from .._utils.threads import thread_map


def infonce_gradients(
    inputs: list[np.ndarray], turns: list[np.ndarray], places: list[np.ndarray], temperature: float
) -> list[np.ndarray]:
    """Differentiate `temperature` times the loss, summed over both directions, by each matrix.

    Rows `places[0]` and `places[1]` of the two inputs are paired; all other rows are negatives.
    """
    n_pairs = len(places[0])

    def turn(side: int) -> tuple[np.ndarray, np.ndarray]:
        turned = inputs[side] @ turns[side]
        lengths = np.sqrt(row_products(turned, turned)).clip(1e-9)[:, None]
        return turned / lengths, lengths

    def pull(side: int) -> tuple[np.ndarray, np.ndarray]:
        queries, candidates = units[side][places[side]], units[1 - side]
        error = (queries / temperature) @ candidates.T
        error -= error.max(axis=1, keepdims=True)
        np.exp(error, out=error)
        error /= error.sum(axis=1, keepdims=True)
        error[np.arange(n_pairs), places[1 - side]] -= 1
        return error @ candidates, error.T @ queries

    def back(side: int) -> np.ndarray:
        total = pulls[1 - side][1]
        np.add.at(total, places[side], pulls[side][0])
        total -= row_products(total, units[side])[:, None] * units[side]
        return inputs[side].T @ (total / lengths[side]) / n_pairs

    units, lengths = zip(*thread_map(turn, (0, 1)), strict=True)
    pulls = thread_map(pull, (0, 1))
    return thread_map(back, (0, 1))
