"""Round Gaussian clouds, on which the steps made for word vectors must do no harm."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import Support

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


def clouds(n_words, width, noise, seed=0, offset=0):
    random = np.random.default_rng(seed)
    X = random.normal(offset, 1, (n_words, width))
    turn = np.linalg.qr(random.normal(size=(width, width)))[0]
    return X, X @ turn + noise * random.normal(size=X.shape)


def held_out_score(model, n_pairs):
    known, others = np.split(np.arange(len(model.source)), [n_pairs])
    return model.fit(known, known).score(others, others)


@pytest.mark.parametrize("anchor", ["source", "target"])
@pytest.mark.parametrize(("width", "offset"), [(3, 0), (5, 1), (40, 1)])
def test_an_anchor_recovers_an_exact_rotation(anchor, width, offset):
    spaces = clouds(500, width, 0, offset=offset)
    model = Inducer(*spaces, anchor=anchor, reranker=None)
    assert held_out_score(model, 100) > 0.85
    mapped = [its_map.transform(space) for its_map, space in zip(model.maps_, spaces, strict=True)]
    assert_allclose(*mapped, atol=0.02)


@pytest.mark.parametrize(
    ("n_words", "width", "noise", "n_pairs"),
    [
        (1000, 100, 2, 500),
        (300, 100, 1.5, 150),
        (100, 100, 0.1, 30),
        (300, 5, 0.1, 10),
        (1000, 20, 1, 100),
        (1000, 50, 1.2, 60),
    ],
)
def test_the_default_is_no_worse_than_the_paper_and_does_not_warn(n_words, width, noise, n_pairs):
    spaces = clouds(n_words, width, noise, seed=2)
    paper = held_out_score(Inducer.from_paper(*spaces, "pa"), n_pairs)
    assert held_out_score(Inducer(*spaces), n_pairs) >= paper - 0.005


def test_lists_of_the_same_words_do_not_flatter_a_support():
    X, Y = clouds(1000, 30, 1)
    pairs = [(i, i) for i in range(450)]
    support = Support(
        X + np.random.default_rng(9).normal(size=X.shape), pairs, target_dictionary=pairs
    )
    assert (
        held_out_score(Inducer(X, Y, support=[support]), 450)
        > held_out_score(Inducer(X, Y), 450) - 0.02
    )


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_support_reaches_the_target_through_the_two_lists():
    X, Y = clouds(500, 20, 0.9)
    support = Support(clouds(500, 20, 0.1)[1], (range(100), range(100)))
    model = Inducer(X, Y, support=[support], seed=None)
    assert held_out_score(model, 100) > 0.75
