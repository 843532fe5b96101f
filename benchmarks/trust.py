"""Whether the inducer knows when it is wrong: its verdict, its probabilities and its suspects.

--weights is the folder that `tools/fit_reranker.py --held-out` wrote. With it, each pair is
reranked by weights that never saw its language.
"""

import common  # isort: skip
import warnings
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import PAIRS, calibration, flat, load_pair, row, without_language

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, ShortlistReranker
from skprocrustes.induction import _diagnosis, _inducer
from skprocrustes.metrics import best_answers

# Model-labelled: names and technical words that stay as they are in the other languages.
UNCHANGED = Path(__file__).with_name("unchanged_words.txt").read_text().split()
MARGIN = 1.25  # a threshold lies so far above the evidence of the other languages' failures
RUNS = []
FORWARD = ShortlistReranker(directions="forward", optional=True)  # the way back changes nothing


def attempt(arguments, name, inducer, train, test):
    """Fit and score, and keep the run with its evidence for the part `verdict`."""
    states = []
    watch = patch.object(_inducer, "diagnose", lambda s: states.append(s) or _diagnosis.diagnose(s))
    with without_language(arguments, name), watch:
        result = common.run(inducer, train, test)
    result.evidence = [
        _diagnosis.agreement(states[0])[0],
        _diagnosis.on_given(states[0]),
        _diagnosis.on_cognates(states[0]),
    ]
    result.mislabelled = bool(_diagnosis.mislabelled(states[0]))  # a test with no threshold to set
    result.language = PAIRS[name][1]
    RUNS.append(result)
    return result


def unchanged(model):
    words = [word for word in UNCHANGED if word in model.source and word in model.target]
    return 100 * np.mean(model.predict(words) == words) if words else np.nan


def weak_seeds(arguments):
    row("", ["P@1", "ECE", "n>=0.9", "right", "unchanged", "warned", "fit s"], "{:>8}")
    for name in arguments.pairs:
        pair = load_pair(arguments.data, name)
        for label, train in ("25", pair.train25), ("200", [flat(pair.train)[:200]]), ("0", ()):
            for state in range(3):
                model = Inducer(*pair.spaces, reranker=FORWARD, random_state=state)
                result = attempt(arguments, name, model, train, pair.test)
                sure, error, n_sure = calibration(*best_answers(model, *pair.test)[:2])
                figures = [
                    result.p1,
                    error,
                    n_sure,
                    sure,
                    unchanged(model),
                    result.warned,
                    result.fit,
                ]
                row(f"{name}, {label} pairs, state {state}", figures)


def single_seeds(arguments):
    kinds = "auto", "identical", "cognates", "unsupervised"
    row("", [*(kind[:8] for kind in kinds), "25 alone"], "{:>8}")
    for name in arguments.pairs:
        pair, scores = load_pair(arguments.data, name), []
        for kind, train in [*((kind, ()) for kind in kinds), (None, pair.train25)]:
            model = Inducer(*pair.spaces, seed=kind, reranker=FORWARD)
            try:
                scores.append(attempt(arguments, name, model, train, pair.test).p1)
            except ValueError:  # the vocabularies have no such pairs
                scores.append(np.nan)
        row(name, scores)


def verdict(arguments):
    """Add runs that end poorly or in between, then judge all the runs made so far."""
    random = np.random.default_rng(0)
    for name in arguments.pairs:
        pair = load_pair(arguments.data, name)
        for size, max_iter in (25, 5), (100, 0), (100, 5), (300, 0), (1000, 0):
            model = Inducer.from_paper(*pair.spaces, "pa", max_iter=max_iter)
            attempt(arguments, name, model, [flat(pair.train)[:size]], pair.test)
        source, target = pair.spaces
        for vectors in random.permuted(target.vectors, axis=0), np.roll(target.vectors, 1, axis=0):
            model = Inducer(source, EmbeddingSpace(vectors, target.words), reranker=None)
            attempt(arguments, name, model, pair.train, pair.test)

    def warns_when_left_out(run):
        failures = [
            r.evidence
            for r in RUNS
            if r.p1 < 5 and r.language != run.language and not r.mislabelled
        ]
        return (
            run.mislabelled or (np.array(run.evidence) <= MARGIN * np.max(failures, axis=0)).all()
        )

    for label, warns in ("as shipped", lambda run: run.warned), ("left out", warns_when_left_out):
        for band, low, high in ("under 5", -1, 5), ("5 to 15", 5, 15), ("over 15", 15, 101):
            runs = [run for run in RUNS if low <= run.p1 < high]
            print(f"{label}, P@1 {band}: {sum(map(warns, runs))} of {len(runs)} runs warn")
        wrong = [r for r in RUNS if (r.p1 > 15 if warns(r) else r.p1 < 5)]
        print(
            "misjudged:",
            [(r.language, round(r.p1, 1), np.round(r.evidence, 3).tolist()) for r in wrong],
        )


def turned_round(arguments):
    row("", ["maps", "default"], "{:>8}")
    for name in arguments.pairs:
        pair, turned = load_pair(arguments.data, name), []
        for reranker in None, FORWARD:
            with without_language(arguments, name):
                model = Inducer(*pair.spaces[::-1], reranker=reranker)
                turned.append(common.run(model, [flat(pair.train)[:, ::-1]], pair.back).p1)
        row(name, turned)


def suspects(arguments):
    """Shuffle a tenth of the seed's translations."""
    row("", ["found", "P@1", "ECE"], "{:>8}")
    for name in arguments.pairs:
        pair = load_pair(arguments.data, name)
        clean, random = flat(pair.train), np.random.default_rng(0)
        noisy, rows = clean.copy(), random.permutation(len(clean))[: len(clean) // 10]
        noisy[rows, 1] = noisy[np.roll(rows, 1), 1]
        wrong = set(map(tuple, noisy)) - set(map(tuple, clean))
        with without_language(arguments, name), warnings.catch_warnings(action="error"):
            model = Inducer(*pair.spaces, reranker=FORWARD).fit(noisy)
        first = model.suspect_pairs_[["source", "target"]][: len(rows)].tolist()
        chances, right, _ = best_answers(model, *pair.test)
        found = len(wrong & set(first)) / len(wrong)
        row(name, [100 * found, 100 * right.mean(), calibration(chances, right)[1]])


if __name__ == "__main__":
    parts = weak_seeds, single_seeds, verdict, turned_round, suspects
    common.parse(__doc__, {part.__name__: part for part in parts}, "weights")
