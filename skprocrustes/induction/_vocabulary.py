"""The part of each space that fitting works on."""

from functools import cached_property
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone

from .._maps import ChainedMap, apply
from .._space import EmbeddingSpace
from .._threads import map_rows
from ._spelling import Spelling


def fit_preprocessor(preprocessor: Any, space: EmbeddingSpace) -> ChainedMap:
    with config_context(transform_output="default"):
        steps = [] if preprocessor is None else [clone(preprocessor).fit(space.vectors)]
    return ChainedMap(steps, space.vectors.shape[1])


class Vocabulary:
    """A space's most frequent words, then any rarer words that a seed needs.

    Fitting addresses words by their place in this list, so `vectors[:n]` are the most frequent,
    and its cost does not grow with the whole space.
    """

    def __init__(
        self, space: EmbeddingSpace, preprocessor: ChainedMap, n_words: int, needed: np.ndarray
    ) -> None:
        self.space, self.preprocessor = space, preprocessor
        self.ranks = np.union1d(np.arange(min(n_words, len(space))), space.ranks[needed])
        self.rows = space.most_frequent()[self.ranks]
        self.raw = np.asarray(space.vectors[self.rows])
        self.vectors = map_rows(lambda rows: apply(preprocessor, rows), self.raw)

    def __len__(self) -> int:
        return len(self.rows)

    def place_of(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.ranks, self.space.ranks[rows])

    @cached_property
    def words(self) -> np.ndarray:
        return self.space.words[self.rows]

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.words)
