"""Fit wide vectors in the principal axes that carry their signal."""

from typing import Literal

import numpy as np

from .._core.linalg import leading_axes
from .._core.pairs import hold_out, n_words, only
from .._utils.threads import thread_map
from ._state import FitState, held_out_score

FEWEST_AXES = 256  # the first number to try; each further one is twice the last
WORTH_NARROWING = 1.5  # times as wide as a number of axes; otherwise they save too little
FEWEST_WORDS, HELD_OUT_SHARE = 400, 0.25  # fewer held-out words could not tell widths apart
LEAST_GAIN = 0.001  # of the held-out reciprocal rank, for which twice the axes are worth it
ALIGNED = 0.1  # a lower reciprocal rank says nothing about the axes that were left out


def narrow(state: FitState, n_axes: int | Literal["auto"]) -> FitState:
    """Keep so many axes of each space, or double them for as long as held-out pairs gain."""
    widest = max(vocabulary.preprocessed.shape[1] for vocabulary in state.vocabularies)
    if n_axes != "auto":
        return state if n_axes >= widest else _within(state, _axes(state), n_axes)
    if widest <= WORTH_NARROWING * FEWEST_AXES or n_words(state.given) < FEWEST_WORDS:
        return state
    axes, held_out = _axes(state), hold_out(state.given, HELD_OUT_SHARE, np.random.RandomState(0))

    def score(option: FitState) -> float:
        alone = option.between(0, 1, state.given)
        mapped = alone.mapped(alone.fit_maps(held_out))
        return held_out_score(alone, mapped, only(state.given, held_out))

    size = FEWEST_AXES
    best = _within(state, axes, size)
    best_score = score(best)
    while best is not state and best_score < 1 - LEAST_GAIN:
        size *= 2
        wider = _within(state, axes, size) if WORTH_NARROWING * size <= widest else state
        if (wider_score := score(wider)) < best_score + LEAST_GAIN and best_score > ALIGNED:
            break
        best, best_score = wider, wider_score
    return best


def _axes(state: FitState) -> list[np.ndarray]:
    return thread_map(lambda vocabulary: leading_axes(vocabulary.preprocessed), state.vocabularies)


def _within(state: FitState, axes: list[np.ndarray], size: int) -> FitState:
    new = [old.within(own[:, :size]) for old, own in zip(state.vocabularies, axes, strict=True)]
    links = {
        (first, second): link.replace(vocabularies=[new[first], new[second]])
        for (first, second), link in state.links.items()
    }
    return state.replace(vocabularies=new, links=links)
