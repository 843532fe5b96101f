"""Learn the reranker's built-in weights, across languages, from weak starts.

Usage: python tools/fit_reranker.py DATA [--kinds KIND ...] [--held-out FOLDER]

DATA is the folder that doc/benchmarks.rst describes. Only training words are used. With
--held-out, the weights without each language are also written there, for the benchmarks.
"""

import argparse
import json
import warnings
from pathlib import Path
from unittest.mock import patch

import numpy as np
from reranker_runs import CODES, encoder_runs, plain_runs
from scipy.special import expit

from skprocrustes._core.dictionaries import read_pairs
from skprocrustes._core.network import fit_network, scaled, score
from skprocrustes._core.pairs import is_listed, only, without
from skprocrustes.induction._reranking import reranker, weights
from skprocrustes.induction._reranking.shortlists import is_repeat, stack

BUILT_IN = Path(weights.__file__).with_name("built_in.json")
N_WORDS, COPIES = 2500, 0.3  # examples from each fit, and copied words for each of them
# A first survey has to choose trusted pairs before there are any weights.
FIRST_GUESS = {
    "encoder": {"encoder_joint": 15, "encoder_margin": 5, "margin": 5},
    "spelling": {"score": 13, "margin": 10, "cognate": 6, "letters": 5},
    "geometry": {"score": 13, "margin": 10},
}
# Without spelling, the vectors may be of anything, so only plain features are used, linearly.
PLAIN = "score", "margin", "neighbours", "rank_gap", "rank_distance"
N_HIDDEN = {"encoder": (32, 16), "spelling": (32, 16), "geometry": (0, 0)}  # ranking, calibration
N_NETWORKS = 3
OF_FIRST = """margin contrast cognate identical rank copy copy_rank copy_neighbours rank_distance
encoder_margin encoder_plain encoder_agreement"""
OF_FIT = {
    "encoder": "cosine freedom",
    "spelling": "share cosine freedom",
    "geometry": "share freedom",
}
# With an encoder the first guess already chooses good pairs, and no feature rests on its shares.
N_ROUNDS = {"encoder": 1, "spelling": 2, "geometry": 2}
DIGITS = 4
LAST_NEAREST = reranker.ShortlistReranker().n_candidates - 1


def examples(state, gold, kind):
    """Survey with the weights in force, and describe training words that the fit was not given."""
    part = reranker.ShortlistReranker(spelling=kind != "geometry")
    sources, size = reranker._choose_evidence(state, part), part.n_candidates
    (surveyed, _), trusted = reranker._survey(state, sources, size)
    source, target = state.vocabularies
    gold = read_pairs(*gold).look_up(source, target)
    gold = without(gold[(gold >= 0).all(axis=1)], state.given[:, 0])
    is_copy = source.words[gold[:, 0]] == target.words[gold[:, 1]]
    # Lists often give a word as its own translation beside a real one, rightly or not.
    translated, copied = without(gold, gold[is_copy, 0]), without(gold, gold[~is_copy, 0])
    random = np.random.RandomState(0)
    words = random.permutation(np.unique(translated[:, 0]))[:N_WORDS]
    words = np.r_[words, random.permutation(copied[:, 0])[: int(COPIES * len(words))]]
    candidates, features = reranker._describe(state, sources, size, trusted, words)
    right = is_listed(words, candidates, only(gold, words)) & ~is_repeat(candidates)
    return features, right, surveyed["fit"]


def completed(lists):
    """Give features that a fit lacks their means, as the reranker will, and pad its shortlists."""
    names = max((features for features, *_ in lists), key=len)
    means = {name: np.mean([f[name].mean() for f, *_ in lists if name in f]) for name in names}
    width = max(right.shape[1] for _, right, _ in lists)
    for features, right, fit in lists:
        # Padding repeats the last of the metric's candidates, which is hardly ever right.
        columns = np.r_[: right.shape[1], [LAST_NEAREST] * (width - right.shape[1])].astype(int)
        own = {
            name: features[name][:, columns]
            if name in features
            else np.full((len(right), width), mean, np.float32)
            for name, mean in means.items()
        }
        yield own, right[:, columns], fit


