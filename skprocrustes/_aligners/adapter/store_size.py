"""Carry what a few hundred held-out rows show over to a store of any size."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq, lsq_linear
from scipy.special import digamma

SMALLEST_STORE = 10  # rows, in the table of recalls
MOST_RESULTS = 100  # columns of that table
N_DRAWS = 4  # of the smaller stores
TAIL = 0.3  # of a store; a search for more of it says little about a search for few
GAINS = 0.5, 1.5  # recall hardly depends on the gain within this range
N_GAINS = 5  # tried on the way to a bound
LEAST_EFFECT = 0.1  # the share of an unfair lead that another gain must remove
N_RESULTS = 10  # of the searches that are made fair
N_RANKS = 5  # the best scores, whose trend is continued
ROUNDING = 1e-6  # of a float32 cosine


def recall_table(true: np.ndarray, found: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    """Measure recall@1, recall@2 and so on in all the rows, in halves, in quarters and so on."""
    random, n_rows = np.random.default_rng(seed), len(true)
    sizes = n_rows >> np.arange(int(np.log2(n_rows / SMALLEST_STORE)) + 1)[::-1]
    recalls, results = np.zeros((len(sizes), MOST_RESULTS)), np.arange(1, MOST_RESULTS + 1)
    for row, size in zip(recalls, sizes, strict=True):
        n_draws = 1 if size == n_rows else N_DRAWS
        for _ in range(n_draws):
            columns = random.permutation(n_rows)[: n_rows - n_rows % size]
            wanted, given = (np.argsort(-Z[:, columns].reshape(-1, size)) for Z in (true, found))
            ranks = np.empty_like(given)
            np.put_along_axis(ranks, given, np.arange(size), axis=1)
            ranks = np.take_along_axis(ranks, wanted[:, :MOST_RESULTS], axis=1)
            # A row is a hit for every k beyond the worse of its two ranks.
            worse = np.maximum(ranks, np.arange(ranks.shape[1])).ravel()
            hits = np.bincount(worse, minlength=MOST_RESULTS)[:MOST_RESULTS].cumsum()
            row += hits / len(ranks) / results.clip(max=size) / n_draws
    return {"sizes": sizes, "recalls": recalls}


def extrapolated_recall(table: dict[str, np.ndarray], n_stored: int, k: int) -> float:
    """Read recall off the table, or continue its trend.

    On sentence vectors, the misses for each hit grow about linearly with `log(n_stored / k)`, and
    faster for a small `k`, where the order of the first few results is mostly noise.
    """
    sizes, recalls = table["sizes"], table["recalls"]
    if n_stored <= k:
        return 1.0
    if n_stored <= sizes[-1] and k <= MOST_RESULTS:
        known = sizes > k
        points = np.log([k, *sizes[known]]), [1, *recalls[known, k - 1]]
        return float(np.interp(np.log(n_stored), *points))

    def terms(size: np.ndarray, results: np.ndarray) -> np.ndarray:
        depth = np.log(size / results)
        return np.column_stack([np.ones(len(size)), depth, depth / results**0.5])

    size, results = np.meshgrid(sizes, np.arange(1, MOST_RESULTS + 1), indexing="ij")
    used = results <= TAIL * size
    size, results = size[used], results[used]
    misses = 1 / recalls[used].clip(results / size) - 1  # chance is the least to expect
    weights = results**-0.5  # the recalls of neighbouring large k say the same
    design, bounds = terms(size, results) * weights[:, None], ([-np.inf, 0, 0], np.inf)
    trend = lsq_linear(design, misses * weights, bounds, method="bvls").x
    recall = 1 / (1 + max(0, (terms(np.array([n_stored]), np.array([k])) @ trend)[0]))
    return float(min(recall, recalls[-1, k - 1]) if k <= MOST_RESULTS else recall)


def with_all_pairs(recalls: np.ndarray, measured: float, halved: float, share: float) -> np.ndarray:
    """Allow for the held-out maps having seen only a `share` of the pairs.

    They had the recall `measured`, and `halved` on half of those. The misses for each hit are taken
    to be a power of the number of pairs.
    """
    if not 0 < halved < measured < 1:
        return recalls
    factor = ((1 / halved - 1) / (1 / measured - 1)) ** float(np.log2(share))
    return recalls / (recalls + factor * (1 - recalls))


def fair_gain(true: np.ndarray, scores_at: Callable[[float], np.ndarray], n_stored: int) -> float:
    """Find the factor on the gain at which mapped rows score as high as re-embedded ones.

    A vector nearer the mean is nearer to every query. The match is made at the last of the results
    in a half-moved store, since the best true scores grow faster with a store than mapped ones do.
    """
    n_rows = len(true)
    wanted = min(N_RESULTS * n_rows / n_stored, n_rows / 2)  # the same place among these rows
    ranks = np.arange(N_RANKS) + max(1, round(wanted) - N_RANKS // 2)

    def at_ranks(scores: np.ndarray) -> np.ndarray:
        return np.sort(scores, axis=1)[:, -ranks]

    def lead(gain: float) -> float:
        # The r-th best of an exponential tail is linear in digamma(r), which is about log(r).
        leads = np.median(at_ranks(scores_at(gain)) - true_scores, axis=0)
        return float(np.polyval(np.polyfit(digamma(ranks), leads, 1), np.log(wanted)))

    true_scores = at_ranks(true)
    if abs(at_one := lead(1.0)) < ROUNDING:
        return 1.0
    gaps = {1.0: (1 - LEAST_EFFECT) * abs(at_one)}  # with no common mean, the gain does nothing
    for gain in np.linspace(1, GAINS[at_one > 0], N_GAINS + 1)[1:].tolist():
        if (found := lead(gain)) * at_one < 0:
            return brentq(lead, 1.0, gain, xtol=1e-3)
        gaps[gain] = abs(found)
    return min(gaps, key=gaps.__getitem__)  # mapped rows may never reach the very best scores
