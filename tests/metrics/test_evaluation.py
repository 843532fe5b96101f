import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace, ProcrustesAligner, metrics
from skprocrustes.datasets import make_aligned_spaces


def aligned(order):
    return metrics.AlignedSpaces(
        EmbeddingSpace(np.eye(3), list("abc")), EmbeddingSpace(np.eye(3), list(order))
    )


def test_unknown_words_count_as_wrong_or_are_left_out_by_exact_match():
    test = ["a", "a", "B", "c", "z"], ["y", "x", "y", "absent", "x"]
    strict, published = (
        metrics.evaluate(aligned("xyz"), *test, unknown=u) for u in ("wrong", "ignore")
    )
    assert (strict.precision[1], strict.coverage, strict.n_words) == (0.5, 0.5, 4)
    assert (published.precision[1], published.coverage, published.n_words) == (1, 0.25, 1)
    assert metrics.coverage(*test, *map(aligned("xyz").space, ["source", "target"])) == 0.5


def test_exported_vectors_score_as_the_inducer_does(demo):
    model = BootstrapDictionaryInducer(demo.source, demo.target, max_iter=0, max_rank=500)
    model.fit(demo.train_words, demo.train_translations)
    test = demo.test_words, demo.test_translations
    spaces = [
        EmbeddingSpace(its_map.transform(space.vectors), space.words)
        for its_map, space in zip(model.maps_, (demo.source, demo.target), strict=True)
    ]
    report = metrics.evaluate(metrics.AlignedSpaces(*spaces), *test)
    assert report.precision == metrics.evaluate(model, *test).precision
    assert report.interval[0] < report.precision[1] == model.score(*test) < report.interval[1]
    assert report.precision[1] < metrics.procrustes_fit(demo.source, demo.target, *test) <= 1


def test_the_error_table_lists_what_any_model_gets_wrong():
    table = metrics.error_table(
        {"good": aligned("xyz"), "bad": aligned("xzy")}, list("abc"), list("xyy")
    )
    assert table.dtype.names == ("query", "gold", "good", "good right", "bad", "bad right")
    assert table.tolist() == [("c", "y", "z", False, "y", True), ("b", "y", "y", True, "z", False)]


def test_the_retrieval_scorer_ranks_the_whole_vocabulary_through_a_pipeline():
    data = make_aligned_spaces(2000, 20, noise=0.5, random_state=0)
    X, Y = (s.vectors[s.lookup(w[:300])] for s, w in zip(data.spaces, data.lexicon.T, strict=True))
    pipeline = make_pipeline(PCA(15), ProcrustesAligner())
    scorers = [metrics.make_retrieval_scorer(data.target, k) for k in (1, 2000)]
    own, whole, deep = (
        cross_val_score(pipeline, X, Y, scoring=s, n_jobs=2).mean() for s in (None, *scorers)
    )
    assert 0.1 < whole < own - 0.1 and deep == 1
    with pytest.raises(ValueError, match="among the candidates"):
        scorers[0](pipeline.fit(X, Y), X, Y + 1)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "scoring", [metrics.unsupervised_score, metrics.make_translation_scorer(5)]
)
def test_scorers_pick_the_better_model(toy, scoring):
    model = BootstrapDictionaryInducer(
        toy.source, toy.target, seed=None, reranker=None, refiner=None
    )
    search = GridSearchCV(model, {"max_iter": [0, 20]}, scoring=scoring, cv=2)
    assert search.fit(toy.words[:16], toy.translations[:16]).best_params_ == {"max_iter": 20}
