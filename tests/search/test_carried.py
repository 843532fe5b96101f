"""Neighbours that a fit carries from one search to the next."""

import numpy as np
import pytest
from numpy.testing import assert_equal
from sklearn.preprocessing import normalize

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.search import ExactSearch, _carried, carry, full_search, top_k_both

SEARCH = ExactSearch()


@pytest.fixture
def sides(monkeypatch):
    monkeypatch.setattr(_carried, "WORTH_CARRYING", 0)
    random = np.random.default_rng(0)
    return [normalize(random.normal(size=(n, 21))).astype("f4") for n in (500, 700)]


def moved(vectors, by):
    return normalize(vectors + by * np.random.default_rng(1).normal(size=vectors.shape)).astype(
        "f4"
    )


def test_fresh_lists_give_the_exact_result(sides):
    lists = carry(SEARCH, *sides, 10, None)
    assert_equal(top_k_both(SEARCH, *sides, 10, lists), SEARCH.top_k_both(*sides, 10))


def test_lists_are_renewed_only_after_a_large_move(sides):
    A, B = sides
    lists = carry(SEARCH, A, B, 10, None)
    assert carry(SEARCH, moved(A, 0.02), B, 10, lists) is lists
    far = moved(A, 0.3)
    renewed = carry(SEARCH, far, B, 10, lists)
    assert_equal(top_k_both(SEARCH, far, B, 10, renewed), SEARCH.top_k_both(far, B, 10))


def test_lists_serve_the_first_rows_alone_but_never_more_rows(sides):
    A, B = sides
    lists, fewer = carry(SEARCH, A, B, 10, None), (A[:200], B[:300])
    assert_equal(top_k_both(SEARCH, *fewer, 10, lists), SEARCH.top_k_both(*fewer, 10))
    assert len(carry(SEARCH, A, B, 10, carry(SEARCH, *fewer, 10, None)).ahead) == len(A)


def test_a_search_of_ones_own_is_always_asked(sides):
    assert carry(full_search(type("Own", (), {})()), *sides, 10, None) is None


def test_a_fit_keeps_its_accuracy_with_few_full_searches_on_any_threads(monkeypatch):
    data, sweeps = make_aligned_spaces(1500, 20, noise=0.5, random_state=0), []
    train, test = data.lexicon[:600], data.lexicon[600:]
    search = ExactSearch._search

    def counted(self, request):
        sweeps[-1] += min(len(request.queries), len(request.candidates)) == 1500
        return search(self, request)

    def fit(n_jobs=1):
        sweeps.append(0)
        return Inducer(*data.spaces, n_jobs=n_jobs).fit(train)

    monkeypatch.setattr(ExactSearch, "_search", counted)
    full = fit()
    monkeypatch.setattr(_carried, "WORTH_CARRYING", 0)
    carried, threaded = fit(), fit(2)
    assert sweeps[1] <= 4 < 15 < sweeps[0]
    assert carried.score(test) == pytest.approx(full.score(test), abs=0.015)
    assert_equal(carried.kneighbors(test[:, 0]), threaded.kneighbors(test[:, 0]))
