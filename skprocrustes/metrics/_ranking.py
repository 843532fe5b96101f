"""Measures of ranked lists of translations."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import binomtest, skew

from .._core.dictionaries import as_word_lists
from .._utils.validation import check_integer, check_number, check_option, check_same_length


def answer_ranks(y_true: Any, y_pred: Any, unknown: str = "wrong") -> np.ndarray:
    """Return the place of each list's first right answer, from 1, or infinity."""
    check_option(unknown, "unknown", ["wrong", "ignore"])
    answers, lists = as_word_lists(y_true, "y_true"), as_word_lists(y_pred, "y_pred")
    check_same_length(y_true=answers, y_pred=lists)
    ranks = [
        next((place for place, word in enumerate(ranked, 1) if word in right), np.inf)
        for right, ranked in zip(answers, lists, strict=True)
        if unknown == "wrong" or (right and ranked and ranked[0] is not None)
    ]
    if not ranks:
        raise ValueError("There are no words to score.")
    return np.array(ranks, dtype=np.float64)


def precision_at_k(y_true: Any, y_pred: Any, k: int = 1, *, unknown: str = "wrong") -> float:
    """Return the share of words with a right translation among their first ``k``.

    Parameters
    ----------
    y_true : sequence
        For each word, its translation or a collection of them.
    y_pred : sequence
        For each word, a prediction or a list of them, best first: what ``predict`` returns,
        or the words that ``kneighbors`` does.
    k : int, default=1
        How many predictions count.
    unknown : {"wrong", "ignore"}, default="wrong"
        What to do with a word whose prediction is ``None`` or that has no translation.

    Examples
    --------
    >>> from skprocrustes.metrics import precision_at_k
    >>> precision_at_k([{"chien"}, {"chat"}], [["chien", "loup"], ["rat", "chat"]], k=1)
    0.5
    """
    check_integer(k, "k", 1)
    return float((answer_ranks(y_true, y_pred, unknown) <= k).mean())


def mean_reciprocal_rank(y_true: Any, y_pred: Any, *, unknown: str = "wrong") -> float:
    """Return the mean of one over the place of the first right translation, or 0 if unlisted.

    The parameters are those of :func:`precision_at_k`.
    """
    return float((1 / answer_ranks(y_true, y_pred, unknown)).mean())


def precision_interval(
    y_true: Any, y_pred: Any, k: int = 1, *, confidence: float = 0.95, unknown: str = "wrong"
) -> tuple[float, float]:
    """Return Wilson's confidence interval for :func:`precision_at_k`, over the sample of words."""
    check_integer(k, "k", 1)
    check_number(confidence, "confidence", 0, 1)
    hits = answer_ranks(y_true, y_pred, unknown) <= k
    low, high = binomtest(int(hits.sum()), len(hits)).proportion_ci(confidence, "wilson")
    return float(low), float(high)


def precision_by_frequency(
    y_true: Any,
    y_pred: Any,
    ranks: Any,
    k: int = 1,
    *,
    edges: Sequence[int] = (1000, 5000, 10_000, 20_000, 50_000),
) -> np.ndarray:
    """Return :func:`precision_at_k` for each band of frequency rank that has words.

    ``ranks`` holds each source word's rank from 0, or -1 to leave it out, and ``edges`` where
    the bands meet. The result is a structured array with the fields ``start``, ``stop``,
    ``n_words`` and ``precision``.
    """
    hits, ranks = answer_ranks(y_true, y_pred) <= k, np.asarray(ranks)
    check_same_length(y_true=hits, ranks=ranks)
    limits = [0, *(edge for edge in sorted(edges) if edge <= ranks.max()), ranks.max() + 1]
    rows = [
        (start, stop, inside.sum(), hits[inside].mean())
        for start, stop in zip(limits, limits[1:], strict=False)
        if (inside := (start <= ranks) & (ranks < stop)).any()
    ]
    return np.array(rows, [("start", int), ("stop", int), ("n_words", int), ("precision", float)])


def occurrences(neighbors: Any, n_candidates: int) -> np.ndarray:
    """Count the lists that each candidate is in, with zeros for those in none."""
    listed = [word for word in np.ravel(neighbors).tolist() if word is not None]
    counts = np.unique(listed, return_counts=True)[1]
    check_integer(n_candidates, "n_candidates", len(counts))
    return np.pad(counts, (0, n_candidates - len(counts)))


def hubness(neighbors: Any, n_candidates: int) -> float:
    """Return the skewness of how often each candidate is a neighbour.

    ``neighbors`` holds the words that ``kneighbors`` returns, and ``n_candidates`` is the size
    of the target vocabulary. The larger the result, the more a few hubs crowd out the rest.
    """
    counts = occurrences(neighbors, n_candidates)
    return float(skew(counts)) if counts.std() else 0.0
