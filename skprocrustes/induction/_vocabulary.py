"""The part of each space that fitting works on."""

from functools import cached_property
from pickle import PicklingError
from typing import Any
from weakref import WeakKeyDictionary

import joblib
import numpy as np
from sklearn import config_context
from sklearn.base import clone

from .._core.maps import ChainedMap, apply
from .._core.spaces import EmbeddingSpace
from .._core.spelling import Spelling
from .._utils.threads import map_rows

_fitted: WeakKeyDictionary[EmbeddingSpace, tuple[str, ChainedMap]] = WeakKeyDictionary()


def fit_preprocessor(preprocessor: Any, space: EmbeddingSpace) -> ChainedMap:
    """Fit on the whole space, or reuse its last fit: a grid search asks again and again."""
    if preprocessor is None:
        return ChainedMap([], space.vectors.shape[1])
    try:
        settings = joblib.hash(preprocessor)
    except PicklingError:
        settings = ""  # it holds a lambda, and so cannot be compared
    last_settings, chain = _fitted.get(space, (None, None))
    if chain is None or not settings or settings != last_settings:
        with config_context(transform_output="default"):
            chain = ChainedMap(
                [clone(preprocessor, safe=False).fit(space.vectors)], space.vectors.shape[1]
            )
        _fitted[space] = settings, chain
    return chain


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
