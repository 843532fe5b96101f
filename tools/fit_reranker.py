"""Learn the reranker's built-in weights, across languages, from weak starts.

Usage: python tools/fit_reranker.py DATA [--held-out FOLDER]

DATA is the folder that doc/benchmarks.rst describes. Only training words are used. With
--held-out, the weights without each language are also written there, for benchmarks/trust.py.
"""

import argparse
import json
import warnings
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.special import expit

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace
from skprocrustes._core.dictionaries import read_pairs
from skprocrustes._core.network import fit_network, score
from skprocrustes._core.pairs import is_listed, n_words, only, without
from skprocrustes.induction._reranking import reranker, weights
from skprocrustes.induction._reranking.shortlists import shortlist, stack
from skprocrustes.io import read_dictionary, read_embeddings

TARGETS = [
    *(("trained", code) for code in ("fr", "es", "ru", "ca")),
    ("pretrained", "fr"),
    ("pretrained", "zh"),
]
NOISE, SMALL = 0.7, 8000  # a poor target: noise relative to the vectors' spread, and few words
GLOSSARY_SEED = 100  # pairs
GLOSSARIES = 500, 1500  # words on each side, whose maps learn their pairs by heart
N_WORDS, COPIES = 2500, 0.3  # examples from each fit, and copied words for each of them
# A first survey has to choose trusted pairs before there are any weights.
FIRST_GUESS = {
    "spelling": {"score": 13, "margin": 10, "cognate": 6, "letters": 5},
    "geometry": {"score": 13, "margin": 10},
}
# Without spelling, the vectors may be of anything, so only plain features are used, linearly.
PLAIN = "score", "margin", "neighbours", "rank_gap", "rank_distance"
N_HIDDEN = {"spelling": (32, 16), "geometry": (0, 0)}  # for ranking, and for calibration
N_NETWORKS = 3
OF_FIRST = "margin contrast cognate identical rank copy copy_rank copy_neighbours rank_distance"
DIGITS = 4


def fits(data):
    """Yield a language, two spaces, a seed and a gold list: as they are, harder, and smaller."""
    english = {f: read_embeddings(data / f / "en.npz") for f in ("trained", "pretrained")}
    for folder, code in TARGETS:
        target = read_embeddings(data / folder / f"{code}.npz")
        lists = [
            read_dictionary(data / folder / f"en-{code}.{p}.txt") for p in ("train25", "train")
        ]
        for source in english.values():
            yield code, (source, target), *lists
        vectors = target.vectors[:SMALL].astype(np.float32)
        vectors += NOISE * vectors.std(axis=0) * np.random.default_rng(0).normal(size=vectors.shape)
        yield code, (english[folder], EmbeddingSpace(vectors, target.words[:SMALL])), *lists
        for size in GLOSSARIES:
            rows = read_pairs(*lists[1]).look_up(english[folder], target)
            rows = only(rows, np.random.default_rng(0).permutation(np.unique(rows[:, 0]))[:size])
            sides = zip((english[folder], target), map(np.unique, rows.T), strict=True)
            spaces = [
                EmbeddingSpace(space.vectors[kept], space.words[kept]) for space, kept in sides
            ]
            yield (
                code,
                spaces,
                [
                    s.words[r]
                    for s, r in zip((english[folder], target), rows[:GLOSSARY_SEED].T, strict=True)
                ],
                lists[1],
            )


def fit_maps(spaces, seed):
    """Return the state of a fit just before its reranker, or None if it failed."""
    states = []
    with patch(
        "skprocrustes.induction._inducer.fit_reranker",
        lambda state, reranker: states.append(state) or state,
    ):
        inducer = BootstrapDictionaryInducer(*spaces).fit(*seed)
    return (
        states[0]
        if inducer.aligned_ and n_words(states[0].pairs) >= reranker.FEWEST_PAIRS
        else None
    )


