"""Accuracy on real text, where the benchmark's data is at hand."""

import runpy
from pathlib import Path

import pytest

from skprocrustes.parallel import WordAssociationLearner

ROOT = Path(__file__).parents[2]
DATA = ROOT.parent / "shared" / "data" / "parallel"
pytestmark = pytest.mark.skipif(not DATA.exists(), reason="the benchmark's data is absent")


@pytest.fixture(scope="module")
def benchmark():
    return runpy.run_path(str(ROOT / "benchmarks" / "parallel.py"))


@pytest.mark.parametrize("method, least", [("em", 53), ("moore", 45)])
def test_lexicon_from_a_small_memory(benchmark, method, least):
    corpus = benchmark["read_columns"](DATA / "fr-en.corpus.tsv.gz", 10_000)
    pairs = WordAssociationLearner(method).fit(*corpus).associations_[["source", "target"]]
    gold = DATA / "fr-en.glossary.tsv", DATA / "fr-en.freedict.tsv"
    assert benchmark["precision_at_1"](pairs.tolist(), *gold) >= least


def test_alignment_error_on_hansards(benchmark):
    *test, gold = benchmark["read_columns"](DATA / "hansards.test.tsv")
    train = benchmark["read_columns"](DATA / "hansards.train.tsv.gz")
    learner = WordAssociationLearner(analyzer=str.split).fit(test[0] + train[0], test[1] + train[1])
    assert benchmark["alignment_error"](learner.align(*test), gold) <= 0.058
