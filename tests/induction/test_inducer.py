import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from scipy.linalg import orthogonal_procrustes
from sklearn import config_context
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingNormalizer, EmbeddingSpace
from skprocrustes.datasets import make_aligned_spaces


@pytest.fixture(scope="module")
def fitted(toy):
    return Inducer(toy.source, toy.target).fit(toy.words[:300], toy.translations[:300])


def vectors_of(space, words):
    return space.vectors[space.lookup(words)]


def test_the_papers_loop_matches_a_dense_implementation():
    data = make_aligned_spaces(500, 16, noise=0.5, random_state=0)
    X, Y = (
        EmbeddingNormalizer().fit_transform(space.vectors.astype("f8")) for space in data.spaces
    )
    seed = np.column_stack([np.arange(60), data.target.lookup(data.translations[:60])])
    pairs, history, turns = seed, [], []
    for _ in range(4):
        turns.append(orthogonal_procrustes(X[pairs[:, 0]], Y[pairs[:, 1]])[0])
        cosine = X[:400] @ turns[-1] @ Y[:400].T
        csls = (
            2 * cosine
            - np.sort(cosine)[:, -10:].mean(1)[:, None]
            - np.sort(cosine.T)[:, -10:].mean(1)
        )
        forward, backward = csls.argmax(1), csls.argmax(0)
        history.append((cosine[np.arange(400), forward].mean(), len(pairs)))
        pairs = np.array(
            [*seed, *((i, j) for i, j in enumerate(forward) if backward[j] == i >= 60)]
        )
    best = turns[np.argmax([criterion for criterion, _ in history])]
    for method in "pa", "gpa":
        model = Inducer.from_paper(*data.spaces, method, max_rank=400, max_iter=3)
        model.fit(data.lexicon[:60])
        assert_allclose(model.history_.tolist(), history, atol=1e-5)
        assert (model.n_iter_, model.termination_condition_) == (3, "max_iter")
        A, B = (m.transform(s.vectors) for m, s in zip(model.maps_, data.spaces, strict=True))
        assert_allclose(A @ B.T, X @ best @ Y.T, atol=1e-4)


def test_it_stops_when_nothing_changes_or_improves(toy):
    model = Inducer.from_paper(toy.source, toy.target).fit(toy.lexicon[:100, :2])
    assert model.termination_condition_ == "no_change" and model.n_iter_ < 5
    noisy = make_aligned_spaces(800, 16, noise=0.6, random_state=0)
    model = Inducer.from_paper(*noisy.spaces, n_iter_no_change=2, tol=1.0).fit(noisy.lexicon[:200])
    assert (model.n_iter_, model.termination_condition_) == (2, "no_improvement")


def test_given_pairs_are_never_dropped_or_overruled(toy):
    wrong = [toy.words[0], toy.translations[599]]
    model = Inducer(toy.source, toy.target, max_rank=400).fit(
        [wrong, *toy.lexicon[1:100, :2].tolist()]
    )
    assert [pair for pair in model.dictionary_.tolist() if pair[0] == wrong[0]] == [wrong]
    assert len(model.dictionary_) > 300
    assert model.predict(wrong[:1]) == wrong[1:]
    assert model.induce_dictionary(0.9)[0].tolist() == (*wrong, 1.0)


def test_every_form_of_dictionary_gives_the_same_fit(toy):
    words, translations = toy.words[:80], toy.translations[:80]
    model = Inducer(toy.source, toy.target, max_iter=0)
    expected = clone(model).fit(words, translations).transform(toy.words)
    frame = pd.DataFrame({"en": words, "xx": translations})
    for arguments in [
        (frame,),
        (frame.set_index("en")["xx"],),
        (np.arange(80), toy.target.lookup(translations)),
        (frame[["en"]], frame["xx"]),
        (dict(zip(words, translations, strict=True)),),
        (list(zip(words, translations, strict=True)),),
        (np.array(words), [{word} for word in translations]),
        ([word.upper() for word in words * 2], translations * 2),
        (vectors_of(toy.source, words), vectors_of(toy.target, translations)),
    ]:
        assert_array_equal(clone(model).fit(*arguments).transform(toy.words), expected)
    rows = np.column_stack([np.arange(80), toy.target.lookup(translations)])
    plain = Inducer(toy.source.vectors, toy.target.vectors, max_iter=0).fit(rows)
    assert_array_equal(plain.transform(np.arange(600)), expected)
    assert_array_equal(plain.predict(rows[:, 0]), rows[:, 1])


