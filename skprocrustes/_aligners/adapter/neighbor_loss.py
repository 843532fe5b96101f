"""Train a map so that each query ranks the stored rows as the new model does.

The loss is the cross-entropy between two softmaxes over a batch: one of the new model's cosines,
and one of the cosines after mapping.
"""

import numpy as np
from scipy.special import softmax

from ..._core.adam import Adam
from ..._core.linalg import row_products, unit_rows
from .pairs import Pairs
from .residual import ResidualMap, forward, replace

N_HIDDEN = 512  # at most; a narrow space gets twice its width
BATCH = 256  # rows, each a query among the others
EPOCHS, MOST_STEPS = 8, 1000
TEMPERATURE = 0.06  # times the vectors' variance; a handful of a batch's rows then count
COORDINATE_WEIGHT = 1.0  # of the squared error, which keeps a stored vector near its true place
# Adam's rates, as shares of a typical weight. The matrix starts near its goal.
LINEAR_RATE, NETWORK_RATE = 0.005, 0.04
TINY = 1e-12


def train(start: ResidualMap, pairs: Pairs, linear: bool, seed: int) -> ResidualMap:
    """Tune a closed-form map, and unless `linear` add a hidden layer to that of a store."""
    random, (n_in, n_out) = np.random.default_rng(seed), start.matrix.shape
    its_map = replace(start, matrix=start.matrix.copy(), offset=start.offset.astype(np.float32))
    weights = [its_map.matrix, its_map.offset]
    spread = float(np.sqrt(pairs.Y.var(axis=0).sum()))
    rates = [LINEAR_RATE / n_out**0.5, spread * LINEAR_RATE / n_out**0.5]
    if not linear and pairs.move == "store":  # queries lose more by one than they gain
        n_hidden = min(N_HIDDEN, 2 * n_in)
        hidden = random.standard_normal((n_in, n_hidden), np.float32) / n_in**0.5
        its_map.layers = [hidden, *(np.zeros(s, np.float32) for s in (n_hidden, (n_hidden, n_out)))]
        weights += its_map.layers
        rates += [NETWORK_RATE / n_in**0.5, LINEAR_RATE / n_in**0.5, NETWORK_RATE / n_out**0.5]

    pairs = pairs._replace(X=pairs.X - start.origin.astype(np.float32), Y=unit_rows(pairs.Y))
    sharpness = 1 / (TEMPERATURE * float(pairs.truth.var(axis=0).sum()) + TINY)
    n_steps = min(EPOCHS * len(pairs.X) // BATCH, MOST_STEPS)
    batches = [random.choice(len(pairs.X), BATCH, replace=False) for _ in range(n_steps)]
    scales = sharpness, sharpness * _ratio_of_spreads(its_map, pairs.take(batches[0]))
    pull = COORDINATE_WEIGHT / (spread**2 + TINY) if pairs.move == "store" else 0.0
    adam = Adam(weights, rates, n_steps)
    for batch in batches:
        adam.step(gradients(its_map, pairs.take(batch), scales, pull))
    return its_map


def gradients(
    its_map: ResidualMap, batch: Pairs, scales: tuple[float, float], pull: float
) -> list[np.ndarray]:
    """Differentiate the loss by the matrix, the offset and any layers.

    `scales` are the inverse temperatures of the true and the mapped cosines, and `pull` is the
    weight of the squared error.
    """
    raw, active = forward(its_map, batch.X)
    deviation = unit_rows(raw) if its_map.unit_deviation else raw
    mapped = its_map.offset + its_map.gain * deviation
    unit = unit_rows(mapped)
    error = _shares(scales[1] * batch.scores(batch.Y, unit))
    error -= _shares(scales[0] * (batch.truth @ batch.truth.T))
    back = scales[1] * ((error.T if batch.move == "store" else error) @ batch.Y)
    back = _before_scaling((back + 2 * pull * (unit - batch.Y)) / len(unit), mapped, unit)
    by_offset, back = back.sum(axis=0), its_map.gain * back
    if its_map.unit_deviation:
        back = _before_scaling(back, raw, deviation)
    result = [batch.X.T @ back, by_offset]
    if its_map.layers is not None:
        inner = (back @ its_map.layers[2].T) * (active > 0)
        result += [batch.X.T @ inner, inner.sum(axis=0), active.T @ back]
    return result


def _shares(logits: np.ndarray) -> np.ndarray:
    np.fill_diagonal(logits, -np.inf)  # a row would always find itself
    return softmax(logits, axis=1)


def _before_scaling(back: np.ndarray, rows: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """Carry a gradient back through `unit = unit_rows(rows)`."""
    along, lengths = (row_products(Z, unit)[:, None] for Z in (back, rows))
    return (back - along * unit) / np.where(lengths > 0, lengths, np.inf)


def _ratio_of_spreads(its_map: ResidualMap, batch: Pairs) -> float:
    """Compare the spread of a query's true cosines with that of its mapped ones."""
    mapped = unit_rows(replace(its_map, origin=np.zeros(1))._transform_rows(batch.X))
    true, found = batch.truth @ batch.truth.T, batch.scores(batch.Y, mapped)
    return float(true.std(axis=1).mean() / (found.std(axis=1).mean() + TINY))
