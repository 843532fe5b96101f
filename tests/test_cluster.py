import os

import joblib
import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sklearn.model_selection import GridSearchCV

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace
from skprocrustes.search import ClusterSearch, ExactSearch

distributed = pytest.importorskip("distributed")
from skprocrustes.cluster import on_cluster  # noqa: E402


@pytest.fixture(scope="module")
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        yield client


def test_a_grid_search_sends_each_space_once_and_survives_a_killed_worker(
    client, toy, tmp_path, monkeypatch
):
    model = BootstrapDictionaryInducer(toy.source, toy.target, max_iter=0)
    grid, data = {"metric__n_neighbors": [1, 3, 5, 10]}, (toy.words[:200], toy.translations[:200])
    expected = GridSearchCV(model, grid, cv=3).fit(*data).cv_results_["mean_test_score"]

    def score_or_die(estimator, X, y):
        if estimator.metric.n_neighbors == 5 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os._exit(1)
        return estimator.score(X, y)

    sent, reduce = [], EmbeddingSpace.__reduce__
    monkeypatch.setattr(
        EmbeddingSpace, "__reduce__", lambda self: sent.append(self) or reduce(self)
    )
    with on_cluster(client):
        search = GridSearchCV(model, grid, cv=3, scoring=score_or_die).fit(*data)
    assert (tmp_path / "killed").exists()
    assert_array_equal(search.cv_results_["mean_test_score"], expected)
    assert sent == [toy.source, toy.target]


def test_many_pairs_come_back_fitted_on_the_callers_spaces(client, toy):
    models = [BootstrapDictionaryInducer(toy.source, other, max_iter=0) for other in toy.spaces[1:]]
    with on_cluster(client):
        fitted = joblib.Parallel()(
            joblib.delayed(model.fit)(toy.lexicon[:200, [0, i]])
            for i, model in enumerate(models, 1)
        )
    assert fitted[1].target is toy.spaces[2]
    assert fitted[1].score(toy.lexicon[200:, [0, 2]]) > 0.95
    assert not any(
        client.run(lambda: len(__import__("skprocrustes.cluster").cluster._on_this_worker)).values()
    )


def test_one_search_runs_in_blocks(client):
    random = np.random.default_rng(0)
    Q, C = random.normal(size=(700, 50)).round(), random.normal(size=(3000, 50)).round()
    case = Q, C, 100, random.integers(3, size=3000), random.integers(3, size=700)
    with on_cluster(client):
        assert_equal(ClusterSearch(min_pairs=0).top_k_both(*case), ExactSearch().top_k_both(*case))
        assert_equal(ClusterSearch(min_pairs=0).top_k(Q, C, 3), ExactSearch().top_k(Q, C, 3))


def test_an_error_in_a_task_reaches_the_caller(client):
    with pytest.raises(ValueError, match="NaN"), on_cluster(client):
        ClusterSearch(min_pairs=0).top_k(np.full((200, 3), np.nan), np.eye(3), 1)
