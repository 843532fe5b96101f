"""Learn patterns over Logical Forms: connected subtrees of both sides.

Each is counted in two degrees of context. In one, every node has its inflection. In the other, the
root is a lemma, and generation inflects its translation.
"""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from .._alignment.corpus import Corpus
from .._alignment.groups import group_totals
from .._terms.logical_forms import LogicalForms
from .extraction import (
    LinkPairs,
    Occurrences,
    Projection,
    slot_shapes,
)
from .function_words import rare_words
from .guards import Guards
from .inflection import Inflection, learn_inflection
from .ordering import LONGEST_SUBTREE, Ordering, learn_ordering
from .patterns import PatternCounter, Table, Tally, join_tallies
from .spans import START, STOP, bounds_of, ranges
from .subtrees import Subtrees
from .word_choice import WordChoice, learn_word_choice

MOST_AROUND = 2  # nodes around a slot
TOKENS_PER_NODE = 2  # at most, on average


class TreeModel(TypedDict):
    inflected: Table
    uninflected: Table
    lemmas: list[list[str]]  # of each language
    inflection: Inflection
    ordering: Ordering
    word_choice: WordChoice


def word_links(trees: list[LogicalForms], links: LinkPairs) -> LinkPairs:
    """Link the first tokens of the linked nodes' words."""
    return trees[0].bounds[links[0], 1], trees[1].bounds[links[1], 1]


def learn_tree_model(
    corpus: Corpus,
    trees: list[LogicalForms],
    links: LinkPairs,
    guards: Guards,
    longest: int,
    min_count: int,
) -> TreeModel:
    is_content = [rare_words(side)[side.ids] for side in corpus]
    for tokens, side in zip(is_content, trees, strict=True):
        tokens[ranges(*side.bounds[:, 1:3].T)[1]] = False  # a node counts once
        tokens[side.bounds[~side.is_mark(), 1]] = True
    widths = (TOKENS_PER_NODE * longest,) * 2
    counter = PatternCounter(
        corpus, word_links(trees, links), is_content, guards, widths, min_count
    )
    size = max(longest, LONGEST_SUBTREE)
    subtrees = [Subtrees(side, size) for side in trees]
    spans = Projection([side.lemmas.starts for side in trees], links, size)

    def in_tokens(found: Occurrences) -> Occurrences:
        return Occurrences(*map(Subtrees.in_tokens, subtrees, found))

    def connected(found: Occurrences) -> Occurrences:
        found = spans.widened(found)
        return found.take(subtrees[1].are_connected(found.target))

    def count(found: Occurrences) -> Iterator[Tally]:
        found = found.take(subtrees[0].are_connected(found.source))
        for rows, keys in counter.by_source(subtrees[0].in_tokens(found.source)):
            yield counter.count(in_tokens(connected(found.take(rows))), keys)

    is_single = (group_totals(links[0]) == 1) & (group_totals(links[1]) == 1)
    for side, nodes, words, is_plain in zip(
        trees, links, corpus, guards.plain_words(), strict=True
    ):
        is_single &= is_plain[words.ids[side.bounds[nodes, 1]]]
    single = links[0][is_single], links[1][is_single]
    partners = np.full(len(trees[0].heads), -1)
    partners[single[0]] = single[1]

    def count_uninflected(found: Occurrences) -> Iterator[Tally]:
        found = found.take(subtrees[0].are_connected(found.source))
        found = found.take(partners[subtrees[0].root(*found.source[:, ::STOP].T)] >= 0)
        bounds, lemmas = _open_roots(subtrees, partners, found)
        for rows, keys in counter.by_source(bounds.source, lemmas=lemmas):
            bounds, lemmas_of_part = _open_roots(subtrees, partners, connected(found.take(rows)))
            yield counter.count(bounds, keys, lemmas=lemmas_of_part)

    inflected: list[Tally] = []
    uninflected: list[Tally] = []
    # Two runs of nodes may be the same tokens, as parses differ, so the lengths go together.
    plain = Occurrences(
        *map(np.concatenate, zip(*map(spans.plain, range(1, longest + 1)), strict=True))
    )
    inflected += count(plain)
    uninflected += count_uninflected(plain)
    del plain
    for shape in slot_shapes(min(longest - 1, MOST_AROUND)):
        inflected += count(spans.slotted(*shape))
    return TreeModel(
        inflected=join_tallies(inflected),
        uninflected=join_tallies(uninflected),
        lemmas=[side.lemmas.words for side in trees],
        inflection=learn_inflection(corpus, subtrees, single, guards),
        ordering=learn_ordering(corpus, subtrees, spans, guards, min_count),
        word_choice=learn_word_choice(corpus, subtrees, links),
    )


def with_slot_at(subtrees: Subtrees, bounds: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Return the bounds among tokens, with a slot for one node."""
    return subtrees.in_tokens(bounds_of(bounds[:, START], bounds[:, STOP], nodes, nodes + 1))


def _open_roots(
    subtrees: list[Subtrees], partners: np.ndarray, found: Occurrences
) -> tuple[Occurrences, np.ndarray]:
    """Make a slot of each source's root and of its partner, and return their lemmas too."""
    roots = subtrees[0].root(*found.source[:, ::STOP].T)
    nodes = roots, partners[roots]
    lemmas = [side.trees.lemmas.ids[own] for side, own in zip(subtrees, nodes, strict=True)]
    return Occurrences(*map(with_slot_at, subtrees, found, nodes)), np.stack(lemmas, axis=1)


def subtree_spans(subtrees: Subtrees, longest: int) -> np.ndarray:
    """The bounds, among nodes, of all that a pattern of so many nodes might match."""
    shapes = [(0, *[size] * STOP) for size in range(1, longest + 1)]
    for before, after in slot_shapes(min(longest - 1, MOST_AROUND)):
        for size in range(1, LONGEST_SUBTREE - before - after + 1):
            shapes.append((0, before, before + size, *[before + size + after] * 3))
    offsets = np.array(shapes, np.int32)
    places, which = np.nonzero(subtrees.room[:, None] >= offsets[:, STOP])
    bounds = offsets[which] + places[:, None].astype(np.int32)
    return bounds[subtrees.are_connected(bounds)]
