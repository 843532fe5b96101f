"""Choose where self-learning starts: try several cheap starts, and keep or merge the best."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from .._aligners.unsupervised import unsupervised_starts
from .._core.pairs import NO_PAIRS, NO_WORDS, hold_out, n_words, only, without
from ._diagnosis import is_reproducible, known_words_translate, telling_pairs
from ._schedule import quick_fit
from ._self_learning import self_learn, with_induced
from ._state import FitState, held_out_score
from ._steps import carry_all

STRONG_SEED = 500  # given words that need no warm-up
WORDS_PER_DIMENSION = 8  # with fewer, a map fits any pairs, and a warm-up's noise stays for good
N_FREQUENT, PAIRED_SHARE = 2000, 0.85  # a seed that pairs off so many words needs no warm-up
TRIAL_WORDS, TRIAL_EPOCHS = 8000, 2  # of the short run that each start is judged by
N_COMPARED = 4000  # frequent words, on which the starts' criteria are compared
FEWEST_KNOWN, HELD_OUT_SHARE = 200, 0.25  # fewer held-out words could not tell starts apart
AS_GOOD = 0.9  # of the best held-out score; such starts err differently, so they are merged
COGNATE_WEIGHT = 4  # beside an induced pair, where the spaces do not align without them
N_WITHOUT_SCHEDULE = 3  # unsupervised guesses; the later ones need a warm-up to be of use


def choose_start(state: FitState, schedule: Any, is_auto: bool) -> FitState:
    """Replace a weak seed, or none, by the pairs of the best starts."""
    if len(state.pairs) and (schedule is None or (schedule.optional and _is_strong(state))):
        return state
    state.progress.set_description("warming up")
    known = telling_pairs(state)
    held_out = (
        hold_out(known, HELD_OUT_SHARE, state.random)
        if n_words(known) >= FEWEST_KNOWN
        else NO_WORDS
    )
    blind = state.replace(
        **{name: without(getattr(state, name), held_out) for name in ("given", "cognates", "pairs")}
    )

    def trial(start: FitState) -> FitState:
        return with_induced(self_learn(start, min(TRIAL_WORDS, state.max_rank), TRIAL_EPOCHS))

    def merit(run: FitState) -> float:
        if len(held_out):
            return held_out_score(run, run.mapped(run.fit_maps(held_out)), only(known, held_out))
        # The criterion favours smooth maps, so all are refitted in one way.
        return self_learn(quick_fit(run), N_COMPARED, 0).criterion

    runs = [trial(blind)] if len(blind.pairs) else []
    for start in _starts(blind, schedule, is_auto):
        runs.append(trial(start))
        if is_reproducible(runs[-1]):
            # Cognates include false friends, so they stay only where the alignment needs them.
            state = state.replace(is_confirmed=True, cognates=NO_PAIRS)
        elif len(state.pairs) and known_words_translate(state):
            # Self-learning alone would drift away, so the cognates must hold it.
            extra = np.repeat(without(known, state.given[:, 0]), COGNATE_WEIGHT - 1, axis=0)
            state = state.replace(is_confirmed=True, cognates=np.vstack([state.cognates, extra]))
        if state.is_confirmed:
            break
    if len(held_out) and len(runs) > 1:  # one full search serves all, as far as they agree
        state = state.replace(carried=carry_all(runs[-1]).carried)
        runs = [run.replace(carried=state.carried) for run in runs]
    merits = np.array([merit(run) for run in runs] if len(runs) > 1 else [1.0])
    is_kept = merits >= (AS_GOOD if len(held_out) else 1) * merits.max()
    induced = np.vstack([run.induced for run, kept in zip(runs, is_kept, strict=True) if kept])
    return with_induced(state, induced)


def _starts(state: FitState, schedule: Any, is_auto: bool) -> Iterator[FitState]:
    """Yield warmed-up starts: from the seed, from its given pairs alone, then from no seed."""

    def warmed(pairs: np.ndarray) -> FitState:
        start = state.replace(pairs=pairs)
        return start if schedule is None else with_induced(start, schedule.warm_up(start))

    if len(state.pairs):
        yield warmed(state.pairs)
        if not is_auto:
            return
    if 0 < len(state.given) < len(state.pairs):
        yield warmed(state.given)
    source, target = state.vocabularies[:2]
    ordered = source.ordered and target.ordered
    guesses = unsupervised_starts(
        source.preprocessed, target.preprocessed, ordered, state.metric, state.search
    )
    for guess in islice(guesses, N_WITHOUT_SCHEDULE if schedule is None else None):
        yield warmed(with_induced(state, guess).pairs)


def _is_strong(state: FitState) -> bool:
    size = min(map(len, state.vocabularies[:2]))
    is_large = state.has_strong_seed or n_words(state.given) >= STRONG_SEED
    if is_large or size < WORDS_PER_DIMENSION * state.width:
        return True
    n_frequent = min(N_FREQUENT, size)
    return len(self_learn(state, n_frequent, 0).induced) >= PAIRED_SHARE * n_frequent
