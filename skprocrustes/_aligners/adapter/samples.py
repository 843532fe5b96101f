"""Find a map between two samples that share their topics, but no known row."""

from typing import Any

import numpy as np

from ..._core.linalg import (
    distinct_rows,
    is_present,
    nearest_orthogonal,
    principal_axes,
    row_products,
    unit_of,
    unit_rows,
    weighted_sums,
)
from ..._core.maps import FittedMap
from ...search import ExactSearch
from .components import FAINTEST, matched_components
from .pairs import Move, has_even_lengths, standardise, typical_length
from .residual import ResidualMap, deviations, replace
from .selection import QUERY_GAINS, finished
from .store_size import fair_gain

FEWEST_ROWS, MOST_ROWS = 200, 10_000  # of each sample
FEWEST_AXES = 8  # in fewer, any two clouds can be made to look alike
N_COMPONENTS = 160, 128, 144, 176, 112, 192  # of each start; with far fewer, models' axes differ
ROWS_PER_COMPONENT = 10  # at least, in the widest start
WHITENING, REWEIGHTING = 0.3, 0.25  # powers of an axis's variance, and of the agreement on it
TRIAL_WIDTH, FINAL_WIDTH = 128, 256
# For each step: how many rows of each side look for neighbours, and how many they average.
TRIAL_STEPS = [(1500, 10)] * 6
FINAL_STEPS = [(2500, 3)] * 6 + [(5000, 3)] * 2
LAST_STEP = MOST_ROWS, 3
LEAST_AGREEMENT = 0.6  # mean cosine; two failed runs stay under 0.3, and two good ones pass 0.8
FARTHEST = 2.0  # times as far as the nearest row of its own sample, for a row's nearest mapped one
PROBED_ROWS = 1000


def fit_on_samples(
    X: np.ndarray, Y: np.ndarray, move: Move, linear: bool, n_stored: int, seed: int
) -> tuple[FittedMap, str]:
    """Return an orthogonal map between the samples, and what is wrong with it, if anything."""
    random = np.random.default_rng(seed)
    X, Y = _draw(X, "X", random), _draw(Y, "y", random)
    samples, scaling = standardise(X, Y, move, not (linear or has_even_lengths(X)), True)
    offset = samples.Y.mean(axis=0)
    cross, problem = _match(unit_rows(samples.X), unit_rows(samples.Y - offset), random)

    matrix = nearest_orthogonal(cross)
    matrix /= typical_length(samples.X @ matrix)
    its_map = ResidualMap(matrix, np.zeros(len(matrix)), offset, typical_length(samples.Y - offset))
    if move == "queries":
        gain = QUERY_GAINS[0]
    else:
        its_map = replace(its_map, unit_deviation=not linear)
        size = min(PROBED_ROWS, len(X), len(Y) // 2)
        queries, moved = samples.Y[-size:], its_map.gain * deviations(its_map, samples.X[:size])
        true = queries @ samples.Y[:size].T
        gain = fair_gain(true, lambda g: queries @ unit_rows(offset + g * moved).T, n_stored)
    its_map = scaling.undo(replace(its_map, gain=gain * its_map.gain))
    return finished(its_map, X, Y, move, linear), problem


def _draw(sample: np.ndarray, name: str, random: np.random.Generator) -> np.ndarray:
    rows = sample[random.permutation(len(sample))[:MOST_ROWS]]
    rows = rows[distinct_rows(rows)[0]]  # a repeated text would take a component for itself
    if len(rows := rows[is_present(rows)]) < FEWEST_ROWS:
        raise ValueError(
            f"Without pairs, each sample needs at least {FEWEST_ROWS} distinct rows, and usually "
            f"thousands, but {name} has {len(rows)}."
        )
    variances = np.linalg.eigvalsh(np.atleast_2d(np.cov(rows.T / unit_of(rows))))
    if (n_axes := (variances > FAINTEST * variances[-1]).sum()) < FEWEST_AXES:
        raise ValueError(
            f"Without pairs, each sample must vary in at least {FEWEST_AXES} directions, but "
            f"{name} varies in {n_axes}."
        )
    return rows


def _match(x: np.ndarray, y: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, str]:
    """Return the cross-products of centred unit rows with their likely partners.

    Two runs take independent starts in turn, until they agree.
    """
    wide = _view(x), _view(y)
    narrow = [unit_rows(Z[:, :TRIAL_WIDTH]) for Z in wide]
    share = min(1, min(len(x), len(y)) / ROWS_PER_COMPONENT / max(N_COMPONENTS))
    runs: list[np.ndarray] = []
    for width in N_COMPONENTS:
        left, right = matched_components(x, y, int(share * width), random)
        cross = _self_learn(narrow, (narrow[0].T @ left) @ (right.T @ narrow[1]), random)
        runs.append(_self_learn(narrow, runs.pop(0) + cross, random) if len(runs) == 2 else cross)
        if len(runs) == 2 and _agreement(narrow[0], runs) >= LEAST_AGREEMENT:
            break
    else:
        cross = _partner_products((x, y), _shared(narrow, runs[-1]), *LAST_STEP, random)
        return cross, "independent starts led to different maps"

    cross = _partner_products(wide, _shared(narrow, runs[0] + runs[1]), *FINAL_STEPS[0], random)
    shared = _shared(wide, _self_learn(wide, cross, random, FINAL_STEPS[1:]))
    # In few dimensions, runs agree on the best map even between unrelated clouds.
    problem = "" if _overlap(*shared) else "the mapped sample does not lie where the other does"
    return _partner_products((x, y), shared, *LAST_STEP, random), problem


def _view(rows: np.ndarray) -> np.ndarray:
    """Whiten partly, since each model has a few strong axes of its own."""
    variances, axes = principal_axes(rows.T @ rows)
    variances = variances[:FINAL_WIDTH].clip(FAINTEST * variances[0])
    return unit_rows(rows @ (axes[:, :FINAL_WIDTH] * variances**-WHITENING))


def _shared(views: Any, cross: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    U, agreement, Vt = np.linalg.svd(cross, full_matrices=False)
    weights = (agreement / agreement[0]) ** REWEIGHTING
    return unit_rows(views[0] @ (U * weights)), unit_rows(views[1] @ (Vt.T * weights))


def _self_learn(
    views: Any, cross: np.ndarray, random: np.random.Generator, steps: list = TRIAL_STEPS
) -> np.ndarray:
    for n_rows, k in steps:
        cross = _partner_products(views, _shared(views, cross), n_rows, k, random)
    return cross


def _partner_products(
    views: Any, shared: tuple, n_rows: int, k: int, random: np.random.Generator
) -> np.ndarray:
    """Pair rows of each view with the mean of their nearest rows in the other."""
    products = []
    for own, other in (0, 1), (1, 0):
        rows = random.permutation(len(views[own]))[:n_rows]
        nearest = ExactSearch().top_k(shared[own][rows], shared[other], k)[1]
        means = weighted_sums(np.full(nearest.shape, 1 / k, np.float32), nearest, views[other])
        products.append(views[own][rows].T @ means)
    return products[0] + products[1].T


def _agreement(rows: np.ndarray, runs: list[np.ndarray]) -> float:
    return float(row_products(*(unit_rows(rows @ nearest_orthogonal(run)) for run in runs)).mean())


def _overlap(mapped: np.ndarray, target: np.ndarray) -> bool:
    size = min(len(mapped), len(target) // 2)
    across, within = (
        np.mean(1 - ExactSearch().top_k(target[-size:][:PROBED_ROWS], Z[:size], 1)[0])
        for Z in (mapped, target)
    )
    return bool(across <= FARTHEST * within)
