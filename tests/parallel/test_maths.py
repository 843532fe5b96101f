"""The compiled loops, against slow and obvious implementations."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from skprocrustes.parallel import WordAssociationLearner
from skprocrustes.parallel._alignment.counting import log_likelihood_ratio
from skprocrustes.parallel._alignment.hmm import SIZE, Lattice, posteriors


def g_statistic(both, source, target, total):
    if both * total <= source * target:
        return 0.0
    table = [[both, source - both], [target - both, total - source - target + both]]
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


@pytest.mark.parametrize("counts", [(10, 20, 30), (1, 1, 1), (5, 5, 900), (1, 500, 500)])
def test_ratio_is_the_g_statistic(counts):
    ratio = log_likelihood_ratio(*([count] for count in counts), 1000)
    assert ratio[0] == pytest.approx(g_statistic(*counts, 1000))


def test_moore_counts_only_sole_best_partners():
    random = np.random.default_rng(0)
    pairs = []
    for _ in range(60):
        words = random.choice(12, 4)
        noisy = np.where(random.random(4) < 0.7, words, random.choice(12, 4))
        pairs.append(([f"f{word}" for word in words], [f"e{word}" for word in noisy]))
    alone = Counter(word for pair in pairs for side in pair for word in set(side))
    seen = Counter(cell for f, e in pairs for cell in product(set(f), set(e)))

    def ratios(counts):
        return {(f, e): g_statistic(n, alone[f], alone[e], 61) for (f, e), n in counts.items()}

    first, linked = ratios(seen), Counter()
    for source, target in pairs:
        cells = set(product(source, target))
        for cell in cells:
            rivals = [c for c in cells - {cell} if c[0] == cell[0] or c[1] == cell[1]]
            if all(first[rival] < first[cell] - 1e-6 for rival in rivals) and first[cell]:
                linked[cell] += 1
    expected = {cell: score for cell, score in ratios(linked).items() if score >= 0.02}

    texts = ([" ".join(pair[side]) for pair in pairs] for side in (0, 1))
    table = WordAssociationLearner("moore", compounds=False).fit(*texts).associations_
    assert {(row[0], row[1]): row[2] for row in table.tolist()} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_posteriors_sum_over_all_paths(seed):
    random = np.random.default_rng(seed)
    n_steps, n_states = 4, 3
    emit = random.uniform(0.1, 1, (n_steps, n_states)) * (random.random((n_steps, n_states)) < 0.7)
    empty = random.uniform(0.1, 0.3, n_steps)
    jump = random.uniform(0.2, 1, 2 * SIZE).astype(np.float32)
    leave = random.uniform(0.5, 1, (SIZE, SIZE)).astype(np.float32)

    expected, expected_jumps, total = np.zeros_like(emit), np.zeros(2 * SIZE), 0
    for path in product([None, *range(n_states)], repeat=n_steps):
        weight, at, distances = 1.0, 0, []
        for step, state in enumerate(path):
            if state is None:
                weight *= empty[step]
            else:
                distances.append(SIZE + state + 1 - at)
                weight *= emit[step, state] * jump[distances[-1]] * leave[n_states, at]
                at = state + 1
        weight *= jump[SIZE + n_states + 1 - at]
        total += weight
        np.add.at(expected_jumps, np.array(distances, int), weight)
        for step, state in enumerate(path):
            if state is not None:
                expected[step, state] += weight

    states, steps = (index.astype(np.uint8) for index in np.nonzero(emit.T))
    values, counts = emit[steps, states].astype(np.float32), np.zeros(2 * SIZE)
    lattice = Lattice.allocate()
    lattice.empty[:n_steps] = empty
    posteriors(n_steps, steps, n_states, states, values, (jump, leave, counts), True, lattice)
    np.testing.assert_allclose(values, expected[steps, states] / total, atol=3e-3)
    np.testing.assert_allclose(counts, expected_jumps / total, atol=5e-3)
