"""Maps alone from weak seeds, and with support languages."""

import common  # isort: skip
import peers
from common import load_pair, load_space, row, run

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, Support
from skprocrustes.metrics import evaluate

STARTS = {"25 pairs": None, "identical": "identical", "nothing": "unsupervised"}
VECMAP_PASSES = {"25 pairs": 778, "identical": 637, "nothing": 864}  # whole English-French runs


def from_start(pair, start, random_state=0):
    inducer = Inducer(*pair.spaces, seed=STARTS[start], reranker=None, random_state=random_state)
    return run(inducer, pair.train25 if start == "25 pairs" else (), pair.test)


def starts(arguments):
    print("P@1 for random states 0 to 4 (only 0 if that fails), then fit() with no arguments")
    for name in arguments.pairs:
        pair = load_pair(arguments.data, name)
        for start in STARTS:
            if start == "identical" and name == "zh":  # the two scripts share no string
                continue
            first = from_start(pair, start)
            others = [from_start(pair, start, state) for state in range(1, 5) if first.p1 > 5]
            row(f"{name}, {start}", [result.p1 for result in (first, *others)])
        row(f"{name}, auto", [run(Inducer(*pair.spaces, reranker=None), (), pair.test).p1])


def speed(arguments):
    pair = load_pair(arguments.data, "fr")
    a_pass = peers.vecmap_pass_seconds(arguments.vecmap, pair)
    print(f"VecMap takes {a_pass:.1f} s a pass; columns: its whole run, our fit, ratio")
    for start, n_passes in VECMAP_PASSES.items():
        seconds = from_start(pair, start).fit
        row(start, [a_pass * n_passes, seconds, a_pass * n_passes / seconds])
    theirs, seconds = (
        a_pass * VECMAP_PASSES["25 pairs"],
        run(Inducer(*pair.spaces), pair.train25, pair.test).fit,
    )
    row("25 pairs, default fit", [theirs, seconds, theirs / seconds])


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
            figures.append(run(fitted, train, pair.test).p1)
            figures.append(100 * evaluate(fitted, *pair.test).precision[10])
        row(name, figures)


if __name__ == "__main__":
    common.parse(__doc__, {f.__name__: f for f in (starts, speed, support)}, "vecmap")
