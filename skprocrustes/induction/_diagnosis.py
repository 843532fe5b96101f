"""Tell, without test data, whether two spaces were aligned.

Self-learning raises its own criterion on unrelated spaces too, so that proves nothing. The
thresholds separate real runs under 5 P@1 from those over 10; `benchmarks/weak_starts.py` checks.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from .._aligners.procrustes import ProcrustesAligner
from .._core.pairs import NO_PAIRS, hold_out, n_words, only
from ..retrieval import neighbourhood_overlap, split_half
from ._seeds import cognates_of, if_informative
from ._self_learning import self_learn
from ._state import FitState, held_out_score, mutual_neighbours

N_WORDS = 4000  # frequent words have the most reliable neighbours
FEWEST_WORDS = 50  # a smaller vocabulary cannot be judged
WORDS_PER_DIMENSION = 8  # with fewer, their arrangement does not pin a map down


def is_aligned(state: FitState) -> bool:
    """Accept any one of three kinds of evidence."""
    source, target = state.vocabularies[:2]
    if min(len(source), len(target)) < FEWEST_WORDS or is_consistent(state):
        return True
    if (n_given := n_words(state.given)) >= 6:
        # A short dictionary holds the most frequent words, which are the easiest. In a sparse
        # space, though, it is the only evidence to be had.
        bar = 0.65 if n_given < 50 else min(0.1 + 50 / n_given, 0.4)
        if _recall(state, state.given, state.given) > (bar / 2 if is_sparse(state) else bar):
            return True
    cognates = if_informative(state, cognates_of(state))
    # Identical strings cluster in names and jargon, which can align while the rest does not.
    cognates = cognates[source.words[cognates[:, 0]] != target.words[cognates[:, 1]]]
    # Pairs induced with the cognates' help would remember those that are held out.
    fitted_on = state.known if len(state.cognates) else state.pairs
    return len(cognates) >= 150 and _recall(state, fitted_on, cognates) > 0.09


def is_consistent(state: FitState) -> bool:
    """Say whether the maps' pairs are more consistent than those grown from a nonsense seed."""
    found, _ = mutual_neighbours(state, *state.mapped(n_words=N_WORDS))
    random, narrow = np.random.RandomState(0), [v.narrowed() for v in state.vocabularies[:2]]
    X, Y = (vocabulary.project(vocabulary.preprocessor, N_WORDS) for vocabulary in narrow)
    nonsense = np.column_stack([random.randint(len(Z), size=100) for Z in (X, Y)])
    blank = state.between(0, 1, NO_PAIRS).replace(vocabularies=narrow, pairs=nonsense)
    by_chance = self_learn(blank.replace(aligner=ProcrustesAligner(center=False)), N_WORDS, 4)

    def consistency(pairs: np.ndarray) -> np.ndarray:
        x, y = X[pairs[:, 0]], Y[pairs[:, 1]]
        nearest = state.search.top_k(split_half(x, y)[0], Y, 1)[1][:, 0]
        recall = (nearest == pairs[1::2, 1]).sum() / max(len(nearest), 1)
        return np.array([neighbourhood_overlap(x, y, state.search), recall])

    chance = consistency(by_chance.induced)
    # In few dimensions chance itself is high, and only the room above it counts.
    overlap, recall = consistency(found) - np.minimum(
        1.45 * chance, chance + [0.3, 0.5] * (1 - chance)
    )
    return bool(overlap > 0 and recall >= 0)


def is_sparse(state: FitState) -> bool:
    spaces = [vocabulary.preprocessed for vocabulary in state.vocabularies[:2]]
    return min(map(len, spaces)) < WORDS_PER_DIMENSION * min(space.shape[1] for space in spaces)


def _recall(state: FitState, pairs: np.ndarray, witnesses: np.ndarray) -> float:
    """Return how well a third of the witnesses is ranked by maps fitted without them."""
    held_out = hold_out(witnesses, 1 / 3, np.random.RandomState(0))
    mapped = state.mapped(state.between(0, 1, pairs).fit_maps(held_out))
    return held_out_score(state, mapped, only(witnesses, held_out)) - 3 / len(mapped[1])


def warn_if_failed(state: FitState, advice: list[str]) -> FitState:
    if not (state.aligned or state.borrowing):
        size = n_words(state.given)
        ideas = [f"a larger dictionary than these {size} words" if size else "a dictionary"]
        ideas += [*advice, "a related language as support, or vectors trained on more text"]
        warnings.warn(
            "The alignment failed: the induced pairs are little more consistent than chance, so "
            f"most translations will be wrong. Try {'; '.join(ideas)}.",
            ConvergenceWarning,
            stacklevel=3,
        )
    return state
