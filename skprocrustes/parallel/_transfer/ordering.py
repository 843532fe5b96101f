"""Generation, between nodes: the order of two subtrees, and the function words that join them.

Two subtrees with a gap between them are translated as they are or turned round, with a gap of the
target's between them. That choice is learned from the target sentences, given the source's gap and
the dependency that crosses it.
"""

from typing import TypedDict

import numpy as np

from .._alignment.corpus import Corpus
from .._alignment.groups import group, group_totals, joint_keys
from .._terms.phrases import Spans
from .casing import usual_forms
from .choices import Choices, Chooser, best_of, context_of, count_choices
from .extraction import Projection
from .function_words import rare_words
from .guards import Guards
from .matching import may_move
from .patterns import is_idiom
from .search import Edges
from .sentences import Batch
from .spans import (
    PADDING,
    SECOND_SLOT,
    START,
    STOP,
    bounds_of,
    ranges,
    spell,
    swap_slots,
    translate_symbols,
)
from .subtrees import NO_ROOT, Subtrees

LONGEST_SUBTREE = 7  # nodes that may be put in another order
_LONGEST_GAP = 4  # tokens
_FEATURES = "order", "order after", "order before", "order by inflection"
_RARE_SWAP = 0.01
_N_CANDIDATES, _N_KEPT = 20, 6  # of a gap's translations


class Ordering(TypedDict):
    targets: np.ndarray  # symbols: two slots, with the target's gap between them
    choices: list[Choices]  # of a row of those, in each of the contexts
    min_count: int


def _contexts(ids: np.ndarray, subtrees: Subtrees, pairs: np.ndarray) -> list[np.ndarray]:
    """The gap; that with the dependency; with either lemma; and with the right inflection."""
    start, middle, stop = pairs[:, START], pairs[:, 2], pairs[:, STOP]
    left, right = subtrees.root(start, middle), subtrees.root(middle, stop)
    left = np.where(left == NO_ROOT, middle - 1, left)
    heads, bounds = subtrees.trees.heads, subtrees.trees.bounds
    gap = Spans(bounds[middle - 1, 3], bounds[middle, 0] - bounds[middle - 1, 3]).keys(ids)
    arc = (heads[right] == left) + 2 * (heads[left] == right)
    relation = np.where(arc == 2, subtrees.relations[left], subtrees.relations[right])
    is_whole = 2 * (subtrees.last_dependent[right] < stop) + (stop - middle == 1)
    tags = subtrees.tags[left], subtrees.tags[right]
    return [
        gap,
        context_of(gap, arc, relation, is_whole, middle - start == 1, *tags),
        context_of(gap, arc, subtrees.lemmas[left], tags[1], is_whole),
        context_of(gap, arc, subtrees.lemmas[right], subtrees.features[right], tags[0], is_whole),
        context_of(gap, arc, tags[1], subtrees.features[right]),
    ]


def learn_ordering(
    corpus: Corpus, subtrees: list[Subtrees], spans: Projection, guards: Guards, min_count: int
) -> Ordering:
    found, is_swapped = spans.pairs(0)
    source, target = found
    is_kept = subtrees[0].root(source[:, 3], source[:, 4]) != NO_ROOT
    is_kept &= target[:, 2] == target[:, 3]  # no node of the target's is between them
    found, is_swapped = found.take(is_kept), is_swapped[is_kept]
    tokens = [side.in_tokens(bounds) for side, bounds in zip(subtrees, found, strict=True)]
    gaps = [Spans(side[:, 2], side[:, 3] - side[:, 2]) for side in tokens]
    keys = [gap.keys(side.ids) for gap, side in zip(gaps, corpus, strict=True)]

    first, pair_of = group(joint_keys(*keys))
    words = [spell(s.ids, t[first], _LONGEST_GAP + 2) for s, t in zip(corpus, tokens, strict=True)]
    is_safe = guards.allow(*words) & (
        np.maximum(*(gap.lengths[first] for gap in gaps)) <= _LONGEST_GAP
    )
    has_rare_word = [
        (translate_symbols(own, rare_words(side)) > 0).any(axis=1)
        for own, side in zip(words, corpus, strict=True)
    ]
    counts = np.bincount(pair_of)
    is_lost = has_rare_word[0] & ~has_rare_word[1]
    is_safe &= ~is_lost | is_idiom(counts, group_totals(keys[0][first], counts))
    rows = np.flatnonzero(is_safe[pair_of])

    spellings = gaps[1].take(rows).keys(forms := corpus.target.form_ids())
    first, outcomes = group(joint_keys(keys[1][rows], is_swapped[rows]), group_totals(spellings))
    targets = spell(usual_forms(corpus.target)[forms], tokens[1][rows[first]], _LONGEST_GAP + 2)
    targets = np.where(is_swapped[rows[first], None], swap_slots(targets), targets)
    contexts = _contexts(corpus.source.ids, subtrees[0], found.source[rows])
    choices = [count_choices(context, outcomes) for context in contexts]
    return Ordering(targets=targets, choices=choices, min_count=min_count)


