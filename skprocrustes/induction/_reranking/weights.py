"""The reranker's weights: a score that orders a shortlist, and its calibration."""

from typing import TypedDict

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from ..._core.network import BATCH, Scorer, fit_network, score
from .shortlists import Features

# Where learning starts, and all there is without known pairs: rounded means of linear fits to
# the training words of five language pairs, on which the weights were much alike.
RANKING = {
    "score": 13.0,
    "margin": 10.0,
    "rank_gap": -0.5,
    "rank_distance": -0.5,
    "neighbours": 1.0,
    "cognate": 6.0,
    "shared_margin": 1.3,
    "identical": 1.5,
    "letters": 4.7,
    "endings": 0.27,
    "stems": 0.65,
    "kin_score": 2.0,
    "length_gap": -0.9,
}
CALIBRATION = {
    "log_share": 0.6,
    "log_odds": 0.8,
    "is_first": 0.0,
    "one": -1.1,
    "first margin": 4.0,
    "first contrast": 8.0,
    "first cognate": 2.0,
    "first identical": 0.0,
    "first rank": -0.25,
}
SCALES = {"first margin": 10, "first contrast": 10, "first cognate": 5}
RISING = (
    "log_share",
    "log_odds",
    "is_first",
)  # with a candidate's score, and so must its probability
N_NETWORKS = 3  # each leaves out a part of the lists, on which it is calibrated
N_CALIBRATED = 6  # candidates of each list; later ones are hardly ever right


class Weights(TypedDict):
    ranking: Scorer
    calibration: Scorer


def built_in_weights(names: list[str]) -> Weights:
    ranking = {name: weight for name, weight in RANKING.items() if name in names}
    calibration = {
        n: w for n, w in CALIBRATION.items() if not n.startswith("first ") or n[6:] in names
    }
    calibration["one"] -= 8 * calibration.get("first rank", 0)
    return {
        "ranking": {"linear": ranking, "networks": []},
        "calibration": {"linear": calibration, "networks": []},
    }


def probabilities(weights: Weights, features: Features, repeats: np.ndarray) -> np.ndarray:
    """Return each candidate's own chance of being right. They need not sum to one."""
    scores = np.where(repeats, -1e3, score(weights["ranking"], features))
    return (
        expit(score(weights["calibration"], standing(scores, features))).astype(np.float32)
        * ~repeats
    )


def standing(scores: np.ndarray, features: Features) -> Features:
    """Describe a candidate's standing in its list, and the list by its first candidate."""
    log_share, first = log_softmax(scores, axis=1), scores.argmax(axis=1)[:, None]
    columns = {
        "log_share": log_share,
        "log_odds": -np.log(1.01 - np.exp(log_share)),
        "is_first": scores == scores.max(axis=1, keepdims=True),
        "one": 1.0,
    }
    columns |= {f"first {name}": np.take_along_axis(v, first, 1) for name, v in features.items()}
    return {name: np.broadcast_to(values, scores.shape) for name, values in columns.items()}


def fit_weights(features: Features, right: np.ndarray, n_hidden: int, seed: int) -> Weights:
    """Learn corrections to the built-in weights, from lists whose `right` answers are known."""
    weights = built_in_weights(list(features))
    start = score(weights["ranking"], features)
    scores, part = start.copy(), np.arange(len(right)) % N_NETWORKS
    for i in range(N_NETWORKS):
        seen = (part != i) & right.any(axis=1)
        if seen.sum() >= BATCH:

            def error(
                scores: np.ndarray, lists: np.ndarray, right: np.ndarray = right[seen]
            ) -> np.ndarray:
                return softmax(scores, 1) - softmax(np.where(right[lists], scores, -np.inf), 1)

            network = fit_network(
                _rows(features, seen), start[seen].astype("f4"), error, n_hidden, seed + i
            )
            weights["ranking"]["networks"].append(network)
            scores[part == i] = score(
                weights["ranking"] | {"networks": [network]}, _rows(features, part == i)
            )
    leaders, columns = np.argsort(-scores, axis=1)[:, :N_CALIBRATED], standing(scores, features)
    linear = weights["calibration"]["linear"]
    table = np.column_stack([np.take_along_axis(columns[n], leaders, 1).ravel() for n in linear])
    labels, prior = np.take_along_axis(right, leaders, 1).ravel(), np.array(list(linear.values()))
    stiffness = 10 / np.array([SCALES.get(name, 1) for name in linear]) ** 2

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        logits, away = table @ values, values - prior
        value = (np.logaddexp(0, logits) - labels * logits).sum() + stiffness @ away**2 / 2
        return value, (expit(logits) - labels) @ table + stiffness * away

    bounds = [(0.05 * (name == RISING[0]) if name in RISING else None, None) for name in linear]
    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    linear.update(zip(linear, fitted.tolist(), strict=True))
    return weights


def _rows(features: Features, rows: np.ndarray) -> Features:
    return {name: values[rows] for name, values in features.items()}
