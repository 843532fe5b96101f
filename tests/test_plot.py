import io
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace, Support
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.metrics import AlignedSpaces, procrustes_fit
from skprocrustes.plot import (
    AlignmentDisplay,
    HistoryDisplay,
    HubnessDisplay,
    PrecisionCoverageDisplay,
    ProcrustesFitDisplay,
    ReliabilityDisplay,
)

pyplot = pytest.importorskip("matplotlib.pyplot")
pyplot.switch_backend("agg")

DATA = make_aligned_spaces(400, 16, n_spaces=3, noise=0.5, hubness=0.5, random_state=0)
TRAIN = DATA.words[:150], DATA.translations[:150]
TEST = DATA.words[150:], DATA.translations[150:]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def model():
    return BootstrapDictionaryInducer.from_paper(DATA.source, DATA.target, max_iter=3).fit(*TRAIN)


def texts(artists):
    return [artist.get_text() for artist in artists]


def test_alignment_tells_found_from_missed_and_from_unchecked(model):
    words, wrong = DATA.words[150:170], DATA.translations[150:170].copy()
    wrong[:2] = wrong[1::-1]
    display = AlignmentDisplay.from_estimator(model, words, wrong)
    assert_array_equal(display.found, model.predict(words) == wrong)
    assert (
        sum(line.get_linestyle() == "--" for line in display.ax_[1].lines)
        == (~display.found).sum()
        >= 2
    )
    display = AlignmentDisplay.from_estimator(model, words)
    assert display.found is None
    assert "predicted, unchecked" in texts(display.ax_[0].get_legend().get_texts())


def test_reliability_sets_precision_beside_probability(model):
    reranked = BootstrapDictionaryInducer(DATA.source, DATA.target, max_iter=1).fit(*TRAIN)
    display = ReliabilityDisplay.from_estimator(reranked, *TEST, n_bins=4)
    chances, found = (part[:, 0] for part in reranked.kneighbors(TEST[0], 1))
    sure = chances >= 0.75
    assert (display.n_words[-1], display.n_words.sum()) == (sure.sum(), len(sure))
    assert_allclose(display.precision[-1], (found == TEST[1])[sure].mean())
    assert_allclose(display.probability[-1], chances[sure].mean(), rtol=1e-5)
    with pytest.raises(ValueError, match="no reranker"):
        ReliabilityDisplay.from_estimator(model, *TEST)


def test_alignment_brings_pairs_together(model):
    display = AlignmentDisplay.from_estimator(model, *TEST, max_pairs=8)
    assert_array_equal(display.pairs, DATA.lexicon[150:158, :2])
    before, after = (
        np.linalg.norm(points[:, 0] - points[:, 1], axis=1).mean()
        for points in (display.before, display.after)
    )
    assert after < before / 2
    for ax, points in zip(display.ax_, (display.before, display.after), strict=True):
        assert texts(ax.texts) == display.pairs.ravel().tolist()
        assert_allclose([text.xy for text in ax.texts], points.reshape(-1, 2))


def test_alignment_predicts_and_skips_unknown_words_at_unequal_widths():
    wide = EmbeddingSpace(np.tile(DATA.target.vectors, 2), DATA.target.words)
    inducer = BootstrapDictionaryInducer(DATA.source, wide, max_iter=0).fit(*TRAIN)
    words = DATA.words[:3]
    display = AlignmentDisplay.from_estimator(inducer, ["unheard", *words])
    assert_array_equal(display.pairs.T, [words, inducer.predict(words)])


def test_history_compares_fits_and_marks_the_end_of_joint_training(model):
    support = [Support(DATA.spaces[2], DATA.lexicon[:150, ::2], joint_epochs=2)]
    joint = BootstrapDictionaryInducer.from_paper(DATA.source, DATA.target, "gpa", max_iter=4)
    joint.set_params(support=support).fit(*TRAIN)
    first = HistoryDisplay.from_estimator(model, name="GPA")
    second = HistoryDisplay.from_estimator(joint, name="MGPA+", ax=first.ax_)
    for ax, field in zip(second.ax_, ["dictionary_size", "criterion"], strict=True):
        assert_array_equal(ax.lines[0].get_ydata(), model.history_[field])
        assert_array_equal(ax.lines[1].get_ydata(), joint.history_[field])
        assert [line.get_xdata()[0] for line in ax.lines[2:]] == [2.5]
    assert texts(first.ax_[0].get_legend().texts) == ["GPA", "MGPA+"]


