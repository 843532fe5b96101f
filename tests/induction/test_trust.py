"""The verdict, the given pairs, and what is said of them."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold, cross_val_score

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, load_model, save_model
from skprocrustes.datasets import make_aligned_spaces

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def noisy():
    return make_aligned_spaces(1500, 24, noise=0.5, random_state=0)


def related(toy):
    """Return the source's vectors, and the target's under words that are copies or cognates."""
    words = [word if i % 2 else f"{word}e" for i, word in enumerate(toy.words)]
    return toy.target.vectors[toy.target.lookup(toy.translations)], words


def test_a_failed_model_says_so_and_is_never_sure(toy, tmp_path):
    unrelated = make_aligned_spaces(600, 24, random_state=1).source.vectors
    model = Inducer(toy.source, EmbeddingSpace(unrelated, toy.target.words))
    with pytest.warns(ConvergenceWarning, match="shuffled ones.*sorted apart"):
        model.fit(toy.lexicon[:550, :2])
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert model.aligned_ is loaded.aligned_ is False
    assert loaded.kneighbors(toy.words)[0].max() <= np.float32(0.1)
    assert len(loaded.induce_dictionary(0.5)) == 0


@pytest.mark.parametrize(("shift", "n_pairs"), [(1, 0), (-2, 0), (1, 99)])
def test_words_out_of_step_with_their_vectors(toy, shift, n_pairs):
    vectors, words = related(toy)
    seed = (toy.words[:n_pairs], words[:n_pairs]) if n_pairs else ()
    model = Inducer(toy.source, EmbeddingSpace(np.roll(vectors, shift, axis=0), words), max_iter=1)
    with pytest.warns(ConvergenceWarning, match=f"out of step.* {abs(shift)} row"):
        assert not model.fit(*seed).aligned_


def test_words_in_another_order_than_their_vectors(toy):
    vectors, words = related(toy)
    assert Inducer(toy.source, EmbeddingSpace(vectors, words), max_iter=1).fit().aligned_
    with pytest.warns(ConvergenceWarning, match="spelled alike.*unrelated"):
        Inducer(toy.source, EmbeddingSpace(vectors[::-1], words), max_iter=1).fit()


@pytest.mark.parametrize("n_words", [12, 49])
def test_tiny_vocabularies_are_judged_too(n_words):
    X, Y = np.random.default_rng(0).normal(size=(2, n_words, 100))
    with pytest.warns(ConvergenceWarning):
        assert not Inducer(X, Y).fit().aligned_
    assert Inducer(X[:, :3], -X[:, :3]).fit(*[np.arange(8)] * 2).aligned_


def test_paired_rows_are_judged_too():
    X, Y = np.random.default_rng(0).normal(size=(2, 200, 8))
    assert Inducer().fit(X, X + Y).aligned_
    with pytest.warns(ConvergenceWarning, match="no better than chance"):
        assert not Inducer().fit(X, Y).aligned_


@pytest.mark.parametrize("reranker", [None, "auto"])
def test_given_translations_come_first_in_their_order(toy, reranker):
    own = [toy.translations[500], toy.translations[400]]
    seed = dict(toy.lexicon[:200, :2]) | {toy.words[0]: own}
    model = Inducer(toy.source, toy.target, reranker=reranker).fit(seed)
    scores, found = model.kneighbors(toy.words[:1], 4)
    assert found[0, :3].tolist() == [*own, toy.translations[0]] and (np.diff(scores) <= 0).all()
    assert model.predict(own[:1], source="target", target="source") == toy.words[:1]
    assert model.score(seed) == 1
    assert model.score(toy.lexicon[:1, :2]) == 1  # the two that the test list lacks are passed over
    paper = Inducer.from_paper(toy.source, toy.target).fit(seed)
    assert paper.predict(toy.words[:1]) == toy.translations[:1]


def test_folds_of_single_pairs_score_as_folds_of_words_do(toy):
    synonyms = [f"{word}2" for word in toy.target]
    noise = np.random.default_rng(0).normal(0, 0.01, toy.target.vectors.shape)
    target = EmbeddingSpace(
        np.vstack([toy.target.vectors, toy.target.vectors + noise]), [*toy.target, *synonyms]
    )
    X, y = (
        np.repeat(toy.words[:200], 2),
        [t + end for t in toy.translations[:200] for end in ("", "2")],
    )
    model, folds = Inducer(toy.source, target, max_iter=0), KFold(shuffle=True, random_state=0)
    assert cross_val_score(model, X, y, cv=folds).mean() > 0.95


def test_wrong_pairs_are_suspected_and_do_not_deflate_the_probabilities(noisy):
    clean, seed = noisy.lexicon[:1000], noisy.lexicon[:1000].copy()
    seed[::5, 1] = np.roll(seed[::5, 1], 1)
    models = [Inducer(*noisy.spaces).fit(pairs) for pairs in (clean, seed)]
    table = models[1].suspect_pairs_
    assert len(table) == 1000 and (np.diff(table["plausibility"]) >= 0).all()
    assert np.isin(table["source"][:200], seed[::5, 0]).mean() > 0.85
    sure, shaken = (model.kneighbors(noisy.words[1000:], 1)[0].mean() for model in models)
    assert abs(sure - shaken) < 0.06


def test_a_mostly_wrong_list_draws_a_warning(toy):
    vectors, words = related(toy)
    model = Inducer(toy.source, EmbeddingSpace(vectors, words))
    with pytest.warns(UserWarning, match="mostly wrong"):
        model.fit(toy.words[:150], sorted(words[:150]))
    assert model.aligned_ and model.kneighbors(toy.words[:150], 1)[0].max() < 0.5


@pytest.mark.parametrize("by_alphabet", [False, True])
def test_real_columns_that_were_sorted_apart_draw_a_warning(demo, by_alphabet):
    words = sorted(demo.train_words) if by_alphabet else demo.train_words
    model = Inducer(demo.source, demo.target, max_rank=4000, max_iter=1)
    with pytest.warns(UserWarning, match="sorted apart"):
        model.set_params(refiner=None, reranker=None).fit(words, sorted(demo.train_translations))


def test_swapped_columns_draw_a_warning_even_where_most_pairs_match(toy):
    vectors, words = related(toy)
    pairs = [(words[i], toy.words[i]) for i in range(300) if i % 2 or i % 3 == 0]
    with pytest.warns(UserWarning, match="swapped"):
        Inducer(toy.source, EmbeddingSpace(vectors, words), max_iter=0).fit(pairs)


def test_a_zero_vector_is_a_missing_word(toy):
    X, Y = toy.source.vectors.copy(), related(toy)[0]
    X[-2:], Y[-4:-2] = 0, 0
    model = Inducer(X, Y).fit(np.arange(300), np.arange(300))
    assert model.predict(np.arange(595, 600))[[0, 3, 4]].tolist() == [595, None, None]
    assert model.predict(X[-1:]).tolist() == [None]
    assert not np.isin(model.kneighbors(np.arange(598), 20)[1], [596, 597]).any()
    assert model.dictionary_.max() < 596


@pytest.mark.parametrize("anchor", [None, "target"])
@pytest.mark.parametrize(("size", "offset"), [(1, 10), (1, 1e8), (1e200, 0), (1e-200, 0)])
def test_clouds_of_any_size_and_place(size, offset, anchor):
    random = np.random.default_rng(0)
    points = size * random.normal(size=(300, 5)) * np.linspace(1, 2, 5)
    X, Y = points + offset, points[:, ::-1] - offset * random.normal(size=5)
    model = Inducer(X, Y, anchor=anchor, reranker=None).fit(np.arange(100), np.arange(100))
    assert model.score(np.arange(100, 300), np.arange(100, 300)) > 0.9
    if anchor:
        assert_array_equal(model.maps_[1].transform(Y), Y)


def test_a_list_of_frequent_answers_does_not_teach_that_answers_are_frequent():
    data = make_aligned_spaces(2000, 20, noise=0.55, random_state=0)
    order = np.argsort(data.target.lookup(data.translations))
    train, test = data.lexicon[order[:700]], data.lexicon[order[1400:]]
    plain, reranked = (Inducer(*data.spaces, reranker=r).fit(train) for r in (None, "auto"))
    assert reranked.score(test) >= plain.score(test) - 0.01


def test_chinese_aligns_from_25_pairs(real):
    model = Inducer(real("en", "pretrained"), real("zh", "pretrained"), max_iter=1)
    model.set_params(refiner=None, reranker=None)
    model.fit(*real("zh.train25", "pretrained"))
    assert model.aligned_ and model.score(*real("zh.test", "pretrained")) > 0.3
