"""Carry each word's nearest candidates from one search to the next, while the maps change little.

Rescoring them costs a twentieth of a full search. This only ever steers a fit: answers to
queries come from full searches.
"""

from typing import Any, NamedTuple

import numpy as np

from .._utils.imports import importing
from .._utils.threads import thread_map
from ._blocks import cut, load_block
from ._exact import ExactSearch
from ._keys import NO_NEIGHBOUR, index_of, score_of

N_CARRIED = 24  # these hold 99% of a word's ten nearest, from the second epoch on
N_CHECKED = 48  # words of each side, whose true neighbours show whether the lists still hold
LEAST_RECALL = 0.9  # with less, hubness is underrated enough to change the induced pairs
WORTH_CARRYING = 3 * 10**7  # pairs of words; fewer are searched about as fast as they are checked
RESCORED_AT_ONCE = 2048  # rows


class Carried(NamedTuple):
    """Each row's likely neighbours on the other side."""

    ahead: np.ndarray
    behind: np.ndarray

    def turned(self) -> "Carried":
        return Carried(self.behind, self.ahead)


def carry(search: Any, A: np.ndarray, B: np.ndarray, k: int, lists: Carried | None) -> Any:
    """Return lists that hold nearly all `k` nearest neighbours, or None if they would not pay.

    They are the old `lists`, unless a sample shows that a full search is due.
    """
    is_worth = len(A) * len(B) >= WORTH_CARRYING and 2 * k <= N_CARRIED < min(len(A), len(B))
    if not (is_worth and type(search) is ExactSearch):  # any other search is there to be asked
        return None
    if lists is not None and len(lists.ahead) >= len(A) and len(lists.behind) >= len(B):
        recalls = _recall(A, B, k, lists.ahead), _recall(B, A, k, lists.behind)
        if np.mean(recalls) >= LEAST_RECALL:
            return lists
    return Carried(*(rows.astype(np.int32) for _, rows in search.top_k_both(A, B, N_CARRIED)))


def top_k_among(search: Any, A: np.ndarray, B: np.ndarray, k: int, listed: np.ndarray) -> Any:
    """Return each row of `A`'s best `k` among its `listed` rows of `B`, which may have been cut."""
    with importing:
        from ._kernels import rescore

    candidates = load_block(B, slice(0, len(B)), "candidates").vectors

    def best(rows: slice) -> np.ndarray:
        keys = np.full(listed[rows].shape, NO_NEIGHBOUR)
        rescore(load_block(A, rows, "queries").vectors, candidates, listed[rows], keys)
        keys.sort(axis=1)
        return keys[:, : -k - 1 : -1]

    keys = np.vstack(thread_map(best, cut(len(A), RESCORED_AT_ONCE)))
    scores, rows = score_of(keys), index_of(keys)
    if len(short := np.flatnonzero(keys[:, -1] == NO_NEIGHBOUR)):
        scores[short], rows[short] = search.top_k(A[short], B, k)
    return scores, rows


def top_k_both(search: Any, A: np.ndarray, B: np.ndarray, k: int, lists: Carried | None) -> Any:
    """Search both ways, among the lists if there are any."""
    if lists is None:
        return search.top_k_both(A, B, k)
    return top_k_among(search, A, B, k, lists.ahead), top_k_among(search, B, A, k, lists.behind)


def _recall(A: np.ndarray, B: np.ndarray, k: int, listed: np.ndarray) -> float:
    rows = np.linspace(0, len(A) - 1, N_CHECKED).astype(int)
    cosines = A[rows] @ B.T
    last = np.partition(cosines, -k, axis=1)[:, [-k]]
    own = np.take_along_axis(cosines, listed[rows] % len(B), axis=1)
    return float(((own >= last) & (listed[rows] < len(B))).sum(axis=1).clip(max=k).mean() / k)
