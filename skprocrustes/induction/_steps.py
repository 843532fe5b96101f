"""The short steps of a fit. Each takes the state and returns a new one."""

from typing import Any

import numpy as np

from .._aligners.pairing import pairing_problem
from .._core.linalg import is_off_centre
from .._core.maps import ChainedMap
from .._core.pairs import hold_out, n_words, only
from ._state import FitState, carrying, held_out_score, mutual_neighbours

FEWEST_KNOWN = 100  # words; with fewer, induced pairs are held out instead
HELD_OUT_SHARE = 0.25  # leaves the maps nearly as good as the final ones


def fit_once(state: FitState) -> FitState:
    """Fit the maps on paired rows, where there is nothing to induce."""
    X, Y = (v.space.vectors for v in state.vocabularies)
    problem = pairing_problem(X, Y, np.arange(len(X)))
    failure = problem and f"X and y {problem}"
    return state.replace(maps=state.fit_maps(), history=((np.nan, len(X)),), failure=failure)


def fix_anchor(state: FitState, anchor: int) -> FitState:
    """Leave one space as it is. Held-out pairs choose between converted maps and a rigid one.

    Normalising loses lengths and the mean, which narrow or exactly congruent spaces need.
    """
    pairs = state.known if n_words(state.known) >= FEWEST_KNOWN else state.pairs
    held_out = hold_out(pairs, HELD_OUT_SHARE, state.random)

    def score(option: FitState) -> float:
        return held_out_score(
            option, option.mapped(option.fit_maps(held_out)), only(pairs, held_out)
        )

    own = state.vocabularies[anchor].vectors
    origin = own.mean(axis=0, dtype=np.float64) if is_off_centre(own) else None
    options = [
        state.replace(anchor=anchor, is_rigid=True, origin=origin),
        state.replace(anchor=anchor),
    ]
    best = max(options, key=score) if len(held_out) else options[0]
    return best.replace(maps=best.fit_maps())


def carry_all(state: FitState) -> FitState:
    """Search the whole vocabularies once, for the many searches of the steps that follow."""
    return carrying(state, *state.mapped())


def refine(state: FitState, refiner: Any) -> FitState:
    maps = refiner.refine(state)
    is_listed = isinstance(maps, list | tuple) and len(maps) == len(state.maps)
    if not (is_listed and all(hasattr(its_map, "transform") for its_map in maps)):
        raise ValueError(
            f"{type(refiner).__name__}.refine must return a fitted transformer for each of the "
            f"{len(state.maps)} languages."
        )
    chains = [
        new if isinstance(new, ChainedMap) else ChainedMap([new], old.width)
        for new, old in zip(maps, state.maps, strict=True)
    ]
    return state.replace(maps=chains)


def induce(state: FitState) -> FitState:
    """Find the mutual neighbours under the final maps."""
    A, B = state.mapped(n_words=state.max_rank)
    return state.replace(induced=mutual_neighbours(state, A, B, carrying(state, A, B).carried)[0])