def test_queries(fitted, toy):
    assert fitted.score(toy.lexicon[300:, :2]) > 0.97
    scores, words = fitted.kneighbors(toy.words[:50], 999)
    assert words.shape == (50, 600) and all(len(set(row)) == 600 for row in words)
    assert (np.diff(scores) <= 0).all() and (scores[:, 30:] == 0).all() and scores.max() <= 1
    assert_array_equal(fitted.predict(toy.words[:50]), words[:, 0])
    assert_array_equal(fitted.predict(toy.source.vectors[:50] + 1e-3), words[:, 0])
    assert fitted.score(toy.translations, toy.words, source="target", target="source") > 0.97
    assert fitted.score(iter(toy.words), iter(toy.translations)) > 0.97
    assert clone(fitted).set_params(max_iter=0).fit_transform(toy.lexicon[:99, :2]).shape == (
        99,
        24,
    )
    assert fitted.predict([]).shape == (0,)


def test_an_answer_does_not_depend_on_the_batch(fitted, toy):
    for queries in toy.source.words, toy.source.vectors:
        together = fitted.kneighbors(queries)
        for i in range(0, 600, 61):
            assert_equal(fitted.kneighbors(queries[[i]]), tuple(part[[i]] for part in together))


def test_unknown_words(fitted, toy):
    words, translations = [toy.words[0], "?", toy.words[0]], ["!", "!", toy.translations[0]]
    assert fitted.predict(words).tolist() == [toy.translations[0], None, toy.translations[0]]
    with pytest.raises(ValueError, match=r"'\?' is not in the vocabulary"):
        fitted.transform(words)
    with pytest.warns(UserWarning, match="coverage is 50.0%"):
        assert fitted.score(words, translations) == 0.5
    with pytest.raises(ValueError, match="not a single value"):
        fitted.predict("dog")
    with pytest.raises(ValueError, match="2-D"):
        fitted.predict(toy.source.vectors[0])


def test_pickles_answer_alike_and_hold_no_caches(toy):
    model = Inducer(toy.source, toy.target).fit(toy.lexicon[:300, :2])
    size, expected = len(pickle.dumps(model)), model.kneighbors(toy.words)
    assert len(pickle.dumps(model)) == size
    assert_equal(pickle.loads(pickle.dumps(model)).kneighbors(toy.words), expected)


def test_clones_share_the_spaces(toy):
    twin = clone(Inducer(toy.source, toy.target.vectors, support=[toy.spaces[2].vectors]))
    assert twin.source is toy.source and twin.target is toy.target.vectors
    assert twin.support[0] is toy.spaces[2].vectors


def test_model_selection(toy):
    model, data = (
        Inducer(toy.source, toy.target, max_iter=0),
        (toy.words[:90], toy.translations[:90]),
    )
    search = GridSearchCV(
        model, {"metric__n_neighbors": [5, 10], "max_rank": [50, 9999]}, n_jobs=2, cv=3
    )
    assert search.fit(*data).best_score_ > 0.9
    assert search.best_estimator_.metric.n_neighbors in (5, 10)
    with config_context(transform_output="pandas"):
        pipeline = make_pipeline(model.set_params(preprocessor=PCA(20), max_iter=2))
        assert cross_val_score(pipeline, *data, cv=2).min() > 0.9
        assert pipeline.fit_transform(*data).columns[0] == "aligned0"


def test_a_users_own_metric_is_used(toy):
    class Veto:
        def penalty(self, candidates, queries, search):
            return 9.0 * (np.arange(len(candidates)) % 2)

    model = Inducer(toy.source, toy.target, metric=Veto(), max_iter=0).fit(toy.lexicon[:99, :2])
    assert not (toy.target.lookup(model.predict(toy.words[99:])) % 2).any()


def test_paired_vectors_need_no_spaces(toy):
    X, Y = toy.source.vectors, vectors_of(toy.target, toy.translations)
    model = Inducer().fit(X[:400], Y[:400])
    assert (model.predict(X[:400]) == np.arange(400)).mean() > 0.97
    assert model.score(X[400:], Y[400:]) > 0.97
    assert model.score(Y[400:], X[400:], source="target", target="source") > 0.97
    assert model.score(X[400:402], Y[400:402][::-1]) == 0


