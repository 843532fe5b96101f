"""Aligners on rows that are not paired, and on numbers of any size."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

from skprocrustes import (
    AdaptiveAligner,
    EmbeddingSpace,
    GeneralizedProcrustesAligner,
    MeaningChangeDetector,
    ProcrustesAligner,
)
from skprocrustes.text import EmbeddingVectorizer

pytestmark = pytest.mark.filterwarnings("error")
X, NOISE = np.random.default_rng(0).normal(size=(2, 400, 8)) * np.linspace(1, 3, 8)
Y = X[:, ::-1]
ALIGNERS = [
    ProcrustesAligner(),
    ProcrustesAligner(scale=True),
    ProcrustesAligner(whiten=True, alpha=0),
    ProcrustesAligner(constraint=None, alpha=0),
    GeneralizedProcrustesAligner(),
    GeneralizedProcrustesAligner(scale=True, whiten=True, reweight=0.5),
    AdaptiveAligner(center=True),
]


@pytest.mark.parametrize("aligner", ALIGNERS[::2], ids=repr)
def test_rows_that_are_not_paired(aligner):
    aligner.fit(X, Y + 2 * NOISE)
    with pytest.warns(UserWarning, match="no better than chance"):
        aligner.fit(X, NOISE)
    with pytest.warns(UserWarning, match="out of step.*row after"):
        aligner.fit(X[1:], Y[:-1])


def test_a_smooth_time_series_is_not_out_of_step():
    walk = X.cumsum(axis=0)
    assert ProcrustesAligner().fit(walk, walk + 30 * NOISE).scale_ == 1


def test_the_unpaired_one_of_many_spaces_is_named():
    with pytest.warns(UserWarning, match="space 2"):
        GeneralizedProcrustesAligner().fit(X, np.stack([Y, NOISE], axis=1))


@pytest.mark.parametrize("aligner", ALIGNERS[::4], ids=repr)
def test_frames_in_another_order(aligner):
    first, second = pd.DataFrame(X[:10]), pd.DataFrame(Y[:10])
    clone(aligner).fit(first, second.set_axis(range(50, 60)))
    with pytest.warns(UserWarning, match="another order"):
        clone(aligner).fit(first, second[::-1])


@pytest.mark.parametrize("aligner", ALIGNERS, ids=repr)
@pytest.mark.parametrize(
    ("dtype", "size", "offset"),
    [("f4", 1e25, 0), ("f4", 1e-25, 0), ("f8", 1e200, 0), ("f8", 1e-200, 0), ("f8", 1, 1e8)],
)
def test_numbers_of_any_size(aligner, dtype, size, offset):
    x, y = (size * X + offset).astype(dtype), (size * Y - offset).astype(dtype)
    assert aligner.fit(x[:300], y[:300]).score(x[300:], y[300:]) > 0.97
    ours, theirs = aligner.transform(x), aligner.maps_[1].transform(y)
    assert_allclose(ours, theirs, rtol=0, atol=0.02 * abs(theirs - theirs[0]).max())


def test_batches_of_huge_numbers_and_their_scale():
    aligner = ProcrustesAligner(scale=True).partial_fit(1e100 * X[:200], 1e-100 * Y[:200])
    assert_allclose(aligner.partial_fit(1e100 * X[200:], 1e-100 * Y[200:]).scale_, 1e-200)
    general = GeneralizedProcrustesAligner().fit(1e200 * X, 1e200 * Y)
    assert_allclose(general.consensus_ / 1e200, general.transform(1e200 * X) / 1e200, atol=1e-6)


def test_the_change_detector_needs_a_stable_majority():
    moved = Y.copy()
    moved[:120] = NOISE[:120, ::-1]
    assert MeaningChangeDetector().fit(X + 1e4, moved).distances_[-250:].max() < 0.05
    moved[:320] = NOISE[:320, ::-1]
    with pytest.warns(UserWarning, match="no stable majority"):
        MeaningChangeDetector().fit(X, moved)


def test_the_vectorizer_names_texts_without_a_known_word():
    vectorizer = EmbeddingVectorizer(EmbeddingSpace([[1.0, 0], [0, 0]], ["dog", "pad"])).fit()
    with pytest.warns(UserWarning, match="2 of 3 texts.*first is text 1"):
        assert vectorizer.transform(["dog", "pad", "cat"]).tolist() == [[1, 0], [0, 0], [0, 0]]
