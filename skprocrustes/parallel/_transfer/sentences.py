"""Source sentences as the decoder reads them."""

import re
from collections.abc import Mapping
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from ..._core.tokens import Splitter, fold, is_capital, is_wordlike
from .._reading.markup import WALL
from .._terms.logical_forms import Given
from .guards import BARRIERS, SYNTAX
from .lexicon import Words, with_literals
from .spans import running

_WALLS = re.compile(rf"(\s?{WALL}[\s{WALL}]*+)")


class Sentence(NamedTuple):
    forms: list[str]
    words: Words  # with each mask's literal in its place
    walls: dict[int, str]  # inline tags and their spaces, by the token that follows them
    given: Given | None = None


def read_sentence(text: str, literals: list[str], split: Splitter) -> Sentence:
    """``text`` is masked."""
    forms: list[str] = []
    walls: dict[int, str] = {}
    for at, part in enumerate(_WALLS.split(text)):
        if at % 2:
            walls[len(forms)] = walls.get(len(forms), "") + part
        else:
            forms += split(part)
    return Sentence(forms, with_literals(map(fold, forms), literals), walls)


class Batch:
    """Sentences laid end to end, none of which is empty.

    The arrays of sums tell how many tokens before a place are of some kind.
    """

    def __init__(self, sentences: list[Sentence], numbers: Mapping[str, int]) -> None:
        self.sentences = sentences
        self.starts = np.array([0, *accumulate(len(one.forms) for one in sentences)], np.int32)
        self.forms = list(chain.from_iterable(one.forms for one in sentences))
        self.words = list(map(fold, self.forms))
        self.ids = np.array([numbers.get(word, len(numbers)) for word in self.words], np.int32)
        has_capital = np.array(list(map(is_capital, self.forms)), bool)
        has_capital[self.starts[:-1]] = False
        self.has_capital, self.capitals = has_capital, running(has_capital)
        self.syntax = running(np.array([word in SYNTAX for word in self.words], bool))
        self.barriers = running(np.array([word in BARRIERS for word in self.words], bool))
        self.is_word = np.array([*map(is_wordlike, self.words), False], bool)
        follows_wall = np.zeros(len(self.ids) + 1, bool)
        for sentence, start in zip(sentences, self.starts.tolist(), strict=False):
            follows_wall[[start + at for at in sentence.walls]] = True
        self._walls = running(follows_wall)

    def crosses_wall(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        return self._walls[stop] > self._walls[start + 1]
