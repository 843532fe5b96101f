"""Vectors from running text."""

import gzip

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal

from skprocrustes import EmbeddingSpace
from skprocrustes._cli import main
from skprocrustes._core.subwords import compose_vector
from skprocrustes.io import read_embeddings, write_embeddings

TOPICS = ["horse", "cow", "sheep", "goat"], ["file", "folder", "disk", "écran"]
SMALL = {"n_dimensions": 8, "n_epochs": 20}


@pytest.fixture(scope="module")
def texts():
    random = np.random.default_rng(0)
    return [" ".join(random.choice(TOPICS[i % 2], 30)).capitalize() + "." for i in range(300)]


@pytest.fixture(scope="module")
def space(texts):
    pytest.importorskip("gensim")
    return EmbeddingSpace.from_texts(iter(texts), **SMALL)


def test_fasttext_learns_topics_and_repeats_itself(space, texts):
    assert set(space) == {*TOPICS[0], *TOPICS[1]} and space.counts.sum() == 9000
    assert (np.diff(space.counts) <= 0).all()
    vectors = space.vectors[space.lookup([*TOPICS[0], *TOPICS[1]])]
    vectors = vectors - vectors.mean(axis=0)
    assert (vectors[1:4] @ vectors[0]).min() > 0 > (vectors[4:] @ vectors[0]).max()
    assert_equal(EmbeddingSpace.from_texts(texts, **SMALL).vectors, space.vectors)


def test_subwords_are_gensims(texts):
    gensim = pytest.importorskip("gensim.models")
    model = gensim.FastText([text.split() for text in texts], vector_size=8, bucket=40, workers=1)
    subwords = EmbeddingSpace(model).subwords
    for word in "horses", "écrans", "я":
        assert_allclose(compose_vector(subwords, word), model.wv[word], atol=1e-3)


def test_subwords_are_kept(space, tmp_path):
    write_embeddings(tmp_path / "space.npz", space)
    assert_equal(read_embeddings(tmp_path / "space.npz").subwords, space.subwords)


def test_an_encoder_gets_the_frequent_words():
    encoder = type("Lengths", (), {"encode": lambda _, texts: [[len(t), 1] for t in texts]})()
    space = EmbeddingSpace.from_texts(["The cat, the DOG; the dog!"], encoder, min_count=2)
    assert (space.words.tolist(), space.counts.tolist()) == (["the", "dog"], [3, 2])
    assert_allclose(space.vectors[0], np.array([3, 1]) / 10**0.5, atol=1e-3)


@pytest.mark.parametrize(
    ("texts", "message"),
    [("corpus.txt", "iterable of strings"), ([3], "Text 0"), ([], "min_count")],
)
def test_bad_texts(texts, message):
    pytest.importorskip("gensim")
    with pytest.raises(ValueError, match=message):
        EmbeddingSpace.from_texts(texts)


def test_the_command(space, texts, tmp_path):
    corpus, output = tmp_path / "corpus.txt.gz", tmp_path / "space.npz"
    corpus.write_bytes(gzip.compress("\r\n".join(texts).encode("utf-8-sig")))
    options = "--n-dimensions", "8", "--n-epochs", "20", "--quiet"
    assert main(["embed", str(corpus), "-o", str(output), *options]) == 0
    assert_equal(read_embeddings(output).vectors, space.vectors)
