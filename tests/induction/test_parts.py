"""Parts of the user's own, and parts that are given by name."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sklearn.base import clone
from sklearn.preprocessing import FunctionTransformer

from skprocrustes import (
    AdaptiveAligner,
    AffineMap,
    ContrastiveRefiner,
    GeneralizedProcrustesAligner,
    ProcrustesAligner,
    ShortlistReranker,
    Support,
)
from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes.datasets import make_aligned_spaces


class Part:
    """An object with just these methods."""

    def __init__(self, **methods):
        vars(self).update(methods)


@pytest.fixture(scope="module")
def noisy():
    return make_aligned_spaces(900, 16, noise=0.55, random_state=0)


def test_a_seed_finder_starts_the_fit_and_may_be_overruled(toy):
    found = {**dict(toy.lexicon[:60, :2]), toy.words[70]: toy.translations[71], "?": "!"}
    model = Inducer(toy.source, toy.target, seed=Part(find=lambda source, target: found)).fit()
    assert isinstance(model.seed_finder_, Part)
    assert model.score(toy.lexicon[:, :2]) > 0.95
    assert [toy.words[70], toy.translations[70]] in model.dictionary_.tolist()


def test_a_refiner_replaces_the_maps(toy):
    def refine(state):
        return [its_map.then(AffineMap(np.eye(24)[:, :20])) for its_map in state.maps]

    model = Inducer(toy.source, toy.target, refiner=Part(refine=refine)).fit(toy.lexicon[:99, :2])
    assert isinstance(model.refiner_, Part) and model.transform(toy.words).shape == (600, 20)


def test_a_search_needs_only_top_k(toy):
    def top_k(queries, candidates, k, penalty):
        scores = queries @ candidates.T - penalty
        rows = np.argsort(-scores, axis=1)[:, :k]
        return np.take_along_axis(scores, rows, 1), rows

    for metric in "csls", "inverted_softmax":
        own, exact = (
            Inducer(toy.source, toy.target, search=search, metric=metric).fit(toy.lexicon[:99, :2])
            for search in (Part(top_k=top_k), "exact")
        )
        assert isinstance(own.search_, Part)
        assert_array_equal(own.predict(toy.words), exact.predict(toy.words))


def test_evidence_proposes_and_describes_and_its_weight_is_learned(noisy):
    truth = dict(noisy.lexicon)

    class Oracle:
        def fit(self, alignment):
            self.n_pairs_ = len(alignment.pairs)

        def propose(self, shortlists):
            source, target = shortlists.alignment.spaces
            return target.lookup([truth[word] for word in source.words[shortlists.words]])[:, None]

        def describe(self, shortlists):
            return {"oracle": shortlists.candidates == self.propose(shortlists)}

    plain, helped = (
        Inducer(*noisy.spaces, reranker=ShortlistReranker(evidence=own)).fit(noisy.lexicon[:600])
        for own in ([], [Oracle()])
    )
    assert helped.reranker_.evidence_[-1].n_pairs_ >= 600
    assert helped.score(noisy.lexicon[600:]) > plain.score(noisy.lexicon[600:]) + 0.15
    chances, found = helped.kneighbors(noisy.words[600:], 40)
    assert all(len(set(row)) == 40 for row in found) and (np.diff(chances) <= 0).all()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"refiner": Part(refine=lambda state: None)}, "refine must return"),
        ({"metric": Part(penalty=lambda *_: 0.0)}, "one number for each"),
        ({"search": Part(top_k=lambda *_: ([], []))}, "top_k must return"),
        ({"aligner": FunctionTransformer()}, "maps_"),
        ({"reranker__evidence": [Part(describe=lambda _: {"new": np.nan})]}, "finite"),
        ({"reranker__evidence": [Part(describe=lambda _: {"cosine": 0})]}, "no other evidence"),
        ({"reranker__evidence": [Part(describe=lambda _: {}, propose=lambda _: [1])]}, "propose"),
    ],
)
def test_a_part_that_answers_wrongly_is_named(toy, setting, message):
    with pytest.raises(ValueError, match=message):
        Inducer(toy.source, toy.target).set_params(**setting).fit(toy.lexicon[:300, :2])


@pytest.mark.parametrize(
    "setting",
    [
        {"seed": Part()},
        {"refiner": Part()},
        {"search": Part()},
        {"reranker": Part()},
        {"schedule": Part()},
        {"reranker__evidence": [Part()]},
        {"reranker__n_hidden": -1},
        {"refiner__temperature": 0},
        {"schedule__tol": -1},
        {"aligner__reweight": -1},
        {"metric": "inverted_softmax", "metric__beta": 0},
        {"search": "nndescent", "search__epsilon": -1},
        {"support": [Support([[1.0]], name="target")]},
    ],
    ids=lambda setting: list(setting)[-1],
)
def test_every_parameter_is_checked_before_any_work(toy, setting):
    tripwire = Part(fit=lambda X: pytest.fail("work began"), transform=lambda X: X)
    model = Inducer(toy.source, toy.target, preprocessor=tripwire).set_params(**setting)
    with pytest.raises(ValueError, match=list(setting)[-1].split("__")[-1] + "|name of its own"):
        model.fit(toy.lexicon[:99, :2])


@pytest.mark.parametrize("max_iter", [0, 3])
def test_nested_defaults_change_nothing(noisy, max_iter):
    model = Inducer(*noisy.spaces, max_iter=max_iter)
    defaults = {
        "aligner__tol": 1e-5,
        "schedule__tol": 1e-3,
        "refiner__max_iter": 40,
        "reranker__n_hidden": 32,
        "metric__n_neighbors": 10,
        "search__n_jobs": None,
        "preprocessor__steps": ("unit", "center", "unit"),
    }
    seed = noisy.lexicon[: 550 if max_iter else 40]
    assert_equal(
        *(m.fit(seed).kneighbors(noisy.words) for m in (model, clone(model).set_params(**defaults)))
    )


def test_an_object_is_used_where_auto_is_skipped(toy):
    model = Inducer(toy.source, toy.target, max_iter=0)
    assert model.fit(toy.lexicon[:400, :2]).refiner_ is None
    assert model.set_params(refiner=ContrastiveRefiner()).fit(toy.lexicon[:400, :2]).refiner_


def test_a_preprocessor_that_is_defined_again_is_fitted_again(toy):
    width = 4
    model = Inducer(
        toy.source, toy.target, preprocessor=FunctionTransformer(lambda X: X[:, :width]), max_iter=0
    )
    for width in 20, 24:
        assert model.fit(toy.lexicon[:200, :2]).transform(toy.words).shape[1] == width


@pytest.mark.parametrize(
    ("n_pairs", "spread", "chosen"),
    [
        (20, 9, ProcrustesAligner),
        (400, 1, ProcrustesAligner),
        (400, 9, GeneralizedProcrustesAligner),
    ],
)
def test_the_adaptive_aligner_whitens_only_what_can_bear_it(n_pairs, spread, chosen):
    X = np.random.default_rng(0).normal(size=(n_pairs, 10)) * np.linspace(1, spread, 10)
    aligner = AdaptiveAligner().fit(X, X[:, ::-1])
    assert type(aligner.aligner_) is chosen and aligner.score(X, X[:, ::-1]) == 1
