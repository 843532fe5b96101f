import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from sklearn.preprocessing import normalize

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import ContrastiveRefiner
from skprocrustes._aligners.contrastive import infonce_gradients
from skprocrustes.datasets import make_aligned_spaces


def test_the_gradient_is_that_of_the_two_way_loss():
    random = np.random.default_rng(0)
    inputs, turns = [random.normal(size=(n, 3)) for n in (7, 9)], random.normal(size=(2, 3, 3))
    places = [np.array([0, 2, 2]), np.array([1, 4, 8])]

    def loss(flat):
        a, b = (normalize(z @ turn) for z, turn in zip(inputs, flat.reshape(2, 3, 3), strict=True))
        both = log_softmax(a @ b.T / 0.5, axis=1) + log_softmax(a @ b.T / 0.5, axis=0)
        return -0.5 * both[*places].mean()

    found = infonce_gradients(inputs, list(turns), places, 0.5)
    assert_allclose(np.ravel(found), approx_fprime(turns.ravel(), loss), atol=1e-5)


def test_it_mends_what_a_rotation_cannot_and_never_ends_worse():
    data = make_aligned_spaces(1500, 20, noise=0.3, random_state=0)
    stretched = data.target.vectors[data.target.lookup(data.translations)] * np.geomspace(1, 8, 20)
    train, test = [np.arange(1000)] * 2, [np.arange(1000, 1500)] * 2
    plain, refined, reckless = (
        Inducer(
            data.source.vectors, stretched, aligner="procrustes", max_iter=0, refiner=refiner
        ).fit(*train)
        for refiner in (
            None,
            ContrastiveRefiner(learning_rate=0.05),
            ContrastiveRefiner(learning_rate=1e3),
        )
    )
    assert refined.score(*test) > plain.score(*test) + 0.03
    assert_array_equal(reckless.transform(test[0]), plain.transform(test[0]))
