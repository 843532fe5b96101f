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
