from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.stats import skew, spearmanr
from sklearn.preprocessing import normalize

from skprocrustes import datasets
from skprocrustes.datasets import load_demo, make_aligned_spaces


def mapped(data, words, translations):
    """The unit vectors of both spaces, after Procrustes on the given pairs."""
    X, Y = (normalize(s.vectors - s.vectors.mean(axis=0)) for s in (data.source, data.target))
    seed = X[data.source.lookup(words)], Y[data.target.lookup(translations)]
    return X @ orthogonal_procrustes(*seed)[0], Y


def test_noiseless_spaces_are_orthogonal_images():
    data = make_aligned_spaces(100, 8, n_spaces=3, noise=0, random_state=0)
    paired = [s.vectors[s.lookup(data.lexicon[:, i])] for i, s in enumerate(data.spaces)]
    for other in paired[1:]:
        assert not np.allclose(other, paired[0], atol=0.1)
        np.testing.assert_allclose(other @ other.T, paired[0] @ paired[0].T, atol=1e-5)


def test_neither_spelling_nor_row_gives_the_answer():
    data = make_aligned_spaces(random_state=0)
    assert not set(data.words) & set(data.translations)
    assert data.source.ordered and data.target.ordered
    rows = data.target.lookup(data.translations)
    assert (rows == np.arange(1000)).mean() < 0.05
    assert spearmanr(rows, np.arange(1000))[0] > 0.8


def test_random_state_fixes_the_result():
    first, again, other = (make_aligned_spaces(50, 4, random_state=seed) for seed in (1, 1, 2))
    assert first.words == again.words != other.words
    np.testing.assert_array_equal(first.target.vectors, again.target.vectors)


def test_self_learning_recovers_from_ten_pairs():
    data = make_aligned_spaces(random_state=0)
    words, translations = data.words[:10], data.translations[:10]
    for _ in range(15):
        X, Y = mapped(data, words, translations)
        words, translations = data.words, data.target.words[(X @ Y.T).argmax(axis=1)]
    assert np.mean(translations == np.array(data.translations)) > 0.95


def test_hubness_makes_hubs():
    def skewness(hubness):
        data = make_aligned_spaces(hubness=hubness, random_state=0)
        X, Y = mapped(data, data.words, data.translations)
        return skew(np.bincount(np.argsort(-X @ Y.T)[:, :10].ravel(), minlength=1000))

    assert skewness(1) > 1.3 * skewness(0)


@pytest.mark.parametrize("bad", [{"n_words": 0}, {"n_spaces": 1}, {"noise": -1}, {"hubness": "x"}])
def test_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        make_aligned_spaces(**bad)


@pytest.mark.parametrize("target", ["fr", "es"])
def test_demo_can_be_aligned(target):
    demo = load_demo(target)
    assert demo.target is demo.spaces[target] and "model-labelled" in demo.DESCR
    assert demo.source.lookup(demo.train_words + demo.test_words).min() >= 0
    assert demo.target.lookup(sum(demo.train_translations + demo.test_translations, [])).min() >= 0
    X, Y = mapped(demo, demo.train_words, [first for first, *_ in demo.train_translations])
    best = demo.target.words[(X[demo.source.lookup(demo.test_words)] @ Y.T).argmax(axis=1)]
    assert np.mean([b in gold for b, gold in zip(best, demo.test_translations, strict=True)]) > 0.3


def test_no_demo_test_word_is_in_a_seed():
    french, spanish = load_demo("fr"), load_demo("es")
    tested = {*french.test_words, *spanish.test_words}
    assert tested.isdisjoint(french.train_words + spanish.train_words)


def test_demo_is_small():
    files = Path(datasets.__file__).with_name("data").iterdir()
    assert sum(file.stat().st_size for file in files) < 5_000_000


def test_demo_names_its_languages():
    with pytest.raises(ValueError, match="'fr', 'es'"):
        load_demo("de")
