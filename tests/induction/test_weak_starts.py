import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sklearn.exceptions import ConvergenceWarning

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, StochasticSchedule
from skprocrustes._core.spelling import Spelling
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.induction._seeds import cognate_pairs

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
MAPS_ALONE = {"refiner": None, "reranker": None}


def renamed(toy, names):
    """Give the first words of both languages these names."""
    return [
        EmbeddingSpace(space.vectors[space.lookup(words)], [*names, *words[len(names) :]])
        for space, words in zip(toy.spaces[:2], toy.lexicon.T, strict=False)
    ]


@pytest.mark.parametrize(
    ("seed", "n_found"), [("identical", 60), ("numerals", 30), ("cognates", 30)]
)
def test_seeds_from_spelling(toy, seed, n_found):
    spaces = renamed(toy, [*map(str, range(30)), *toy.lexicon[:30, 2]])
    model = Inducer(*spaces, seed=seed, max_iter=0).fit()
    assert len(model.dictionary_) == n_found
    assert_array_equal(*model.dictionary_.T)
    assert model.set_params(max_iter=9).fit().score(toy.lexicon[60:, :2]) > 0.95


def test_cognates_cross_scripts_and_take_the_closest_match():
    source = Spelling(["program", "programs", "cat", "élégant", "code12345"])
    target = Spelling(["elegant", "программ", "cat", "code12345"])
    assert cognate_pairs(source, target).tolist() == [[0, 1], [3, 0]]


def test_no_dictionary_and_no_words(toy):
    model = Inducer(toy.source.vectors, toy.target.vectors).fit()
    assert model.score(np.arange(600), toy.target.lookup(toy.translations)) > 0.95


def test_misleading_identical_strings_are_ignored(toy):
    words = [*toy.words[300:400], *toy.target.words[100:]]
    model = Inducer(toy.source, EmbeddingSpace(toy.target.vectors, words), **MAPS_ALONE).fit()
    assert model.score(toy.lexicon[300:, :2]) > 0.95


def test_the_warm_up_rescues_a_seed_that_the_paper_cannot(demo):
    test = demo.test_words, demo.test_translations
    seed = demo.train_words[:15], [listed[0] for listed in demo.train_translations[:15]]
    settings = {"seed": None, "max_rank": 4000, "max_iter": 3}
    with pytest.warns(ConvergenceWarning, match="alignment failed.*larger dictionary"):
        assert (
            Inducer.from_paper(demo.source, demo.target, **settings).fit(*seed).score(*test) < 0.1
        )
    assert Inducer(demo.source, demo.target, **settings, **MAPS_ALONE).fit(*seed).score(*test) > 0.6


def test_a_strong_seed_skips_the_warm_up(toy, monkeypatch):
    monkeypatch.setattr(StochasticSchedule, "warm_up", lambda *_: pytest.fail("warmed up"))
    assert (
        Inducer(toy.source, toy.target).fit(toy.lexicon[:99, :2]).score(toy.lexicon[:, :2]) > 0.95
    )


def test_the_random_state_decides_and_the_threads_do_not():
    data = make_aligned_spaces(1500, 24, noise=0.5, random_state=0)
    first, second, other = (
        Inducer(*data.spaces, random_state=state, n_jobs=n_jobs)
        .fit(data.lexicon[:120])
        .kneighbors(data.words)
        for state, n_jobs in [(0, 1), (0, 2), (1, 2)]
    )
    assert_equal(first, second)
    assert not np.array_equal(first[0], other[0])


@pytest.mark.parametrize(
    ("kind", "n_pairs"), [("gaussian", 0), ("clustered", 25), ("gaussian", 600), ("clustered", 600)]
)
def test_unrelated_spaces_warn(n_pairs, kind):
    spaces = [make_aligned_spaces(800, 30, random_state=state).source.vectors for state in (0, 1)]
    if kind == "gaussian":
        spaces = np.random.default_rng(0).normal(size=(2, 800, 30))
    with pytest.warns(ConvergenceWarning):
        Inducer(*spaces, **MAPS_ALONE).fit(*[np.arange(n_pairs)] * (2 if n_pairs else 0))


def test_a_hard_real_pair_needs_no_dictionary(real):
    model = Inducer(real("en"), real("ca"), max_iter=1, **MAPS_ALONE).fit()
    assert model.score(*real("ca.test")) > 0.12


def test_identical_strings_come_from_the_whole_vocabularies(toy, monkeypatch):
    monkeypatch.setattr("skprocrustes.induction._given.WORKING_WORDS", 100)
    spaces = renamed(toy, toy.words[:300])
    assert len(Inducer.from_paper(*spaces, max_rank=100, max_iter=0).fit().dictionary_) == 300
