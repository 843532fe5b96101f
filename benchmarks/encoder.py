"""Accuracy with a multilingual encoder, in every direction, for unknown words and after review.

--weights is the folder that `tools/fit_reranker.py --held-out` wrote. With it, each pair is
reranked by weights that never saw its language.
"""

import common  # isort: skip
import gzip
import zlib
from functools import cache

import numpy as np
from common import calibration, load_pair, row, without_language

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, ShortlistReranker, Support
from skprocrustes._core.encoders import encode, encode_vocabulary, load_encoder
from skprocrustes.induction import DictionaryEvidence
from skprocrustes.metrics import AlignedSpaces, best_answers, evaluate
from skprocrustes.parallel import WordAssociationLearner

LABSE = "sentence-transformers/LaBSE"
BACK = {"source": "target", "target": "source"}
FORWARD = ShortlistReranker(directions="forward")
N_ANSWERS = 300
PLAIN = {}  # fits with the full seed and no encoder, which several parts look at


class Noise:
    def encode(self, texts):
        return [np.random.default_rng(zlib.crc32(t.encode())).normal(size=256) for t in texts]


class Remembered:
    """LaBSE, which need not encode a vocabulary again because some words were taken out."""

    def __init__(self, spaces):
        words = (word.replace("_", " ") for space in spaces for word in space.words)
        self.known = dict(zip(words, np.vstack(list(map(encoded, spaces))), strict=True))

    def encode(self, texts):
        return [self.known[t] if t in self.known else encode(labse(), [t])[0] for t in texts]


def labse():
    return load_encoder(LABSE)


@cache
def encoded(space):
    return encode_vocabulary(labse(), space.words.tolist())


def each_pair(arguments, columns):
    """Print a table of what the caller appends for each pair, and its means."""
    row("", columns, "{:>8}")
    table = []
    for name in arguments.pairs:
        with without_language(arguments, name):
            table.append(figures := [])
            yield name, load_pair(arguments.data, name), figures
        row(name, figures)
    row("mean", np.mean(table, axis=0))


def plain(name, pair):
    if name not in PLAIN:
        PLAIN[name] = Inducer(*pair.spaces).fit(*pair.train)
    return PLAIN[name]


def precision(model, test, **direction):
    return 100 * evaluate(model, *test, k=[1], **direction).precision[1]


def scored(model, test, **direction):
    """Return P@1, the precision at 0.9 or more, and the calibration error."""
    chances, right, n_words = best_answers(model, *test, **direction)
    return [100 * right.sum() / n_words, *calibration(chances, right)[:2]]


def joint(model):
    return AlignedSpaces(model.joint_space("source"), model.joint_space("target"))


def mapped(model):
    spaces = zip(model.maps_, map(model.space, (0, 1)), strict=False)
    return [EmbeddingSpace(its_map.transform(s.vectors), s.words) for its_map, s in spaces]


def without_test_words(pair):
    source, target = pair.spaces
    kept = np.delete(np.arange(len(source)), source.lookup(pair.test[0]))
    return EmbeddingSpace(source.vectors[kept], source.words[kept]), target


def labse_alone(arguments):
    for _, pair, figures in each_pair(arguments, ["P@1", "back"]):
        spaces = [EmbeddingSpace(encoded(s).astype("f4"), s.words) for s in pair.spaces]
        figures.append(precision(AlignedSpaces(*spaces), pair.test))
        figures.append(precision(AlignedSpaces(*spaces[::-1]), pair.back))


def full_seed(arguments):
    columns = ["P@1", "sure", "ECE", "back", "sure", "ECE", "joint"]
    for _, pair, figures in each_pair(arguments, columns):
        model = Inducer(*pair.spaces, encoder=LABSE).fit(*pair.train)
        figures += scored(model, pair.test) + scored(model, pair.back, **BACK)
        figures.append(precision(joint(model), pair.test))


