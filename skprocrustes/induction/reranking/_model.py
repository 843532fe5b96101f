"""Score the candidates of a shortlist, and turn the scores into probabilities."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from ._shortlists import Features

# Where learning starts, and all there is without known pairs: rounded means of linear fits to
# the training words of five language pairs, on which the weights were much alike.
PRIOR = {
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
# Likewise, for the columns of `_evidence`.
PRIOR_CALIBRATION = np.array([0.6, 0.8, 0.0, -1.1, 0.4, 0.8, 0.4, 0.0, -0.25])
N_RISING = 3  # the first columns rise with a candidate's score, and so must its probability
BATCH, N_NETWORKS = 64, 3


class Network(NamedTuple):
    """A linear term and one hidden layer, over standardised features."""

    names: list[str]
    mean: np.ndarray
    spread: np.ndarray
    weights: list[np.ndarray]

    def __call__(self, features: Features) -> np.ndarray:
        # In double precision, the rounding that depends on the batch stays out of the result.
        table = np.stack([features[name] for name in self.names], axis=-1, dtype=np.float64)
        return _forward(self.weights, ((table - self.mean) / self.spread).clip(-8, 8))[0]


class Model(NamedTuple):
    networks: tuple[Network, ...] = ()
    calibration: np.ndarray = PRIOR_CALIBRATION

    def scores(self, features: Features) -> np.ndarray:
        return prior_scores(features) + sum(n(features) for n in self.networks) / max(
            len(self.networks), 1
        )

    def probabilities(self, features: Features) -> np.ndarray:
        """Each candidate's own chance of being right; they may sum to less than one, or more."""
        return expit(_evidence(self.scores(features), features) @ self.calibration).astype("f4")


def prior_scores(features: Features) -> np.ndarray:
    terms = [weight * features[name] for name, weight in PRIOR.items() if name in features]
    return np.add.reduce(terms, dtype=np.float64)


def fit_model(
    features: Features, right: np.ndarray, n_hidden: int, random: np.random.RandomState
) -> Model:
    """Learn corrections to the prior from shortlists whose `right` answers are known."""
    # Each network leaves out a part of the lists, on which it is calibrated.
    networks, scores, part = [], prior_scores(features), np.arange(len(right)) % N_NETWORKS
    for left_out in (part == i for i in range(N_NETWORKS)):
        seen = ~left_out & right.any(axis=1)
        if seen.sum() >= BATCH:
            networks.append(_fit_network(_rows(features, seen), right[seen], n_hidden, random))
            scores[left_out] += networks[-1](_rows(features, left_out))
    leaders = np.argsort(-scores, axis=1)[:, :6]
    evidence = np.take_along_axis(_evidence(scores, features), leaders[..., None], axis=1)
    labels = np.take_along_axis(right, leaders, axis=1)
    return Model(tuple(networks), _calibrate(evidence.reshape(labels.size, -1), labels.ravel()))


def _rows(features: Features, rows: np.ndarray) -> Features:
    return {name: values[rows] for name, values in features.items()}


def _forward(weights: list[np.ndarray], table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    inner, bias, outer, linear = weights
    rows = table.reshape(-1, table.shape[-1])
    hidden = np.maximum(rows @ inner + bias, 0)
    return (hidden @ outer + rows @ linear).reshape(table.shape[:-1]), hidden


def _fit_network(
    features: Features, right: np.ndarray, n_hidden: int, random: np.random.RandomState
) -> Network:
    """Raise the total softmax probability of each shortlist's right answers, with Adam."""
    table, start = np.stack(list(features.values()), axis=-1), prior_scores(features).astype("f4")
    mean, spread = table.mean(axis=(0, 1), dtype="f8"), table.std(axis=(0, 1), dtype="f8") + 1e-4
    table = ((table - mean.astype("f4")) / spread.astype("f4")).clip(-8, 8)
    n_features = len(features)
    inner = random.normal(0, n_features**-0.5, (n_features, n_hidden)).astype(np.float32)
    weights = [inner, *(np.zeros(size, np.float32) for size in (n_hidden, n_hidden, n_features))]
    first, second = ([np.zeros_like(w) for w in weights] for _ in range(2))
    n_steps, decay = max(60, 10 * len(table) // BATCH), 10 / len(table)
    for step in range(1, n_steps + 1):
        batch = random.randint(len(table), size=BATCH)
        correction, hidden = _forward(weights, table[batch])
        scores, rows = start[batch] + correction, table[batch].reshape(-1, n_features)
        wanted = softmax(np.where(right[batch], scores, -np.inf), axis=1)
        error = (softmax(scores, axis=1) - wanted).ravel() / BATCH
        back = np.outer(error, weights[2]) * (hidden > 0)
        for i, gradient in enumerate(
            [rows.T @ back, back.sum(axis=0), error @ hidden, error @ rows]
        ):
            gradient = gradient + decay * weights[i]
            first[i] += 0.1 * (gradient - first[i])
            second[i] += 0.01 * (gradient**2 - second[i])
            rate = 0.01 * (1 - step / n_steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            weights[i] -= rate * first[i] / (np.sqrt(second[i]) + 1e-8)
    return Network(list(features), mean, spread, weights)


def _evidence(scores: np.ndarray, features: Features) -> np.ndarray:
    """A candidate's standing in its list, then signs that the list has a right answer at all."""
    log_share = log_softmax(scores, axis=1)
    leader = scores.argmax(axis=1)[:, None]

    def of_leader(name: str, default: float = 0.0) -> np.ndarray:
        return np.take_along_axis(features.get(name, np.full(scores.shape, default)), leader, 1)

    columns = np.broadcast_arrays(
        log_share,
        -np.log(1.01 - np.exp(log_share)),
        scores == scores.max(axis=1, keepdims=True),
        1.0,
        10 * of_leader("margin"),
        10 * of_leader("contrast"),
        5 * of_leader("cognate"),
        of_leader("identical"),
        of_leader("rank", 8.0) - 8,
    )
    return np.stack(columns, axis=-1)


def _calibrate(evidence: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Logistic regression, drawn towards the prior."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, away = evidence @ weights, weights - PRIOR_CALIBRATION
        value = (np.logaddexp(0, logits) - labels * logits).sum() + 5 * away @ away
        return value, (expit(logits) - labels) @ evidence + 10 * away

    bounds = [(0.05, None)] + [(0, None)] * (N_RISING - 1)
    bounds += [(None, None)] * (len(PRIOR_CALIBRATION) - N_RISING)  # type: ignore[list-item]
    return minimize(loss, PRIOR_CALIBRATION, jac=True, method="L-BFGS-B", bounds=bounds).x
