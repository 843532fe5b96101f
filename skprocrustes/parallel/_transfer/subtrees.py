"""The runs of nodes that are connected subtrees."""

from zlib import crc32

import numpy as np

from .._terms.logical_forms import LogicalForms
from .spans import STOP, has_slots, room_after

NO_ROOT = -1


def text_keys(texts: list[str]) -> np.ndarray:
    """Numbers for labels and lemmas that are the same in training and in every batch."""
    return np.array([crc32(text.encode(errors="replace")) for text in texts], np.int64)


class Subtrees:
    """``roots[size, start]`` is the root of a run of nodes, or ``NO_ROOT`` if it is not connected.

    Marks are left out of account, since parsers hang them from almost anything.
    """

    def __init__(self, trees: LogicalForms, longest: int) -> None:
        self.trees, nodes = trees, np.arange(len(trees.heads), dtype=np.int32)
        self.room, is_word = room_after(trees.lemmas.starts), ~trees.is_mark()
        self.roots = np.full((longest + 1, len(nodes)), NO_ROOT, np.int32)
        reach = (trees.heads - nodes) * is_word
        for size in range(1, longest + 1):
            n_roots, root = np.zeros(len(nodes), np.int8), nodes.copy()
            for at in range(size):
                head = np.roll(reach, -at) + at
                is_root = np.roll(is_word, -at) & ((head < 0) | (head >= size) | (head == at))
                n_roots += is_root
                root[is_root] = nodes[is_root] + at
            self.roots[size] = np.where((n_roots <= 1) & (self.room >= size), root, NO_ROOT)
        labels = text_keys(trees.labels)
        self.tags, self.relations = labels[trees.tags], labels[trees.relations]
        self.features = labels[trees.features]
        self.lemmas = text_keys(trees.lemmas.words)[trees.lemmas.ids]
        self.last_dependent = nodes.copy()  # or the node itself
        np.maximum.at(self.last_dependent, trees.heads[is_word], nodes[is_word])

    def root(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        sizes = stop - start
        return self.roots[np.where(sizes < len(self.roots), sizes, 0), start]

    def are_connected(self, bounds: np.ndarray) -> np.ndarray:
        """Whether each span is a subtree, and so is what is in each of its slots."""
        is_connected = self.root(bounds[:, 0], bounds[:, STOP]) != NO_ROOT
        for at, has_slot in zip((1, 3), has_slots(bounds).T, strict=True):
            is_connected[has_slot] &= self.root(*bounds[has_slot, at : at + 2].T) != NO_ROOT
        return is_connected

    def in_tokens(self, bounds: np.ndarray) -> np.ndarray:
        """Turn bounds among nodes into bounds among tokens, without the gaps at their edges."""
        starts, stops = self.trees.bounds[:, 0], self.trees.bounds[:, 3]
        tokens = stops[bounds - 1]
        tokens[:, 0] = starts[bounds[:, 0]]
        for at, has_slot in zip((1, 3), has_slots(bounds).T, strict=True):
            tokens[has_slot, at] = starts[bounds[has_slot, at]]
        return tokens
