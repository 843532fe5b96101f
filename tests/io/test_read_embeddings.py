import bz2
import gzip
import lzma
import pickle
import struct
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from skprocrustes.io import _numpy, read_embeddings, write_embeddings

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SAMPLES = Path(__file__).parents[3] / "shared" / "data" / "files"
TEXT = "2 2\nthe 0.5 -1.0\nété 2.0 0.25\n"
BINARY = b"2 2\nthe %b\n%b %b\n" % (
    struct.pack("<2f", 0.5, -1),
    "été".encode(),
    struct.pack("<2f", 2, 0.25),
)
EXPECTED = {"the": [0.5, -1], "été": [2, 0.25]}


def read(path, **options):
    space = read_embeddings(path, **options)
    return dict(zip(space, space.vectors.tolist(), strict=True))


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT[4:],
        TEXT[:-1],
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", " \n \n"),
        TEXT.replace(" ", "\t"),
        TEXT[4:].replace(" ", "\t"),
        "the\t0.5 -1\nété \t2 0.25",
        "  the   .5  -1.\n  été  +2  2.5E-01",
        BINARY,
        BINARY.replace(b"\xbf\n", b"\xbf")[:-1],
    ],
)
@pytest.mark.parametrize("name", ["vectors", "vectors.bin"])
def test_layouts(saved, content, name):
    assert read(saved(content, name)) == EXPECTED


@pytest.mark.parametrize("content", [TEXT.encode(), BINARY])
@pytest.mark.parametrize(("suffix", "module"), [("GZ", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed(saved, content, suffix, module):
    packed = module.compress(content)
    assert read(saved(packed, f"v.{suffix}")) == EXPECTED
    for damaged in (packed[:-12], content):
        with pytest.raises(ValueError, match="cut short, damaged or wrongly named"):
            read(saved(damaged, f"v.{suffix}"))


@pytest.mark.parametrize("header", ["", "11 2\n"])
def test_odd_tokens_and_phrases(saved, header):
    words = ["1.5", "a\u00a0b", "\u0085", "x\u2028", "\u3000", '"', "#", "nan", "new york"]
    words += ["route 66", "is true"]
    assert list(read(saved(header + "".join(f"{w} 0.5 1.5\n" for w in words)))) == words


def test_a_tab_ends_any_phrase(saved):
    assert read(saved("web 2.0\t1 2\nb 3 4\n")) == {"web 2.0": [1, 2], "b": [3, 4]}


def test_first_duplicate_wins_and_max_words_counts_distinct_words(saved):
    path = saved("a 1\na 2\na 3\nb 4\nbroken\n")
    with pytest.warns(UserWarning, match="2 duplicate"):
        assert read(path, max_words=2) == {"a": [1], "b": [4]}


@pytest.mark.parametrize("count", [1, 3, 9_000_000_000])
def test_wrong_count_in_header_warns(saved, count):
    with pytest.warns(UserWarning, match=f"promises {count} rows, but the file has 2"):
        assert read(saved(f"{count}{TEXT[1:]}")) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("5 2\n", "no vectors"),
        ("My vectors\n" + TEXT, "line 1 .* Remove any title"),
        ("a 0,5 0,5\n", "line 1 .* decimal point"),
        (TEXT + "b 0.5\n", "line 4 .* 1 numbers .* calls for 2"),
        (TEXT + "b 0.5 0.5 0.5\n", "line 4 .* 3 numbers"),
        (TEXT + "b 1 2 3\n", "line 4 .* 3 numbers"),
        (TEXT + "b\t1 2 3\n", "line 4 .* 3 numbers"),
        (TEXT + "b 0,5\n", "line 4 .* after '0,5'"),
        (TEXT + "b null 1\n", "line 4 .* after 'null'"),
        (TEXT + "b true 1\n", "line 4 .* after 'true'"),
        (b"\x93NUMPY\x01\x00\x02\x00{(", "damaged"),
        (TEXT + "b nan 1\n", "line 4 holds NaN"),
        (TEXT + "b 1e39 1\n", "line 4 .* too large"),
        ("1 9000000000\na 1\n", "limit is 1 to 65,536"),
        (TEXT + "b" * 2_000_001, "line 4 is past the limit"),
        (BINARY[:-3], "cut short in row 2.* max_words=1"),
        (b"9000000000" + BINARY[1:], "cut short in row 3"),
        (BINARY.replace(b"the", b"th\xe9"), "row 1 is not utf-8"),
        (pickle.dumps({}), "pickle"),
    ],
    ids=lambda value: ascii(value[-20:]),
)
def test_errors_name_the_cause(saved, content, message):
    with pytest.raises(ValueError, match=f"file.txt: .*{message}"):
        read(saved(content))


def test_encoding_and_errors(saved):
    path = saved("".join(f"w{i} 1\r\n" for i in range(5000)).encode() + b"caf\xe9 2\r\n")
    with pytest.raises(ValueError, match="line 5001 is not utf-8 .* encoding="):
        read(path)
    assert read(path, encoding="latin-1")["café"] == read(path, errors="ignore")["caf"] == [2]
    assert read(saved(TEXT.encode("utf-16")), encoding="utf-16") == EXPECTED


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("is_large", [False, True])
def test_npy_outlives_changes_to_its_file(tmp_path, monkeypatch, is_large, order):
    if is_large:
        monkeypatch.setattr(_numpy, "SMALLEST_MAPPED", 0)
    path, vectors = tmp_path / "v.npy", np.arange(12, dtype="f2").reshape(4, 3)
    np.save(path, np.asarray(vectors, order=order))
    space = read_embeddings(path, max_words=2)
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(ValueError, match="cut short"):
        read_embeddings(path)
    np.save(path, [[0]])
    assert isinstance(space.vectors, np.memmap) == is_large and list(space) == [0, 1]
    np.testing.assert_array_equal(space.vectors, vectors[:2], strict=True)
    # joblib would send a worker the name of a mapped file, and the copy has none.
    assert getattr(space.vectors, "filename", None) is None


def test_npy_in_place(tmp_path):
    np.save(tmp_path / "v.npy", np.eye(3))
    assert read_embeddings(tmp_path / "v.npy", in_place=True).vectors.filename == tmp_path / "v.npy"


@pytest.mark.parametrize("order", "CF")
def test_npz_is_read_only_as_far_as_it_is_kept(tmp_path, order):
    words = np.array(["a", "b", *["w" * 300] * 9_998])  # 12 MB, like the vectors
    np.savez_compressed(tmp_path / "v", vectors=np.ones((10_000, 300), "f4", order), words=words)
    tracemalloc.start()
    space = read_embeddings(tmp_path / "v.npz", max_words=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(space) == ["a", "b"] and space.vectors.shape == (2, 300) and peak < 6e6


@pytest.mark.parametrize(
    ("arrays", "options", "word"),
    [
        ({"embeddings": [[1.0]], "names": ["a"]}, {}, "a"),
        ({"vectors": [[1.0]], "ids": [7]}, {}, 7),
        ({"vectors": [[1.0]], "words": ["é".encode()]}, {}, "é"),
        ({"vectors": [[1.0]], "classes": ["a"]}, {}, 0),
        ({"x": [[0.0]], "y": [[1.0]], "n": [3]}, {"vector_columns": "y", "word_column": "n"}, 3),
    ],
)
def test_npz_under_other_names(tmp_path, arrays, options, word):
    np.savez(tmp_path / "v", **arrays)
    assert read(tmp_path / "v.npz", **options) == {word: [1]}


def test_npz(tmp_path):
    path = tmp_path / "v.npz"
    np.savez(path, words=["a", "a", "b", "c"], vectors=[[1], [2], [3], [4]], counts=[9, 8, 7, 6])
    with pytest.warns(UserWarning, match="1 duplicate"):
        space = read_embeddings(path, max_words=2)
    assert (space.vectors.tolist(), space.counts.tolist()) == ([[1], [3]], [9, 7])
    np.savez(path, [[1.0]])
    assert read(path) == {0: [1]}


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"vectors": [[1]], "words": np.array(["a"], dtype=object)}, "Python objects"),
        ({"vectors": [[1]], "words": ["a", "b"]}, "lengths differ"),
        ({"vectors": [1]}, "2-D"),
        ({"old": [[1]], "new": [[1]]}, "all hold vectors.* vector_columns='old'"),
    ],
)
def test_bad_npz(tmp_path, arrays, message):
    np.savez(tmp_path / "v.npz", **arrays)
    with pytest.raises(ValueError, match=message):
        read(tmp_path / "v.npz")


