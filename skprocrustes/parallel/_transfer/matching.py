"""Turn the patterns that match some sentences into edges."""

import numpy as np

from .._alignment.groups import joint_keys
from .extraction import LONGEST_SLOT
from .patterns import Table
from .search import Edges
from .sentences import Batch
from .spans import (
    FIRST_SLOT,
    SECOND_SLOT,
    START,
    STOP,
    bounds_of,
    distinct,
    has_slots,
    keys_of,
    own_sizes,
    own_sums,
    ranges,
    symbol_keys,
    translate_symbols,
)


class Index:
    """Finds a table's patterns by their source. ``prefix`` keeps their features apart."""

    def __init__(self, table: Table, word_of: np.ndarray, prefix: str = "") -> None:
        self.table, self._prefix, self.longest = table, prefix, table["sources"].shape[1]
        keys = symbol_keys(translate_symbols(table["sources"], word_of))
        keys = joint_keys(keys, table["lemmas"][:, 0]) if table["lemmas"].size else keys
        self._order = np.argsort(keys, kind="stable")
        self._keys = keys[self._order]

    def match(
        self, batch: Batch, bounds: np.ndarray, lemmas: np.ndarray | None = None
    ) -> tuple[Edges, np.ndarray, np.ndarray]:
        """Return the edges, and for each its row of the bounds and its row of the table."""
        keys = keys_of(batch.ids, bounds)
        keys = keys if lemmas is None else joint_keys(keys, lemmas)
        places, rows = ranges(*(self._keys.searchsorted(keys, side) for side in ("left", "right")))
        bounds, rows = bounds[places], self._order[rows]
        n_slots = has_slots(bounds).sum(axis=1)
        if lemmas is not None:
            bounds, n_slots = bounds_of(bounds[:, START], bounds[:, STOP]), 0 * n_slots
        has_capital = own_sums(batch.capitals, bounds) > 0
        features = {name: values[rows] for name, values in self.table["features"].items()}
        features |= {"pattern": n_slots == 0, "slot": n_slots == 1, "swap": n_slots == 2}
        features = {self._prefix + name: values for name, values in features.items()}
        if not self._prefix:  # a tree says what may fill a slot
            features["long filler"] = (
                bounds[:, STOP] - bounds[:, START] - own_sizes(bounds) - n_slots
            )
        targets = self.table["targets"][rows, has_capital.astype(np.intp)]
        return Edges(bounds, targets, features), places, rows


def may_move(batch: Batch, bounds: np.ndarray) -> np.ndarray:
    """Whether an edge's slots hold whole phrases, and no piece of syntax could pass another."""
    starts, stops = bounds[:, 1:STOP:2], bounds[:, 2:STOP:2]
    is_broken = batch.barriers[stops] > batch.barriers[starts]
    is_broken |= (batch.is_word[starts] != batch.is_word[stops - 1]) & (stops > starts)
    n_with_syntax = (batch.syntax[stops] > batch.syntax[starts]).sum(axis=1)
    return (n_with_syntax + (own_sums(batch.syntax, bounds) > 0) < 2) & ~is_broken.any(axis=1)


def concatenations(batch: Batch, parts: list[Edges]) -> Edges:
    """Edges that put two translations side by side: short fillers, and a sentence's beginning."""
    size = batch.starts[-1] + np.int64(1)
    spans = np.concatenate([p.bounds[:, START] * size + p.bounds[:, STOP] for p in parts])
    middle, stop = np.divmod(distinct(spans), size)
    first = batch.starts[batch.starts.searchsorted(middle, "right") - 1]
    places = [np.stack([first, middle, stop])[:, middle > first]]
    for before in range(1, LONGEST_SLOT):
        inner = np.stack([middle - before, middle, stop])
        inner = inner[:, (middle - before > first) & (stop - middle + before <= LONGEST_SLOT)]
        places.append(inner[:, ~batch.crosses_wall(inner[0], inner[2])])
    start, middle, stop = np.concatenate(places, axis=1)
    targets = np.tile(np.array([FIRST_SLOT, SECOND_SLOT], np.int32), (len(start), 1))
    features = {"concatenation": np.ones(len(start))}
    features["joined filler"] = np.arange(len(start)) >= places[0].shape[1]
    return Edges(bounds_of(start, stop, start, middle, middle), targets, features)
