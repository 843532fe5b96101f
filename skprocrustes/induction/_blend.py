"""Let target words borrow from their partners in a support language."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._core.linalg import unit_rows
from .._core.maps import project
from .._core.spaces import EmbeddingSpace


class Blend(NamedTuple):
    language: int
    partners: np.ndarray  # for each row of the target space, a few rows of the support space
    shares: np.ndarray  # of each partner, summing to one
    weight: float


def blended(
    vectors: np.ndarray,
    rows: Any,
    blends: Sequence[Blend],
    spaces: Sequence[EmbeddingSpace],
    maps: Sequence[Any],
) -> np.ndarray:
    """Average the mapped `vectors` of these target rows with their partners'."""
    for blend in blends:
        partners, shares = blend.partners[rows], blend.weight * blend.shares[rows]
        needed, places = np.unique(partners.ravel(), return_inverse=True)
        starts = np.arange(0, partners.size + 1, partners.shape[1])
        mixing = sparse.csr_array((shares.ravel(), places, starts))
        vectors = vectors + mixing @ project(
            maps[blend.language], spaces[blend.language].vectors[needed]
        )
    return unit_rows(vectors) if blends else vectors
