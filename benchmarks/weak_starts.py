"""Maps alone from weak seeds, support languages, and the warning that an alignment failed."""

import common  # isort: skip
import numpy as np
import peers
from common import load_pair, load_space, row, run

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, Support
from skprocrustes.metrics import evaluate

STARTS = {"25 pairs": None, "identical": "identical", "nothing": "unsupervised"}
VECMAP_PASSES = {"25 pairs": 778, "identical": 637, "nothing": 864}  # whole English-French runs
ALL_RUNS = []


def attempt(inducer, train, pair):
    ALL_RUNS.append(run(inducer, train, pair.test))
    return ALL_RUNS[-1]


def from_start(pair, start, random_state=0):
    inducer = Inducer(*pair.spaces, seed=STARTS[start], reranker=None, random_state=random_state)
    return attempt(inducer, pair.train25 if start == "25 pairs" else (), pair)


def starts(arguments):
    print("P@1 for random states 0 to 4 (only 0 if that fails), then fit() with no arguments")
    for name in arguments.pairs:
        pair = load_pair(arguments.data, name)
        for start in STARTS:
            first = from_start(pair, start)
            others = [from_start(pair, start, state) for state in range(1, 5) if first.p1 > 5]
            row(f"{name}, {start}", [result.p1 for result in (first, *others)])
        row(f"{name}, auto", [attempt(Inducer(*pair.spaces, reranker=None), (), pair).p1])


def speed(arguments):
    pair = load_pair(arguments.data, "fr")
    a_pass = peers.vecmap_pass_seconds(arguments.vecmap, pair)
    print(f"VecMap takes {a_pass:.1f} s a pass; columns: its whole run, our fit, ratio")
    for start, n_passes in VECMAP_PASSES.items():
        seconds = from_start(pair, start).fit
        row(start, [a_pass * n_passes, seconds, a_pass * n_passes / seconds])


def support(arguments):
    pair, es = load_pair(arguments.data, "ca"), load_space(arguments.data, "trained", "es")
    noise = EmbeddingSpace(common.random_unit(*es.vectors.shape), es.words)
    models = {
        "PA": Inducer.from_paper(*pair.spaces, "pa"),
        "GPA": Inducer.from_paper(*pair.spaces, "gpa"),
        "MGPA": Inducer.from_paper(*pair.spaces, "mgpa", [es]),
        "MGPA+": Inducer.from_paper(*pair.spaces, "mgpa+", [es]),
        "maps alone, no support": Inducer(*pair.spaces, reranker=None),
        "maps alone, Spanish": Inducer(*pair.spaces, support=[es], reranker=None),
        "maps alone, useless support": Inducer(*pair.spaces, support=[noise], reranker=None),
        "default, Spanish": Inducer(*pair.spaces, support=[es]),
    }
    row("English-Catalan", ["seed P@1", "P@10", "none P@1", "P@10"], "{:>8}")
    for name, model in models.items():
        figures = []
        for train in pair.train, ():
            if train and name.startswith("MGPA"):  # whole tuples need a Spanish list too
                listed = Support(es, load_pair(arguments.data, "es").train)
                fitted = Inducer.from_paper(*pair.spaces, name.lower(), [listed])
            else:
                fitted = model
            figures.append(attempt(fitted, train, pair).p1)
            figures.append(100 * evaluate(fitted, *pair.test).precision[10])
        row(name, figures)


def warning(arguments):
    """Add runs that end poorly or in between, then judge all the runs made so far."""
    for name in arguments.pairs:
        pair = load_pair(arguments.data, name)
        for size, max_iter in (25, 5), (100, 0), (100, 5), (300, 0), (1000, 0), (0, 0), (0, 5):
            train = [column[:size] for column in pair.train] if size else ()
            attempt(Inducer.from_paper(*pair.spaces, "pa", max_iter=max_iter), train, pair)
    pair = load_pair(arguments.data, "fr")
    source, target = pair.spaces
    shuffled = np.random.default_rng(0).permuted(target.vectors, axis=0)
    for vectors in common.random_unit(*target.vectors.shape), shuffled:
        for train in pair.train, ():
            unrelated = Inducer(source, EmbeddingSpace(vectors, target.words), reranker=None)
            attempt(unrelated, train, pair)
    for label, low, high in ("under 5", -1, 5), ("5 to 10", 5, 10), ("over 10", 10, 101):
        runs = [result for result in ALL_RUNS if low <= result.p1 < high]
        print(f"P@1 {label}: {sum(result.warned for result in runs)} of {len(runs)} runs warned")
    print("misjudged:", [round(r.p1, 1) for r in ALL_RUNS if (r.p1 > 10 if r.warned else r.p1 < 5)])


if __name__ == "__main__":
    common.parse(__doc__, {f.__name__: f for f in (starts, speed, support, warning)}, "vecmap")
