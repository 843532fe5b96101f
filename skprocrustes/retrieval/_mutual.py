"""Every word's best partner in the other vocabulary, in both directions at once."""

from typing import Any

import numpy as np

from ..search import Carried, best_listed, top_k_both
from ._penalties import CSLS, half_mean, penalties


def best_partners(
    metric: Any, A: np.ndarray, B: np.ndarray, search: Any, lists: Carried | None = None
) -> tuple:
    """Return each side's best partners under the metric, and the cosines of `A`'s."""
    if type(metric) is CSLS:
        ahead, behind = top_k_both(search, A, B, metric.n_neighbors, lists)
        b_penalty = half_mean(behind[0])
        scores, forward = _best_by_csls(A, B, ahead, behind, search)
        _, backward = _best_by_csls(B, A, behind, ahead, search)
    else:
        a_penalty, b_penalty = penalties(metric, A, B, search), penalties(metric, B, A, search)
        ahead, behind = search.top_k_both(A, B, 1, b_penalty, a_penalty)
        scores, forward, backward = ahead[0][:, 0], ahead[1][:, 0], behind[1][:, 0]
    return forward, backward, scores + b_penalty[forward]


def mutual_pairs(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    agreed = np.flatnonzero(backward[forward] == np.arange(len(forward)))
    return np.column_stack([agreed, forward[agreed]])


def _best_by_csls(
    queries: np.ndarray, candidates: np.ndarray, own: tuple, theirs: tuple, search: Any
) -> tuple:
    """Find the winners among the neighbour lists that gave the hubness, where that is provable.

    A pair that is on neither word's list has a cosine no higher than the last of either list.
    Only the few queries whose best listed pair does not beat that need another search.
    """
    penalty = half_mean(theirs[0])
    scores, winners = best_listed(own, theirs, penalty)

    order = np.argsort(theirs[0][:, -1])
    their_last, own_last = theirs[0][order, -1], own[0][:, -1]
    split = np.searchsorted(their_last, own_last)
    infinity = np.array([np.inf], np.float32)
    below = np.maximum.accumulate(np.r_[-infinity, their_last - penalty[order]])[split]
    above = own_last - np.minimum.accumulate(np.r_[infinity, penalty[order][::-1]])[::-1][split]
    unsure = np.flatnonzero(scores <= np.maximum(below, above))
    found = search.top_k(queries[unsure], candidates, 1, penalty)
    scores[unsure], winners[unsure] = found[0][:, 0], found[1][:, 0]
    return scores, winners