def test_reading_needs_little_more_memory_than_the_array(tmp_path):
    vectors = np.ones((2000, 300), dtype=np.float32)
    write_embeddings(tmp_path / "v.vec", vectors)
    tracemalloc.start()
    read_embeddings(tmp_path / "v.vec")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.7 * vectors.nbytes


def test_fasttext_model_without_gensim_says_how_to_convert(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models.fasttext", None)
    with pytest.raises(ImportError, match="print-word-vectors"):
        read(saved(b"\xba\x16\x4f\x2f" + bytes(100)))


def test_fasttext_model(tmp_path, saved):
    fasttext = pytest.importorskip("gensim.models.fasttext")
    model = fasttext.FastText([["the", "the", "été"]], vector_size=4, min_count=1, bucket=10)
    fasttext.save_facebook_model(model, str(tmp_path / "m.bin"))
    content = (tmp_path / "m.bin").read_bytes()
    for path in (tmp_path / "m.bin", saved(gzip.compress(content), "m.bin.gz")):
        space = read_embeddings(path)
        assert list(space) == ["the", "été"]
        np.testing.assert_allclose(space.vectors, model.wv.vectors, atol=1e-6)
    for end in (20, 94, 200):
        with pytest.raises(ValueError, match="cut short"):
            read(saved(content[:end], "cut.bin"))


@pytest.mark.skipif(not SAMPLES.exists(), reason="needs the format samples")
def test_files_of_other_tools():
    lines = (SAMPLES / "README.md").read_text(encoding="utf-8").splitlines()
    table = [
        [cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines if " x " in line
    ]
    assert len(table[1:]) == 14
    for name, kind, shape, word, value, n_accented in sorted(table[1:], key=lambda row: row[1])[
        ::-1
    ]:
        if kind.startswith("fastText .bin"):
            pytest.importorskip("gensim")
        encoding = kind.partition("read as ")[2].rstrip(")") or "utf-8"
        space = read_embeddings(SAMPLES / name, encoding=encoding)
        assert "{} x {}".format(*space.vectors.shape) == shape
        assert space[word][0] == space.vectors[0, 0] == pytest.approx(float(value), rel=1e-5)
        assert sum(not word.isascii() for word in space) == int(n_accented)
