"""Choose a map and its strength on held-out pairs, and fit it on all of them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..._core.maps import AffineMap, FittedMap, apply
from ..._utils.threads import thread_map
from .closed_form import closed_form_maps
from .held_out import FEWEST_PAIRS, HeldOut
from .neighbor_loss import train
from .pairs import Move, Pairs, has_even_lengths, standardise, typical_length
from .residual import ResidualMap, deviations, replace
from .store_size import fair_gain, recall_table, with_all_pairs

PROCRUSTES, LEAST_SQUARES = 1e6, 1e-4  # penalties that leave nothing, and all, of the whitening
# The powers tried with each penalty. A tie goes to the first, which needs the fewest pairs.
GRID = {6.0: [0.0, 1.0], PROCRUSTES: [0.0], 1.0: [0.25], LEAST_SQUARES: [1.0], 0.2: [0.5, 1.0]}
QUERY_GAINS = 2.0, 1.0  # the store's mean in a query favours its commonplace rows
ROWS_TO_CHOOSE, ROWS_TO_ESTIMATE = 300, 600  # held out, where there are so many
FEWEST_TO_TRAIN = 1000  # pairs; on fewer, the loss on neighbours adds nothing


class Setting(NamedTuple):
    alpha: float
    power: float
    gain: float = 1.0  # a factor on that which gives the spread of Y
    unit_deviation: bool = False

    def applied(self, its_map: ResidualMap) -> ResidualMap:
        return replace(its_map, gain=self.gain * its_map.gain, unit_deviation=self.unit_deviation)

    def fit(self, pairs: Pairs) -> ResidualMap:
        return self.applied(next(closed_form_maps(pairs, {self.alpha: [self.power]})))


def fit_on_pairs(
    X: np.ndarray, Y: np.ndarray, move: Move, linear: bool, n_stored: int, seed: int
) -> tuple[FittedMap, dict[str, np.ndarray] | None]:
    """Return the best map, and its table of held-out recalls if any pairs could be spared."""
    if len(X) < FEWEST_PAIRS:
        pairs, scaling = standardise(X, Y, move)
        return finished(scaling.undo(Setting(PROCRUSTES, 0).fit(pairs)), X, Y, move, linear), None

    order = np.random.default_rng(seed).permutation(len(X))
    X, Y = X[order], Y[order]
    variants = [(False, False)]
    if not (has_even_lengths(X) and has_even_lengths(Y)):  # which may be meaning, or only noise
        variants.append((not linear, True))
    trials = {
        (variant, setting): recalls
        for variant in variants
        for setting, recalls in _try_settings(standardise(X, Y, move, *variant)[0], linear)
    }
    variant, setting = _first_of_the_best(trials)
    pairs, scaling = standardise(X, Y, move, *variant)

    held_out = HeldOut(pairs.narrowed(), ROWS_TO_ESTIMATE)
    maps, its_map = _of_folds(setting.fit, held_out.training_pairs()), setting.fit(pairs)
    recall = _recalls(held_out, maps).mean()
    halved = _recalls(held_out, _of_folds(setting.fit, held_out.training_pairs(step=2))).mean()
    if len(X) >= FEWEST_TO_TRAIN and recall < 1:
        parts = zip(maps, held_out.training_pairs(), strict=True)
        trained = [train(start, part, linear, seed) for start, part in parts]
        if _recalls(held_out, trained).mean() > recall:
            maps, its_map = trained, train(its_map, pairs, linear, seed)

    scores_at = _scores_by_gain(held_out, maps)
    gain = fair_gain(held_out.true_scores, scores_at, n_stored) if move == "store" else 1.0
    table = recall_table(held_out.true_scores, scores_at(gain), seed)
    share = 1 - len(held_out.splits[0]) / len(X)
    table["recalls"] = with_all_pairs(table["recalls"], recall, halved, share)
    its_map = scaling.undo(replace(its_map, gain=gain * its_map.gain))
    return finished(its_map, X, Y, move, linear), table


def finished(its_map: ResidualMap, X: Any, Y: np.ndarray, move: Move, linear: bool) -> FittedMap:
    """Give the results the length of the rows of Y, by a plain affine map if that will do."""
    length = typical_length(Y)
    if its_map.layers is None and not (its_map.unit_input or its_map.unit_deviation):
        mapped = apply(its_map, X)
        # An index of normalised vectors may rank by inner product or distance.
        if linear or move == "queries" or has_even_lengths(mapped) or not has_even_lengths(Y):
            factor = length / (typical_length(mapped) or 1)
            matrix = factor * its_map.gain * its_map.matrix
            return AffineMap(matrix, its_map.origin, factor * its_map.offset)
    return replace(its_map, length=length)


def _first_of_the_best(trials: dict[Any, np.ndarray]) -> Any:
    """Return the first trial whose queries' recalls are within a standard error of the best."""
    best = max(trials.values(), key=lambda recalls: recalls.mean())
    behind = {key: best - recalls for key, recalls in trials.items()}
    return next(key for key, gap in behind.items() if gap.mean() <= gap.std() / len(gap) ** 0.5)


def _try_settings(pairs: Pairs, linear: bool) -> Iterator[tuple[Setting, np.ndarray]]:
    held_out, is_store = HeldOut(pairs.narrowed(), ROWS_TO_CHOOSE), pairs.move == "store"
    gains = [1.0] if is_store else QUERY_GAINS
    scalings = [False, True] if is_store and not linear else [False]
    strengths = [(alpha, power) for alpha, powers in GRID.items() for power in powers]
    families = [closed_form_maps(part, GRID) for part in held_out.training_pairs()]
    for alpha, power in strengths:
        maps = _of_folds(next, families)
        for gain, unit_deviation in product(gains, scalings):
            setting = Setting(alpha, power, gain, unit_deviation)
            yield setting, _recalls(held_out, list(map(setting.applied, maps)))


def _of_folds(function: Callable, folds: Iterable) -> list:
    """Small decompositions gain little from BLAS's threads, so many folds get one of ours each."""
    folds = list(folds)
    return thread_map(function, folds) if len(folds) > 1 else list(map(function, folds))


def _recalls(held_out: HeldOut, maps: list[ResidualMap]) -> np.ndarray:
    return held_out.recalls(held_out.scores(map(apply, maps, held_out.inputs())))


def _scores_by_gain(held_out: HeldOut, maps: list[ResidualMap]) -> Callable[[float], np.ndarray]:
    parts = [
        (its_map.offset.astype(np.float32), its_map.gain * deviations(its_map, rows))
        for its_map, rows in zip(maps, held_out.inputs(), strict=True)
    ]
    return lambda gain: held_out.scores(offset + gain * moved for offset, moved in parts)
