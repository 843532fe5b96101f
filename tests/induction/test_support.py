import numpy as np
import pytest
from numpy.testing import assert_equal

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, Support
from skprocrustes._core.pairs import join
from skprocrustes.datasets import make_aligned_spaces


def test_tuples_by_transitivity():
    links = [np.array([[0, 10], [1, 11], [1, 12]]), np.array([[1, 21], [2, 22]])]
    whole = [[1, 11, 21], [1, 12, 21]]
    assert join(links, partial=False).tolist() == whole
    assert join(links, partial=True).tolist() == [*whole, [0, 10, -1], [2, -1, 22]]


def supported(toy, space=None, **options):
    return Support(space or toy.spaces[2], toy.lexicon[:99, [0, 2]], "es", **options)


@pytest.mark.parametrize("anchor", [None, "source", "target"])
@pytest.mark.parametrize("method", ["default", "mgpa", "mgpa+"])
def test_any_two_languages_can_be_addressed(toy, method, anchor):
    wider = EmbeddingSpace(np.tile(toy.spaces[2].vectors, 2), toy.spaces[2].words)
    settings = {"support": [supported(toy, wider)], "anchor": anchor}
    if method == "default":
        model = Inducer(toy.source, toy.target, **settings)
    else:
        model = Inducer.from_paper(toy.source, toy.target, method, **settings)
    model.fit(toy.lexicon[:99, :2])
    assert model.score(toy.lexicon[99:, [0, 2]], target="es") > 0.93
    assert model.score(toy.lexicon[99:, [2, 1]], source=wider, target=1) > 0.93
    assert model.maps_[2].transform(wider.vectors).shape == model.transform(toy.words).shape
    with pytest.raises(ValueError, match="'es'"):
        model.predict(toy.words, target="de")


def test_the_papers_epoch_counts():
    data = make_aligned_spaces(1500, 16, n_spaces=3, noise=0.55, random_state=0)
    support = [Support(data.spaces[2], data.lexicon[:200, [0, 2]])]
    joint, then_two_way = (
        Inducer.from_paper(*data.spaces[:2], method, support).fit(data.lexicon[:200, :2])
        for method in ("mgpa", "mgpa+")
    )
    assert (joint.n_iter_, then_two_way.n_iter_) == (10, 15)
    assert_equal(then_two_way.history_[:11], joint.history_)


def test_a_weak_target_borrows_from_its_support():
    data = make_aligned_spaces(1200, 24, n_spaces=3, noise=0.2, random_state=0)
    noise = np.random.default_rng(0).normal(0, 0.17, data.target.vectors.shape)
    spaces = data.source, EmbeddingSpace(data.target.vectors + noise, data.target.words)
    support = Support(
        data.spaces[2], data.lexicon[:600, [0, 2]], target_dictionary=data.lexicon[::2, 1:]
    )
    alone, helped = (
        Inducer(*spaces, support=supports, reranker=None).fit(data.lexicon[:600, :2])
        for supports in ([], [support])
    )
    assert helped.support_weights_[0] > 0
    assert helped.score(data.lexicon[600:, :2]) > alone.score(data.lexicon[600:, :2]) + 0.1


def test_a_useless_support_changes_nothing_but_gets_a_map(toy):
    useless = EmbeddingSpace(np.random.default_rng(0).normal(size=(600, 24)), toy.spaces[2].words)
    model = Inducer(toy.source, toy.target, reranker=None, refiner=None)
    expected = model.fit(toy.lexicon[:99, :2]).kneighbors(toy.words)
    with pytest.warns(UserWarning, match="'es' is not used"):
        model.set_params(support=[supported(toy, useless)]).fit(toy.lexicon[:99, :2])
    assert_equal(model.kneighbors(toy.words), expected)
    assert len(model.maps_) == 3 and model.support_weights_.tolist() == [0]