def learn(kind, lists):
    """Return the weights of one kind, from each fit's features, right answers and quality."""
    lists = [each for each in lists if weights.kind_of(each[0]) == kind and "rank" in each[0]]
    lists = list(completed(lists))
    features, right = stack([each[0] for each in lists]), np.vstack([each[1] for each in lists])
    used = {name: features[name] for name in PLAIN} if kind == "geometry" else features
    linear = {"encoder_joint" if kind == "encoder" else "score": 13.0}
    start, n_hidden = score({"linear": linear, "networks": []}, features), N_HIDDEN[kind][0]
    seeds = range(N_NETWORKS if n_hidden else 1)
    networks = [weights.fit_ranking(used, start, right, n_hidden, seed) for seed in seeds]
    ranking = scaled({"linear": {}, "networks": networks}, 1 / len(seeds)) | {"linear": linear}

    parts = []
    for own, right, fit in lists:
        scores = score(ranking, own)
        parts.append(weights.leaders(scores, weights.standing(scores, own, fit), right))
    columns, labels = stack([part[0] for part in parts]), np.vstack([part[1] for part in parts])
    fit = {name: float(np.mean([each[2][name] for each in lists])) for name in lists[0][2]}
    names = ["log_share", "log_odds", "is_first", *(f"first {name}" for name in OF_FIRST.split())]
    names += [f"fit {name}" for name in OF_FIT[kind].split()]
    calibration = {"linear": {"log_share": 0.6, "one": -1.0}, "networks": []}
    used = {name: columns[name] for name in names if name in columns}
    start = score(calibration, columns).astype(np.float32)
    calibration["networks"].append(
        fit_network(
            used, start, lambda logits, rows: expit(logits) - labels[rows], N_HIDDEN[kind][1], 0
        )
    )
    return {"ranking": ranking, "calibration": calibration, "fit": fit}


def in_force(kind, own):
    """Let fits use these weights in place of the stored ones of their kind."""
    stored = weights.read_built_in() | {kind: own}
    return patch.object(weights, "read_built_in", lambda: stored)


def first_guess(kind):
    none = {"linear": {}, "networks": []}
    return {"ranking": none | {"linear": FIRST_GUESS[kind]}, "calibration": none, "fit": {}}


def describe_runs(runs, kind):
    """Go round again, as a reranker's weights choose the pairs that its features rest on."""
    own = first_guess(kind)
    for remaining in reversed(range(N_ROUNDS[kind])):
        with in_force(kind, own):
            lists = [(code, examples(state, gold, kind)) for code, state, gold in runs]
        own = learn(kind, [each for _, each in lists]) if remaining else own
    return lists


def write(path, kind, own):
    """Replace one kind of weights in a file."""
    rounded = json.loads(
        json.dumps(own, default=np.ndarray.tolist),
        parse_float=lambda x: float(f"{float(x):.{DIGITS}g}"),
    )
    stored = json.loads(path.read_text()) if path.exists() else {}
    path.write_text(json.dumps(stored | {kind: rounded}, separators=(",", ":")) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kinds", nargs="+", choices=FIRST_GUESS, default=list(FIRST_GUESS)[::-1])
    parser.add_argument("--held-out", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for kind in arguments.kinds:
        with in_force("encoder", first_guess("encoder")):
            runs = (encoder_runs if kind == "encoder" else plain_runs)(arguments.data)
        lists = describe_runs(runs, kind)
        write(BUILT_IN, kind, learn(kind, [each for _, each in lists]))
        for held_out in CODES if arguments.held_out else ():
            arguments.held_out.mkdir(exist_ok=True)
            kept = [each for code, each in lists if code != held_out]
            write(arguments.held_out / f"{held_out}.json", kind, learn(kind, kept))


if __name__ == "__main__":
    main()
