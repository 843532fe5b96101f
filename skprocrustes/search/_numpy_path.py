"""The search in plain NumPy: nothing to compile, and any k."""

from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from ._blocks import LANES, Block, TopK, product_slack
from ._keys import NO_NEIGHBOUR, encode, score_of

RESCORED_VALUES = 2**17  # at once, so that the gathered rows stay in cache


def exact_products(left: Any, right: Any) -> Any:
    """Multiply paired rows of arrays or tensors, adding in the one order that defines a score.

    `_tiles.exact_product` emits the same operations, and the two agree to the bit: 16 running
    sums, the last partial group in the highest of them, then a tree of halves.
    """
    terms = left * right
    tail = terms.shape[1] % LANES
    whole = terms.shape[1] - tail
    sums = terms[:, :LANES]
    for start in range(LANES, whole, LANES):
        sums += terms[:, start : start + LANES]
    sums[:, LANES - tail :] += terms[:, whole:]
    while half := sums.shape[1] // 2:
        sums = sums[:, :half] + sums[:, half:]
    return sums[:, 0]


class NumpyPath:
    """Screen with one BLAS product and a partition."""

    query_rows, candidate_rows = 512, 8192  # a product of 16 MB

    def pack(self, block: Block, as_queries: bool) -> Block:
        return block

    def sweep(self, queries: Block, candidates: Block, forward: TopK, backward: TopK) -> None:
        if forward.keys.size:
            _improve(forward.keys, queries, candidates, backward.penalty)
        if backward.keys.size:
            _improve(backward.keys, candidates, queries, forward.penalty)


def _improve(keys: np.ndarray, own: Block, other: Block, penalty: np.ndarray) -> None:
    k, width = keys.shape[1], own.vectors.shape[1]
    rough = own.vectors @ other.vectors.T
    slack = (product_slack(width) * other.norms.max() * own.norms)[:, None]
    threshold = score_of(keys[:, :1])
    if k <= len(penalty):
        at_least = rough - slack
        at_least -= penalty
        at_least.partition(-k, axis=1)
        threshold = np.maximum(threshold, at_least[:, [-k]])
    rough += slack
    rough -= penalty
    rows, columns = np.divmod(np.flatnonzero(rough >= threshold), len(penalty))
    if not len(rows):
        return
    places = k + np.arange(len(rows)) - np.searchsorted(rows, rows)
    merged = np.full((len(keys), places.max() + 1), NO_NEIGHBOUR)
    merged[:, :k] = keys
    for batch in gen_batches(len(rows), max(1, RESCORED_VALUES // width)):
        i, j = rows[batch], columns[batch]
        scores = exact_products(own.vectors[i], other.vectors[j]) - penalty[j]
        merged[i, places[batch]] = encode(scores, other.start + j)
    merged.sort(axis=1)
    keys[:] = merged[:, -k:]
