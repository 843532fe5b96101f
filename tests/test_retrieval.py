from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from scipy.special import softmax
from sklearn.preprocessing import normalize

from skprocrustes.retrieval import CSLS, Cosine, InvertedSoftmax, _penalties, _ranker
from skprocrustes.retrieval._mutual import best_partners
from skprocrustes.retrieval._ranker import Ranker
from skprocrustes.search import ExactSearch


class PlainCSLS(CSLS):
    """Redefines `penalty`, and so must get none of CSLS's shortcuts."""

    def penalty(self, candidates, queries, search):
        return super().penalty(candidates, queries, search)


def clouds(seed, n=300, m=400, width=12):
    random = np.random.default_rng(seed)
    return [normalize(random.normal(0.3, 1, (size, width))).astype("f4") for size in (n, m)]


def test_metrics_rank_as_their_published_formulas():
    A, B = clouds(0)
    cosine = A.astype("f8") @ B.T
    near_a, near_b = np.sort(cosine)[:, -10:].mean(1), np.sort(cosine.T)[:, -10:].mean(1)
    for metric, scores in [
        (Cosine(), cosine),
        (CSLS(), 2 * cosine - near_a[:, None] - near_b),
        (InvertedSoftmax(), softmax(30 * cosine, axis=0)),
    ]:
        found = Ranker(A, B, metric, ExactSearch()).top_k(A, 1)[1]
        assert_array_equal(found[:, 0], scores.argmax(axis=1))


def test_the_neighbourhood_may_exceed_the_vocabulary_but_not_be_empty():
    A, B = clouds(0, 5, 7)
    assert_allclose(CSLS(99).penalty(B, A, ExactSearch()), (B @ A.T).mean(1) / 2, atol=1e-6)
    with pytest.raises(ValueError, match="n_neighbors must be"):
        CSLS(0).penalty(B, A, ExactSearch())


@pytest.mark.parametrize("seed", range(12))
def test_one_pass_partners_are_those_of_two_passes(seed):
    A, B = clouds(seed, n=[3, 90, 500][seed % 3], width=2 + 3 * seed)
    A[::7], B[::5], B[1] = A[0], B[0], 0
    k = [1, 3, 10, 999][seed % 4]
    assert_equal(*(best_partners(kind(k), A, B, ExactSearch()) for kind in (CSLS, PlainCSLS)))


def test_penalties_on_demand_change_no_answer(monkeypatch):
    A, B = clouds(0, 1500, 2000)
    expected = Ranker(A, B, CSLS(), ExactSearch()).top_k(A[:40], 3)
    monkeypatch.setattr(_ranker, "WORTH_BOUNDING", 0)
    lazy = Ranker(A, B, CSLS(), ExactSearch())
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda i: lazy.top_k(A[[i]], 3), range(40)))
    assert_equal(tuple(map(np.vstack, zip(*answers, strict=True))), expected)
    assert 0 < lazy._is_exact.mean() < 0.5
    assert Ranker(A, B, PlainCSLS(), ExactSearch())._is_exact.all()


def test_the_bound_is_below_the_penalty_and_close_where_words_cluster(monkeypatch):
    monkeypatch.setattr(_penalties, "GROUP_SIZE", 20)
    random = np.random.default_rng(0)
    topics = np.repeat(random.normal(size=(60, 12)), 40, axis=0)
    A, B = (normalize(topics + 0.2 * random.normal(size=topics.shape)).astype("f4") for _ in "AB")
    A[::9], B[::7] = 0, 0
    gap = CSLS().penalty(B, A, ExactSearch()) - CSLS().penalty_bound(B, A, ExactSearch())
    assert gap.min() == 0 and (gap == 0).mean() > 0.9
