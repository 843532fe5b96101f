"""List the pairs of spans that are linked only to each other, some with slots.

The units are tokens, or the nodes of Logical Forms.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from .spans import START, STOP, bounds_of, room_after, running

LONGEST_SLOT = 3  # units, when learning; a longer phrase can fill it
MOST_ADDED = 3  # units by which a translation may be longer than the longest source
_MOST_TAKEN_IN = 2  # unlinked target units at each edge, as in "de la"

LinkPairs = tuple[np.ndarray, np.ndarray]  # each link's source unit and target unit


class Occurrences(NamedTuple):
    source: np.ndarray  # bounds, as in `spans`
    target: np.ndarray

    def take(self, rows: np.ndarray) -> "Occurrences":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Occurrences(self.source.take(rows, axis=0), self.target.take(rows, axis=0))


def concatenate(parts: list[Occurrences]) -> Occurrences:
    return Occurrences(*map(np.concatenate, zip(*parts, strict=True)))


def slot_shapes(around: int) -> list[tuple[int, int]]:
    """The numbers of units that may stand before a slot and after it."""
    return [(before, size - before) for size in range(1, around + 1) for before in range(size + 1)]


def is_informative(found: Occurrences) -> np.ndarray:
    """At the same edge of both sides, a slot says nothing that the rest alone does not."""
    source, target = found
    opens = (source[:, START] == source[:, 1]) & (target[:, START] == target[:, 1])
    return ~(opens | (source[:, 2] == source[:, STOP]) & (target[:, 2] == target[:, STOP]))


class Projection:
    """Where each source span lies in the target: from ``low[size, start]`` to ``high``.

    The two are equal if the span has no link, or if a link enters that range from elsewhere.
    """

    def __init__(self, starts: list[np.ndarray], links: LinkPairs, longest: int) -> None:
        self.room, self._target_room = map(room_after, starts)
        n_links = [np.bincount(u, minlength=s[-1]) for u, s in zip(links, starts, strict=True)]
        self.is_linked = [counts > 0 for counts in n_links]
        before, target_before = (running(counts).astype(np.int32) for counts in n_links)
        size = len(self.room)
        first, last = (
            np.full(size + longest, starts[1][-1], np.int32),
            np.zeros(size + longest, "i"),
        )
        np.minimum.at(first, links[0], links[1].astype(np.int32))
        np.maximum.at(last, links[0], links[1].astype(np.int32) + 1)
        self.low, self.high = np.zeros((2, longest + 1, size), np.int32)
        low, high = first[:size], last[:size]
        for length in range(1, longest + 1):
            low = np.minimum(low, first[length - 1 :][:size])
            high = np.maximum(high, last[length - 1 :][:size])
            inside = before.take(np.arange(length, size + length), mode="clip") - before[:-1]
            holds = (target_before[high] - target_before[low] == inside) & (self.room >= length)
            self.low[length], self.high[length] = low * holds, high * holds

    def holds(self, length: int) -> np.ndarray:
        return self.high[length] > self.low[length]

    def is_tight(self, length: int) -> np.ndarray:
        """Whether the span holds, and begins and ends with a link."""
        return self.holds(length) & self.is_linked[0] & np.roll(self.is_linked[0], 1 - length)

    def plain(self, length: int) -> Occurrences:
        start = np.flatnonzero(self.holds(length))
        target = bounds_of(self.low[length, start], self.high[length, start])
        return Occurrences(bounds_of(start, start + length), target)

    def slotted(self, before: int, after: int) -> Occurrences:
        """The spans with so many units on each side of a slot."""
        parts = []
        for size in range(1, LONGEST_SLOT + 1):
            length = before + size + after
            start = np.flatnonzero(self.holds(length) & np.roll(self.is_tight(size), -before))
            slot = start + before
            inner = self.low[size, slot], self.high[size, slot]
            target = bounds_of(self.low[length, start], self.high[length, start], *inner)
            parts.append(Occurrences(bounds_of(start, start + length, slot, slot + size), target))
        return concatenate(parts)

    def pairs(self, gap: int, longest: int = LONGEST_SLOT) -> tuple[Occurrences, np.ndarray]:
        """Return two slots with so many units between them, and whether they change places."""
        tight = {size: self.is_tight(size) for size in range(1, longest + 1)}
        parts, swaps = [], []
        for left, right in product(tight, tight):
            length, offset = left + gap + right, left + gap
            if length >= len(self.low):
                continue
            start = np.flatnonzero(
                self.holds(length) & tight[left] & np.roll(tight[right], -offset)
            )
            source = bounds_of(start, start + length, start, start + left, start + offset)
            one = self.low[left, start], self.high[left, start]
            other = self.low[right, start + offset], self.high[right, start + offset]
            swaps.append(other[0] < one[0])
            slots = np.where(swaps[-1], [*other, *one], [*one, *other])
            target = bounds_of(self.low[length, start], self.high[length, start], *slots)
            parts.append(Occurrences(source, target))
        return concatenate(parts), np.concatenate(swaps)

    def widened(self, found: Occurrences) -> Occurrences:
        """Add each occurrence again, with the unlinked target units beside it."""
        is_free = np.append(~self.is_linked[1], False)
        goes_on = np.append(self._target_room > 1, False)  # the next unit is in the same sentence
        for is_left in True, False:
            parts = [found]
            for _ in range(_MOST_TAKEN_IN):
                edge = parts[-1].target[:, START if is_left else STOP]
                wider = parts[-1].take(is_free[edge - is_left] & goes_on[edge - 1])
                bounds = wider.target
                if is_left:
                    bounds[:, START] -= 1
                else:  # missing slots stay at the stop
                    bounds[:, 1:] += (bounds[:, [1, 1, 3, 3, 5]] == bounds[:, STOP:]).astype("i")
                parts.append(wider)
            found = concatenate(parts)
        return found
