"""A score and an index in one integer, such that the larger integer is the better neighbour.

The score fills the upper half and the complement of the index the lower half, so a tie goes to
the lower index whatever the order of arrival. The functions take arrays, and numba compiles
the same lines for scalars.
"""

from typing import Any

import numpy as np

LAST_INDEX = 2**32 - 1
_MAGNITUDE = 2**31 - 1


def encode(score: Any, index: Any) -> Any:
    bits = np.int64(np.float32(score).view(np.int32))
    sign = bits >> 31
    return ((((bits & _MAGNITUDE) ^ sign) - sign) << 32) + (LAST_INDEX - index)


def score_of(key: Any) -> Any:
    sign = key >> 63
    magnitude = ((key >> 32) ^ sign) - sign
    return np.int32(magnitude | (sign << 31)).view(np.float32)


def index_of(key: Any) -> Any:
    return LAST_INDEX - (key & LAST_INDEX)


NO_NEIGHBOUR = encode(-np.inf, 0)


def best_listed(own: tuple, theirs: tuple, penalty: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each query's best score and candidate, among the pairs that `top_k_both` listed."""
    best = encode(own[0] - penalty[own[1]], own[1]).max(axis=1)
    their_keys = encode(theirs[0] - penalty[:, None], np.arange(len(penalty))[:, None])
    np.maximum.at(best, theirs[1].ravel(), their_keys.ravel())
    return score_of(best), index_of(best)
