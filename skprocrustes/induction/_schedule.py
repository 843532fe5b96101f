"""The stochastic warm-up that lets a weak seed grow."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator

from .._core.linalg import leading_coordinates
from .._core.pairs import distinct
from .._utils.validation import check_integer, check_number
from ._matching import mutual_neighbours, sampled_neighbours
from ._self_learning import Outcome, Seed, Stage, self_learn
from ._toolkit import Toolkit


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
    ) -> None:
        self.stages = stages
        self.n_iter_no_change = n_iter_no_change
        self.tol = tol

    def warm_up(
        self, kit: Toolkit, spaces: list[np.ndarray], seed: Seed, starts: Iterable[np.ndarray]
    ) -> np.ndarray:
        """Run the first stage from each start, and the others from the best; return its pairs."""
        first, *later = self._stages()
        spaces = [leading_coordinates(space) for space in spaces]

        def run(stage: Stage, start: np.ndarray, is_last: bool = False) -> Outcome:
            return self_learn(
                kit if is_last else kit.orthogonal(), spaces, [seed._replace(start=start)], stage
            )

        runs: list[Outcome] = []
        for start in starts:
            grown = run(first, start).fitted_on[0]
            runs.append(run(first._replace(max_epochs=0, match=mutual_neighbours), grown))
            # Wrong maps are wrong in different ways, so two that agree are right.
            if any(_overlap(runs[-1].induced[0], other.induced[0]) > 0.4 for other in runs[:-1]):
                break
        pairs = max(runs, key=lambda outcome: outcome.criterion).fitted_on[0]
        for stage in later[:-1]:
            pairs = seed.complete(run(stage, pairs).induced[0])
        if later:
            pairs = seed.complete(run(later[-1]._replace(patience=None), pairs, True).induced[0])
        # Hand over mutual pairs, which are cleaner than sampled ones.
        last = (later or [first])[-1]._replace(max_epochs=0, match=mutual_neighbours)
        return distinct(seed.complete(run(last, pairs, bool(later)).induced[0]))

    def _stages(self) -> list[Stage]:
        check_integer(self.n_iter_no_change, "n_iter_no_change", 1)
        check_number(self.tol, "tol", 0)
        check_integer(len(self.stages), "The number of stages", 1)
        stages: list[Stage] = []
        for n_words, greed, n_passes in self.stages:
            check_integer(n_words, "A stage's number of words", 1)
            check_number(greed, "A stage's greed", 0.001, 1)
            check_integer(n_passes, "A stage's number of passes", 1)
            patience = -(-self.n_iter_no_change // 5) if stages else self.n_iter_no_change
            match = partial(sampled_neighbours, greed=greed)
            stages.append(Stage(n_words, n_passes - 1, patience, self.tol, match))
        return stages


def _overlap(pairs: np.ndarray, others: np.ndarray) -> float:
    return (len(pairs) + len(others) - len(distinct(pairs, others))) / max(len(pairs), 1)
