"""Scorers for `GridSearchCV` and `cross_val_score`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils import check_array

from .._core.dictionaries import read_pairs
from .._core.gold_lists import read_gold_list
from .._core.linalg import unit_rows
from .._core.maps import apply, project
from .._core.spaces import EmbeddingSpace, as_space
from .._utils.validation import FLOATS, as_vectors, check_integer
from ..retrieval import (
    CSLS,
    best_partners,
    make_metric,
    mutual_pairs,
    neighbourhood_overlap,
    precision_at,
    retrieval_ranks,
)
from ..search import ExactSearch
from ._evaluation import evaluate
from ._ranking import Unknown

SCORED_WORDS = 4000  # frequent words have the most reliable neighbours


def make_retrieval_scorer(candidates: Any, k: int = 1) -> Callable:
    """Return a scorer of an aligner's P@k among a whole vocabulary.

    Parameters
    ----------
    candidates : EmbeddingSpace or array-like
        The target vectors, of which each row of the scored ``y`` must be one.
    k : int, default=1
        How many neighbours count.

    Returns
    -------
    callable
        ``scorer(estimator, X, y)``, for an aligner or a ``Pipeline`` that ends in one.

    Examples
    --------
    >>> from sklearn.model_selection import cross_val_score
    >>> from skprocrustes import ProcrustesAligner
    >>> from skprocrustes.metrics import make_retrieval_scorer
    >>> import numpy as np
    >>> Y = np.random.default_rng(0).normal(size=(1000, 20))
    >>> scorer = make_retrieval_scorer(Y)
    >>> cross_val_score(ProcrustesAligner(), -Y[:90], Y[:90], scoring=scorer, cv=2)
    array([1., 1.])
    """
    check_integer(k, "k", 1)
    return partial(_score_retrieval, candidates=as_space(candidates), k=k)


def make_translation_scorer(k: int = 1, *, unknown: Unknown = "wrong") -> Callable:
    """Return a scorer of an inducer's P@k.

    Parameters
    ----------
    k : int, default=1
        How many translations count.
    unknown : {"wrong", "ignore"}, default="wrong"
        As for :func:`evaluate`.

    Returns
    -------
    callable
        ``scorer(estimator, X, y)``, for an inducer or a ``Pipeline`` that ends in one.
    """
    check_integer(k, "k", 1)
    return partial(_score_translation, k=k, unknown=unknown)


def unsupervised_score(estimator: Any, X: Any = None, y: Any = None) -> float:
    """Score an inducer's maps without a gold list.

    Mutual CSLS neighbours are found among the 4,000 most frequent words. The score is the share
    of their ten nearest neighbours, each within its own unmapped language, that are paired too.
    Unlike the mean cosine, it does not rise when a map merely squeezes the space.

    Parameters
    ----------
    estimator : fitted BootstrapDictionaryInducer
        Or a ``Pipeline`` that ends in one.
    X, y : ignored
        They let this function serve as ``scoring``.

    Returns
    -------
    float
        The share, from 0 to 1.
    """
    inducer, search = last_step(estimator), ExactSearch()
    spaces = inducer.space("source"), inducer.space("target")
    vectors = [space.vectors[space.most_frequent(SCORED_WORDS)] for space in spaces]
    A, B = map(project, inducer.maps_, vectors)
    pairs = mutual_pairs(*best_partners(CSLS(), A, B, search)[:2])
    x, y = (unit_rows(vectors[s][pairs[:, s]].astype(np.float32)) for s in (0, 1))
    return neighbourhood_overlap(
        unit_rows(x - x.mean(axis=0)), unit_rows(y - y.mean(axis=0)), search
    )


def last_step(estimator: Any) -> Any:
    return last_step(estimator[-1]) if isinstance(estimator, Pipeline) else estimator


def _score_translation(estimator: Any, X: Any, y: Any = None, *, k: int, unknown: Unknown) -> float:
    return evaluate(last_step(estimator), X, y, k=[k], unknown=unknown).precision[k]


def _score_retrieval(
    estimator: Any, X: Any, y: Any, *, candidates: EmbeddingSpace, k: int
) -> float:
    aligner = last_step(estimator)
    table = read_pairs(check_array(as_vectors(X), dtype=FLOATS), y)
    gold = read_gold_list(table, None, candidates, advice="Each must be among the candidates.")
    queries = np.asarray(estimator.transform(X))[np.unique(gold.positions, return_index=True)[1]]
    mapped = apply(aligner.maps_[1], candidates.vectors)
    metric, search = make_metric(aligner.metric), ExactSearch(aligner.n_jobs)
    return precision_at(retrieval_ranks(queries, mapped, gold.answers, metric, search, k), k)
