"""The fits that `fit_reranker.py` learns from: real pairs as they are, harder, and smaller."""

from functools import cache
from unittest.mock import patch

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace
from skprocrustes._core.dictionaries import read_pairs
from skprocrustes._core.encoders import encode_vocabulary, load_encoder
from skprocrustes._core.pairs import n_words, only
from skprocrustes.induction._reranking.reranker import FEWEST_PAIRS
from skprocrustes.io import read_dictionary, read_embeddings

TARGETS = [
    *(("trained", code) for code in ("fr", "es", "ru", "ca")),
    ("pretrained", "fr"),
    ("pretrained", "zh"),
]
CODES = list(dict.fromkeys(code for _, code in TARGETS))
ENCODER = "sentence-transformers/LaBSE"
NOISE, SMALL = 0.7, 8000  # a poor target: noise relative to the vectors' spread, and few words
FALSE_FRIENDS = 300  # in a poor target, since the real pairs have too few to learn from
GLOSSARY_SEED = 100  # pairs
GLOSSARIES = 500, 1500  # words on each side, whose maps learn their pairs by heart


@cache
def read_space(data, folder, code):
    return read_embeddings(data / folder / f"{code}.npz")


def read_pair(data, folder, code):
    """Return two spaces, a seed of 25 pairs and the training list."""
    lists = [read_dictionary(data / folder / f"en-{code}.{p}.txt") for p in ("train25", "train")]
    return [read_space(data, folder, each) for each in ("en", code)], *lists


def poorer(spaces, seed, gold):
    """Add noise to the target, cut it short, and spell some of its words as unrelated ones."""
    (source, target), random = spaces, np.random.default_rng(0)
    vectors, words = target.vectors[:SMALL].astype(np.float32), target.words[:SMALL].copy()
    vectors += NOISE * vectors.std(axis=0) * random.normal(size=vectors.shape)
    rows = read_pairs(*gold).look_up(source, target)
    friends = random.permutation([word for word in gold[0] if word not in target])[:FALSE_FRIENDS]
    free = np.setdiff1d(np.arange(len(words)), rows[:, 1])
    words[random.choice(free, len(friends), replace=False)] = friends.tolist()
    return (source, EmbeddingSpace(vectors, words)), seed, gold


def glossary(spaces, _, gold, size):
    rows = read_pairs(*gold).look_up(*spaces)
    rows = only(rows, np.random.default_rng(0).permutation(np.unique(rows[:, 0]))[:size])
    sides = list(zip(spaces, rows.T, strict=True))
    small = [EmbeddingSpace(s.vectors[np.unique(r)], s.words[np.unique(r)]) for s, r in sides]
    return small, [space.words[own[:GLOSSARY_SEED]] for space, own in sides], gold


def fitted(code, spaces, seed, gold, encoder=None):
    """Return a list of the fit just before its reranker, which is empty if it failed."""
    states = []
    with patch(
        "skprocrustes.induction._inducer.fit_directions",
        lambda state, **_: states.append(state) or state,
    ):
        inducer = BootstrapDictionaryInducer(*spaces, encoder=encoder).fit(*seed)
    is_usable = inducer.aligned_ and n_words(states[0].pairs) >= FEWEST_PAIRS
    return [(code, states[0], gold)] * is_usable


@cache
def plain_runs(data):
    runs = []
    for folder, code in TARGETS:
        (_, target), seed, gold = pair = read_pair(data, folder, code)
        for english in "trained", "pretrained":
            runs += fitted(code, (read_space(data, english, "en"), target), seed, gold)
        runs += fitted(code, *poorer(*pair))
        for size in GLOSSARIES:
            runs += fitted(code, *glossary(*pair, size))
    return runs


class Table:
    """An encoder that looks its vectors up."""

    def __init__(self, spaces, vectors):
        words = (word.replace("_", " ") for space in spaces for word in space.words)
        self.vectors = dict(zip(words, np.vstack(vectors), strict=True))

    def encode(self, texts):
        return np.array([self.vectors[text] for text in texts])


def encoder_runs(data):
    """Weaker encoders stand for languages that an encoder knows in part, or only by letters."""
    runs, random = [], np.random.default_rng(0)
    letters = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 4), n_features=512)
    for folder, code in TARGETS:
        spaces, *_ = pair = read_pair(data, folder, code)
        whole = [encode_vocabulary(load_encoder(ENCODER), s.words.tolist()) for s in spaces]
        good, partial = Table(spaces, whole), whole[1].copy()
        unknown = random.random(len(partial)) < 0.5
        partial[unknown] = random.permutation(partial[unknown])
        runs += fitted(code, *pair, good)
        runs += fitted(code, *glossary(*pair, GLOSSARIES[1]), good)
        (source, target), *lists = poorer(*pair)
        poor = (EmbeddingSpace(source.vectors[:SMALL], source.words[:SMALL]), target), *lists
        runs += fitted(code, *poor, good)
        runs += fitted(code, *poor, Table(spaces, [whole[0], partial]))
        if code in ("fr", "ca"):
            by_letters = Table(spaces, [letters.transform(s.words).toarray() for s in spaces])
            runs += fitted(code, *poor, by_letters)
    return runs
