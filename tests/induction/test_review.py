"""Rejected pairs, suggestions, and guesses for unknown words."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, load_model, save_model
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.metrics import evaluate

pytestmark = pytest.mark.filterwarnings("error")
DATA = make_aligned_spaces(800, 16, noise=0.5, random_state=0)
TRAIN, TEST = DATA.lexicon[:350], DATA.lexicon[350:]


@pytest.fixture(scope="module")
def model():
    return Inducer(*DATA.spaces, handle_unknown="guess").fit(TRAIN)


@pytest.mark.parametrize("reranker", ["auto", None])
def test_rejected_pairs_never_come_back(reranker, tmp_path):
    rejected = np.vstack([TEST[:20], TRAIN[:2]])
    model = Inducer(*DATA.spaces, reranker=reranker).fit(TRAIN, rejected=rejected)
    save_model(model, tmp_path / "model")
    model = load_model(tmp_path / "model")
    for a, b in (0, 1), (1, 0):
        found = model.kneighbors(rejected[:, a], 60, source=a, target=b)[1]
        assert not (found == rejected[:, b, None]).any() and None not in found
    listed = model.dictionary_.tolist()
    listed += [[*pair[:2]] for pair in model.induce_dictionary(0).tolist()] if reranker else []
    assert not any(pair in listed for pair in rejected.tolist())


def test_rejections_teach_the_reranker():
    """Copies here are false friends, of which the given pairs show nothing."""
    friends = TEST[::2, 0]
    vectors = DATA.source.vectors[DATA.source.lookup(friends)]
    plain = Inducer(*DATA.spaces, reranker=None, anchor="target").fit(TRAIN)
    target = EmbeddingSpace(
        np.vstack([DATA.target.vectors, plain.transform(vectors)]), [*DATA.target, *friends]
    )
    copied = [
        (Inducer(DATA.source, target).fit(TRAIN, rejected=wrong).predict(friends[150:]))
        == friends[150:]
        for wrong in (None, np.column_stack([friends[:150]] * 2))
    ]
    assert copied[1].mean() < copied[0].mean() - 0.3


def test_suggestions_are_doubtful_and_new(model):
    words = model.suggest(40)
    assert len(set(words)) == 40 and not set(words) & set(TRAIN[:, 0])
    assert model.score(TEST[np.isin(TEST[:, 0], words)]) < model.score(TEST) - 0.1
    assert_equal(model.suggest(10), words[:10])
    assert set(model.suggest(99, among=DATA.words[345:355])) == set(DATA.words[350:355])


def test_unknown_forms_and_phrases_are_guessed(model):
    words = TEST[:100, 0].astype(object)
    known = model.predict(words)
    for forms in words + "s", "l'" + words, words + " " + words:
        assert (model.predict(forms) == known).mean() > 0.8
    assert model.kneighbors(words + "s", 1)[0].mean() < model.kneighbors(words, 1)[0].mean()
    assert model.predict(["", "?!", "0123456"]).tolist() == [None] * 3
    assert_allclose(model.transform("l'" + words), model.transform(words), atol=1e-5)
    test = words + "s", TEST[:100, 1]
    assert evaluate(model, *test).precision[1] == model.score(*test) > 0.4


def test_a_guess_does_not_depend_on_the_batch(model):
    forms = TEST[:9, 0].astype(object) + "s"
    scores, words = model.kneighbors([*forms, TEST[0, 0]])
    assert_equal(model.kneighbors(forms[3:4]), (scores[3:4], words[3:4]))
