import numpy as np
import pytest

from skprocrustes import EmbeddingSpace
from skprocrustes.io import read_embeddings, write_embeddings


@pytest.fixture
def space():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(5, 300)) * 10.0 ** rng.integers(-40, 37, size=(5, 300))
    words = ["the", "été", "a\u00a0b", "7", "", '"', '"a"', "a,b", "=x", "#"]
    words += [f"w{i}" for i in range(290)]
    return EmbeddingSpace(vectors.astype(np.float32).T, words)


@pytest.mark.parametrize("packing", ["", ".gz", ".bz2", ".xz"])
@pytest.mark.parametrize("suffix", ["vec", "bin", "NPZ", "csv", "tsv", "parquet", "safetensors"])
def test_round_trip_is_exact(tmp_path, space, suffix, packing):
    pytest.importorskip({"parquet": "pyarrow", "safetensors": suffix}.get(suffix, "numpy"))
    name = f"v.{suffix}{packing}"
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


@pytest.mark.parametrize("name", ["v.vec", "v.npz", "v.csv"])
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
        ("v.csv", ["a", "b "], 1, {}, "a table would lose"),
    ],
)
def test_refusal_leaves_the_old_file(saved, name, words, value, options, message):
    path = saved("old", name)
    with pytest.raises(ValueError, match=message):
        write_embeddings(path, EmbeddingSpace([[1], [value]], words), **options)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["v.vec", "v.bin"])
def test_blank_words_and_line_breaks_can_be_exported(tmp_path, name):
    space = EmbeddingSpace(np.eye(3), ["", "a\tb", "\r\n"])
    write_embeddings(tmp_path / name, space, phrase_separator="_")
    assert list(read_embeddings(tmp_path / name)) == ["", "a_b", "__"]


def test_one_long_word_pads_no_other(tmp_path):
    words = [*(f"é{i}" for i in range(997)), "x" * 5000, "nul\0", "\udce9"]
    write_embeddings(tmp_path / "v.npz", EmbeddingSpace(np.ones((1000, 2), "f4"), words))
    assert (tmp_path / "v.npz").stat().st_size < 50_000
    assert list(read_embeddings(tmp_path / "v.npz")) == words


def test_numpy_reads_the_words_of_an_ordinary_npz(tmp_path, space):
    write_embeddings(tmp_path / "v.npz", space)
    with np.load(tmp_path / "v.npz") as stored:
        assert stored["words"].tolist() == list(space)


def test_a_csv_file_keeps_words_text(tmp_path):
    write_embeddings(tmp_path / "v.csv", EmbeddingSpace([[-1], [2]], ["=cmd", "new york"]))
    lines = (tmp_path / "v.csv").read_text("utf-8-sig").splitlines()
    assert lines == ["word,d0", "'=cmd,-1.0", "new york,2.0"]
