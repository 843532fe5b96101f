"""Align two vocabularies from whatever is known: find a seed, warm up, and self-learn."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from .._aligners.procrustes import ProcrustesAligner
from .._aligners.unsupervised import unsupervised_starts
from .._core.pairs import NO_PAIRS, distinct, extend, n_words
from ._diagnosis import is_aligned, is_consistent, is_sparse
from ._seeds import cognates_of, identical_pairs, if_informative
from ._self_learning import self_learn, with_induced
from ._state import FitState, Step

FEW_WORDS = 3000  # a dictionary smaller than this gains from cognates
STRONG_SEED = 500  # known words that need no warm-up
# Words and epochs of the short runs that compare starts, and that try doing without cognates.
START_TRIAL, COGNATE_TRIAL = (3000, 5), (8000, 2)
N_FREQUENT, PAIRED_SHARE = 2000, 0.85  # a seed that pairs off so many words needs no warm-up


def align(state: FitState, seed: Any, schedule: Any, learn: Step, iterates: bool) -> FitState:
    """Try each seed in turn until the spaces align."""
    attempts = []
    for seeded in seeds(state, seed, schedule, iterates):
        state.progress.set_description("warming up")
        started = warm_up(seeded, schedule)
        started = _without_cognates(started) if iterates else started
        state.progress.set_description("self-learning")
        learned = learn(started)
        attempts.append(learned.replace(aligned=is_aligned(learned)))
        if attempts[-1].aligned or not iterates:
            return attempts[-1]
    # The criterion cannot rank failures, so keep the one that strays least from what is known.
    first = attempts[0]
    return learn(first.replace(pairs=first.known)) if schedule and len(first.known) else first


def first_start(state: FitState, seed: Any, schedule: Any, iterates: bool) -> FitState:
    return warm_up(next(seeds(state, seed, schedule, iterates)), schedule)


def seeds(state: FitState, seed: Any, schedule: Any, iterates: bool) -> Iterator[FitState]:
    """Yield the state with each seed as its pairs. No pairs ask for an unsupervised start."""
    given = state.given
    if seed == "auto":
        # A single fit on the user's pairs is asked for exactly, so nothing is added to it.
        if n_words(given) < (FEW_WORDS if iterates else 1):
            cognates = if_informative(state, cognates_of(state))
            identical = if_informative(state, identical_pairs(*state.vocabularies[:2]))
            if len(found := distinct(cognates, identical)):
                yield state.replace(pairs=extend(given, found), cognates=cognates)
        if len(given):
            yield state
        if n_words(given) < STRONG_SEED and (schedule is not None or not len(given)):
            yield state.replace(pairs=NO_PAIRS)
    elif len(state.pairs) or seed == "unsupervised":
        yield state
    elif seed == "cognates" and len(cognates := cognates_of(state)):
        yield state.replace(pairs=cognates, cognates=cognates)
    elif seed is None:
        raise ValueError('seed=None needs a dictionary: give one, or use seed="auto".')
    else:
        raise ValueError(
            f"seed={seed!r} found no pair of words in the two vocabularies. "
            'Give a dictionary, or use seed="auto".'
        )


def warm_up(state: FitState, schedule: Any) -> FitState:
    """Replace a weak seed by the pairs that the schedule grows from it."""
    if len(state.pairs):
        if schedule is None or (schedule.optional and not _is_weak(state)):
            return state
        return _best_start(state, [schedule.warm_up(state, [state.pairs]), state.pairs])
    source, target = state.vocabularies[:2]
    ordered = source.ordered and target.ordered
    guesses = unsupervised_starts(
        source.preprocessed, target.preprocessed, ordered, state.metric, state.search
    )
    starts = (with_induced(state, pairs).pairs for pairs in guesses)
    if schedule is None:
        return _best_start(state, islice(starts, 3))
    return state.replace(pairs=schedule.warm_up(state, starts))


def _best_start(state: FitState, starts: Iterable[np.ndarray]) -> FitState:
    """Keep the start from which a short run of the paper's loop ends highest."""
    plain = state.replace(aligner=ProcrustesAligner(center=False))
    best = max(starts, key=lambda s: self_learn(plain.replace(pairs=s), *START_TRIAL).criterion)
    return state.replace(pairs=best)


def _without_cognates(state: FitState) -> FitState:
    """Let go of the cognates if the alignment stands without: they include false friends."""
    if len(state.cognates) and is_consistent(trial := self_learn(state, *COGNATE_TRIAL)):
        return with_induced(state.replace(cognates=NO_PAIRS), trial.induced)
    return state


def _is_weak(state: FitState) -> bool:
    # In a sparse space a map fits any pairs, so the warm-up's noise would stay for good.
    if n_words(state.known) >= STRONG_SEED or is_sparse(state):
        return False
    n_frequent = min(N_FREQUENT, *map(len, state.vocabularies[:2]))
    return len(self_learn(state, n_frequent, 0).induced) < PAIRED_SHARE * n_frequent
