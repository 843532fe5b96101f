"""EmbeddingVectorizer, alone and at the head of a pipeline."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import config_context
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace, ProcrustesAligner, Support
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.text import EmbeddingVectorizer

WORDS = ["the", "l", "dog", "été"]
SPACE = EmbeddingSpace(np.eye(4), WORDS)


@pytest.fixture(scope="module")
def data():
    """Three languages, with the same texts in each and a label that depends on their meaning."""
    data = make_aligned_spaces(300, 10, n_spaces=3, random_state=0)
    third = Support(data.spaces[2], data.lexicon[:, [0, 2]], name="third")
    inducer = BootstrapDictionaryInducer(data.source, data.target, support=[third], max_iter=0)
    data.inducer = inducer.fit(data.words, data.translations)
    rows = np.random.default_rng(0).integers(100, 300, size=(200, 4))
    data.texts = [[" ".join(text) for text in words[rows]] for words in data.lexicon.T]
    tone = data.source.vectors[rows, 0].mean(axis=1)
    data.labels = tone > np.median(tone)
    return data


def vectorize(texts, space=SPACE, **params):
    return EmbeddingVectorizer(space, normalize=False, **params).fit_transform(texts)


def test_is_the_mean_of_the_known_words():
    texts = ["The DOG, the cat!", "L’e\u0301te\u0301", "cat", ""]
    expected = [[2 / 3, 0, 1 / 3, 0], [0, 0.5, 0, 0.5], [0] * 4, [0] * 4]
    assert_allclose(vectorize(iter(texts), weighting="uniform"), expected)
    assert EmbeddingVectorizer(SPACE).coverage(texts) == pytest.approx(5 / 7)
    lengths = np.linalg.norm(EmbeddingVectorizer(SPACE).fit_transform(texts), axis=1)
    assert_allclose(lengths, [1, 1, 0, 0])


def test_frequent_words_weigh_less():
    counted = EmbeddingSpace(np.eye(4), WORDS, counts=[10, 10, 70, 10])
    assert_allclose(vectorize(["the dog"], counted, smoothing=0.1), [[0.8, 0, 0.2, 0]])
    assert (np.diff(vectorize([" ".join(WORDS)])) > 0).all()
    unordered = EmbeddingSpace(np.eye(4), WORDS, ordered=False)
    assert_allclose(vectorize([" ".join(WORDS)], unordered), 0.25)


def test_borrows_unknown_words_from_the_other_languages(data):
    words = data.lexicon[5].tolist()
    expected = [data.inducer.transform([word], source=i)[0] for i, word in enumerate(words)]
    assert_allclose(vectorize(words, data.inducer), expected, atol=1e-6)
    assert not vectorize(words[1:], data.inducer, borrow=False).any()


def test_takes_its_own_analyzer():
    assert_allclose(vectorize([["dog"]], analyzer=list), [[0, 0, 1, 0]])


@pytest.mark.parametrize("texts", [["dog"], ["cat"], []])
def test_half_precision_gives_single(texts):
    vectors = vectorize(texts, EmbeddingSpace(np.eye(4, dtype=np.float16), WORDS))
    assert (vectors.dtype, vectors.shape) == (np.float32, (len(texts), 4))


def test_words_get_the_inducers_vectors(data):
    found = vectorize(data.translations, data.inducer, language="target")
    assert_allclose(found, data.inducer.transform(data.translations, source="target"), atol=1e-6)


@pytest.mark.parametrize("reranker", [None, "auto"])
def test_a_pivot_replaces_words_by_their_translations(data, reranker):
    inducer = BootstrapDictionaryInducer(data.source, data.target, refiner=None, reranker=reranker)
    inducer.fit(data.words, data.translations)
    wanted = vectorize(data.translations, inducer, language="target", pivot="target")
    assert_allclose(wanted, inducer.transform(data.translations, source="target"), atol=1e-6)
    direct, pivoted = (
        np.median(np.linalg.norm(vectorize(data.words, inducer, pivot=pivot) - wanted, axis=1))
        for pivot in (None, "target")
    )
    assert pivoted < direct / 2


@pytest.mark.parametrize("pivot", [None, "target"])
def test_tunes_pickles_and_switches_language_without_refitting(data, pivot, monkeypatch):
    monkeypatch.setattr(BootstrapDictionaryInducer, "fit", lambda *_: pytest.fail("refitted"))
    pipeline = make_pipeline(EmbeddingVectorizer(data.inducer, pivot=pivot), LogisticRegression())
    grid = {"embeddingvectorizer__weighting": ["sif", "uniform"]}
    model = GridSearchCV(pipeline, grid, cv=2).fit(data.texts[0], data.labels).best_estimator_
    assert model[0].embeddings is data.inducer
    model = pickle.loads(pickle.dumps(model))
    for language, texts in zip(["source", "target", "third"], data.texts, strict=True):
        model.set_params(embeddingvectorizer__language=language)
        assert model.score(texts, data.labels) > 0.85


def test_a_grid_takes_frozen_inducers(data):
    pipeline = make_pipeline(EmbeddingVectorizer(), LogisticRegression())
    grid = {"embeddingvectorizer__embeddings": [FrozenEstimator(data.inducer), data.source]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(data.texts[0], data.labels)
    assert search.cv_results_["mean_test_score"].min() > 0.8


def test_a_clone_is_unfitted_and_independent(data):
    vectorizer = EmbeddingVectorizer(data.inducer).fit()
    twin = clone(vectorizer).set_params(language="target")
    assert vectorizer.language == "source"
    with pytest.raises(NotFittedError):
        twin.transform(["dog"])


def test_works_on_a_column_of_a_data_frame(data):
    vectorizer = EmbeddingVectorizer(data.inducer, pivot="target")
    frame = pd.DataFrame({"text": data.texts[0]})
    with config_context(transform_output="pandas"):
        table = make_column_transformer((vectorizer, "text")).fit_transform(frame)
    assert table.columns[0] == "embeddingvectorizer__aligned0"
    assert_allclose(table, vectorizer.fit_transform(data.texts[0]))


def test_warns_of_the_wrong_language(data):
    with pytest.warns(UserWarning, match="Only 0%.*language='source'"):
        vectorize(data.texts[1], data.inducer)


@pytest.mark.parametrize(
    ("texts", "message"),
    [("dog", "not a single value"), (["dog", None], "text 1 is None"), (np.eye(2), "one column")],
)
def test_refuses_what_is_no_list_of_texts(texts, message):
    with pytest.raises(ValueError, match=message):
        vectorize(texts)


def test_refuses_bad_parameters(data):
    for params, message in [
        ({"embeddings": None}, "must be a space or"),
        ({"embeddings": ProcrustesAligner()}, "must be a space or"),
        ({"embeddings": clone(data.inducer)}, "Fit the inducer first"),
        ({"embeddings": data.inducer, "language": "fr"}, "language must be one of"),
        ({"embeddings": np.eye(4)}, "no words"),
        ({"language": "target"}, "need an inducer"),
        ({"weighting": "idf"}, "weighting must be"),
        ({"smoothing": 0}, "smoothing must be"),
        ({"analyzer": "word"}, "analyzer must be"),
        ({"embeddings__max_iter": 1}, "never refitted"),
    ]:
        with pytest.raises(ValueError, match=message):
            EmbeddingVectorizer(SPACE).set_params(**params).fit()
