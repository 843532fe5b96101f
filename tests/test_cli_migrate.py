import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from skprocrustes import EmbeddingSpace, load_model
from skprocrustes._cli import main
from skprocrustes.io import _parquet, _vector_file, read_embeddings, write_embeddings

arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
pytest.importorskip("safetensors")

RNG = np.random.default_rng(0)
OLD = RNG.normal(size=(700, 8)).astype(np.float32)
NEW = (OLD @ RNG.normal(size=(8, 6)) + 0.01 * RNG.normal(size=(700, 6))).astype(np.float32)
IDS = np.array([f"doc{row}" for row in range(700)])
SAMPLE = RNG.permutation(700)[:40]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Blocks and row groups that end at different rows, as those of a large store do.
    monkeypatch.setattr(_parquet, "ROWS_AT_ONCE", 64)
    monkeypatch.setattr(_parquet, "BLOCKS_IN_A_GROUP", 0)
    monkeypatch.setattr(_vector_file, "MAPPED_AT_ONCE", 4000)
    write_store(IDS, OLD)
    write_embeddings("sample.npz", EmbeddingSpace(NEW[SAMPLE], IDS[SAMPLE]))


def write_store(ids, vectors):
    columns = {"id": ids, "embedding": list(vectors), "year": range(len(ids))}
    parquet.write_table(arrow.table(columns), "store.parquet", row_group_size=150)


@pytest.fixture
def migrate(capsys):
    def migrate(options, files="store.parquet sample.npz", status=0):
        found = main(["migrate", *files.split(), *options.split(), "--json"])
        out, err = capsys.readouterr()
        assert found == status, err
        return err if status == 1 else json.loads(out)

    return migrate


@pytest.mark.parametrize("name", ["moved.parquet", "moved.safetensors", "moved.npy"])
def test_moves_every_row_with_its_id(migrate, name):
    report = migrate(f"-o {name} --model adapter.model")
    adapter, moved = load_model("adapter.model"), read_embeddings(name)
    assert report["recall@10"] == adapter.estimate_recall(700) > 0.8
    assert (report["vectors"], report["pairs"], report["aligned"]) == (700, 40, True)
    ids = Path("moved.ids.txt").read_text().split() if name.endswith("npy") else moved.words
    assert_array_equal(ids, IDS)
    assert_array_equal(moved.vectors[SAMPLE], NEW[SAMPLE])
    assert_allclose(moved.vectors, NEW, atol=0.2)


def test_parquet_keeps_its_other_columns(migrate):
    migrate("-o moved.parquet")
    table = parquet.read_table("moved.parquet")
    assert table.column_names == ["id", "embedding", "year"]
    assert table["year"].to_pylist() == list(range(700))


def test_a_bare_array_is_paired_by_row_number_and_keeps_its_dtype(migrate):
    np.save("store.npy", OLD.astype(np.float16))
    np.savez("rows.npz", vectors=NEW[SAMPLE], ids=SAMPLE)
    migrate("-o moved.npy", "store.npy rows.npz")
    assert np.load("moved.npy").dtype == np.float16
    assert_allclose(np.load("moved.npy"), NEW, atol=0.2)


def test_whole_numbers_stay_ids_in_safetensors(migrate):
    write_store(np.arange(700) + 10**12, OLD)
    write_embeddings("sample.csv", EmbeddingSpace(NEW[SAMPLE], (SAMPLE + 10**12).astype(str)))
    migrate("-o moved.safetensors", "store.parquet sample.csv")
    assert_array_equal(read_embeddings("moved.safetensors").words, np.arange(700) + 10**12)


def test_queries_get_a_model_and_no_store(migrate):
    migrate("--move queries --linear --model adapter.model")
    assert load_model("adapter.model").coef_.shape == (8, 6)
    assert "--model" in migrate("--move queries -o moved.npy", status=1)


@pytest.mark.filterwarnings("default:The alignment failed")
@pytest.mark.parametrize("option", ["", "--no-pairs"])
def test_a_failed_alignment_writes_nothing(migrate, option):
    rows = 250 if option else 40
    write_store(IDS[:250], OLD[:250])
    write_embeddings("sample.npz", EmbeddingSpace(RNG.normal(size=(rows, 8)), IDS[:rows]))
    assert migrate(f"-o moved.npy --model m {option}", status=3)["aligned"] is False
    assert sorted(path.name for path in Path().iterdir()) == ["sample.npz", "store.parquet"]


def test_a_bad_last_row_leaves_the_old_outputs(migrate):
    write_store([*IDS, "last"], np.vstack([OLD, np.full((1, 8), np.nan, np.float32)]))
    Path("moved.npy").write_text("old")
    assert "--force" in migrate("-o moved.npy", status=1)
    assert "row 700 holds NaN" in migrate("-o moved.npy --model m --force", status=1)
    assert Path("moved.npy").read_text() == "old"
    assert len(list(Path().iterdir())) == 3


@pytest.mark.parametrize(
    ("ids", "options", "message"),
    [
        (IDS, "-o moved.csv", "must end in one of"),
        (IDS, "-o store.parquet --force", "is an input"),
        (np.char.upper(IDS), "", "share no id"),
        ([*IDS[:-1], "doc3"], "", "row 699 repeats the id 'doc3'"),
        ([*IDS[:-1], None], "", "row 699 has no id"),
        (np.where(np.isin(IDS, IDS[SAMPLE[:9]]), IDS, np.char.upper(IDS)), "", "share only 9"),
    ],
)
def test_refuses_with_the_cause(migrate, ids, options, message):
    write_store(ids, OLD)
    assert message in migrate(options, status=1)
