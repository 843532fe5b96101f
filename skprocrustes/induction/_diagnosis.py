"""Tell, without test data, whether two spaces were aligned.

Self-learning raises its own criterion on unrelated spaces too, so that proves nothing. Evidence
must come from outside the run: other runs agree with it, or known words that it was not given
find their translations. `benchmarks/trust.py` checks the thresholds, leaving each language out.
"""

import warnings

import numpy as np
from scipy.stats import binom
from sklearn.exceptions import ConvergenceWarning

from .._core.pairs import NO_PAIRS, extend, n_words, only, without
from .._utils.threads import thread_map
from ..retrieval import best_partners, mutual_pairs, precision_at
from ._schedule import quick_fit, sample_passes
from ._seeds import mislabelled, spelling_agrees, without_copies
from ._self_learning import self_learn
from ._state import FitState, held_out_ranks
from ._suspects import is_mostly_wrong

N_WORDS = 4000  # frequent words have the most reliable neighbours
RESTART_PAIRS, RESTART_SHARE = 100, 0.25  # so few that a restart has to find the rest for itself
RESTART_PASSES, RESTART_GREED = 5, 0.5  # time enough to climb back to a real alignment
CHANCE_PASSES, CHANCE_EPOCHS = 30, 5  # for a nonsense seed to settle as a real one does
LEAST_AGREEMENT = 0.22  # between real runs under 5 P@1 and those over 15
LEAST_GAIN = 0.15  # over the agreement by chance, as a share of the room above it
BEYOND_CHANCE, MANY_DIMENSIONS = 0.5, 64  # no wrong map in so many dimensions gets such agreement
SAME_RESULT = 0.3  # of the words; unrelated runs share next to none
LEAST_ON_GIVEN = 0.15  # P@1 on held-out given words, which are easier than the average word
LEAST_ON_COGNATES = 0.005  # of the vocabulary: cognates that would be on a shortlist, unseen
SHORTLIST = 10
EASY_SHARE = 0.05  # the most frequent words are translated well even by maps that fail the rest,
WORDS_PER_DIMENSION = 2.5  # unless so many known words determine the maps
SIGNIFICANCE = 1e-3  # few held-out words can be right by luck
N_FOLDS, ENOUGH_TESTED = 4, 400  # later folds are skipped once so many words have been tested
NEARLY_ALL = 0.8  # of the given pairs; the estimate is too rough to ask for all
MANY_GIVEN = 500  # words; if they show nothing, more would not help
CHECK_LIST = (
    "Check that the dictionary's columns were not swapped, shifted or sorted apart, and see "
    "suspect_pairs_"
)
NO_BETTER = "the induced pairs are little more consistent than chance"


def diagnose(state: FitState) -> FitState:
    """Set `failure` to what went wrong, if anything did."""
    is_complete = n_words(state.given) == len(state.vocabularies[0])  # nothing is left to guess
    if not (failure := mislabelled(state)):
        is_sound = (
            state.is_confirmed
            or is_complete
            or known_words_translate(state)
            or is_reproducible(state)
        )
        failure = "" if is_sound else NO_BETTER
    return state.replace(failure=failure)


def is_reproducible(state: FitState) -> bool:
    """Say whether restarts agree with the maps, more than with those from a nonsense seed."""
    level, own = agreement(state)
    if level < LEAST_AGREEMENT or (level >= BEYOND_CHANCE and state.width >= MANY_DIMENSIONS):
        return level >= LEAST_AGREEMENT
    random, sizes = np.random.RandomState(0), [min(len(v), N_WORDS) for v in state.vocabularies[:2]]
    nonsense = np.column_stack([random.randint(size, size=RESTART_PAIRS) for size in sizes])
    grown = _restart(state, nonsense, 0, CHANCE_PASSES).induced
    settled = self_learn(state.between(0, 1, NO_PAIRS).replace(pairs=grown), N_WORDS, CHANCE_EPOCHS)
    chance, theirs = agreement(settled)
    # In few dimensions even a wrong map is pinned down, so high chance needs a wide margin.
    is_above = level >= chance + max(LEAST_GAIN, chance) * (1 - chance)
    return is_above or (own == theirs).mean() >= SAME_RESULT


