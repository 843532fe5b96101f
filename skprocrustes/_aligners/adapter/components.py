"""Match two spaces by their independent components.

Models differ in their principal axes, but independent component analysis finds much the same axes
in each: a topic or a turn of phrase that a few texts have (Yamagiwa et al., 2023). What is left of
the rotation is then a permutation, which is found by how the components relate to each other.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.stats import rankdata, zscore

from ..._core.linalg import nearest_orthogonal, principal_axes, unit_rows

N_ITERATIONS = 40  # of the fixed point; the strong components settle well before
FAINTEST = 1e-4  # of the largest variance; whitening a fainter axis would magnify rounding
COOLING = np.geomspace(1.5, 0.3, 40).tolist()  # in standard deviations of a match's gain
N_SCALINGS = 5  # Sinkhorn steps at each temperature
N_RESTARTS = 4
PROFILE_WEIGHT = 0.15  # of each of a component's own statistics, against all of its relations
LEAST_LOGIT = -30  # lower ones would give subnormal numbers, which are slow


def matched_components(
    X: np.ndarray, Y: np.ndarray, width: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the sources of centred unit rows, with the columns of both in the same order."""
    left, right = (_whitened(Z, width) for Z in (X, Y))
    width = min(left.shape[1], right.shape[1])
    left, right = (_sources(Z[:, :width], random) for Z in (left, right))
    (left_graphs, left_profile), (right_graphs, right_profile) = map(
        _describe, (left, right), (X, Y)
    )
    likeness = PROFILE_WEIGHT * left_profile @ right_profile.T
    orders = [_match(left_graphs, right_graphs, likeness, random) for _ in range(N_RESTARTS)]
    best = max(orders, key=lambda order: np.vdot(left_graphs, right_graphs[:, order][..., order]))
    return left, right[:, best]


def _whitened(rows: np.ndarray, width: int) -> np.ndarray:
    variances, axes = principal_axes(rows.T @ rows)
    width = min(width, int((variances > FAINTEST * variances[0]).sum()))
    return rows @ (axes[:, :width] * variances[:width] ** -0.5)


def _sources(white: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Run FastICA on skewness, which also gives each component its sign."""
    rows = unit_rows(white)  # or a few outliers would each take a component
    rows = _whitened(rows - rows.mean(axis=0), rows.shape[1]) * len(rows) ** 0.5
    turn = nearest_orthogonal(random.standard_normal((rows.shape[1],) * 2, np.float32))
    for _ in range(N_ITERATIONS):
        turn = nearest_orthogonal(rows.T @ np.square(rows @ turn))
    return rows @ turn


def _describe(sources: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return standardised graphs of the components' relations, and their own statistics."""
    squares, mixing = np.square(sources), sources.T @ rows
    directions, coskewness = unit_rows(mixing), squares.T @ sources
    graphs = np.stack(
        [directions @ directions.T, np.corrcoef(sources.clip(0).T), coskewness, coskewness.T],
        dtype=np.float32,
    )
    is_edge = ~np.eye(len(mixing), dtype=bool)
    graphs[:, is_edge], graphs[:, ~is_edge] = zscore(graphs[:, is_edge], axis=1), 0
    profile = coskewness.diagonal(), np.square(squares).sum(axis=0), np.square(mixing).sum(axis=1)
    return graphs, zscore(rankdata(profile, axis=1), axis=1).T.astype(np.float32)


def _match(
    left: np.ndarray, right: np.ndarray, likeness: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Match the nodes of two stacks of graphs by graduated assignment."""
    plan = (2 + random.random(likeness.shape, np.float32)) / len(likeness)
    for temperature in COOLING:
        gains = (left @ plan @ right.swapaxes(1, 2)).sum(axis=0)
        gains -= gains.mean(axis=1, keepdims=True)
        gains -= gains.mean(axis=0)
        logits = (gains / (gains.std() or 1) + likeness) / temperature
        shares = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), LEAST_LOGIT))
        for _ in range(N_SCALINGS):
            shares /= shares.sum(axis=1, keepdims=True)
            shares /= shares.sum(axis=0)
        plan = (plan + shares) / 2  # a full step would swing between two matchings
    return linear_sum_assignment(plan, maximize=True)[1]