def no_dictionary(arguments):
    for _, pair, figures in each_pair(arguments, ["P@1", "sure", "ECE", "joint", "aligned"]):
        model = Inducer(*pair.spaces, encoder=LABSE, reranker=FORWARD).fit()
        figures += [*scored(model, pair.test), precision(joint(model), pair.test), model.aligned_]


def no_encoder(arguments):
    columns = ["P@1", "sure", "ECE", "back", "sure", "ECE", "maps", "back", "joint"]
    for name, pair, figures in each_pair(arguments, columns):
        model = plain(name, pair)
        figures += scored(model, pair.test) + scored(model, pair.back, **BACK)
        figures.append(precision(AlignedSpaces(*mapped(model)), pair.test))
        figures.append(precision(AlignedSpaces(*mapped(model)[::-1]), pair.back))
        figures.append(precision(joint(model), pair.test))


def noise(arguments):
    for name, pair, figures in each_pair(arguments, ["none", "noise"]):
        model = Inducer(*pair.spaces, encoder=Noise(), reranker=FORWARD).fit(*pair.train)
        figures += [precision(plain(name, pair), pair.test), precision(model, pair.test)]


def four_languages(arguments):
    names = "fr", "es", "ru"
    pairs = [load_pair(arguments.data, name) for name in names]
    support = [Support(pair.spaces[1], dict(zip(*pair.train, strict=True))) for pair in pairs[1:]]
    model = Inducer(*pairs[0].spaces, support=support, names=["en", *names]).fit(*pairs[0].train)
    row("", ["P@1", "pairwise", "back", "pairwise"], "{:>8}")
    for name, pair in zip(names, pairs, strict=True):
        with without_language(arguments, name):
            own = plain(name, pair)
        figures = [precision(model, pair.test, target=name), precision(own, pair.test)]
        figures.append(precision(model, pair.back, source=name, target="en"))
        row(name, [*figures, precision(own, pair.back, **BACK)])


def unknown_words(arguments):
    columns = ["P@1", "sure", "ECE", "LaBSE", "sure", "ECE"]
    for _, pair, figures in each_pair(arguments, columns):
        for encoder in None, Remembered(pair.spaces):
            settings = {"encoder": encoder, "handle_unknown": "guess", "reranker": FORWARD}
            model = Inducer(*without_test_words(pair), **settings).fit(*pair.train)
            figures += scored(model, pair.test)


def review(arguments):
    """The training list answers for the reviewer, so words are chosen among its own."""
    for _, pair, figures in each_pair(arguments, ["25 pairs", "suggest", "random"]):
        answers, seed = (dict(zip(*own, strict=True)) for own in (pair.train, pair.train25))
        model = Inducer(*pair.spaces, reranker=FORWARD).fit(seed)
        figures.append(precision(model, pair.test))
        others = [word for word in answers if word not in seed]
        chosen = model.suggest(N_ANSWERS, among=others)
        for words in chosen, np.random.default_rng(0).permutation(others)[:N_ANSWERS].tolist():
            figures.append(precision(model.fit(seed | {w: answers[w] for w in words}), pair.test))


def associations(arguments):
    with gzip.open(
        arguments.data / "parallel" / "fr-en.corpus.tsv.gz", "rt", encoding="utf-8"
    ) as f:
        french, english = zip(*(line.rstrip("\n").split("\t")[:2] for line in f), strict=True)
    learned = WordAssociationLearner().fit(english, french).associations_
    helped = ShortlistReranker(evidence=[DictionaryEvidence(learned)], directions="forward")
    row("", ["without", "with"], "{:>8}")
    pair = load_pair(arguments.data, "fr")
    for label, train in ("full seed", pair.train), ("no dictionary", ()):
        with without_language(arguments, "fr"):
            models = [Inducer(*pair.spaces, reranker=r).fit(*train) for r in (FORWARD, helped)]
        row(label, [precision(model, pair.test) for model in models])


if __name__ == "__main__":
    parts = labse_alone, full_seed, no_dictionary, no_encoder, noise, four_languages
    parts += unknown_words, review, associations
    common.parse(__doc__, {part.__name__: part for part in parts}, "weights")
