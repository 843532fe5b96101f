"""Tell which words may go untranslated."""

import numpy as np

from ..._core.tokens import is_wordlike
from .._alignment.corpus import Corpus, Side
from .._alignment.groups import group_totals, joint_keys
from .extraction import LinkPairs

_LETTERS, _FREQUENCY = 5, 2e-4  # the most and the least that a function word has
# It often has no link, and else mostly one to another such word. Or it seldom has a link at all.
_OFTEN_FREE, _MOSTLY_FREE = 0.15, 0.6
_PARTNER_FREQUENCY = 1.5e-3
_RARE = 1e-3  # a share of the tokens
_SET_PHRASE = 0.5  # if so many with no link have one neighbour, it is a phrase: "premier plan"
_FEW = 50  # occurrences, which show no such thing


def content_words(corpus: Corpus, links: LinkPairs) -> list[np.ndarray]:
    """Whether each word of each side is neither a function word nor a mark."""
    kinds = []
    for own, other in (0, 1), (1, 0):
        side, partners = corpus[own], corpus[other].ids[links[other]]
        counts, is_free = side.token_counts(), np.ones(len(side.ids), bool)
        is_free[links[own]] = False
        n_free = np.bincount(side.ids[is_free], minlength=len(counts))
        is_small = _short_and_frequent(corpus[other], _PARTNER_FREQUENCY)[partners]
        n_small = np.bincount(side.ids[links[own]], is_small, len(counts))
        is_optional = (n_free > _OFTEN_FREE * counts) & (2 * n_small > counts - n_free)
        is_optional &= _short_and_frequent(side, _PARTNER_FREQUENCY)
        is_optional |= (n_free > _MOSTLY_FREE * counts) & _short_and_frequent(side, _FREQUENCY)
        is_optional[_bound_words(side, np.flatnonzero(is_free & is_optional[side.ids]))] = False
        kinds.append(np.array(list(map(is_wordlike, side.words)), bool) & ~is_optional)
    return kinds


def rare_words(side: Side) -> np.ndarray:
    """Whatever a parser calls them, these mean too much to be left out: "several", "before"."""
    return side.token_counts() < _RARE * len(side.ids)


def _short_and_frequent(side: Side, frequency: float) -> np.ndarray:
    is_short = np.array([len(word) <= _LETTERS for word in side.words], bool)
    return is_short & (side.token_counts() > frequency * len(side.ids))


def _bound_words(side: Side, tokens: np.ndarray) -> np.ndarray:
    words = side.ids[tokens]
    neighbours = side.ids[tokens - 1], side.ids.take(tokens + 1, mode="clip")
    n_together = np.maximum(*(group_totals(joint_keys(words, others)) for others in neighbours))
    return words[n_together > np.maximum(_SET_PHRASE * group_totals(words), _FEW)]
