"""The part of each space that a fit works on."""

from copy import copy
from typing import Any

import numpy as np

from .._aligners.reweighted import partial_whitening
from .._core.maps import AffineMap, ChainedMap, apply, fit_chain, project
from .._core.spaces import EmbeddingSpace
from .._core.spelling import Spelling
from .._utils.forks import cached_property
from .._utils.memo import Memo
from .._utils.threads import map_rows

N_MEASURED = 4000  # frequent words, on which a warm-up mostly works


class Vocabulary(EmbeddingSpace):
    """A space's most frequent words in order, then any rarer words that a seed needs.

    A fit numbers words by their rows here, so `vectors[:n]` are the most frequent, and its cost
    does not grow with the whole space. `ranks` are still those in the whole space.
    """

    def __init__(
        self,
        space: EmbeddingSpace,
        preprocessor: Any,
        n_words: int,
        needed: np.ndarray,
        encoding: Any = None,
    ) -> None:
        self._ranks = np.union1d(np.arange(min(n_words, len(space))), space.ranks[needed])
        self.space, self.rows = space, space.most_frequent()[self._ranks]
        super().__init__(np.asarray(space.vectors[self.rows]), space.words[self.rows])
        self.memo, self.encoding = Memo(), encoding
        self.encoded: Any = encoding and encoding["vectors"][self.rows].astype(np.float32)
        self.preprocessor = fit_chain(preprocessor, space.vectors)
        self.preprocessed = map_rows(lambda rows: apply(self.preprocessor, rows), self.vectors)

    def __copy__(self) -> "Vocabulary":
        twin = object.__new__(Vocabulary)
        vars(twin).update(vars(self))
        return twin

    @property
    def ordered(self) -> bool:
        return self.space.ordered

    def most_frequent(self, n: int | None = None) -> np.ndarray:
        return np.arange(len(self))[:n]

    def project(self, its_map: ChainedMap, n_words: int | None = None) -> np.ndarray:
        """Map the most frequent words to unit vectors, without preprocessing them again."""
        done, steps = self.preprocessor.transformers, getattr(its_map, "transformers", [])
        if done and steps[: len(done)] == done:
            rest = ChainedMap(steps[len(done) :], self.preprocessed.shape[1])
            return project(rest, self.preprocessed[:n_words])
        return project(its_map, self.vectors[:n_words])

    @cached_property
    def whitened(self) -> "Vocabulary":
        """A twin whose preprocessing goes on to even out the axes, for `quick_fit`."""
        twin, steps = copy(self), partial_whitening(self.preprocessed[:N_MEASURED])
        twin.preprocessor = self.preprocessor.then(steps)
        twin.preprocessed = project(steps, self.preprocessed)
        return twin

    def within(self, axes: np.ndarray) -> "Vocabulary":
        """Return a twin whose preprocessing goes on to keep only these axes, unless that is all."""
        if axes.shape[1] == len(axes):
            return self
        twin, step = copy(self), AffineMap(np.ascontiguousarray(axes))
        twin.preprocessor = self.preprocessor.then(step)
        twin.preprocessed = map_rows(lambda rows: apply(step, rows), self.preprocessed)
        return twin

    def numbers_of(self, rows: np.ndarray) -> np.ndarray:
        """Turn rows of the whole space into the fit's numbers."""
        return np.searchsorted(self.ranks, self.space.ranks[rows])

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.words)
