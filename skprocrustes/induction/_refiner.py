"""Tune the maps to tell each translation from its hard negatives."""

from collections.abc import Iterator
from itertools import islice
from typing import Protocol

import numpy as np
from sklearn.base import BaseEstimator

from .._aligners.contrastive import descend
from .._core.linalg import unit_rows
from .._core.maps import AffineMap
from .._core.pairs import hold_out, n_words, only, without
from .._utils.validation import check_integer, check_number, check_option
from ..search import carry, top_k_both
from ._state import MOST_WORDS, FitState, held_out_score

FEWEST_WORDS = 300  # fewer cannot spare enough to stop by
CHECK_EVERY = 10  # steps; a check costs about as much as that many


class Refiner(Protocol):
    """Tunes the maps once, after self-learning. See :ref:`own_parts` for an example."""

    def refine(self, state: FitState) -> list:
        """Return better maps.

        Parameters
        ----------
        state : FitState
            The fit so far.

        Returns
        -------
        list of transformers
            What replaces ``state.maps``: one for each language, with an anchor's as it was.
        """


class ContrastiveRefiner(BaseEstimator):
    """Tune the maps with a two-way InfoNCE loss on hard negatives from both vocabularies.

    A trial run on maps that never saw some held-out pairs finds the number of steps that ranks
    those pairs best. The real maps then get that many steps, which may be none.

    Parameters
    ----------
    temperature : float, default=0.07
        What the cosines are divided by in the loss.
    learning_rate : float, default=0.02
        The step size, for whitened vectors.
    max_iter : int, default=40
        The most gradient steps.
    n_negatives : int, default=5
        The hard negatives that each word brings to its batch.
    batch_size : int, default=512
        The pairs in a step.
    validation_fraction : float, default=0.25
        The share of the known words to hold out, up to 1,500 of them.
    optional : bool, default=False
        Whether an inducer with ``max_iter=0`` skips this step, as it does for ``"auto"``.

    Attributes
    ----------
    n_iter_ : int
        The steps that the maps got.

    Examples
    --------
    >>> from skprocrustes import BootstrapDictionaryInducer, ContrastiveRefiner
    >>> inducer = BootstrapDictionaryInducer(refiner=ContrastiveRefiner(max_iter=100))
    """

    def __init__(
        self,
        temperature: float = 0.07,
        learning_rate: float = 0.02,
        max_iter: int = 40,
        n_negatives: int = 5,
        batch_size: int = 512,
        validation_fraction: float = 0.25,
        optional: bool = False,
    ) -> None:
        self.temperature = temperature
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.n_negatives = n_negatives
        self.batch_size = batch_size
        self.validation_fraction = validation_fraction
        self.optional = optional

    def refine(self, state: FitState) -> list:
        """Tune the maps.

        Parameters
        ----------
        state : FitState
            The fit so far.

        Returns
        -------
        list of transformers
            The new maps.
        """
        maps, self.n_iter_ = state.maps, 0
        known, pairs = (p[(p < MOST_WORDS).all(axis=1)] for p in (state.known, state.pairs))
        checked = known if n_words(known) >= FEWEST_WORDS else pairs
        held_out = hold_out(checked, self.validation_fraction, state.random)
        if n_words(checked) < FEWEST_WORDS or not len(held_out):
            return maps
        pairs = np.vstack([known, pairs])  # known pairs count twice
        A, B = _project(state, state.fit_maps(held_out))
        scores = {0: held_out_score(state, (A, B), only(checked, held_out))}
        lists = carry(state.search, A, B, self.n_negatives, state.carried)
        negatives = [found for _, found in top_k_both(state.search, A, B, self.n_negatives, lists)]
        trial = self._descend(state, [A, B], negatives, without(pairs, held_out))
        for n_steps, turns in enumerate(islice(trial, self.max_iter), start=1):
            if n_steps % CHECK_EVERY == 0 or n_steps == self.max_iter:
                tuned = unit_rows(A @ turns[0]), unit_rows(B @ turns[1])
                scores[n_steps] = held_out_score(state, tuned, only(checked, held_out))
                if n_steps - max(scores, key=scores.__getitem__) > CHECK_EVERY:
                    break
        self.n_iter_ = n_steps = max(scores, key=scores.__getitem__)
        if not n_steps:
            return maps
        descent = self._descend(state, _project(state, maps), negatives, pairs)
        turns = next(islice(descent, n_steps - 1, None))
        # A support language stands in for the target, or for whichever side is free to move.
        turns += [turns[state.anchor != 1]] * (len(maps) - 2)
        return [
            its_map if language == state.anchor else its_map.then(AffineMap(turns[language]))
            for language, its_map in enumerate(maps)
        ]

    def _descend(
        self, state: FitState, spaces: list[np.ndarray], negatives: list, pairs: np.ndarray
    ) -> Iterator[list[np.ndarray]]:
        """Yield, after each step, a running mean of the matrices that follow the two maps."""
        rates = [self.learning_rate * (side != state.anchor) for side in (0, 1)]
        state.progress.set_description("refining")
        for turns in descend(
            spaces, negatives, pairs, rates, self.temperature, self.batch_size, state.random
        ):
            state.progress.update()
            yield turns

    def _check_parameters(self) -> None:
        for name in "max_iter", "n_negatives", "batch_size":
            check_integer(getattr(self, name), name, 1)
        check_number(self.temperature, "temperature", 1e-3)
        check_number(self.learning_rate, "learning_rate", 0)
        check_number(self.validation_fraction, "validation_fraction", 0.01, 0.9)
        check_option(self.optional, "optional", [True, False])


def _project(state: FitState, maps: list) -> list[np.ndarray]:
    return [state.vocabularies[s].project(maps[s], MOST_WORDS) for s in (0, 1)]
