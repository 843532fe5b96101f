"""Any two of a model's languages are reranked and calibrated."""

import numpy as np
import pytest

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, ShortlistReranker, Support
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.induction import DictionaryEvidence
from skprocrustes.metrics import AlignedSpaces, evaluate

NAMES = "en", "fr", "es"


@pytest.fixture(scope="module")
def related():
    """Return noisy spaces and their lexicon, in which every other translation is a cognate."""
    data = make_aligned_spaces(900, 16, n_spaces=3, noise=0.5, random_state=0)
    lexicon = data.lexicon.astype(object)
    lexicon[::2] = lexicon[::2, :1] + np.array(["", "e", "o"], object)
    spaces = [
        EmbeddingSpace(space.vectors, new[np.argsort(space.lookup(old))])
        for space, old, new in zip(data.spaces, data.lexicon.T, lexicon.T, strict=True)
    ]
    return spaces, lexicon


@pytest.fixture(scope="module")
def model(related):
    spaces, lexicon = related
    support = [Support(spaces[2], lexicon[:450, ::2])]
    return Inducer(*spaces[:2], support=support, names=NAMES).fit(lexicon[:450, :2])


@pytest.mark.parametrize(("source", "target"), [(1, 0), (0, 2), (2, 0), (1, 2), (2, 1)])
def test_every_direction_beats_the_maps_and_is_calibrated(model, related, source, target):
    spaces, lexicon = related
    test, both = lexicon[450:, [source, target]], {"source": NAMES[source], "target": NAMES[target]}
    mapped = [
        EmbeddingSpace(model.maps_[i].transform(spaces[i].vectors), spaces[i].words)
        for i in (source, target)
    ]
    precision = evaluate(model, test, **both).precision[1]
    assert precision == model.score(test, **both)
    assert precision > evaluate(AlignedSpaces(*mapped), test).precision[1] + 0.03
    assert abs(model.kneighbors(test[:, 0], 1, **both)[0].mean() - precision) < 0.1
    table = model.induce_dictionary(0.9, **both)
    assert np.mean([dict(lexicon[:, [source, target]])[s] == t for s, t, _ in table]) > 0.9


def test_joint_spaces_carry_the_letters(model, related):
    spaces, lexicon = related
    joint = model.joint_space("fr", other="es"), model.joint_space("es", other="fr")
    mapped = [
        EmbeddingSpace(model.maps_[i].transform(spaces[i].vectors), spaces[i].words) for i in (1, 2)
    ]
    with_letters, without = (
        evaluate(AlignedSpaces(*pair), lexicon[450:, 1:]).precision[1] for pair in (joint, mapped)
    )
    assert with_letters > without + 0.05


def test_one_direction_alone(related):
    spaces, lexicon = related
    model = Inducer(*spaces[:2], reranker=ShortlistReranker(directions="forward"), max_iter=1)
    assert model.fit(lexicon[:99, :2]).reranks() and not model.reranks("target", "source")
    with pytest.raises(ValueError, match="off in this direction"):
        model.induce_dictionary(source="target", target="source")


@pytest.mark.parametrize("names", ["en", ["en"], ["en", "en"], ["target", "fr"]])
def test_bad_names(toy, names):
    with pytest.raises(ValueError, match="name"):
        Inducer(toy.source, toy.target, names=names).fit()


@pytest.mark.parametrize("n_pairs", [60, 450])
def test_likely_pairs_are_evidence_both_ways(related, n_pairs):
    spaces, lexicon = related
    likely = lexicon[:, :2].copy()
    likely[::5, 1] = np.roll(likely[::5, 1], 1)
    plain, helped = (
        Inducer(*spaces[:2], reranker=ShortlistReranker(evidence=own)).fit(lexicon[:n_pairs, :2])
        for own in ([], [DictionaryEvidence(likely)])
    )
    for a, b in (0, 1), (1, 0):
        scores = [m.score(lexicon[450:, [a, b]], source=a, target=b) for m in (plain, helped)]
        assert scores[1] > scores[0] + 0.04
