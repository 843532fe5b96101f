"""Wide vectors are fitted in the axes that carry their signal."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import Support
from skprocrustes._core.linalg import leading_axes
from skprocrustes.induction import _narrowing

PAIRS = np.column_stack([np.arange(1200)] * 2)
MAPS_ALONE = {"refiner": None, "reranker": None}


@pytest.fixture(autouse=True)
def few_axes(monkeypatch):
    monkeypatch.setattr(_narrowing, "FEWEST_AXES", 16)


def spaces(n_strong, noise):
    random = np.random.default_rng(0)
    meanings = random.normal(size=(len(PAIRS), 64)) * (np.arange(64) < n_strong)
    turns = np.linalg.qr(random.normal(size=(2, 64, 64)))[0]
    return list((meanings + noise * random.normal(size=(2, *meanings.shape))) @ turns)


@pytest.mark.parametrize(
    ("n_strong", "noise", "width"), [(12, 0.4, 16), (30, 0.7, 32), (64, 0.9, 64)]
)
def test_only_axes_without_signal_are_left_out(n_strong, noise, width):
    whole, narrow = (
        Inducer(*spaces(n_strong, noise), n_axes=n, **MAPS_ALONE).fit(PAIRS[:800])
        for n in (None, "auto")
    )
    assert (whole.maps_[0].n_features_out_, narrow.maps_[0].n_features_out_) == (64, width)
    assert narrow.score(PAIRS[800:]) >= whole.score(PAIRS[800:]) - 0.005 > 0.5


@pytest.mark.parametrize(
    "settings", [{"anchor": "target"}, {"max_iter": 0}, {"aligner": "procrustes"}]
)
def test_a_fit_that_is_asked_for_exactly_stays_whole(settings):
    model = Inducer(*spaces(12, 0.4), **MAPS_ALONE, **settings).fit(PAIRS[:800])
    assert model.maps_[0].n_features_out_ == 64


def test_a_number_of_axes_is_obeyed_for_every_language():
    source, target = spaces(12, 0.2)
    model = Inducer(
        source, target, support=[Support(-target, PAIRS[:800])], n_axes=14, **MAPS_ALONE
    )
    assert [m.n_features_out_ for m in model.fit(PAIRS[:800]).maps_] == [14] * 3
    assert model.score(PAIRS[800:]) > 0.9


@pytest.mark.parametrize("value", [0, "all", 2.5])
def test_a_bad_number_is_named(value):
    with pytest.raises(ValueError, match="n_axes"):
        Inducer(*spaces(12, 0.4), n_axes=value).fit(PAIRS)


@pytest.mark.parametrize("shape", [(60, 9), (9, 60)])
@pytest.mark.parametrize("unit", [1, 1e30])
def test_the_axes_are_the_singular_ones(shape, unit):
    X = np.random.default_rng(0).normal(size=shape)
    assert_allclose(abs(np.linalg.svd(X)[2][:9] @ leading_axes(X * unit)), np.eye(9), atol=1e-3)
