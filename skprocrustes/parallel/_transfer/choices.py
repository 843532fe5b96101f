"""The probability of an outcome in a context, which backs off to a wider context."""

from typing import TypedDict

import numpy as np

from .._alignment.groups import group, joint_keys
from .spans import ranges

_NOVELTY = 3.0  # Witten and Bell's weight of the wider context, for each outcome that was seen


class Choices(TypedDict):
    """A row for each outcome that a context had, by context and then commonest first."""

    contexts: np.ndarray
    outcomes: np.ndarray
    counts: np.ndarray


def context_of(*columns: np.ndarray) -> np.ndarray:
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        keys = joint_keys(keys + np.uint64(1), column)
    return keys


def count_choices(contexts: np.ndarray, outcomes: np.ndarray) -> Choices:
    first, groups = group(joint_keys(contexts, outcomes))
    counts = np.bincount(groups).astype(np.int32)
    order = np.lexsort((-counts, contexts[first]))
    rows = first[order]
    return Choices(contexts=contexts[rows], outcomes=outcomes[rows], counts=counts[order])


class Chooser:
    def __init__(self, choices: Choices) -> None:
        self._contexts, self._outcomes = choices["contexts"], choices["outcomes"]
        self._counts, self._before = choices["counts"], np.append(0, np.cumsum(choices["counts"]))
        keys = joint_keys(self._contexts, self._outcomes)
        order = np.argsort(keys)
        self._keys = keys[order]
        self._sums = np.append(0, np.cumsum(self._counts[order]))

    def commonest(
        self, contexts: np.ndarray, most: int, min_count: int = 1
    ) -> tuple[np.ndarray, np.ndarray]:
        """List each context's place with each of its first outcomes."""
        first, stop = _range(self._contexts, contexts)
        places, rows = ranges(first, np.minimum(stop, first + most))
        is_kept = self._counts[rows] >= min_count
        return places[is_kept], self._outcomes[rows[is_kept]]

    def chances(
        self, contexts: np.ndarray, outcomes: np.ndarray, wider: np.ndarray | float = 0.0
    ) -> np.ndarray:
        first, stop = _range(self._contexts, contexts)
        low, high = _range(self._keys, joint_keys(contexts, outcomes))
        weight = _NOVELTY * np.maximum(stop - first, 1)
        total = self._before[stop] - self._before[first]
        return (self._sums[high] - self._sums[low] + weight * wider) / (total + weight)


def _range(keys: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys.searchsorted(wanted), keys.searchsorted(wanted, "right")


def best_of(places: np.ndarray, scores: np.ndarray, most: int) -> np.ndarray:
    """The rows of each place's highest scores. The places are in order."""
    order = np.lexsort((-scores, places))
    return order[np.arange(len(order)) - places.searchsorted(places) < most]
