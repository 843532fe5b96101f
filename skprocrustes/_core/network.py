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


def score(scorer: Scorer, features: Features) -> np.ndarray:
    # In double precision, the rounding that depends on the batch stays out of the result.
    total = np.zeros(next(iter(features.values())).shape)
    for name, weight in scorer["linear"].items():
        total += weight * features[name]
    for network in scorer["networks"]:
        table = np.stack([features[name] for name in network["features"]], -1, dtype=np.float64)
        table = _standardised(table, network["mean"], network["spread"])
        total = total + _forward(network, table)[0]
    return total


def restricted(scorer: Any, names: Collection[str]) -> Scorer:
    """Return a scorer of arrays, in which features other than these stay at their means."""
    networks: list[Any] = []
    for network in scorer["networks"]:
        kept = [at for at, name in enumerate(network["features"]) if name in names]
        arrays = {key: np.array(network[key], np.float32) for key in ("mean", "spread", *LAYERS)}
        arrays |= {key: arrays[key][kept] for key in ("mean", "spread", "hidden", "direct")}
        networks.append({"features": [network["features"][at] for at in kept]} | arrays)
    return {"linear": dict(scorer["linear"]), "networks": networks}


def fit_network(
    features: Features, start: np.ndarray, error: Callable, n_hidden: int, seed: int
) -> Network:
    """Learn a correction to the scores `start`, with Adam.

    `error(scores, lists)` is the gradient of the loss on those lists by their scores.
    """
    random, table = np.random.RandomState(seed), np.stack(list(features.values()), axis=-1)
    mean, spread = table.mean((0, 1), dtype="f8"), table.std((0, 1), dtype="f8") + 1e-4
    table, width = _standardised(table, mean.astype("f4"), spread.astype("f4")), len(features)
    hidden = random.normal(0, width**-0.5, (width, n_hidden)).astype(np.float32)
    weights = [hidden, *(np.zeros(size, np.float32) for size in (n_hidden, n_hidden, width))]
    layers = dict(zip(LAYERS, weights, strict=True))
    network: Network = {"features": list(features), "mean": mean, "spread": spread} | layers  # type: ignore[assignment]
    n_steps = max(FEWEST_STEPS, EPOCHS * len(table) // BATCH)
    adam = Adam(weights, [RATE] * len(weights), n_steps)
    for _ in range(n_steps):
        batch = random.randint(len(table), size=BATCH)
        correction, active = _forward(network, table[batch])
        errors = error(start[batch] + correction, batch).ravel().astype(np.float32) / BATCH
        rows, back = table[batch].reshape(-1, width), np.outer(errors, weights[2]) * (active > 0)
        gradients = [rows.T @ back, back.sum(0), errors @ active, errors @ rows]
        adam.step([g + DECAY / len(table) * w for g, w in zip(gradients, weights, strict=True)])
    return network


def _standardised(table: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return ((table - mean) / spread).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)


def _forward(network: Network, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows = table.reshape(-1, table.shape[-1])
    active = np.maximum(rows @ network["hidden"] + network["bias"], 0)
    scores = active @ network["output"] + rows @ network["direct"]
    return scores.reshape(table.shape[:-1]), active
