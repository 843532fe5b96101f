"""Measures of ranked lists of translations."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from scipy.stats import binomtest, skew

from .._core.samples import as_word_lists
from .._utils.validation import check_integer, check_number, check_option, check_same_length
from ..retrieval import first_right, precision_at, reciprocal_rank

Unknown = Literal["wrong", "ignore"]


def answer_ranks(y_true: Any, y_pred: Any, unknown: Unknown = "wrong") -> np.ndarray:
    """Return the place of each list's first right answer, from 1, or infinity."""
    check_option(unknown, "unknown", ["wrong", "ignore"])
    answers, lists = as_word_lists(y_true, "y_true"), as_word_lists(y_pred, "y_pred")
    check_same_length(y_true=answers, y_pred=lists)
    if unknown == "ignore":
        kept = [i for i, words in enumerate(lists) if answers[i] and words and words[0] is not None]
        answers, lists = [answers[i] for i in kept], [lists[i] for i in kept]
    if not lists:
        raise ValueError("There are no words to score.")
    number_of: dict[Any, int] = {}
    pairs = [
        (at, number_of.setdefault(word, len(number_of)))
        for at, words in enumerate(answers)
        for word in words
    ]
    found = np.full((len(lists), max(map(len, lists))), -1)
    for row, words in zip(found, lists, strict=True):
        row[: len(words)] = [number_of.get(word, -1) for word in words]
    return first_right(found, np.array(pairs, np.intp).reshape(-1, 2))


def precision_at_k(y_true: Any, y_pred: Any, k: int = 1, *, unknown: Unknown = "wrong") -> float:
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

    Returns
    -------
    float
        The share, from 0 to 1.

    Examples
    --------
    >>> from skprocrustes.metrics import precision_at_k
    >>> precision_at_k([{"chien"}, {"chat"}], [["chien", "loup"], ["rat", "chat"]], k=1)
    0.5
    """
    check_integer(k, "k", 1)
    return precision_at(answer_ranks(y_true, y_pred, unknown), k)


def mean_reciprocal_rank(y_true: Any, y_pred: Any, *, unknown: Unknown = "wrong") -> float:
    """Return the mean of one over the place of the first right translation, or 0 if unlisted.

    Parameters
    ----------
    y_true, y_pred, unknown
        As for :func:`precision_at_k`.

    Returns
    -------
    float
        The mean, from 0 to 1.
    """
    return reciprocal_rank(answer_ranks(y_true, y_pred, unknown))


def precision_interval(
    y_true: Any, y_pred: Any, k: int = 1, *, confidence: float = 0.95, unknown: Unknown = "wrong"
) -> tuple[float, float]:
    """Return Wilson's confidence interval for :func:`precision_at_k`, over the sample of words.

    Parameters
    ----------
    y_true, y_pred, k, unknown
        As for :func:`precision_at_k`.
    confidence : float, default=0.95
        The level of the interval.

    Returns
    -------
    low, high : float
        Its ends.
    """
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

    Parameters
    ----------
    y_true, y_pred, k
        As for :func:`precision_at_k`.
    ranks : array-like of shape (n_words,)
        Each source word's rank of frequency from 0, or -1 to leave it out.
    edges : sequence of int
        The ranks at which the bands meet.

    Returns
    -------
    structured ndarray
        The fields ``start``, ``stop``, ``n_words`` and ``precision``.
    """
    places, ranks = answer_ranks(y_true, y_pred), np.asarray(ranks)
    check_same_length(y_true=places, ranks=ranks)
    limits = [0, *(edge for edge in sorted(edges) if edge <= ranks.max()), ranks.max() + 1]
    rows = [
        (start, stop, inside.sum(), precision_at(places[inside], k))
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

    Parameters
    ----------
    neighbors : array-like of shape (n_queries, n_neighbors)
        The words that ``kneighbors`` returns.
    n_candidates : int
        The size of the target vocabulary.

    Returns
    -------
    float
        The larger it is, the more a few hubs crowd out the rest.
    """
    counts = occurrences(neighbors, n_candidates)
    return float(skew(counts)) if counts.std() else 0.0
