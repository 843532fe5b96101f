"""The reranker's weights: a score that orders a shortlist, and its calibration."""

import json
from collections.abc import Collection
from importlib.resources import files
from typing import Any, TypedDict

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from ..._core.network import (
    BATCH,
    Features,
    Network,
    Scorer,
    fit_network,
    restricted,
    scaled,
    score,
)
from .selection import is_chosen_by_answers

N_NETWORKS = 3  # each leaves out a part of the lists, on which it is calibrated
N_TRAINED = 20  # candidates of each list: the right ones and their likeliest rivals
N_CALIBRATED = 6  # candidates of each list; later ones are hardly ever right
LAST = -1e3  # a score that has no share
UNJUDGED = -1  # labels a candidate that may be right or wrong, beside 1 and 0
SURE = 1.01  # keeps the odds of a whole share finite
# In a list that was chosen by its answers, these tell how, and not what translates what.
OF_THE_LIST = "claims", "neighbour_votes", "encoder_neighbour_claim"
CORRECTED = "one", "log_share", "log_odds", "is_first", "first copy"  # terms of the calibration
HALVING = 4500  # examples, beside which the built-in scores count half
STIFFNESS = 10  # pulls those corrections to zero, as about 50 examples would
KINDS = {"encoder": "encoder_score", "spelling": "shared", "geometry": "score"}  # by a feature


class Weights(TypedDict):
    ranking: Scorer
    calibration: Scorer
    fit: dict[str, float]  # how good the fit is, as further features of every candidate


def read_built_in() -> dict[str, Any]:
    """Read the weights that `tools/fit_reranker.py` learned across languages."""
    return json.loads(files(__package__).joinpath("built_in.json").read_text("utf-8"))


def kind_of(names: Collection[str]) -> str:
    return next(kind for kind, name in KINDS.items() if name in names)


def built_in_weights(names: Collection[str], priors: dict[str, float]) -> Weights:
    """Return the built-in weights for these features. Others count as average."""
    stored = read_built_in()[kind_of(names)]
    known = {*names, *(f"first {name}" for name in names), *CORRECTED[:-1], *stored["fit"]}
    scorers: Any = {key: restricted(stored[key], known) for key in ("ranking", "calibration")}
    scorers["ranking"]["linear"] |= {name: w for name, w in priors.items() if name in names}
    return scorers | {"fit": stored["fit"]}


