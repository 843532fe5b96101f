"""Tune the maps to tell each translation from its nearest rivals."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from sklearn.base import BaseEstimator

from .._core.linalg import row_products, unit_rows, whitening
from .._core.maps import AffineMap, project
from .._core.pairs import hold_out, n_words, only, without
from .._utils.threads import thread_map
from .._utils.validation import check_integer, check_number
from ._alignment import Alignment
from ._toolkit import MOST_WORDS

FEWEST_WORDS = 300  # fewer cannot spare enough to stop by
CHECK_EVERY = 10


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
        The nearest rivals that each word brings to its batch.
    batch_size : int, default=512
        The pairs in a step.
    validation_fraction : float, default=0.25
        The share of the known words to hold out, up to 1,500 of them.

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
    ) -> None:
        self.temperature = temperature
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.n_negatives = n_negatives
        self.batch_size = batch_size
        self.validation_fraction = validation_fraction

    def refine(self, alignment: Alignment, maps: list, known: np.ndarray) -> list:
        """Return the tuned maps, given the pairs that are known rather than induced."""
        self._check_parameters()
        kit = alignment.kit
        known, pairs = (p[(p < MOST_WORDS).all(axis=1)] for p in (known, alignment.links[1]))
        judges = known if n_words(known) >= FEWEST_WORDS else pairs
        held_out = hold_out(judges, self.validation_fraction, kit.random)
        if n_words(judges) < FEWEST_WORDS or not len(held_out):
            return maps
        pairs = np.vstack([known, pairs])  # known pairs count twice
        A, B = _project(alignment, alignment.maps(held_out))
        scores = {0: kit.reciprocal_rank((A, B), only(judges, held_out))}
        rivals = [found for _, found in kit.search.top_k_both(A, B, self.n_negatives)]
        trial = self._descend(alignment, [A, B], rivals, without(pairs, held_out))
        for n_steps, turns in enumerate(islice(trial, self.max_iter), start=1):
            if n_steps % CHECK_EVERY == 0 or n_steps == self.max_iter:
                tuned = unit_rows(A @ turns[0]), unit_rows(B @ turns[1])
                scores[n_steps] = kit.reciprocal_rank(tuned, only(judges, held_out))
                if n_steps - max(scores, key=scores.__getitem__) > CHECK_EVERY:
                    break
        n_steps = max(scores, key=scores.__getitem__)
        if not n_steps:
            return maps
        descent = self._descend(alignment, _project(alignment, maps), rivals, pairs)
        turns = next(islice(descent, n_steps - 1, None))
        # A support language stands in for the target, or for whichever side is free to move.
        turns += [turns[alignment.anchor != 1]] * (len(maps) - 2)
        return [
            its_map if language == alignment.anchor else its_map.then(AffineMap(turns[language]))
            for language, its_map in enumerate(maps)
        ]

    def _descend(
        self, alignment: Alignment, spaces: list[np.ndarray], rivals: list, pairs: np.ndarray
    ) -> Iterator[list[np.ndarray]]:
        """Yield, after each step, a running mean of the matrices that follow the two maps."""
        kit = alignment.kit
        # Whitening the gradient makes one step size right for strong and weak directions.
        roots = [whitening(space.T @ space / len(space), 0.3)[0] for space in spaces]
        rates = [self.learning_rate * root @ root for root in roots]
        turns = mean = [np.eye(space.shape[1], dtype=np.float32) for space in spaces]
        kit.progress.set_description("refining")
        while True:
            batch = pairs[kit.random.permutation(len(pairs))[: self.batch_size]].T
            rows = [np.union1d(batch[s], rivals[1 - s][batch[1 - s]]) for s in (0, 1)]
            places = [np.searchsorted(rows[s], batch[s]) for s in (0, 1)]
            inputs = [spaces[s][rows[s]] for s in (0, 1)]
            gradients = infonce_gradients(inputs, turns, places, self.temperature)
            turns = [turns[s] - (s != alignment.anchor) * rates[s] @ gradients[s] for s in (0, 1)]
            mean = [0.7 * old + 0.3 * new for old, new in zip(mean, turns, strict=True)]
            kit.progress.update()
            yield mean

    def _check_parameters(self) -> None:
        for name in "max_iter", "n_negatives", "batch_size":
            check_integer(getattr(self, name), name, 1)
        check_number(self.temperature, "temperature", 1e-3)
        check_number(self.learning_rate, "learning_rate", 0)
        check_number(self.validation_fraction, "validation_fraction", 0.01, 0.9)


def _project(alignment: Alignment, maps: list) -> list[np.ndarray]:
    return [project(maps[s], alignment.vocabularies[s].raw[:MOST_WORDS]) for s in (0, 1)]


def infonce_gradients(
    inputs: list[np.ndarray], turns: list[np.ndarray], places: list[np.ndarray], temperature: float
) -> list[np.ndarray]:
    """Differentiate `temperature` times the loss, summed over both directions, by each matrix.

    Rows `places[0]` and `places[1]` of the two inputs are paired; all other rows are negatives.
    """
    n_pairs = len(places[0])

    def turn(side: int) -> tuple[np.ndarray, np.ndarray]:
        turned = inputs[side] @ turns[side]
        lengths = np.sqrt(row_products(turned, turned)).clip(1e-9)[:, None]
        return turned / lengths, lengths

    def pull(side: int) -> tuple[np.ndarray, np.ndarray]:
        queries, candidates = units[side][places[side]], units[1 - side]
        error = (queries / temperature) @ candidates.T
        error -= error.max(axis=1, keepdims=True)
        np.exp(error, out=error)
        error /= error.sum(axis=1, keepdims=True)
        error[np.arange(n_pairs), places[1 - side]] -= 1
        return error @ candidates, error.T @ queries

    def back(side: int) -> np.ndarray:
        total = pulls[1 - side][1]
        np.add.at(total, places[side], pulls[side][0])
        total -= row_products(total, units[side])[:, None] * units[side]
        return inputs[side].T @ (total / lengths[side]) / n_pairs

    units, lengths = zip(*thread_map(turn, (0, 1)), strict=True)
    pulls = thread_map(pull, (0, 1))
    return thread_map(back, (0, 1))
