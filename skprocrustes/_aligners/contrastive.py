"""Tune two linear maps by a two-way contrastive loss (InfoNCE)."""

from collections.abc import Iterator

import numpy as np

from .._core.linalg import row_products, whitening
from .._utils.threads import thread_map

SHRINKAGE = 0.3  # of the whitened gradient, so that the faintest directions take no huge steps
MOMENTUM = 0.7  # of the running mean of the matrices, which smooths the noise of the batches


def descend(
    spaces: list[np.ndarray],
    negatives: list[np.ndarray],
    pairs: np.ndarray,
    rates: list[float],
    temperature: float,
    batch_size: int,
    random: np.random.RandomState,
) -> Iterator[list[np.ndarray]]:
    """Yield, after each step, a running mean of a matrix for each space.

    `negatives` lists, for each row of each space, its hard negatives in the other.
    """
    # Whitening the gradient makes one step size right for strong and weak directions.
    roots = [whitening(space.T @ space / len(space), SHRINKAGE)[0] for space in spaces]
    steps = [rate * root @ root for rate, root in zip(rates, roots, strict=True)]
    turns = mean = [np.eye(space.shape[1], dtype=np.float32) for space in spaces]
    while True:
        batch = pairs[random.permutation(len(pairs))[:batch_size]].T
        rows = [np.union1d(batch[s], negatives[1 - s][batch[1 - s]]) for s in (0, 1)]
        places = [np.searchsorted(rows[s], batch[s]) for s in (0, 1)]
        inputs = [spaces[s][rows[s]] for s in (0, 1)]
        gradients = infonce_gradients(inputs, turns, places, temperature)
        turns = [turns[s] - steps[s] @ gradients[s] for s in (0, 1)]
        mean = [MOMENTUM * old + (1 - MOMENTUM) * new for old, new in zip(mean, turns, strict=True)]
        yield mean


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
