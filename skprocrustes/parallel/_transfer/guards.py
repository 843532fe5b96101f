"""What no pattern may change: numbers, syntax and negation."""

from collections.abc import Callable
from zlib import crc32

import numpy as np

from ..._core.tokens import is_wordlike
from .._alignment.corpus import Corpus
from .._alignment.groups import joint_keys
from .._reading.literals import MASKS
from .negations import PLAIN, find_negations, keeps_negation
from .quotes import QUOTES
from .spans import translate_symbols

# What a program may read: these must come through as they are, and in order.
SYNTAX = frozenset([*MASKS, *"()[]{}<>%$&\\/_~#|=*+@^`"])
# No word is moved past one of these.
BARRIERS = SYNTAX - set(MASKS) | set(",;:.!?、。") | {"..."}


def is_fixed(word: str) -> bool:
    return word in SYNTAX or word.isdigit()


class Guards:
    """Judges phrases and their translations, as rows of word numbers."""

    def __init__(self, corpus: Corpus) -> None:
        def by_word(function: Callable) -> list[np.ndarray]:
            return [np.array(list(map(function, side.words)), np.int32) for side in corpus]

        self.negations = find_negations(corpus)
        self._codes = by_word(lambda word: is_fixed(word) and 1 + crc32(word.encode()) // 4)
        self._words = by_word(lambda word: is_wordlike(word) and not is_fixed(word))
        self._marks = by_word(lambda word: not is_wordlike(word))
        self._quotes = by_word(QUOTES.__contains__)

    def allow(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        keys = []
        for codes in _values(source, target, self._codes):
            keys.append(np.zeros(len(codes), np.uint64))
            for column in codes.T:
                keys[-1] = np.where(column > 0, joint_keys(keys[-1], column), keys[-1])
        negations = (kinds.max(axis=1) for kinds in _values(source, target, self.negations))
        has_words = [(words > 0).any(axis=1) for words in _values(source, target, self._words)]
        # A placeholder or a mark neither brings a word with it nor takes the place of one.
        is_bare = (has_words[0] != has_words[1]) & (np.minimum(source.max(1), target.max(1)) >= 0)
        has_odd_quotes = _difference(source, target, self._quotes) % 2 == 1
        return (keys[0] == keys[1]) & keeps_negation(*negations) & ~is_bare & ~has_odd_quotes

    def marks_changed(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        return _difference(source, target, self._marks)

    def plain_words(self) -> list[np.ndarray]:
        """Whether each word is free of all these rules, on each side."""
        sides = zip(self._words, self.negations, strict=True)
        return [(words > 0) & (kinds != PLAIN) for words, kinds in sides]


def _values(source: np.ndarray, target: np.ndarray, values: list[np.ndarray]) -> list[np.ndarray]:
    return [symbols.clip(0) for symbols in map(translate_symbols, (source, target), values)]


def _difference(source: np.ndarray, target: np.ndarray, values: list[np.ndarray]) -> np.ndarray:
    return np.abs(np.subtract(*(side.sum(axis=1) for side in _values(source, target, values))))
