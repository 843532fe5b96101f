"""The default inducer's accuracy and confidence, step by step and with less to go on."""

import common  # isort: skip
import numpy as np
from common import calibration, flat, load_pair, row, run
from sklearn.metrics import roc_auc_score

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace
from skprocrustes.metrics import AlignedSpaces, evaluate

STEM = 4  # letters


def by_maps_alone(model, test):
    """The reranker leaves the maps as they are, so one fit gives both figures."""
    spaces = [model.space(language) for language in ("source", "target")]
    mapped = [
        EmbeddingSpace(its_map.transform(space.vectors), space.words)
        for its_map, space in zip(model.maps_, spaces, strict=True)
    ]
    return 100 * evaluate(AlignedSpaces(*mapped), *test).precision[1]


def confidence(chances, right):
    return [*calibration(chances, right)[:2], 100 * roc_auc_score(right, chances)]


def table(arguments, heads, measure):
    row("", heads, "{:>8}")
    rows = []
    for name in arguments.pairs:
        rows.append(measure(load_pair(arguments.data, name)))
        row(name, rows[-1])
    row("mean", np.mean(rows, axis=0))


def full_seed(arguments):
    answers = []

    def measure(pair):
        model = Inducer(*pair.spaces).fit(*pair.train)
        chances, found = (part[:, 0] for part in model.kneighbors(pair.test[0], 1))
        right = np.array([word in gold for word, gold in zip(found, pair.test[1], strict=True)])
        answers.append([chances, right])
        stems = {word[:STEM] for word in pair.train[0]}
        is_new = np.array([word[:STEM] not in stems for word in pair.test[0]])
        new = [np.array(column, dtype=object)[is_new] for column in pair.test]
        others = [
            Inducer.from_paper(*pair.spaces, "pa", max_iter=0),
            Inducer(*pair.spaces, anchor="source", reranker=None),
            Inducer(*pair.spaces, anchor="target", reranker=None),
        ]
        return [
            *(run(other, pair.train, pair.test).p1 for other in others),
            by_maps_alone(model, pair.test),
            100 * right.mean(),
            by_maps_alone(model, new),
            100 * right[is_new].mean(),
            *confidence(chances, right),
        ]

    heads = "once anchor_s anchor_t maps default new_maps new_stem p>=0.9 ECE AUROC"
    table(arguments, heads.split(), measure)
    chances, right = np.hstack(answers)
    row("pooled: p>=0.9, ECE, AUROC", confidence(chances, right.astype(bool)))


def weak_seeds(arguments):
    def measure(pair):
        figures = []
        for train in pair.train25, ():
            model = Inducer(*pair.spaces)
            default = run(model, train, pair.test).p1
            figures += [by_maps_alone(model, pair.test), default]
        return figures

    table(arguments, ["25 maps", "default", "0 maps", "default"], measure)


def never_worse(arguments):
    """Print the default's P@1 minus that of the paper's recipe, for the most frequent pairs."""
    sizes = 25, 100, 500, 1000
    row("", sizes, "{:8}")
    for name in arguments.pairs:
        pair = load_pair(arguments.data, name)
        forward = pair.spaces, flat(pair.train), flat(pair.test)
        rows = [
            np.column_stack([s.lookup(w) for s, w in zip(pair.spaces, p.T, strict=True)])
            for p in forward[1:]
        ]
        settings = {
            "forward": forward,
            "backward": (pair.spaces[::-1], *(pairs[:, ::-1] for pairs in forward[1:])),
            "no words": ([space.vectors for space in pair.spaces], *rows),
        }
        for setting, (spaces, train, test) in settings.items():
            models = Inducer(*spaces), Inducer.from_paper(*spaces, "pa")
            scores = [[run(model, [train[:n]], [test]).p1 for model in models] for n in sizes]
            row(f"{name}, {setting}", [default - paper for default, paper in scores])


if __name__ == "__main__":
    common.parse(__doc__, {f.__name__: f for f in (full_seed, weak_seeds, never_worse)})
