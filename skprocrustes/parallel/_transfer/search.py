"""The beam search, which serves every kind of pattern.

An *edge* is one way to translate a span of the source: its own words, with up to two slots for the
translations of smaller spans. Spans are translated from the smallest up, and each keeps its best
hypotheses under the n-gram model, by cube pruning (Chiang, 2007).
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..._utils.compiling import jit
from .._alignment.groups import mix
from .ngrams import BEGIN, END, NO_WORD, ORDER, word_score
from .spans import FIRST_SLOT, PADDING, START, STOP, distinct

_CONTEXT = ORDER - 1
_MARGIN = 7.0  # below a span's best score, in units of the n-gram model's log-probability
_SLACK = 1.0  # what another filler may gain from its new neighbours, in the same units
# The columns of a hypothesis: its edge, its slots' hypotheses, and its first and last words.
_EDGE, _FILLERS, _LENGTH, _FIRST, _LAST, _COLUMNS = 0, 1, 3, 4, 4 + _CONTEXT, 4 + 2 * _CONTEXT
_NO_SPAN = 0  # has one empty hypothesis, which fills the slots that an edge lacks


class Edges(NamedTuple):
    bounds: np.ndarray  # in the source, as in `spans`
    targets: np.ndarray  # rows of form numbers and slots, padded
    features: dict[str, np.ndarray]

    def take(self, rows: np.ndarray) -> "Edges":
        features = {name: values[rows] for name, values in self.features.items()}
        return Edges(self.bounds[rows], self.targets[rows], features)


class Derivations(NamedTuple):
    """Some translations of each sentence, best first, with an item for each symbol of theirs."""

    sentences: np.ndarray  # by translation
    scores: np.ndarray
    starts: np.ndarray  # each translation's first item, then the number of items
    edges: np.ndarray
    symbols: np.ndarray  # a place in `Graph.symbols`, or -1 for the item that opens an edge


class Graph:
    """All the edges of some sentences, none of which is empty."""

    def __init__(self, parts: list[Edges], starts: np.ndarray, word_of: np.ndarray) -> None:
        self.parts, self.bounds = parts, np.concatenate([part.bounds for part in parts])
        self.symbols = np.concatenate([p.targets[p.targets != PADDING] for p in parts])
        sizes = np.concatenate([(part.targets != PADDING).sum(axis=1) for part in parts])
        self._first_symbol = np.append(0, np.cumsum(sizes))
        self.words = np.where(self.symbols < 0, self.symbols, word_of[self.symbols.clip(0)])

        def key(start: np.ndarray, stop: np.ndarray) -> np.ndarray:  # a span follows its parts
            return np.where(stop > start, stop.astype(np.int64) * (starts[-1] + 1) - start, 0)

        keys = key(self.bounds[:, START], self.bounds[:, STOP])
        spans = distinct(np.append(keys, _NO_SPAN))
        wanted = key(self.bounds[:, 1:STOP:2], self.bounds[:, 2:STOP:2])
        self._fillers = spans[:-1].searchsorted(wanted)
        usable = np.flatnonzero((spans[self._fillers] == wanted).all(axis=1))
        self._order = usable[np.argsort(keys[usable], kind="stable")]
        self._first_edge = np.append(keys[self._order].searchsorted(spans), len(usable))
        self._whole = spans.searchsorted(key(starts[:-1], starts[1:]))
        self._lengths = np.diff(starts)
        self._opens = np.isin(-spans % (starts[-1] + 1), starts[:-1])
        self._closes = np.isin(np.arange(len(spans)), self._whole)

    def search(
        self, weights: Mapping[str, float], ngrams: tuple, beam: int, n_best: int = 1
    ) -> Derivations:
        """Scores are in units of the n-gram model's, whose weight is 1."""
        scores = np.concatenate([_scores(part, weights) for part in self.parts])
        edges = self._order, self._fillers, scores, self._first_symbol, self.words
        widths = np.where(self._closes, max(beam, n_best), beam)
        spans = self._first_edge, self._opens, self._closes, np.append(0, np.cumsum(widths))
        size = widths.sum() + 1  # the last is the one that is being tried
        found = np.zeros((size, _COLUMNS), np.int32), np.zeros((size, 2)), np.zeros(size, np.uint64)
        ranks, counts = np.arange(size), np.zeros(len(widths), np.int64)
        _search(spans, edges, ngrams, n_best > 1, found, ranks, counts)
        sentences, places = np.nonzero(np.arange(n_best) < counts[self._whole, None])
        best = ranks[spans[3][self._whole[sentences]] + places]
        rows = found[0][:, _LENGTH].take(best).sum() + 2 * self._lengths[sentences].sum()
        starts, items = np.zeros(len(best) + 1, np.int64), np.empty((2, rows), np.int64)
        _unfold(best, found[0], self._first_symbol, self.words, starts, items)
        return Derivations(sentences, found[1][best, 0], starts, *items[:, : starts[-1]])

    def first_symbols(self, edges: np.ndarray) -> np.ndarray:
        return np.append(self.symbols, PADDING)[self._first_symbol[edges]]

    def features(self, found: Derivations, names: list[str]) -> np.ndarray:
        """Sum the features of each translation's edges."""
        items = np.flatnonzero(found.symbols < 0)
        owners, edges = found.starts.searchsorted(items, "right") - 1, found.edges[items]
        sums, first = np.zeros((len(names), len(found.scores))), 0
        for part in self.parts:
            mine = (edges >= first) & (edges < first + len(part.bounds))
            for name, values in part.features.items():
                weights = values[edges[mine] - first]
                sums[names.index(name)] += np.bincount(owners[mine], weights, sums.shape[1])
            first += len(part.bounds)
        return sums.T


