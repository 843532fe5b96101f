import json
import sys
import uuid

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from skprocrustes import EmbeddingSpace
from skprocrustes.io import read_embeddings, write_embeddings

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = ["the", "new york", "7", "nan"]
X = np.array([[0.5, -1, 2], [0.25, 3, 4.5], [1.5, 0, -0.125], [2.5, 8, 0.75]], "f4")


def table(layout, top=""):
    return top + "".join(layout.format(*row) + "\n" for row in zip(WORDS, *X.T, strict=True))


def check(space, words=WORDS):
    assert list(space) == list(words)
    assert_array_equal(space.vectors, X)


@pytest.mark.parametrize("delimiter", [",", ";", "\t", ", "])
@pytest.mark.parametrize(
    ("layout", "top"),
    [
        ("{}|{}|{}|{}", ""),
        ("{}|{:+}|{:e}|{:g}|\r", "\ufeffword|x|y|z|\r\n"),
        ("{}|{}|{}|{}", "|0|1|2\n"),
        ('"{}"|{}|{}|{}', '""|"V1"|"V2"|"V3"\n'),
        ('"{}"|{}|{}|{}', '"V1"|"V2"|"V3"\n'),
        ("{3}|{2}|{1}|{0}", "d10|d9|d8|name\n"),
        ("1|{}|a note|{}|{}|{}", "|word|note|x|y|z\n"),
        ('{}|some text|"[{}, {}, {}]"', "id|text|embedding\n"),
        ('{}|"[ {}  {}\n {} ]"', "word|vector\n"),
        ('{}|"{{{},{},{}}}"', ""),
    ],
)
def test_tables_with_words(saved, delimiter, layout, top):
    check(read_embeddings(saved(table(layout, top).replace("|", delimiter))))


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
@pytest.mark.parametrize("top", ["", "x|y|z\n", "0|1|2\n"])
def test_tables_without_words_keep_every_column(saved, delimiter, top):
    check(read_embeddings(saved(table("{1}|{2}|{3}", top).replace("|", delimiter))), range(4))


def test_decimal_commas_and_numbers_in_one_cell(saved):
    check(read_embeddings(saved(table("{};{};{};{}").replace(".", ",").replace("-", "−"))))
    check(
        read_embeddings(saved(table("{},{} {} {}").replace("new york", "ny"))),
        ["the", "ny", *WORDS[2:]],
    )
    check(read_embeddings(saved(table("{}\t{}\t{}\t{}").encode("utf-16")), encoding="utf-16"))


def test_spaces_under_a_header_as_r_writes_them(saved):
    check(read_embeddings(saved(table('"{}" {} {} {}', '"V1" "V2" "V3"\n')), header=True))


def test_whole_numbers_before_fractions_are_ids(saved):
    assert list(read_embeddings(saved("10,0.5,1.5\n20,2.5,1\n"))) == ["10", "20"]
    assert read_embeddings(saved("10,1\n20,2\n"), word_column=False).vectors.shape == (2, 2)
    assert list(read_embeddings(saved("10,1\n20,2\n"), word_column=0)) == ["10", "20"]


@pytest.mark.parametrize(
    ("layout", "top", "message"),
    [
        ("{},9,{},{},{}", "word,count,d1,d2,d3\n", r"left out \['count'\]"),
        ("{},{},{},{}", "My vectors\n\nword,x,y,z\n", "title above line 3"),
        ("{},{},{},{}", "name,1,2,3\n", "header=False"),
    ],
)
def test_what_is_left_out_is_reported(saved, layout, top, message):
    with pytest.warns(UserWarning, match=message):
        check(read_embeddings(saved(table(layout, top))))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,x,y\n", "no vectors"),
        ("dog\tchien\ncat\tchat\n", "holds no vector"),
        ("1,2\n3,4\n", "word_column=0 or word_column=False"),
        ("0,0.5\n1,0.5\n0,1.5\n", "whole numbers that repeat"),
        (table("{},noun,{},{},{}"), r"\[0, 1\] all hold text"),
        (table(",{1},{2}", "word,x,y\n"), "'word' holds neither"),
        (table("{},{},,{}", "word,d1,d2,d3\n"), "line 2 has '' in place of a number"),
        (table("{},{},{},{}", "a,nan,nan,nan\n"), "line 1 holds NaN"),
        (table("{},{},{},{}") + "a,0.5\n", "line 5 has 2 cell"),
        (table("{},{},{},{}") + "1,000,0.5,1,2\n", "line 5 has 5 cell"),
        (table("{};{};{};{}") + "a;1,200;1;2\n", "line 5 has '1,200'"),
        (table('{},"[{}, {}, {}]"') + 'a,"[1, 2]"\n', "line 5 has 2 numbers"),
        ('a,"[0.5 1.5 ... 2.5]"\n', "has '...' in place"),
    ],
)
def test_errors_name_the_cause(saved, content, message):
    with pytest.raises(ValueError, match=message):
        read_embeddings(saved(content))


