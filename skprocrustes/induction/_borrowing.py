"""Let target words borrow from their translations in a support language."""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
from scipy.special import softmax

from .._core.linalg import unit_rows, weighted_sums
from .._core.maps import project
from .._core.pairs import first_per_word
from .._core.spaces import EmbeddingSpace
from ..retrieval import Ranker

N_PARTNERS = 5  # a word's inflections and synonyms, which average the noise out
TEMPERATURE = 0.04  # a partner that scores this much lower gets about a third of the share


class Borrowing(TypedDict):
    language: int
    partners: np.ndarray  # for each target word, a few words of the support language
    shares: np.ndarray  # of each partner, summing to one
    weight: float


def find_partners(link: Any, spaces: Sequence[EmbeddingSpace], language: int) -> Borrowing:
    """Translate each target word, by the fit `link` of the target with the support."""
    words, candidates = map(project, link.maps, (space.vectors for space in spaces))
    scores, rows = Ranker(words, candidates, link.metric, link.search).top_k(words, N_PARTNERS)
    shares = softmax(scores / TEMPERATURE, axis=1)
    return Borrowing(language=language, partners=rows, shares=shares, weight=0.0)


def pinned(borrowing: Borrowing, known: np.ndarray, weight: float) -> Borrowing:
    """Set the weight, and make a target word's first known translation its only partner."""
    known, partners = first_per_word(known), borrowing["partners"].copy()
    partners[known[:, 0]] = known[:, 1:]
    return borrowing | {"partners": partners, "weight": weight}


def borrow(
    target: np.ndarray, borrowing: Sequence[Borrowing], spaces: Sequence[Any], maps: Sequence[Any]
) -> np.ndarray:
    """Average the mapped vectors of the first target words with those of their partners."""
    for each in borrowing:
        partners, shares = each["partners"][: len(target)], each["shares"][: len(target)]
        needed, places = np.unique(partners, return_inverse=True)
        vectors = project(maps[each["language"]], spaces[each["language"]].vectors[needed])
        shares = each["weight"] * shares
        target = target + weighted_sums(shares, places.reshape(shares.shape), vectors)
    return unit_rows(target) if borrowing else target
