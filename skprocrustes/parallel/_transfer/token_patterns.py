"""Learn patterns over tokens, and list where they might match."""

from collections.abc import Iterator

import numpy as np

from .._alignment.corpus import Corpus
from .extraction import (
    LONGEST_SLOT,
    MOST_ADDED,
    LinkPairs,
    Occurrences,
    Projection,
    is_informative,
    slot_shapes,
)
from .function_words import content_words
from .guards import Guards
from .patterns import PatternCounter, Table, Tally, join_tallies
from .spans import STOP, bounds_of, room_after

_LONGEST_SWAPPED = 2  # tokens in each of two slots, when learning
_MOST_AROUND = 3  # tokens around a slot; a fourth doubles the patterns, and gains next to nothing
_LONGEST_GAP = 2  # tokens between two slots that change places, as in "[X] de la [Y]"


def learn_token_patterns(
    corpus: Corpus, links: LinkPairs, guards: Guards, longest: int, min_count: int
) -> Table:
    is_content = [
        words[side.ids] for words, side in zip(content_words(corpus, links), corpus, strict=True)
    ]
    widths = longest, longest + MOST_ADDED
    counter = PatternCounter(corpus, links, is_content, guards, widths, min_count)
    around = min(longest - 1, _MOST_AROUND)
    spans = Projection([side.starts for side in corpus], links, max(longest, 2 * LONGEST_SLOT))

    def count(
        found: Occurrences, is_wanted: np.ndarray | None = None, is_swapped: bool = False
    ) -> Iterator[Tally]:
        for rows, keys in counter.by_source(found.source, is_wanted):
            yield counter.count(spans.widened(found.take(rows)), keys, is_swapped)

    # Patterns of different shapes never coincide, so one shape at a time is in memory.
    tallies = list(_omissions(counter, ~is_content[0], spans.is_linked[0]))
    for length in range(1, longest + 1):
        tallies += count(spans.plain(length))
    for shape in slot_shapes(around):
        found = spans.slotted(*shape)
        tallies += count(found, is_informative(found))
        del found
    for gap in range(min(_LONGEST_GAP + 1, longest - 1)):
        tallies += count(*spans.pairs(gap, _LONGEST_SWAPPED), is_swapped=True)
    return join_tallies(tallies)


def _omissions(
    counter: PatternCounter, is_optional: np.ndarray, is_linked: np.ndarray
) -> Iterator[Tally]:
    """Patterns with an empty target. A mark is left out only inside a longer pattern."""
    side = counter.corpus.source
    has_links = np.zeros(len(side), bool)
    has_links[side.sentence_of(np.flatnonzero(is_linked))] = True
    is_word = np.array([word[0].isalpha() for word in side.words], bool)[side.ids]
    tokens = np.flatnonzero(is_optional & is_word & has_links[side.sentences()])
    bounds = bounds_of(tokens, tokens + 1)
    for rows, keys in counter.by_source(bounds, ~is_linked[tokens]):
        yield counter.count(Occurrences(bounds[rows], 0 * bounds[rows]), keys)


def token_spans(starts: np.ndarray, longest: int) -> np.ndarray:
    """The bounds of all that a pattern of so many symbols might match."""
    sizes = range(1, LONGEST_SLOT + 1)
    shapes = [(0, *[size] * STOP) for size in range(1, longest + 1)]
    for before, after in slot_shapes(min(longest - 1, _MOST_AROUND)):
        shapes += [(0, before, before + size, *[before + size + after] * 3) for size in sizes]
    for gap in range(_LONGEST_GAP + 1):
        shapes += [(0, 0, a, a + gap, a + gap + b, a + gap + b) for a in sizes for b in sizes]
    offsets = np.array(shapes, np.int32)
    places, which = np.nonzero(room_after(starts)[:, None] >= offsets[:, STOP])
    return offsets[which] + places[:, None].astype(np.int32)