@pytest.mark.parametrize("anchor", ["source", "target"])
@pytest.mark.parametrize("max_iter", [0, 5])
def test_an_anchor_stays_as_it_is(toy, anchor, max_iter):
    spaces = [toy.source, EmbeddingSpace(3 * np.tile(toy.target.vectors, 2), toy.target.words)]
    model = Inducer(*spaces, anchor=anchor, max_iter=max_iter).fit(toy.lexicon[:400, :2])
    mapped = [m.transform(space.vectors) for m, space in zip(model.maps_, spaces, strict=True)]
    assert_array_equal(mapped[anchor == "target"], spaces[anchor == "target"].vectors)
    assert mapped[0].shape == mapped[1].shape
    assert model.score(toy.lexicon[400:, :2]) > 0.95


@pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "error::RuntimeWarning"
)
@pytest.mark.parametrize(
    "case", ["float16", "strided", "zeros", "duplicates", "tiny", "one pair", "rank 1"]
)
def test_awkward_input_simply_works(toy, case):
    X, Y = toy.source.vectors.copy(), vectors_of(toy.target, toy.translations)
    n_pairs, settings = 300, {}
    if case == "float16":
        X, Y = X.astype("f2"), Y.astype("f2")
    elif case == "strided":
        X, Y = np.asfortranarray(X), np.repeat(Y, 2, axis=1)[:, ::2]
    elif case == "zeros":
        X[20::9] = Y[20::7] = 0
    elif case == "duplicates":
        X[20::9], Y[20::7] = X[20], Y[20]
    elif case == "tiny":
        X, Y, n_pairs, settings = X[:6], Y[:6], 6, {"metric__n_neighbors": 99}
    elif case == "one pair":
        n_pairs = 1
    else:
        settings = {"max_rank": 1}
    model = Inducer(X, Y).set_params(**settings).fit(np.arange(n_pairs), np.arange(n_pairs))
    scores, words = model.kneighbors(np.arange(len(X)))
    assert np.isfinite(scores[X.any(axis=1)]).all()
    assert_array_equal(words[:6, 0], np.arange(6))


def test_order_from_counts_is_used(toy):
    backwards = [
        EmbeddingSpace(s.vectors[::-1], s.words[::-1], counts=np.arange(600))
        for s in toy.spaces[:2]
    ]
    models = [
        Inducer(*s, max_rank=300).fit(toy.lexicon[:99, :2]) for s in (toy.spaces[:2], backwards)
    ]
    assert_array_equal(*(model.dictionary_ for model in models))


def test_bad_input_names_its_cause(toy):
    model, X = Inducer(toy.source, toy.target), toy.source.vectors[:50]
    for fit, message in [
        (lambda: model.fit(toy.words, toy.translations[1:]), "lengths differ"),
        (lambda: model.fit(toy.translations, toy.words), "columns seem to be swapped"),
        (lambda: model.fit(["a"], ["b"]), "No seed pair"),
        (lambda: model.fit([], []), "empty"),
        (lambda: model.fit(toy.words), "list of .word, translation. pairs"),
        (lambda: model.fit(X * np.nan, toy.translations[:50]), "NaN"),
        (lambda: make_pipeline(PCA(), model).fit(X, toy.translations[:50]), "`preprocessor`"),
        (lambda: Inducer(toy.source).fit(), "both source and target"),
        (lambda: Inducer.from_paper(toy.source, toy.target).fit(), "found no pair"),
        (lambda: Inducer.from_paper(toy.source, toy.target, "mgpa"), "takes a support"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit()


@pytest.mark.parametrize(
    "setting",
    [
        {"metric__n_neighbors": 0},
        {"max_rank": 0},
        {"seed": "x"},
        {"anchor": "x"},
        {"refiner": 3},
        {"n_jobs": 0},
        {"device": "cuda:99"},
        {"device": "gpu"},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(toy, setting):
    with pytest.raises(ValueError, match=next(iter(setting)).split("__")[-1]):
        Inducer(toy.source, toy.target).set_params(**setting).fit(toy.lexicon[:99, :2])


def test_progress_goes_to_standard_error_only_when_asked(toy, capsys):
    for verbose in False, True:
        Inducer.from_paper(toy.source, toy.target, verbose=verbose).fit(toy.lexicon[:99, :2])
        out, err = capsys.readouterr()
        assert not out and ("criterion=" in err) == verbose


@pytest.mark.parametrize("method", ["pa", "gpa"])
def test_unequal_widths_meet_in_the_narrower(toy, method):
    extra = np.random.default_rng(0).normal(0, 0.05, (600, 30))
    wider = EmbeddingSpace(np.hstack([toy.target.vectors, extra]), toy.target.words)
    model = Inducer.from_paper(toy.source, wider, method).fit(toy.lexicon[:200, :2])
    assert [its_map.n_features_out_ for its_map in model.maps_] == [24, 24]
    assert model.score(toy.lexicon[200:, :2]) > 0.95
