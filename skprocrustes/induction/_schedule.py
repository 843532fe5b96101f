"""The stochastic warm-up that lets a weak seed grow."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator

from .._aligners.reweighted import ReweightedProcrustes
from .._core.pairs import both_ways
from .._utils.validation import check_integer, check_number, check_option
from ..retrieval import half_mean
from ._self_learning import with_induced
from ._state import FitState

N_CHOICES = 16  # candidates to sample from; later ones would hardly ever be reached
N_HUBNESS = 10  # neighbours, as in CSLS
GIVEN_SHARE = 0.06  # of the rows that a pass fits on, at least; or a short list would be drowned


class StochasticSchedule(BaseEstimator):
    """Grow a weak seed by self-learning on frequent words, with noisy pairs.

    In each pass a word is paired with one of its 16 nearest candidates: it goes down their CSLS
    order and takes each with the stage's greed as the chance. The spaces are half whitened, and
    the given pairs weigh more than the others.

    Parameters
    ----------
    stages : sequence of (int, float, int)
        For each stage: the words on each side, the greed, and the most passes.
    n_iter_no_change : int, default=10
        End a stage when this many passes bring no gain.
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
        stages: Sequence[tuple[int, float, int]] = ((4000, 0.4, 150),),
        n_iter_no_change: int = 10,
        tol: float = 1e-3,
        optional: bool = False,
    ) -> None:
        self.stages = stages
        self.n_iter_no_change = n_iter_no_change
        self.tol = tol
        self.optional = optional

    def warm_up(self, state: FitState) -> np.ndarray:
        """Run the stages.

        Parameters
        ----------
        state : FitState
            The fit so far, whose ``pairs`` are the start.

        Returns
        -------
        ndarray of shape (n_pairs, 2)
            The pairs of the last pass.
        """
        run = quick_fit(state)
        for n_words, greed, n_passes in self.stages:
            n_rows = sum(min(n_words, len(vocabulary)) for vocabulary in state.vocabularies[:2])
            weight = max(1, round(GIVEN_SHARE * n_rows / max(len(state.given), 1)))
            run = run.replace(given=np.repeat(state.given, weight, axis=0))
            criterion = np.nan
            for done in range(0, n_passes, self.n_iter_no_change):
                before, size = criterion, min(self.n_iter_no_change, n_passes - done)
                run, criterion = sample_passes(run, n_words, greed, size)
                if criterion <= before + self.tol:
                    break
        return run.induced

    def _check_parameters(self) -> None:
        check_integer(self.n_iter_no_change, "n_iter_no_change", 1)
        check_number(self.tol, "tol", 0)
        check_option(self.optional, "optional", [True, False])
        check_integer(len(self.stages), "The number of stages", 1)
        for n_words, greed, n_passes in self.stages:
            check_integer(n_words, "A stage's number of words", 1)
            check_number(greed, "A stage's greed", 0.001, 1)
            check_integer(n_passes, "A stage's number of passes", 1)


def quick_fit(state: FitState) -> FitState:
    """Switch to the half-whitened spaces and the aligner that withstand noisy pairs."""
    vocabularies = [vocabulary.whitened for vocabulary in state.vocabularies[:2]]
    return state.replace(vocabularies=vocabularies, aligner=ReweightedProcrustes(), links={})


def sample_passes(
    state: FitState, n_words: int, greed: float, n_passes: int
) -> tuple[FitState, float]:
    """Pair every word with one of its best CSLS candidates, each taken with chance `greed`.

    The noise lets a poor map escape. Returns the last state, and its mean nearest cosine.
    """
    for _ in range(n_passes):
        state = state.replace(maps=state.fit_maps())
        # One search gives both the hubness and the candidates.
        sides, partners = state.search.top_k_both(*state.mapped(n_words=n_words), N_CHOICES), []
        for (cosines, candidates), (theirs, _) in sides, sides[::-1]:
            order = np.argsort(half_mean(theirs[:, :N_HUBNESS])[candidates] - cosines, axis=1)
            rows = np.arange(len(order))
            choice = (state.random.geometric(greed, len(rows)) - 1) % order.shape[1]
            partners.append(candidates[rows, order[rows, choice]])
        state = with_induced(state.replace(induced=both_ways(*partners)))
        state.progress.update()
    return state, float(np.mean([cosines[:, 0].mean() for cosines, _ in sides]))
