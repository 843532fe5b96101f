"""Spans of tokens with up to two slots.

*Bounds* are a row of six places: the span's start, each slot's start and stop, and the span's stop.
A slot that is missing is empty. A row of *symbols* spells a span out, with a mark for each slot.
"""

import numpy as np

from .._alignment.groups import joint_keys
from .._terms.phrases import Spans

START, STOP = 0, 5
PADDING, FIRST_SLOT, SECOND_SLOT = -1, -2, -3


def bounds_of(start: np.ndarray, stop: np.ndarray, *slots: np.ndarray) -> np.ndarray:
    """``slots`` has each slot's start and stop."""
    return np.stack([start, *slots, *[stop] * (STOP - len(slots))], axis=1, dtype=np.int32)


def has_slots(bounds: np.ndarray) -> np.ndarray:
    """A column for each slot."""
    return bounds[:, 2:STOP:2] > bounds[:, 1:STOP:2]


def keys_of(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """One number for all spans whose own tokens have the same ``values`` around the same slots."""
    keys = Spans(bounds[:, START], bounds[:, 1] - bounds[:, START]).keys(values)
    for at in 2, 4:
        if (has_slot := bounds[:, at] > bounds[:, at - 1]).any():
            run = Spans(bounds[:, at], bounds[:, at + 1] - bounds[:, at]).keys(values)
            keys = np.where(has_slot, joint_keys(keys + np.uint64(at), run), keys)
    return keys


def running(values: np.ndarray) -> np.ndarray:
    """The sum before each place, from which `own_sums` works."""
    sums = np.zeros(len(values) + 1, np.int32 if values.dtype == bool else np.float64)
    np.cumsum(values, out=sums[1:])
    return sums


def own_sums(sums: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Sum over each span's own tokens, outside its slots."""
    return own_sizes(sums.take(bounds))


def own_sizes(bounds: np.ndarray) -> np.ndarray:
    return bounds[:, 1] - bounds[:, 0] + bounds[:, 3] - bounds[:, 2] + bounds[:, 5] - bounds[:, 4]


def spell(values: np.ndarray, bounds: np.ndarray, width: int) -> np.ndarray:
    """Turn bounds into symbols."""
    symbols = np.full((len(bounds), width), PADDING, np.int32)
    at = bounds[:, START].copy()
    for column in symbols.T:
        column[:] = np.where(at < bounds[:, STOP], values.take(at, mode="clip"), PADDING)
        after = at + 1
        for slot, mark in (1, FIRST_SLOT), (3, SECOND_SLOT):
            is_slot = (at == bounds[:, slot]) & (at < bounds[:, slot + 1])
            column[is_slot], after[is_slot] = mark, bounds[is_slot, slot + 1]
        at = after
    return symbols


def symbol_keys(symbols: np.ndarray) -> np.ndarray:
    """What `keys_of` gives for the spans that these symbols spell."""
    size = (symbols != PADDING).sum(axis=1)
    slots: list[np.ndarray] = []
    for mark in FIRST_SLOT, SECOND_SLOT:
        is_slot = symbols == mark
        start = np.where(is_slot.any(axis=1), is_slot.argmax(axis=1), size)
        slots += start, np.minimum(start + 1, size)
    rows = np.arange(len(symbols), dtype=np.int32)[:, None] * symbols.shape[1]
    return keys_of(symbols.ravel(), bounds_of(size * 0, size, *slots) + rows)


def swap_slots(symbols: np.ndarray) -> np.ndarray:
    return np.where(symbols < PADDING, FIRST_SLOT + SECOND_SLOT - symbols, symbols)


def translate_symbols(symbols: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Replace each word's number by its value, and keep the marks."""
    return np.append(values, [SECOND_SLOT, FIRST_SLOT, PADDING]).astype(np.int32)[symbols]


def ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """List the numbers of some ranges, each after which range it is in."""
    sizes = stops - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (starts + sizes - np.cumsum(sizes))[owners]


def room_after(starts: np.ndarray) -> np.ndarray:
    """How many tokens there are from each one to the end of its sentence."""
    return np.repeat(starts[1:], np.diff(starts)) - np.arange(starts[-1], dtype=np.int32)


def distinct(values: np.ndarray) -> np.ndarray:
    """Sorted. ``np.unique`` hashes first, which takes ten times as long."""
    values = np.sort(values)
    return values[np.append(True, values[1:] != values[:-1])[: len(values)]]


def padded(rows: list[list[int]]) -> np.ndarray:
    width = max(map(len, rows), default=1)
    return np.array([row + [PADDING] * (width - len(row)) for row in rows], np.int32).reshape(
        -1, width
    )