def examples(state, gold, kind):
    """Rerank with the weights in force, and describe training words that the fit was not given."""
    part = reranker.ShortlistReranker(spelling=kind == "spelling")
    state = reranker.fit_reranker(state, part)
    source, target = state.vocabularies
    gold = read_pairs(*gold).look_up(source, target)
    gold = without(gold[(gold >= 0).all(axis=1)], state.given[:, 0])
    is_copy = source.words[gold[:, 0]] == target.words[gold[:, 1]]
    # Lists often give a word as its own translation beside a real one, rightly or not.
    translated, copied = without(gold, gold[is_copy, 0]), without(gold, gold[~is_copy, 0])
    random = np.random.RandomState(0)
    words = random.permutation(np.unique(translated[:, 0]))[:N_WORDS]
    words = np.r_[words, random.permutation(copied[:, 0])[: int(COPIES * len(words))]]
    alignment = reranker._alignment(state, state.trusted)
    candidates, features = shortlist(
        alignment, part.evidence_, alignment.vectors[0][words], words, part.n_candidates
    )
    return features, is_listed(words, candidates, only(gold, words)), part.word_weights_["fit"]


def learn(kind, lists):
    """Return the weights of one kind, from each fit's features, right answers and quality."""
    lists = [
        each
        for each in lists
        if ("shared" in each[0]) == (kind == "spelling") and "rank" in each[0]
    ]
    features, right = stack([each[0] for each in lists]), np.vstack([each[1] for each in lists])
    used = features if kind == "spelling" else {name: features[name] for name in PLAIN}
    ranking = {"linear": {"score": 13.0}, "networks": []}
    start = score(ranking, features)
    for seed in range(N_NETWORKS if N_HIDDEN[kind][0] else 1):
        ranking["networks"].append(weights.fit_ranking(used, start, right, N_HIDDEN[kind][0], seed))
    for network in ranking["networks"]:
        for layer in "output", "direct":
            network[layer] /= len(ranking["networks"])

    parts = []
    for own, right, fit in lists:
        scores = score(ranking, own)
        parts.append(weights.leaders(scores, weights.standing(scores, own, fit), right))
    columns, labels = stack([part[0] for part in parts]), np.vstack([part[1] for part in parts])
    fit = {name: float(np.mean([each[2][name] for each in lists])) for name in lists[0][2]}
    names = ["log_share", "log_odds", "is_first", *(f"first {name}" for name in OF_FIRST.split())]
    names += fit if kind == "spelling" else ["fit share", "fit freedom"]
    calibration = {"linear": {"log_share": 0.6, "one": -1.0}, "networks": []}
    used = {name: columns[name] for name in names if name in columns}
    start = score(calibration, columns).astype(np.float32)
    calibration["networks"].append(
        fit_network(
            used, start, lambda logits, rows: expit(logits) - labels[rows], N_HIDDEN[kind][1], 0
        )
    )
    return {"ranking": ranking, "calibration": calibration, "fit": fit}


def describe_runs(runs):
    """Go round twice, as a reranker's weights choose the pairs that its features rest on."""
    none = {"linear": {}, "networks": []}
    built_in = {
        kind: {"ranking": none | {"linear": linear}, "calibration": none, "fit": {}}
        for kind, linear in FIRST_GUESS.items()
    }
    for is_last in False, True:
        with patch.object(weights, "read_built_in", lambda known=built_in: known):
            lists = [
                (code, {kind: examples(state, gold, kind) for kind in built_in})
                for code, state, gold in runs
            ]
        built_in = built_in if is_last else learn_all(lists)
    return lists


def learn_all(lists, held_out=None):
    kept = [by_kind for code, by_kind in lists if code != held_out]
    return {kind: learn(kind, [by_kind[kind] for by_kind in kept]) for kind in FIRST_GUESS}


def write(path, built_in):
    rounded = json.loads(
        json.dumps(built_in, default=np.ndarray.tolist),
        parse_float=lambda x: float(f"{float(x):.{DIGITS}g}"),
    )
    path.write_text(json.dumps(rounded, separators=(",", ":")) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    runs = [
        (code, fit_maps(spaces, seed), gold) for code, spaces, seed, gold in fits(arguments.data)
    ]
    lists = describe_runs([run for run in runs if run[1] is not None])
    write(Path(weights.__file__).with_name("built_in.json"), learn_all(lists))
    for _, code in TARGETS if arguments.held_out else ():
        arguments.held_out.mkdir(exist_ok=True)
        write(arguments.held_out / f"{code}.json", learn_all(lists, code))


if __name__ == "__main__":
    main()
