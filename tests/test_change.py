"""MeaningChangeDetector on planted changes."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cosine
from scipy.stats import ortho_group
from sklearn import config_context
from sklearn.base import clone

from skprocrustes import EmbeddingSpace, MeaningChangeDetector, ProcrustesAligner
from skprocrustes.datasets import load_demo, make_aligned_spaces


@pytest.fixture(scope="module")
def spaces():
    """One vocabulary in two orders, in which words 10 and 20 have traded meanings."""
    data = make_aligned_spaces(500, 10, random_state=0)
    rows = data.target.lookup(data.translations)
    rows[[10, 20]] = rows[[20, 10]]
    return data.source, EmbeddingSpace(data.target.vectors[rows[::-1]], data.words[::-1])


def test_finds_changes_planted_in_real_vectors():
    demo, rng = load_demo(), np.random.default_rng(0)
    words, before = demo.source.words[:3000], demo.source.vectors[:3000]
    after = before + rng.normal(size=before.shape) * before.std(axis=0)
    planted, donors = rng.choice(len(words), (2, 50), replace=False)
    after[planted] = after[donors]
    after = after @ ortho_group.rvs(200, random_state=0)[:, :150]
    detector = MeaningChangeDetector().fit(*(EmbeddingSpace(Z, words) for Z in (before, after)))
    assert np.isin(words[planted], detector.words_[:100]).sum() >= 45


@pytest.mark.parametrize("aligner", ["auto", ProcrustesAligner()])
def test_changed_words_do_not_bend_the_maps(aligner):
    before = np.random.default_rng(0).normal(size=(1000, 10))
    after = before.copy()
    after[:300] = before[:300] @ ortho_group.rvs(10, random_state=0)  # all pull the same way
    robust, plain = (
        MeaningChangeDetector(aligner, max_iter=max_iter).fit(before, after) for max_iter in (10, 1)
    )
    assert set(robust.words_[:300]) == set(range(300))
    assert not robust.inlier_mask_[:300].any()
    assert robust.distances_[300:].mean() < plain.distances_[300:].mean() / 10


def test_distances_come_from_the_maps(spaces):
    with config_context(transform_output="pandas"):
        detector = pickle.loads(pickle.dumps(clone(MeaningChangeDetector()).fit(*spaces)))
    changed = detector.most_changed(2)
    assert set(changed) == set(spaces[0].words[[10, 20]])
    assert (np.diff(detector.distances_) <= 0).all()
    for word, distance in changed.items():
        sides = zip(detector.maps_, spaces, strict=True)
        images = [its_map.transform([space[word]])[0] for its_map, space in sides]
        assert distance == pytest.approx(cosine(*images), abs=1e-5)


def test_a_space_does_not_differ_from_itself(spaces):
    detector = MeaningChangeDetector().fit(spaces[0], spaces[0])
    assert_allclose(detector.distances_, 0, atol=1e-5)
    assert detector.inlier_mask_.all()


def test_compares_the_words_that_are_frequent_in_both(spaces):
    found = MeaningChangeDetector(max_words=30).fit(*spaces).words_
    assert set(found) == set(spaces[0].words[235:265])


def test_skips_words_that_one_space_lacks(spaces):
    vectors = spaces[0].vectors[:100].copy()
    vectors[0] = 0
    found = MeaningChangeDetector().fit(EmbeddingSpace(vectors, spaces[0].words[:100]), spaces[1])
    assert_array_equal(np.sort(found.words_), np.sort(spaces[0].words[1:100]))


def test_refuses_too_few_shared_words(spaces):
    with pytest.raises(ValueError, match="0 shared words are too few"):
        MeaningChangeDetector().fit(spaces[0], spaces[0].vectors)


@pytest.mark.parametrize("name", ["aligner", "max_words", "threshold", "max_iter"])
def test_refuses_bad_parameters(spaces, name):
    with pytest.raises(ValueError, match=f"{name} must be"):
        MeaningChangeDetector(**{name: -1}).fit(*spaces)
