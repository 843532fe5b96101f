import numpy as np
import pytest

from skprocrustes import EmbeddingSpace
from skprocrustes.io import read_embeddings, write_embeddings


@pytest.fixture
def space():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(5, 300)) * 10.0 ** rng.integers(-40, 37, size=(5, 300))
    words = ["the", "été", "a\u00a0b", "7", *(f"w{i}" for i in range(296))]
    return EmbeddingSpace(vectors.astype(np.float32).T, words)


@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.npz", "v.txt.gz", "v.bin.xz", "v.npz.bz2"])
def test_round_trip_is_exact(tmp_path, space, name):
    write_embeddings(tmp_path / name, space)
    loaded = read_embeddings(tmp_path / name)
    assert list(loaded) == list(space)
    np.testing.assert_array_equal(loaded.vectors, space.vectors, strict=True)


@pytest.mark.parametrize("name", ["v.vec", "v.bin"])
def test_gensim_reads_it_and_is_read(tmp_path, space, name):
    KeyedVectors = pytest.importorskip("gensim.models").KeyedVectors
    path, binary = str(tmp_path / name), name == "v.bin"
    write_embeddings(path, space)
    theirs = KeyedVectors.load_word2vec_format(path, binary=binary)
    assert theirs.index_to_key == list(space)
    theirs.save_word2vec_format(path, binary=binary)
    np.testing.assert_array_equal(read_embeddings(path).vectors, space.vectors)


@pytest.mark.parametrize("name", ["v.vec", "v.npz"])
def test_frequency_order_survives(tmp_path, name):
    write_embeddings(tmp_path / name, EmbeddingSpace([[1], [2]], ["rare", "the"], counts=[1, 9]))
    loaded = read_embeddings(tmp_path / name)
    assert loaded.words[loaded.most_frequent()].tolist() == ["the", "rare"]
    assert loaded["the"] == 2


@pytest.mark.parametrize("name", ["v.npy", "v.npy.gz"])
def test_plain_array(tmp_path, name):
    write_embeddings(tmp_path / name, np.eye(2))
    np.testing.assert_array_equal(read_embeddings(tmp_path / name).vectors, np.eye(2))


def test_phrase_separator(tmp_path):
    write_embeddings(tmp_path / "v", EmbeddingSpace([[1]], ["new york"]), phrase_separator="_")
    assert (tmp_path / "v").read_bytes() == b"1 1\nnew_york 1.0\n"


@pytest.mark.parametrize(
    ("name", "words", "value", "options", "message"),
    [
        ("v.vec", ["a", "b c"], 1, {}, "phrase_separator"),
        ("v.bin", ["a", "b\n"], 1, {}, "line break"),
        ("v.vec", ["b_c", "b c"], 1, {"phrase_separator": "_"}, "written alike"),
        ("v.vec", ["a", "é"], 1, {"encoding": "ascii"}, "'é' cannot be written"),
        ("v.vec", ["a", "b"], 1, {"encoding": "utf-16"}, "superset of ASCII"),
        ("v.vec", ["a", "b"], 1e300, {}, "too large"),
        ("v.npy", ["a", "b"], 1, {}, "lose the words"),
        ("v.npz", ["a", "b\0"], 1, {}, "NUL"),
    ],
)
def test_refusal_leaves_the_old_file(saved, name, words, value, options, message):
    path = saved("old", name)
    with pytest.raises(ValueError, match=message):
        write_embeddings(path, EmbeddingSpace([[1], [value]], words), **options)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]