class Orderer:
    def __init__(self, ordering: Ordering) -> None:
        self._targets, self._min_count = ordering["targets"], ordering["min_count"]
        self._choosers = list(map(Chooser, ordering["choices"]))
        self._is_swapped = self._targets[:, 0] == SECOND_SLOT

    def edges(self, batch: Batch, subtrees: Subtrees) -> list[Edges]:
        return [self._joins(batch, subtrees), self._gaps(batch, subtrees)]

    def _joins(self, batch: Batch, subtrees: Subtrees) -> Edges:
        pairs, is_subtree = _pairs(subtrees)
        bounds = subtrees.in_tokens(pairs)
        bounds[~is_subtree, :2] = batch.starts[
            batch.starts.searchsorted(bounds[~is_subtree, :1], "right") - 1
        ]
        contexts = _contexts(batch.ids, subtrees, pairs)
        places, outcomes = self._choosers[0].commonest(contexts[0], _N_CANDIDATES, self._min_count)
        is_allowed = ~self._is_swapped[outcomes] | (is_subtree & may_move(batch, bounds))[places]
        places, outcomes = places[is_allowed], outcomes[is_allowed]
        scores = np.log(self._chances(contexts, places, outcomes))
        features = {
            **dict(zip(_FEATURES, scores, strict=True)),
            "order swapped": self._is_swapped[outcomes],
            "order kept": ~self._is_swapped[outcomes],
            "order of subtree": is_subtree[places],
        }
        edges = Edges(bounds[places], self._targets[outcomes], features)
        return edges.take(
            best_of(places, features["order after"] + features["order before"], _N_KEPT)
        )

    def swap_chances(self, batch: Batch, subtrees: Subtrees) -> np.ndarray:
        """For each place among the tokens, how likely the nodes on its two sides are to swap."""
        middle = np.flatnonzero(subtrees.room > 1) + 1
        contexts = _contexts(
            batch.ids, subtrees, bounds_of(middle - 1, middle + 1, middle - 1, middle, middle)
        )
        places, outcomes = self._choosers[0].commonest(contexts[0], _N_CANDIDATES)
        chances = np.mean(self._chances(contexts, places, outcomes)[1:3], axis=0)
        swapped = np.bincount(places, chances * self._is_swapped[outcomes], len(middle))
        bounds, by_place = subtrees.trees.bounds, np.full(len(batch.ids) + 1, _RARE_SWAP)
        owners, tokens = ranges(bounds[middle - 1, 3], bounds[middle, 0] + 1)
        by_place[tokens] = swapped[owners].clip(_RARE_SWAP, 1 - _RARE_SWAP)
        return by_place

    def _chances(
        self, contexts: list, places: np.ndarray, outcomes: np.ndarray
    ) -> list[np.ndarray]:
        """Given the dependency, and in each narrower context."""

        def chances(level: int, wider: np.ndarray | float = 0.0) -> np.ndarray:
            return self._choosers[level].chances(contexts[level][places], outcomes, wider)

        by_relation = chances(1, chances(0))
        by_inflection = chances(4, by_relation)
        return [by_relation, chances(2, by_relation), chances(3, by_inflection), by_inflection]

    def _gaps(self, batch: Batch, subtrees: Subtrees) -> Edges:
        """Function words by themselves: at the edge of a sentence, or in a run that is new."""
        is_gap = np.ones(len(batch.ids) + 1, bool)
        is_gap[ranges(*subtrees.trees.bounds[:, 1:3].T)[1]] = is_gap[-1] = False
        tokens = np.flatnonzero(is_gap)
        opens = np.isin(tokens, batch.starts) | ~is_gap[tokens - 1]
        starts, stops = tokens[opens], tokens[np.roll(opens, -1)] + 1
        is_long = stops - starts > 1
        starts, stops = np.append(tokens, starts[is_long]), np.append(tokens + 1, stops[is_long])
        contexts = Spans(starts, stops - starts).keys(batch.ids)
        places, outcomes = self._choosers[0].commonest(contexts, _N_CANDIDATES, self._min_count)
        places, outcomes = (a[~self._is_swapped[outcomes]] for a in (places, outcomes))
        scores = np.log(self._choosers[0].chances(contexts[places], outcomes))
        targets = np.maximum(self._targets[outcomes, 1:], PADDING)
        features = {"gap": np.ones(len(places)), "gap forward": scores}
        return Edges(bounds_of(starts[places], stops[places]), targets, features)


def _pairs(subtrees: Subtrees) -> tuple[np.ndarray, np.ndarray]:
    """List two subtrees that make one, and each subtree with all of the sentence before it."""
    sizes, middle = np.nonzero(subtrees.roots != NO_ROOT)
    starts = subtrees.trees.lemmas.starts
    first, stop = starts[starts.searchsorted(middle, "right") - 1], middle + sizes
    owners, start = ranges(np.minimum(np.maximum(first, stop - LONGEST_SUBTREE), middle), middle)
    inner = bounds_of(start, stop[owners], start, middle[owners], middle[owners])
    inner = inner[subtrees.are_connected(inner)]
    outer = bounds_of(first, stop, first, middle, middle)[middle > first]
    return np.concatenate([inner, outer]), np.arange(len(inner) + len(outer)) < len(inner)