def ranked(
    weights: Weights, features: Features, repeats: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each list's order, and in that order each candidate's own chance of being right."""
    scores = np.where(repeats, LAST, score(weights["ranking"], features))
    order = np.argsort(-scores, axis=1, kind="stable")
    logits = score(weights["calibration"], standing(scores, features, weights["fit"]))
    chances = np.take_along_axis(expit(logits) * ~repeats, order, axis=1)
    return order, np.minimum.accumulate(chances, axis=1).astype(np.float32)


def standing(scores: np.ndarray, features: Features, fit: dict[str, float]) -> Features:
    """Describe a candidate's standing in its list, the list's first candidate, and the fit."""
    log_share, first = log_softmax(scores, axis=1), scores.argmax(axis=1)[:, None]
    columns: dict[str, Any] = {
        "log_share": log_share,
        "log_odds": -np.log(SURE - np.exp(log_share)),
        "is_first": scores == scores.max(axis=1, keepdims=True),
        "one": 1.0,
    }
    columns |= {f"first {name}": np.take_along_axis(v, first, 1) for name, v in features.items()}
    return {name: np.broadcast_to(values, scores.shape) for name, values in (columns | fit).items()}


def describe_fit(scores: np.ndarray, features: Features, freedom: float) -> dict[str, float]:
    """Say how good a fit is, by the first candidates of its frequent words.

    `freedom` is the dimensions for each fitted pair: maps with much of it learn pairs by heart.
    """
    cosines = np.take_along_axis(features["cosine"], scores.argmax(axis=1)[:, None], 1)
    share = softmax(scores, axis=1).max(axis=1).mean()
    return {"fit share": float(share), "fit cosine": float(cosines.mean()), "fit freedom": freedom}


def fit_ranking(
    features: Features, start: np.ndarray, right: np.ndarray, n_hidden: int, seed: int
) -> Network:
    """Raise the total softmax share of each list's right answers, from the scores `start`."""
    # Beside a rejection all others count as right, and must not crowd it out.
    is_sure = right & (right.sum(axis=1, keepdims=True) <= N_TRAINED // 2)
    order = np.argsort(np.where(is_sure, -np.inf, -start), axis=1)[:, :N_TRAINED]
    rows = np.flatnonzero(np.take_along_axis(right, order, axis=1).any(axis=1))
    kept = rows[:, None], order[rows]
    right = right[kept]

    def error(scores: np.ndarray, lists: np.ndarray) -> np.ndarray:
        return softmax(scores, axis=1) - softmax(np.where(right[lists], scores, -np.inf), axis=1)

    return fit_network(take(features, kept), start[kept].astype(np.float32), error, n_hidden, seed)


def corrected(
    weights: Weights,
    features: Features,
    labels: np.ndarray,
    offsets: np.ndarray,
    n_hidden: int,
    seed: int,
) -> Weights:
    """Learn corrections from lists with a label and a selection offset for each item."""
    right = labels != 0  # where only wrong answers are known, all others gain on them
    start = score(weights["ranking"], features, np.float32)
    unusable = OF_THE_LIST if is_chosen_by_answers(offsets) else ()
    usable = {name: values for name, values in features.items() if name not in unusable}
    share = HALVING / (HALVING + len(right))
    ranking, start = scaled(weights["ranking"], share), share * start + offsets
    scores, part = start.copy(), np.arange(len(right)) % N_NETWORKS
    networks: list[Network] = []
    for unseen in (part == i for i in range(N_NETWORKS)):
        seen = right & ~unseen[:, None]
        if seen.any(axis=1).sum() >= BATCH:
            network = fit_ranking(usable, start, seen, n_hidden, seed + len(networks))
            scorer: Scorer = {"linear": {}, "networks": [network]}
            scores[unseen] += score(scorer, take(usable, unseen), np.float32)
            networks.append(network)
    mean = scaled({"linear": {}, "networks": networks}, 1 / max(len(networks), 1))

    columns, labels = leaders(scores, standing(scores, features, weights["fit"]), labels)
    # Rejections alone say nothing of how often answers are right, so they count up to a half.
    is_partial = (labels == UNJUDGED).any(axis=1)
    counted = (labels != UNJUDGED) & (is_partial * is_partial.cumsum() <= (~is_partial).sum())[
        :, None
    ]
    names = [name for name in CORRECTED if name in columns]
    table = np.column_stack([columns[name][counted] for name in names])
    before, labels = score(weights["calibration"], columns)[counted], labels[counted]

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        logits = before + table @ change
        value = (np.logaddexp(0, logits) - labels * logits).sum() + STIFFNESS * change @ change / 2
        return value, (expit(logits) - labels) @ table + STIFFNESS * change

    linear = dict(weights["calibration"]["linear"])
    for name, change in zip(names, minimize(loss, np.zeros(len(names)), jac=True).x, strict=True):
        linear[name] = linear.get(name, 0.0) + float(change)
    ranking["networks"] += mean["networks"]
    return weights | {
        "ranking": ranking,
        "calibration": weights["calibration"] | {"linear": linear},
    }


def leaders(
    scores: np.ndarray, columns: Features, right: np.ndarray
) -> tuple[Features, np.ndarray]:
    """Keep the candidates that calibration learns from."""
    kept = np.argsort(-scores, axis=1)[:, :N_CALIBRATED]
    columns = {name: np.take_along_axis(values, kept, 1) for name, values in columns.items()}
    return columns, np.take_along_axis(right, kept, 1)


def take(features: Features, index: Any) -> Features:
    return {name: values[index] for name, values in features.items()}
