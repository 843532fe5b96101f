"""Count spans of tokens, and pairs, without making a Python object of each."""

import numpy as np

from ..._utils.compiling import jit

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # of Fibonacci hashing


@jit(inline="always")
def mix(key: np.uint64, value: int) -> np.uint64:
    """Add one more number to a hash."""
    key = (key + np.uint64(value + 1)) * _MULTIPLIER
    return key ^ (key >> np.uint64(29))


@jit
def span_keys(values: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each ``values[start : start + length]``, taken for its identity."""
    keys = np.zeros(len(starts), np.uint64)
    for span in range(len(starts)):
        key = np.uint64(0)
        for at in range(starts[span], starts[span] + lengths[span]):
            key = mix(key, values[at])
        keys[span] = key
    return keys


def joint_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One key for each ordered pair of keys or numbers."""
    keys = first.astype(np.uint64)
    keys *= _MULTIPLIER
    keys ^= keys >> np.uint64(31)
    keys *= _MULTIPLIER
    return np.add(keys, second, out=keys, casting="unsafe", dtype=np.uint64)


def group(keys: np.ndarray, merit: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct keys. Return each group's best row, or first, and each row's group."""
    order = np.argsort(keys)
    ordered = keys[order]
    is_first = np.ones(len(keys), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    del ordered
    groups = np.empty(len(keys), np.int32)
    groups[order] = np.cumsum(is_first, dtype=np.int32) - 1
    starts = np.flatnonzero(is_first)
    if merit is not None:
        order[merit[order] < np.maximum.reduceat(merit[order], starts)[groups[order]]] = len(keys)
    return np.minimum.reduceat(order, starts), groups


def group_totals(keys: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """For each row, the size or the total weight of its group."""
    groups = group(keys)[1]
    return np.bincount(groups, weights)[groups]
