"""The stochastic warm-up that lets a weak seed grow."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import ceil

import numpy as np
from sklearn.base import BaseEstimator

from .._aligners.procrustes import ProcrustesAligner
from .._core.pairs import both_ways, distinct
from .._utils.validation import check_integer, check_number, check_option
from ..retrieval import half_mean
from ._self_learning import self_learn, with_induced
from ._state import FitState

N_CHOICES = 16  # candidates to sample from; later ones would hardly ever be reached
N_HUBNESS = 10  # neighbours, as in CSLS
LATER_PATIENCE = 1 / 5  # middle stages start from good pairs, so gains come at once or never
AGREEMENT = 0.4  # wrong maps are wrong in different ways, so two that share this much are right


class StochasticSchedule(BaseEstimator):
    """Warm up on a small vocabulary with noisy pairs, then grow it and choose more greedily.

    In each pass a word is paired with one of its 16 nearest candidates: it goes down their CSLS
    order and takes each with the stage's greed as the chance.

    Parameters
    ----------
    stages : sequence of (int, float, int)
        For each stage: the words on each side, the greed, and the most passes.
    n_iter_no_change : int, default=20
        End the first stage after this many passes without a gain. Middle stages wait a fifth
        as long. The last of several runs in full, and with the inducer's own aligner.
    tol : float, default=0.001
        The least rise of the mean cosine that is a gain.
    optional : bool, default=False
        Whether the inducer may skip the warm-up, as it does for ``schedule="auto"``.

    Examples
    --------
    >>> from skprocrustes import BootstrapDictionaryInducer, StochasticSchedule
    >>> patient = StochasticSchedule(stages=[(3000, 0.1, 500), (8000, 0.5, 20)])
    >>> inducer = BootstrapDictionaryInducer(schedule=patient)
    """

    def __init__(
        self,
        stages: Sequence[tuple[int, float, int]] = (
            (2000, 0.2, 200),
            (4000, 0.2, 60),
            (6000, 0.3, 20),
        ),
        n_iter_no_change: int = 20,
        tol: float = 1e-3,
        optional: bool = False,
    ) -> None:
        self.stages = stages
        self.n_iter_no_change = n_iter_no_change
        self.tol = tol
        self.optional = optional

    def warm_up(self, state: FitState, starts: Iterable[np.ndarray]) -> np.ndarray:
        """Run the first stage from each start, and the others from the best.

        Parameters
        ----------
        state : FitState
            The fit so far.
        starts : iterable of ndarray of shape (n_pairs, 2)
            First guesses. No more are taken once two runs agree.

        Returns
        -------
        ndarray of shape (n_pairs, 2)
            The pairs for self-learning to start from.
        """
        first, *later = self.stages
        narrow = [vocabulary.narrowed() for vocabulary in state.vocabularies]
        state = state.replace(vocabularies=narrow)
        plain = state.replace(aligner=ProcrustesAligner(center=False))  # noisy pairs bear no more

        def run(state: FitState, stage: tuple, patience: int | None) -> FitState:
            match = partial(sampled_neighbours, greed=stage[1])
            return self_learn(state, stage[0], stage[2] - 1, patience, self.tol, match)

        runs: list[FitState] = []
        for start in starts:
            grown = run(plain.replace(pairs=start), first, self.n_iter_no_change)
            runs.append(self_learn(grown, first[0], 0))
            if any(_overlap(runs[-1].induced, other.induced) > AGREEMENT for other in runs[:-1]):
                break
        best = max(runs, key=lambda each: each.criterion)
        for stage in later[:-1]:
            best = with_induced(run(best, stage, ceil(self.n_iter_no_change * LATER_PATIENCE)))
        if later:
            best = with_induced(run(state.replace(pairs=best.pairs), later[-1], None))
        # Hand over mutual pairs, which are cleaner than sampled ones.
        return distinct(with_induced(self_learn(best, self.stages[-1][0], 0)).pairs)

    def _check_parameters(self) -> None:
        check_integer(self.n_iter_no_change, "n_iter_no_change", 1)
        check_number(self.tol, "tol", 0)
        check_option(self.optional, "optional", [True, False])
        check_integer(len(self.stages), "The number of stages", 1)
        for n_words, greed, n_passes in self.stages:
            check_integer(n_words, "A stage's number of words", 1)
            check_number(greed, "A stage's greed", 0.001, 1)
            check_integer(n_passes, "A stage's number of passes", 1)


def sampled_neighbours(
    state: FitState, A: np.ndarray, B: np.ndarray, greed: float
) -> tuple[np.ndarray, float]:
    """Pair every word with one of its best CSLS candidates, each taken with chance `greed`.

    The noise lets a poor map escape. One search gives both the hubness and the candidates.
    """
    sides = state.search.top_k_both(A, B, N_CHOICES)
    partners = []
    for (cosines, candidates), (their_cosines, _) in sides, sides[::-1]:
        order = np.argsort(half_mean(their_cosines[:, :N_HUBNESS])[candidates] - cosines, axis=1)
        rows = np.arange(len(order))
        choice = (state.random.geometric(greed, len(rows)) - 1) % order.shape[1]
        partners.append(candidates[rows, order[rows, choice]])
    criterion = np.mean([cosines[:, 0].mean() for cosines, _ in sides])
    return both_ways(*partners), float(criterion)


def _overlap(pairs: np.ndarray, others: np.ndarray) -> float:
    return (len(pairs) + len(others) - len(distinct(pairs, others))) / max(len(pairs), 1)
