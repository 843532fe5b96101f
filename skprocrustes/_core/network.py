"""A linear score of named features, corrected by small networks."""

from collections.abc import Callable, Collection
from typing import Any, TypedDict

import numpy as np

from .adam import Adam

Features = dict[str, np.ndarray]  # by name, each of shape (n_lists, n_items)
MOST_DEVIATIONS = 8  # a feature is cut off here, since a network extrapolates badly
BATCH = 64  # lists in a step
EPOCHS, FEWEST_STEPS = 10, 60  # more fit the examples' noise
DECAY = 10  # the weights' penalty, against a loss that is summed over all examples
RATE = 0.01  # Adam's, for runs of a few hundred steps
SCORED_AT_ONCE = 2048  # items, whose features stay in the processor's cache
LAYERS = "hidden", "bias", "output", "direct"


class Network(TypedDict):
    """`relu(z @ hidden + bias) @ output + z @ direct`, where `z = (features - mean) / spread`."""

    features: list[str]
    mean: np.ndarray
    spread: np.ndarray
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    direct: np.ndarray


class Scorer(TypedDict):
    linear: dict[str, float]
    networks: list[Network]  # each is added


def score(scorer: Scorer, features: Features, dtype: Any = np.float64) -> np.ndarray:
    """In double precision, the rounding that depends on the batch stays out of the result."""
    total = np.zeros(next(iter(features.values())).shape, dtype)
    for name, weight in scorer["linear"].items():
        total += weight * features[name]
    folded = [_folded(network, dtype) for network in scorer["networks"]]
    size = max(1, SCORED_AT_ONCE // total.shape[1])
    for start in range(0, len(total), size):
        part, names = total[start : start + size], None
        for network, (least, most, matrix, bias) in zip(scorer["networks"], folded, strict=True):
            if names != network["features"]:
                names = network["features"]
                table = np.array([features[name][start : start + size] for name in names], dtype)
            units = matrix @ np.minimum(np.maximum(table.reshape(len(names), -1), least), most)
            units += bias
            sums = network["output"] @ np.maximum(units[:-1], 0) + units[-1]
            part += sums.reshape(part.shape)
    return total


def _folded(network: Network, dtype: Any) -> list[np.ndarray]:
    """Fold the standardising into the first layer, whose last unit is the direct term."""
    mean, spread = (network[key].astype(np.float64)[:, None] for key in ("mean", "spread"))  # type: ignore[literal-required]
    matrix = (np.column_stack([network["hidden"], network["direct"]]) / spread).T
    bias = np.r_[network["bias"], 0][:, None] - matrix @ mean
    limits = mean - MOST_DEVIATIONS * spread, mean + MOST_DEVIATIONS * spread
    return [array.astype(dtype) for array in (*limits, matrix, bias)]


def restricted(scorer: Any, names: Collection[str]) -> Scorer:
    """Return a scorer of arrays, in which features other than these stay at their means."""
    networks: list[Any] = []
    for network in scorer["networks"]:
        kept = [at for at, name in enumerate(network["features"]) if name in names]
        arrays = {key: np.array(network[key], np.float32) for key in ("mean", "spread", *LAYERS)}
        arrays |= {key: arrays[key][kept] for key in ("mean", "spread", "hidden", "direct")}
        networks.append({"features": [network["features"][at] for at in kept]} | arrays)
    return {"linear": dict(scorer["linear"]), "networks": networks}


def scaled(scorer: Scorer, factor: float) -> Scorer:
    networks: list[Any] = [
        network | {"output": factor * network["output"], "direct": factor * network["direct"]}
        for network in scorer["networks"]
    ]
    linear = {name: factor * weight for name, weight in scorer["linear"].items()}
    return {"linear": linear, "networks": networks}


def fit_network(
    features: Features, start: np.ndarray, error: Callable, n_hidden: int, seed: int
) -> Network:
    """Learn a correction to the scores `start`, with Adam.

    `error(scores, lists)` is the gradient of the loss on those lists by their scores.
    """
    random, table = np.random.RandomState(seed), np.array(list(features.values()), np.float32)
    mean, spread = table.mean((1, 2), dtype="f8"), table.std((1, 2), dtype="f8") + 1e-4
    table, width = np.ascontiguousarray(np.moveaxis(table, 0, -1)), len(features)
    table -= mean.astype(np.float32)
    table /= spread.astype(np.float32)
    table.clip(-MOST_DEVIATIONS, MOST_DEVIATIONS, out=table)
    hidden = random.normal(0, width**-0.5, (width, n_hidden)).astype(np.float32)
    weights = [hidden, *(np.zeros(size, np.float32) for size in (n_hidden, n_hidden, width))]
    layers = dict(zip(LAYERS, weights, strict=True))
    network: Network = {"features": list(features), "mean": mean, "spread": spread} | layers  # type: ignore[assignment]
    n_steps = max(FEWEST_STEPS, EPOCHS * len(table) // BATCH)
    adam = Adam(weights, [RATE] * len(weights), n_steps)
    for _ in range(n_steps):
        batch = random.randint(len(table), size=BATCH)
        rows = table[batch].reshape(-1, width)
        active = np.maximum(rows @ hidden + weights[1], 0)
        correction = (active @ weights[2] + rows @ weights[3]).reshape(BATCH, -1)
        errors = error(start[batch] + correction, batch).ravel().astype(np.float32) / BATCH
        back = (active > 0) * errors[:, None]
        gradients = [rows.T @ back * weights[2], np.ones_like(errors) @ back * weights[2]]
        gradients += [errors @ active, errors @ rows]
        adam.step([g + DECAY / len(table) * w for g, w in zip(gradients, weights, strict=True)])
    return network
