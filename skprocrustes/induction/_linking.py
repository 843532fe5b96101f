"""Align two vocabularies from whatever is known: find a seed, warm up, and self-learn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from .._core.pairs import NO_PAIRS, distinct, extend, n_words
from ._diagnosis import has_taken, is_self_evident, is_sparse
from ._seeds import cognate_pairs, identical_pairs, if_informative, numeral_pairs
from ._self_learning import Outcome, Seed, Stage, self_learn
from ._toolkit import Toolkit
from ._unsupervised import unsupervised_starts
from ._vocabulary import Vocabulary

SEEDS = "auto", "identical", "numerals", "cognates", "unsupervised", None
FEW_WORDS = 3000  # a dictionary smaller than this gains from cognates
STRONG_SEED = 500  # known words that need no warm-up


class Link(NamedTuple):
    """The alignment of two vocabularies."""

    seed: Seed
    outcome: Outcome
    has_taken: bool
    cognates: np.ndarray = NO_PAIRS  # also once the seed has let go of them


@dataclass(frozen=True)
class Linker:
    kit: Toolkit
    method: str | None
    schedule: Any
    always_warm_up: bool
    stage: Stage

    def link(self, source: Vocabulary, target: Vocabulary, given: np.ndarray) -> Link:
        """Try each seed in turn until the alignment takes."""
        spaces, attempts = [source.vectors, target.vectors], []
        for seed in self._seeds(source, target, given):
            self.kit.progress.set_description("warming up")
            seed = seed._replace(start=self._start(source, target, seed))
            cognates, seed = seed.hints, self._weaned(spaces, seed)
            self.kit.progress.set_description("self-learning")
            outcome = self_learn(self.kit, spaces, [seed], self.stage)
            verdict = has_taken(self.kit, source, target, seed, outcome)
            attempts.append(Link(seed, outcome, verdict, cognates))
            if verdict or not self.stage.max_epochs:
                return attempts[-1]
        # The criterion cannot rank failures, so keep the one that strays least from what is known.
        first = attempts[0]
        if self.schedule is None or not len(first.seed.known):
            return first
        seed = first.seed._replace(start=first.seed.known)
        return first._replace(seed=seed, outcome=self_learn(self.kit, spaces, [seed], self.stage))

    def first_seed(self, source: Vocabulary, target: Vocabulary, given: np.ndarray) -> Seed:
        """Return the seed that is tried first, warmed up if need be."""
        seed = next(self._seeds(source, target, given))
        return seed._replace(start=self._start(source, target, seed))

    def _seeds(self, source: Vocabulary, target: Vocabulary, given: np.ndarray) -> Iterator[Seed]:
        """Yield the seeds to try. One with no start asks for an unsupervised one."""
        spelled = source.space.has_spelling and target.space.has_spelling
        if self.method == "auto":
            yield from self._automatic_seeds(source, target, given, spelled)
        elif len(given):
            yield Seed(given, given)
        elif self.method == "unsupervised":
            yield Seed(NO_PAIRS)
        elif self.method is None:
            raise ValueError('seed=None needs a dictionary: give one, or use seed="auto".')
        else:
            pairs = _spelled_alike(self.method, source, target) if spelled else NO_PAIRS
            if not len(pairs):
                raise ValueError(
                    f'seed="{self.method}" found no pair of words in the two vocabularies. '
                    'Give a dictionary, or use seed="auto".'
                )
            yield Seed(pairs, hints=pairs if self.method == "cognates" else NO_PAIRS)

    def _automatic_seeds(
        self, source: Vocabulary, target: Vocabulary, given: np.ndarray, spelled: bool
    ) -> Iterator[Seed]:
        cognates = identical = NO_PAIRS
        # A single fit on the user's pairs is asked for exactly, so nothing is added to it.
        if spelled and n_words(given) < (FEW_WORDS if self.stage.max_epochs else 1):
            cognates, identical = (
                if_informative(
                    _spelled_alike(method, source, target), source.vectors, target.vectors
                )
                for method in ("cognates", "identical")
            )
        if len(cognates) or len(identical):
            yield Seed(extend(given, distinct(cognates, identical)), given, cognates)
        if len(given):
            yield Seed(given, given)
        if n_words(given) < STRONG_SEED and (self.schedule is not None or not len(given)):
            yield Seed(NO_PAIRS, given)

    def _start(self, source: Vocabulary, target: Vocabulary, seed: Seed) -> np.ndarray:
        spaces = [source.vectors, target.vectors]
        if len(seed.start):
            if self.schedule is None or not (self.always_warm_up or self._is_weak(spaces, seed)):
                return seed.start
            warmed = self.schedule.warm_up(self.kit, spaces, seed, [seed.start])
            return self._best_start(spaces, seed, [warmed, seed.start])
        ordered = source.space.ordered and target.space.ordered
        starts = map(
            seed.complete, unsupervised_starts(self.kit, source.vectors, target.vectors, ordered)
        )
        if self.schedule is None:
            return self._best_start(spaces, seed, islice(starts, 3))
        return self.schedule.warm_up(self.kit, spaces, seed, starts)

    def _best_start(
        self, spaces: list[np.ndarray], seed: Seed, starts: Iterable[np.ndarray]
    ) -> np.ndarray:
        """Return the start from which a short run of the paper's loop ends highest."""
        kit, trial = self.kit.orthogonal(), Stage(3000, 5, None, 0)
        return max(
            starts, key=lambda s: self_learn(kit, spaces, [seed._replace(start=s)], trial).criterion
        )

    def _weaned(self, spaces: list[np.ndarray], seed: Seed) -> Seed:
        """Let go of the cognates if the alignment stands without: they include false friends."""
        if len(seed.hints) and self.stage.max_epochs:
            trial = self_learn(self.kit, spaces, [seed], Stage(8000, 2, None, 0))
            if is_self_evident(self.kit, spaces, trial.maps):
                return Seed(extend(seed.given, trial.induced[0]), seed.given)
        return seed

    def _is_weak(self, spaces: list[np.ndarray], seed: Seed) -> bool:
        """A seed is strong if it is large, or if it already pairs off most frequent words."""
        # In a sparse cloud a map fits any pairs, so the warm-up's noise would stay for good.
        if n_words(seed.known) >= STRONG_SEED or is_sparse(spaces):
            return False
        n_frequent = min(2000, *map(len, spaces))
        trial = self_learn(self.kit, spaces, [seed], Stage(n_frequent, 0, None, 0))
        return len(trial.induced[0]) < 0.85 * n_frequent


def _spelled_alike(method: str, source: Vocabulary, target: Vocabulary) -> np.ndarray:
    if method == "cognates":
        return cognate_pairs(source.spelling, target.spelling)
    return (identical_pairs if method == "identical" else numeral_pairs)(source.words, target.words)