def _scores(edges: Edges, weights: Mapping[str, float]) -> np.ndarray:
    scores = np.zeros(len(edges.bounds))
    for name, values in edges.features.items():
        scores += weights.get(name, 0.0) * values
    return scores


@jit
def _search(
    spans: tuple,
    edges: tuple,
    ngrams: tuple,
    keep_alike: bool,
    found: tuple,
    ranks: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Fill each span's rows of ``found``. Its part of ``ranks`` lists them, best first.

    A hypothesis has a score, and a score without its first words, which new neighbours will change.
    Of those with the same first and last words only the best stays, unless ``keep_alike``.
    """
    first_edge, opens, closes, first_row = spans
    order, fillers, edge_scores, first_symbol, words = edges
    hypotheses, scores, states = found
    new, recent, corners = len(ranks) - 1, np.empty(ORDER, np.int32), np.empty(len(order))
    counts[_NO_SPAN] = 1
    for span in range(1, len(counts)):
        top, width = first_row[span], first_row[span + 1] - first_row[span]
        n_edges, floor = first_edge[span + 1] - first_edge[span], -np.inf
        # Try every edge with its best fillers, and then the promising ones with the others.
        for turn in range(2 * n_edges):
            at, is_corner = first_edge[span] + turn % n_edges, turn < n_edges
            edge = order[at]
            left, right = fillers[edge, 0], fillers[edge, 1]
            for i in range(counts[left]):
                if not is_corner and corners[at] + _SLACK < floor:
                    break
                for j in range(counts[right]):
                    pair = ranks[first_row[left] + i], ranks[first_row[right] + j]
                    filled = scores[pair[0], 0] + scores[pair[1], 0]
                    best = scores[ranks[first_row[left]], 0] + scores[ranks[first_row[right]], 0]
                    if i + j and (is_corner or corners[at] + filled - best + _SLACK < floor):
                        break
                    if not (i + j or is_corner):
                        continue

                    inner, outer, length = edge_scores[edge], 0.0, 0
                    for back in range(ORDER):
                        recent[back] = BEGIN if opens[span] and back == 0 else NO_WORD
                    state = np.uint64(0)
                    for place in range(first_symbol[edge], first_symbol[edge + 1] + closes[span]):
                        word = words[place] if place < first_symbol[edge + 1] else END
                        filler = pair[0] if word == FIRST_SLOT else pair[1]
                        size = 1 if word >= 0 else hypotheses[filler, _LENGTH]
                        for k in range(min(size, _CONTEXT)):
                            for back in range(_CONTEXT, 0, -1):
                                recent[back] = recent[back - 1]
                            recent[0] = word if word >= 0 else hypotheses[filler, _FIRST + k]
                            score = word_score(ngrams, recent)
                            if length + k < _CONTEXT:
                                outer += score
                                hypotheses[new, _FIRST + length + k] = recent[0]
                                state = mix(state, recent[0])
                            else:
                                inner += score
                        if word < 0:
                            inner += scores[filler, 1]
                            for back in range(_CONTEXT if size > _CONTEXT else 0):
                                recent[back] = hypotheses[filler, _LAST + back]
                        length += size
                    if is_corner:
                        corners[at] = inner + outer
                    if inner + outer <= floor:
                        continue

                    for back in range(_CONTEXT):
                        hypotheses[new, _LAST + back] = recent[back]
                        state = mix(state, recent[back])
                    if keep_alike:
                        state = mix(state, np.int64(inner * 1e4))
                    rank = 0
                    while rank < counts[span] and states[ranks[top + rank]] != state:
                        rank += 1
                    if rank == counts[span] < width:
                        counts[span] += 1
                    else:
                        rank = min(rank, width - 1)
                        if scores[ranks[top + rank], 0] >= inner + outer:
                            continue
                    row = ranks[top + rank]
                    while rank and scores[ranks[top + rank - 1], 0] < inner + outer:
                        ranks[top + rank] = ranks[top + rank - 1]
                        rank -= 1
                    ranks[top + rank], states[row] = row, state
                    scores[row, 0], scores[row, 1] = inner + outer, inner
                    hypotheses[row, _EDGE], hypotheses[row, _LENGTH] = edge, length
                    hypotheses[row, _FILLERS], hypotheses[row, _FILLERS + 1] = pair
                    for column in range(_FIRST, _COLUMNS):
                        hypotheses[row, column] = hypotheses[new, column]
                    floor = scores[ranks[top], 0] - _MARGIN
                    if counts[span] == width:
                        floor = max(floor, scores[ranks[top + width - 1], 0])
                if is_corner:
                    break


@jit
def _unfold(
    best: np.ndarray,
    hypotheses: np.ndarray,
    first_symbol: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
    items: np.ndarray,
) -> None:
    """Write out the edges and symbols of some hypotheses, in the order of the translation."""
    stack, size = np.empty_like(items), 0  # hypotheses, and the place that each has reached
    for at in range(len(best)):
        stack[0, 0], stack[1, 0], depth = best[at], -1, 0
        while depth >= 0:
            row, place = stack[0, depth], stack[1, depth]
            edge = hypotheses[row, _EDGE]
            stack[1, depth] = first_symbol[edge] if place < 0 else place + 1
            if place == first_symbol[edge + 1]:
                depth -= 1
            elif place < 0 or words[place] >= 0:
                items[0, size], items[1, size] = edge, place
                size += 1
            else:
                depth += 1
                stack[0, depth] = hypotheses[row, _FILLERS + FIRST_SLOT - words[place]]
                stack[1, depth] = -1
        starts[at + 1] = size
