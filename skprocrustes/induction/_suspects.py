"""Judge the given pairs by maps that never saw them."""

from collections.abc import Callable
from itertools import product

import numpy as np
from rapidfuzz.distance import Indel
from sklearn.linear_model import LogisticRegression

from .._core.linalg import row_products
from .._core.pairs import n_words
from .._core.spelling import likeness
from ._seeds import have_spelling
from ._state import FitState

FEWEST_WORDS = 10  # fewer cannot be judged
N_FOLDS = 2  # each costs a fit of the maps
N_SHUFFLED = 4000  # pairs, at least, that stand for wrong ones
LOW = 0.25  # right pairs hardly ever score as low as this share of the wrong ones
MOSTLY = 0.5
# Induced pairs take on some of a long list's errors, and then vouch for them; and columns that were
# sorted apart share first letters. So a doubtful list is judged again, without induced pairs and
# against itself shifted by a few lines. That estimate stands if it is too high for chance.
DOUBTFUL, LONG_LIST, SHIFT, CLEARLY_WRONG = 0.3, 200, 4, 0.7
STANDARD_ERRORS = 2  # a short list can look worse than it is


def judge_given(state: FitState) -> FitState:
    """Tell the given pairs from shuffled ones, and estimate the share that are no better."""
    given, random = state.given, np.random.RandomState(0)
    words, positions = np.unique(given[:, 0], return_inverse=True)
    if len(words) < FEWEST_WORDS or len(np.unique(given[:, 1])) < FEWEST_WORDS:
        return state.replace(plausibility=np.full(len(given), np.nan))
    folds = random.permutation(len(words))[positions] % N_FOLDS
    plausibility, wrong_share = _judge(state, folds, lambda own, _: random.permutation(own))
    if wrong_share > DOUBTFUL and len(words) >= LONG_LIST:
        bare = state.replace(pairs=state.known)
        stricter = _judge(bare, folds, lambda own, at: np.roll(own, (SHIFT + at) * (-1) ** at))
        if stricter[1] > max(wrong_share, CLEARLY_WRONG):
            plausibility, wrong_share = stricter
    return state.replace(plausibility=plausibility, wrong_share=wrong_share)


def _judge(state: FitState, folds: np.ndarray, mispair: Callable) -> tuple[np.ndarray, float]:
    """Compare the given pairs with those that `mispair(translations, round)` makes of them."""
    given = state.given
    rounds = -(-N_SHUFFLED // len(given))
    targets = np.repeat(given[:, 1:], rounds + 1, axis=1)
    for fold, column in product(range(N_FOLDS), range(1, rounds + 1)):  # unseen, like the given
        targets[folds == fold, column] = mispair(given[folds == fold, 1], column)
    features = _describe(state, targets, folds)
    features = (features - features.mean(axis=(0, 1))) / (features.std(axis=(0, 1)) + 1e-9)
    rows, is_given = features.reshape(targets.size, -1), np.arange(targets.size) % (rounds + 1) == 0
    judge = LogisticRegression(class_weight="balanced").fit(rows, is_given)
    chances = judge.predict_proba(rows)[:, 1]
    low = (chances[is_given] <= np.quantile(chances[~is_given], LOW)).mean()
    return chances[is_given], min(1.0, float(low) / LOW)


def _describe(state: FitState, targets: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Return features of each given pair's word with each target word in its row."""
    (source, target), words = state.vocabularies[:2], state.given[:, 0]
    cosines = np.empty(targets.shape)
    for fold in (folds == i for i in range(N_FOLDS)):
        A, B = state.mapped(state.fit_maps(words[fold]))
        cosines[fold] = row_products(A[words[fold], None], B[targets[fold]])
    features = [cosines]
    if have_spelling(source, target):
        latin = source.spelling.latin[words, None], target.spelling.latin[targets]
        features.append(likeness(*latin, Indel.normalized_similarity) ** 2)
    return np.stack(features, axis=-1)


def plausible_pairs(state: FitState) -> np.ndarray:
    """Return the given pairs without the estimated share of wrong ones."""
    n_wrong = int(state.wrong_share * len(state.given))
    return state.given[np.sort(np.argsort(state.plausibility, kind="stable")[n_wrong:])]


def is_mostly_wrong(state: FitState) -> bool:
    error = np.sqrt(MOSTLY * (1 - MOSTLY * LOW) / LOW / max(n_words(state.given), 1))
    return bool(state.wrong_share > MOSTLY + STANDARD_ERRORS * error)
