"""With --pynndescent these run on the library itself, which takes minutes to compile."""

import multiprocessing
import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal
from sklearn.neighbors import NearestNeighbors

from skprocrustes import BootstrapDictionaryInducer
from skprocrustes.search import ExactSearch, NNDescentSearch, _approximate


class BruteForce:
    """Takes the calls that we make of pynndescent.NNDescent."""

    def __init__(self, data, *, n_neighbors, random_state, n_jobs, parallel_batch_queries):
        self.index = NearestNeighbors(algorithm="ball_tree").fit(data)

    def query(self, query_data, k, epsilon):
        return self.index.kneighbors(query_data, k)[::-1]


@pytest.fixture(autouse=True)
def index_class(request, monkeypatch):
    if not request.config.getoption("--pynndescent", False):
        monkeypatch.setattr(_approximate, "_index_class", lambda: BruteForce)


def recall(found, expected):
    return (found[1][..., None] == expected[1][:, None]).any(axis=2).mean()


def test_recall_with_penalties_and_unequal_norms(toy):
    random = np.random.default_rng(0)
    C = toy.source.vectors * random.uniform(0.8, 1.2, (600, 1))
    Q, penalty = toy.source.vectors[:300], random.uniform(0, 0.2, 600)
    found = NNDescentSearch().top_k_both(Q, C, 10, penalty)
    assert min(map(recall, found, ExactSearch().top_k_both(Q, C, 10, penalty))) > 0.95
    scores, indices = found[0]
    assert_allclose(scores, np.take_along_axis(Q @ C.T - penalty, indices, 1), atol=1e-5)
    assert (np.diff(scores) <= 0).all()


def test_a_prepared_index_follows_the_penalty_and_is_not_pickled(toy):
    search, X = NNDescentSearch(), toy.source.vectors
    prepared, penalty = search.prepare(X), np.linspace(0, 0.5, 600)
    search.top_k(X, prepared, 5)
    assert (
        recall(search.top_k(X, prepared, 5, penalty), ExactSearch().top_k(X, X, 5, penalty)) > 0.95
    )
    assert len(pickle.dumps(prepared)) < 1.05 * X.nbytes


def test_queries_that_the_graph_loses_are_searched_exactly(toy, monkeypatch):
    class Lost:
        def query(self, queries, k, epsilon):
            return np.full((len(queries), k), -1), None

    X = toy.source.vectors
    monkeypatch.setattr(NNDescentSearch, "_build", lambda *_: (X, Lost()))
    assert_equal(NNDescentSearch().top_k(X, X, 3), ExactSearch().top_k(X, X, 3))


@pytest.mark.parametrize("metric", ["csls", "cosine", "inverted_softmax"])
def test_every_metric_translates(toy, metric):
    model = BootstrapDictionaryInducer(
        toy.source, toy.target, search="nndescent", metric=metric, max_iter=0
    )
    assert model.fit(toy.lexicon[:200, :2]).score(toy.lexicon[200:, :2]) > 0.95


def test_threads_never_enter_pynndescent_together(toy, monkeypatch):
    inside, seen = [], []

    class Index:
        def __init__(self, *_, **__):
            self.query(X, 1, 0)

        def query(self, queries, k, epsilon):
            inside.append(self)
            time.sleep(0.005)
            seen.append(len(inside))
            inside.remove(self)
            return np.zeros((len(queries), k), int), None

    X = toy.source.vectors
    monkeypatch.setattr(_approximate, "_index_class", lambda: Index)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: NNDescentSearch().top_k(X, X, 1), range(4)))
    assert seen == [1] * 8


@pytest.mark.skipif(sys.platform != "linux", reason="forks after OpenMP has started")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_search(toy):
    search, X = NNDescentSearch(), toy.source.vectors
    prepared = search.prepare(X)
    expected = search.top_k(X[:20], prepared, 1)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_equal(search.top_k(X[:20], prepared, 1), expected)
    )
    child.start()
    child.join(20)
    child.kill()
    assert child.exitcode == 0
