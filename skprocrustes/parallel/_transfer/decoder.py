"""Translate masked sentences with all that a model knows."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from .._terms.logical_forms import LogicalForms, analyze
from .choices import context_of
from .entries import Entries, Term, respects
from .forms import Forms
from .matching import Index, concatenations, may_move
from .model import TransferModel
from .ngrams import N_RESERVED, UNKNOWN, with_buckets
from .search import Derivations, Edges, Graph
from .sentences import Batch, Sentence
from .spans import FIRST_SLOT, START, STOP, has_slots, symbol_keys, translate_symbols
from .token_patterns import token_spans
from .tree_matching import TreeMatcher
from .writing import Piece, Spacing

_BEAM = 12  # hypotheses for a span
_TOKENS_AT_ONCE = 2000  # their edges take about 50 MB
_WORD_LETTERS = 5  # of a usual word


class Decoder:
    """Holds the indexes of a model, which are made once and never saved."""

    def __init__(self, model: TransferModel) -> None:
        self.model, self.entries = model, Entries(model.senses)
        source, target = model.vocabularies
        self.source_numbers = {word: at for at, word in enumerate(source["words"])}
        self.target_numbers = {word: at for at, word in enumerate(target["words"], N_RESERVED)}
        self.letters = np.array([0, 0, _WORD_LETTERS, *map(len, target["words"])])
        self.ngrams = with_buckets(**model.ngrams)
        self._word_of, self._spacing = target["word_of"] + N_RESERVED, Spacing(**model.spacing)
        self._tokens = model.tokens and Index(model.tokens, source["word_of"])
        self._trees = model.trees and TreeMatcher(model.trees, source["word_of"], model.senses)

    def translate(self, sentences: list[Sentence], pipeline: Any) -> Iterator[str]:
        for batch, graph, forms in self.graphs(sentences, pipeline):
            found = graph.search(self.model.weights, self.ngrams, _BEAM)
            yield from map(
                self._spacing.write, _pieces(batch, graph, found, forms), batch.sentences
            )

    def graphs(
        self, sentences: list[Sentence], pipeline: Any, cache: bool = False
    ) -> Iterator[tuple[Batch, Graph, Forms]]:
        parts = np.cumsum([len(sentence.forms) for sentence in sentences]) // _TOKENS_AT_ONCE
        for _, rows in groupby(range(len(sentences)), parts.__getitem__):
            batch, trees = Batch([sentences[row] for row in rows], self.source_numbers), None
            if self._trees:
                given = {row: one.given for row, one in enumerate(batch.sentences) if one.given}
                forms = [one.forms for one in batch.sentences]
                trees = analyze(forms, given, pipeline, self.entries.title_finder, "source", cache)
            yield batch, *self._graph(batch, trees)

    def _graph(self, batch: Batch, trees: LogicalForms | None) -> tuple[Graph, Forms]:
        forms = Forms(self.model.vocabularies[1]["forms"], self.target_numbers, self._word_of)
        terms = [
            Term(first + start, first + stop, targets)
            for sentence, first in zip(batch.sentences, batch.starts.tolist(), strict=False)
            for start, stop, targets in self.entries.fixed_terms(sentence)
        ]

        def allowed(edges: Edges) -> Edges:
            is_allowed = ~batch.crosses_wall(edges.bounds[:, START], edges.bounds[:, STOP])
            if terms:
                is_allowed &= respects(edges, terms, len(batch.ids), forms.__getitem__)
            return edges if is_allowed.all() else edges.take(is_allowed)

        parts = []
        if self._tokens:
            spans = token_spans(batch.starts, self._tokens.longest)
            parts.append(allowed(self._tokens.match(batch, spans[may_move(batch, spans)])[0]))
        if self._trees and trees:
            subtrees = self._trees.subtrees(trees)
            parts += map(allowed, self._trees.edges(batch, subtrees, forms))
        parts.append(allowed(self.entries.edges(batch, terms, _translated(parts), forms.number)))
        word_of = forms.words()
        if self._tokens and self._trees:
            parts[:3] = _merge_alike(parts[:3], word_of)
        parts.append(concatenations(batch, parts))
        words = [translate_symbols(part.targets, word_of) for part in parts]
        for part, own in zip(parts[:-1], words, strict=False):
            part.features["words"] = (own >= 0).sum(axis=1)
            part.features["letters"] = self.letters[own.clip(0)].sum(axis=1) / _WORD_LETTERS
            part.features["unknown"] = (own == UNKNOWN).sum(axis=1)
        if self._trees and trees:
            self._trees.describe(batch, subtrees, parts, [own - N_RESERVED for own in words])
        return Graph(parts, batch.starts, word_of), forms


def _merge_alike(parts: list[Edges], word_of: np.ndarray) -> list[Edges]:
    """A pattern over tokens takes in one over Logical Forms that says the same, and its scores."""
    keys = [
        context_of(*part.bounds.T, symbol_keys(translate_symbols(part.targets, word_of)))
        for part in parts
    ]
    merged = parts[:1]
    for part, own, name in zip(parts[1:], keys[1:], ("tree", "lemma"), strict=True):
        order = np.argsort(own, kind="stable")
        found = np.append(order, -1)[own[order].searchsorted(keys[0])]
        is_alike = np.append(own, np.uint64(0))[found] == keys[0]
        parts[0].features[f"{name} agrees"] = is_alike
        for feature in ("forward", "backward"):
            values = np.append(part.features[f"{name} {feature}"], 0)[found]
            parts[0].features[f"{name} agrees {feature}"] = (
                values - parts[0].features[feature]
            ) * is_alike
        merged.append(part.take(~np.isin(own, keys[0])))
    return merged


def _translated(parts: list[Edges]) -> set[tuple[int, int]]:
    """The spans that have a translation with words and no slot."""
    spans: set[tuple[int, int]] = set()
    for bounds, targets, _ in parts:
        rows = ~has_slots(bounds)[:, 0] & (targets[:, 0] >= 0)
        spans.update(zip(bounds[rows, START].tolist(), bounds[rows, STOP].tolist(), strict=True))
    return spans


def _pieces(batch: Batch, graph: Graph, found: Derivations, forms: Forms) -> Iterator[list[Piece]]:
    bounds = graph.bounds[found.edges]
    is_join = has_slots(bounds)[:, 1] & (graph.first_symbols(found.edges) == FIRST_SLOT)
    starts, stops = np.where(is_join, bounds[:, 2:4].T, bounds[:, ::STOP].T).tolist()
    edges, places = found.edges.tolist(), found.symbols.tolist()
    symbols = np.append(graph.symbols, 0)[found.symbols].tolist()
    for first, items in zip(batch.starts.tolist(), pairwise(found.starts.tolist()), strict=False):
        pieces = []
        for _, group in groupby(range(*items), edges.__getitem__):
            rows = list(group)
            if written := tuple(forms[symbols[row]] for row in rows if places[row] >= 0):
                at = rows[0]
                pieces.append(
                    Piece(written, starts[at] - first, stops[at] - first, places[at] >= 0)
                )
        yield pieces
