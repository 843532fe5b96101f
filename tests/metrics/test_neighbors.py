import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestNeighbors

from skprocrustes import EmbeddingAdapter, GeneralizedProcrustesAligner
from skprocrustes.metrics import make_neighbor_scorer, neighbor_recall

RNG = np.random.default_rng(0)
TRUE = RNG.normal(size=(120, 8)) * np.geomspace(1, 0.1, 8)
NOISY = TRUE + 0.2 * RNG.normal(size=TRUE.shape)


def test_a_row_is_left_out_of_its_own_results():
    lists = [NearestNeighbors(metric="cosine").fit(Z).kneighbors(TRUE, 6)[1] for Z in (TRUE, NOISY)]
    wanted, found = ([[i for i in row if i != at][:5] for at, row in enumerate(L)] for L in lists)
    expected = np.mean([len({*a} & {*b}) / 5 for a, b in zip(wanted, found, strict=True)])
    assert 0.1 < expected < 0.9
    assert neighbor_recall(TRUE, 7 * NOISY, 5) == pytest.approx(expected)


def test_mapped_queries_may_search_another_space():
    wide = np.hstack([-TRUE, -TRUE])
    assert neighbor_recall(TRUE[9:], wide[9:], queries=TRUE[:9], mapped_queries=wide[:9]) == 1


def test_the_scorer_tunes_a_regressor():
    search = GridSearchCV(Ridge(), {"alpha": [1e4, 1e-6]}, scoring=make_neighbor_scorer(), cv=2)
    assert search.fit(TRUE, TRUE[:, ::-1]).best_params_ == {"alpha": 1e-6}
    assert search.best_score_ == 1


def test_the_scorer_follows_what_the_estimator_moves():
    scorer = make_neighbor_scorer()
    adapter = EmbeddingAdapter("queries").fit(TRUE[:30], NOISY[:30])
    assert scorer(adapter, TRUE, NOISY) == adapter.score(TRUE, NOISY)
    assert scorer(adapter, TRUE, NOISY) != make_neighbor_scorer(move="store")(adapter, TRUE, NOISY)
    both = GeneralizedProcrustesAligner(center=False).fit(TRUE, -TRUE)
    assert scorer(both, TRUE, -TRUE) == 1


def test_refuses_what_cannot_be_measured():
    with pytest.raises(ValueError, match="Any search of 11 rows"):
        neighbor_recall(TRUE[:11], NOISY[:11])
    with pytest.raises(ValueError, match="lengths differ"):
        neighbor_recall(TRUE, NOISY[:50])
