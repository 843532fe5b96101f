"""Search among pairs that a map was not fitted on."""

from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from ..._core.linalg import unit_rows
from .pairs import Pairs

N_FOLDS, SMALLEST_FOLD, LARGEST_FOLD = 10, 10, 500
FEWEST_PAIRS = 4 * SMALLEST_FOLD  # a split holds two folds out, and should keep as many
K = 5  # results by which maps are compared; in so small a store, more would reward coarse maps


class HeldOut:
    """A store of about `size` held-out rows, each of which is a query too.

    A score is fair only if the map saw neither the query nor the stored row. So each two folds are
    held out together, and fill their part of one table of scores. Few pairs then still make a
    store as large as themselves. The pairs must be in random order.
    """

    def __init__(self, pairs: Pairs, size: int) -> None:
        fold = int(np.clip(len(pairs.X) // N_FOLDS, SMALLEST_FOLD, LARGEST_FOLD))
        n_folds = int(np.clip(-(-size // fold), 2, len(pairs.X) // fold))
        folds = np.arange(n_folds * fold).reshape(n_folds, fold)
        self.pairs, self.splits = pairs, [np.hstack(two) for two in combinations(folds, 2)]
        self.Y, truth = unit_rows(pairs.Y[: folds.size]), pairs.truth[: folds.size]
        self.true_scores = truth @ truth.T
        np.fill_diagonal(self.true_scores, -np.inf)
        self._true_top = _top(self.true_scores)

    def training_pairs(self, step: int = 1) -> Iterator[Pairs]:
        everything = np.arange(len(self.pairs.X))
        return (self.pairs.take(np.delete(everything, rows)[::step]) for rows in self.splits)

    def inputs(self) -> Iterator[np.ndarray]:
        return (self.pairs.X[rows] for rows in self.splits)

    def scores(self, mapped: Iterable[np.ndarray]) -> np.ndarray:
        """Return each query's cosines, given each split's mapped `inputs`."""
        table = np.empty_like(self.true_scores)
        levels: dict[int, np.ndarray] = {}
        for rows, vectors in zip(self.splits, mapped, strict=True):
            block = self.pairs.scores(self.Y[rows], unit_rows(vectors))
            # One map may score all of a query's results higher than another does. The query's own
            # fold is in each of its splits, and shows by how much.
            for fold in slice(len(rows) // 2), slice(len(rows) // 2, None):
                level = block[fold, fold].mean(axis=1, keepdims=True)
                block[fold] += levels.setdefault(rows[fold][0], level) - level
            table[np.ix_(rows, rows)] = block
        np.fill_diagonal(table, -np.inf)
        return table

    def recalls(self, scores: np.ndarray) -> np.ndarray:
        """Return each query's recall."""
        return (_top(scores)[:, None] == self._true_top[..., None]).any(axis=2).mean(axis=1)


def _top(scores: np.ndarray) -> np.ndarray:
    return np.argpartition(scores, -K, axis=1)[:, -K:].copy()