def agreement(state: FitState) -> tuple[float, np.ndarray]:
    """Restart twice, from a few of the maps' own pairs, and see how far the three runs agree.

    A real alignment draws both restarts back to itself. Wrong ones have many equals nearby. Also
    returns the maps' own translations of the frequent words.
    """
    A, B = state.mapped(n_words=N_WORDS)
    own, backward, _ = best_partners(state.metric, A, B, state.search)
    pairs = np.random.RandomState(0).permutation(mutual_pairs(own, backward))
    if not (size := min(RESTART_PAIRS, int(RESTART_SHARE * len(pairs)))):
        return 0.0, own
    runs = thread_map(lambda i: _restart(state, pairs[i * size : (i + 1) * size], i), (0, 1))
    first, second = (run.induced[: len(own), 1] for run in runs)
    return float(np.mean([first == second, first == second, own == first, own == second])), own


def _restart(
    state: FitState, pairs: np.ndarray, seed: int, n_passes: int = RESTART_PASSES
) -> FitState:
    start = quick_fit(state.between(0, 1, NO_PAIRS)).replace(
        pairs=pairs, random=np.random.RandomState(seed)
    )
    grown = sample_passes(start, N_WORDS, RESTART_GREED, n_passes)[0]
    return sample_passes(grown, N_WORDS, 1.0, 1)[0]


def telling_pairs(state: FitState) -> np.ndarray:
    """Return the given pairs, and the cognates that are no copies.

    Copies cluster in names and jargon, which can align while the rest does not.
    """
    return extend(state.given, without_copies(state, state.cognates))


def known_words_translate(state: FitState) -> bool:
    return on_given(state) >= LEAST_ON_GIVEN or on_cognates(state) >= LEAST_ON_COGNATES


def on_given(state: FitState) -> float:
    return _held_out_precision(state, state.given, 1)


def on_cognates(state: FitState) -> float:
    cognates = without(telling_pairs(state), state.given[:, 0])
    share = n_words(cognates) / min(map(len, state.vocabularies[:2]))
    return share * _held_out_precision(state, cognates, SHORTLIST)


def _held_out_precision(state: FitState, tested: np.ndarray, k: int) -> float:
    """Return P@k beyond chance of known words under maps from the others, or 0 if it is luck."""
    known, source = telling_pairs(state), state.vocabularies[0]
    if source.ordered and n_words(known) < WORDS_PER_DIMENSION * state.width:
        tested = tested[tested[:, 0] >= int(EASY_SHARE * len(source))]
    words = np.random.RandomState(0).permutation(np.unique(tested[:, 0]))
    if n_words(known) < 2 or not len(words):
        return 0.0
    alone, ranks = state.between(0, 1, known), np.empty(0)
    for fold in np.array_split(words, min(N_FOLDS, len(words))):
        if len(ranks) < ENOUGH_TESTED:
            mapped = alone.mapped(alone.fit_maps(fold))
            some = only(tested, fold[:ENOUGH_TESTED])
            ranks = np.r_[ranks, held_out_ranks(state, mapped, some, k)]
    chance = min(1.0, k / len(state.vocabularies[1]))
    is_luck = binom.sf((ranks <= k).sum() - 1, len(ranks), chance) > SIGNIFICANCE
    return 0.0 if is_luck else precision_at(ranks, k) - chance


def warn_if_failed(state: FitState, advice: list[str]) -> FitState:
    """Give the verdict, now that the given pairs have been judged."""
    if is_mostly_wrong(state) and not state.failure:
        share = f"about {state.wrong_share:.0%} of the given pairs fit no better than shuffled ones"
        if not spelling_agrees(state) and state.wrong_share > NEARLY_ALL:
            # The vectors align, but nothing shows that the words are theirs.
            state = state.replace(failure=f"{share}. {CHECK_LIST}")
        else:
            warnings.warn(
                f"The dictionary seems mostly wrong: {share}. {CHECK_LIST}.", stacklevel=3
            )
    if state.failure:
        size = n_words(state.given)
        ideas = [f"a larger dictionary than these {size} words" if size else "a dictionary"]
        ideas += [*advice, "a related language as support, or vectors trained on more text"]
        remedy = f" Try {'; '.join(ideas)}." if state.failure == NO_BETTER else ""
        if remedy and size >= MANY_GIVEN and is_mostly_wrong(state):
            remedy = f" The given pairs fit no better than shuffled ones. {CHECK_LIST}."
        warnings.warn(
            f"The alignment failed, so most translations will be wrong: {state.failure}.{remedy}",
            ConvergenceWarning,
            stacklevel=3,
        )
    return state
