import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import normalize

from skprocrustes import EmbeddingNormalizer


def test_it_matches_the_steps_done_in_turn():
    X = np.random.default_rng(0).normal(3, 1, size=(9000, 40))
    expected = normalize(normalize(X) - normalize(X).mean(axis=0))
    assert_allclose(EmbeddingNormalizer().fit_transform(X), expected, atol=1e-12)
    assert_allclose(
        EmbeddingNormalizer(["center"]).fit_transform(X), X - X.mean(axis=0), atol=1e-12
    )


def test_zero_vectors_stay_zero_and_move_nothing():
    X = np.random.default_rng(0).normal(3, 1, size=(20, 4))
    padded = EmbeddingNormalizer().fit_transform(np.vstack([X, np.zeros((5, 4))]))
    assert_allclose(padded[:20], EmbeddingNormalizer().fit_transform(X))
    assert not padded[20:].any()


@pytest.mark.parametrize(("size", "dtype"), [(1e30, "f4"), (1e-30, "f4"), (1e4, "f2")])
def test_extreme_lengths(size, dtype):
    unit = EmbeddingNormalizer(["unit"]).fit_transform(np.array([[3 * size, 4 * size]], dtype))
    assert_allclose(unit, [[0.6, 0.8]], rtol=1e-6)


def test_an_unknown_step_is_refused():
    with pytest.raises(ValueError, match="'whiten'"):
        EmbeddingNormalizer(["whiten"]).fit(np.eye(2))