def test_procrustes_fit(model):
    display = ProcrustesFitDisplay.from_estimators({"a-b": model}, {"a-b": TEST})
    circles, crosses = (line.get_ydata().tolist() for line in display.ax_.lines)
    assert circles == [procrustes_fit(DATA.source, DATA.target, *TEST)]
    assert crosses == [pytest.approx(model.score(*TEST))]


def test_hubness_counts_the_models_neighbours(model):
    display = HubnessDisplay.from_estimator(model, n_neighbors=5)
    counts = np.unique(model.kneighbors(DATA.words, 5)[1], return_counts=True)[1]
    assert sorted(filter(None, display.occurrences["csls"])) == sorted(counts)
    assert display.occurrences["cosine"].std() > display.occurrences["csls"].std()
    sizes, heights = display.ax_.lines[1].get_data()
    assert heights.tolist() == [(counts >= size).sum() for size in sizes]


def test_precision_against_coverage(model):
    words, translations = [*TEST[0], "unheard"], [*TEST[1], "inouï"]
    display = PrecisionCoverageDisplay.from_estimator(model, words, translations)
    scores, found = model.kneighbors(TEST[0], 1)
    for at in 0, 100, -1:
        kept = scores[:, 0] >= display.thresholds[at]
        right = found[kept, 0] == np.array(TEST[1])[kept]
        assert_allclose(display.ax_.lines[0].get_xydata()[at], [kept.sum() / 251, right.mean()])


def test_equal_scores_make_one_point():
    source, target = (EmbeddingSpace(np.eye(2), words) for words in (["a", "b"], ["x", "y"]))
    aligned = AlignedSpaces(source, target)
    display = PrecisionCoverageDisplay.from_estimator(aligned, ["a", "b"], ["x", "x"])
    assert (display.coverage.tolist(), display.precision.tolist()) == ([1], [0.5])


def test_words_and_names_stay_text():
    name, points = r"_$\no_such_formula$", np.arange(8.0).reshape(2, 2, 2)
    for display in [
        AlignmentDisplay(before=points, after=points, pairs=np.full((2, 2), name)),
        HistoryDisplay(dictionary_size=[1], criterion=[1], name=name),
        ProcrustesFitDisplay(names=[name], fit=[1], precision=[1]),
        HubnessDisplay(occurrences={name: [1, 2]}),
        PrecisionCoverageDisplay(coverage=[1], precision=[1], thresholds=[1], name=name),
    ]:
        figure = display.plot().figure_
        figure.savefig(io.BytesIO(), dpi=20)  # would raise on a bad formula
        assert name in texts(figure.findobj(pyplot.Text))


def test_bad_input_is_explained(model):
    paired = BootstrapDictionaryInducer().fit(DATA.source.vectors, DATA.source.vectors)
    for draw, message in [
        (lambda: AlignmentDisplay.from_estimator(model, ["unheard"]), "needs two"),
        (lambda: HistoryDisplay.from_estimator(model, ax=pyplot.gca()), "2 matplotlib axes"),
        (lambda: HistoryDisplay.from_estimator(paired), "no history"),
        (lambda: ProcrustesFitDisplay.from_estimators({"a": model}, {}), "model 'a'"),
        (lambda: HubnessDisplay.from_estimator(model, metrics=["euclid"]), "metric must be"),
        (lambda: PrecisionCoverageDisplay.from_estimator(model, ["x"], ["y"]), "None of the"),
    ]:
        with pytest.raises(ValueError, match=message):
            draw()
    with pytest.raises(NotFittedError):
        HistoryDisplay.from_estimator(BootstrapDictionaryInducer())


def test_without_matplotlib(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match="pip install matplotlib"):
        HistoryDisplay.from_estimator(model)