@pytest.fixture
def parquet(tmp_path):
    arrow, library = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

    def save(**columns):
        library.write_table(arrow.table(columns), tmp_path / "v.parquet", row_group_size=3)
        return tmp_path / "v.parquet"

    return save


def test_parquet(parquet, tmp_path):
    check(read_embeddings(parquet(text=["x"] * 4, id=WORDS, embedding=list(X), year=[1] * 4)))
    check(read_embeddings(parquet(doc_id=[5, 6, 7, 8], vector=X.tolist())), [5, 6, 7, 8])
    check(read_embeddings(parquet(vector=list(X))), range(4))
    ids = [uuid.UUID(int=n) for n in range(4)]
    found = read_embeddings(parquet(id=ids, vector=list(X)))
    assert [uuid.UUID(word) for word in found] == ids
    path = parquet(word=pd.Categorical(WORDS), old=list(-X), new=list(X))
    check(read_embeddings(path, vector_columns="new"))
    assert list(read_embeddings(path, vector_columns="new", max_words=2)) == WORDS[:2]
    pd.DataFrame(X, WORDS, ["x", "y", "z"]).assign(note="a").to_parquet(path)
    check(read_embeddings(path))
    write_embeddings(path, EmbeddingSpace(X, WORDS))
    assert pd.read_parquet(path)["word"].tolist() == WORDS


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"old": list(X), "new": list(X)}, "vector_columns='old'"),
        ({"id": WORDS}, "no column holds numbers"),
        ({"id": ["a", None], "v": [[0.5], [1.5]]}, "row 1 has no word"),
        ({"v": [[0.5], None]}, "row 1 has 0 numbers"),
        ({"v": [[0.5, 1], [2], [3, 4, 5]]}, "row 1 has 1 numbers"),
        ({"v": [[0.5, None]]}, "NaN"),
    ],
)
def test_bad_parquet(parquet, columns, message):
    with pytest.raises(ValueError, match=message):
        read_embeddings(parquet(**columns))


def test_safetensors(tmp_path):
    library, path = pytest.importorskip("safetensors.numpy"), tmp_path / "v.safetensors"
    library.save_file({"embeddings": X.astype("f2"), "ids": np.arange(5, 9)}, path)
    check(read_embeddings(path), [5, 6, 7, 8])
    library.save_file({"a": X, "b": -X}, path, {"ids": json.dumps(WORDS), "format": "np"})
    check(read_embeddings(path, vector_columns="a"))
    with pytest.raises(ValueError, match="all hold vectors"):
        read_embeddings(path)
    tensor = pytest.importorskip("torch").tensor(X).bfloat16()
    pytest.importorskip("safetensors.torch").save_file({"weight": tensor}, path)
    check(read_embeddings(path), range(4))


@pytest.mark.parametrize(
    ("suffix", "module"), [("parquet", "pyarrow.parquet"), ("safetensors", "safetensors")]
)
def test_a_cut_file_or_a_missing_library_is_named(tmp_path, monkeypatch, suffix, module):
    pytest.importorskip(module)
    path = tmp_path / f"v.{suffix}"
    write_embeddings(path, EmbeddingSpace(X, WORDS))
    space = read_embeddings(path)
    path.write_bytes(path.read_bytes()[:-9])
    check(space)
    with pytest.raises(ValueError, match="cut short"):
        read_embeddings(path)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf"extra \[{suffix}\]"):
        read_embeddings(path)
