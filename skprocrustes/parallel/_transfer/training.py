"""Learn a translator's model from sentence pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core.tokens import Splitter
from .._alignment.corpus import Corpus, Side
from .._alignment.groups import group_totals, span_keys
from .._reading.masked import Masked
from .._terms.logical_forms import Given, locate
from .casing import word_of_forms
from .decoder import Decoder
from .extraction import LinkPairs
from .linking import Linked
from .model import TransferModel, Vocabulary
from .ngrams import N_RESERVED, learn_ngrams
from .sentences import read_sentence
from .token_patterns import learn_token_patterns
from .tree_patterns import learn_tree_model
from .tuning import HeldOut, tune
from .weights import cautious, starting_weights
from .writing import Spacing

_MOST_HELD_OUT, _FEWEST_HELD_OUT = 800, 200  # pairs; fewer would tune to noise
_HELD_OUT_SHARE = 0.05  # of the pairs, at most
_NEGLIGIBLE_SHARE = 0.01  # so few held-out pairs are not worth learning everything again
_HELD_OUT_TOKENS = 4, 30


@dataclass
class Trainer:
    text: Linked
    longest: int
    min_count: int

    def train(self, source: Masked, split: Splitter, pipeline: Any) -> TransferModel:
        """Tune the weights on pairs that the patterns and the n-gram model have not seen."""
        is_used, rows = np.ones(len(source.texts), bool), _held_out(self.text.corpus)
        weights = starting_weights(bool(self.text.token_links), bool(self.text.node_links))
        if len(rows) < _FEWEST_HELD_OUT:
            return self._learn(is_used, cautious(weights))
        is_used[rows] = False
        model = self._learn(is_used, weights)
        model.weights = self._tune(Decoder(model), rows, source, split, pipeline)
        if len(rows) <= _NEGLIGIBLE_SHARE * len(is_used):
            return model
        return self._learn(np.ones_like(is_used), model.weights)

    def _learn(self, is_used: np.ndarray, weights: dict[str, float]) -> TransferModel:
        def used(links: LinkPairs, side: Side) -> LinkPairs:
            is_kept = is_used[side.sentence_of(links[0])]
            return links[0][is_kept], links[1][is_kept]

        settings = self.text.guards, self.longest, self.min_count
        tokens = trees = None
        if self.text.token_links:
            tokens = learn_token_patterns(
                self.text.corpus, used(self.text.token_links, self.text.corpus.source), *settings
            )
        if self.text.node_links:
            links = used(self.text.node_links, self.text.trees[0].lemmas)
            trees = learn_tree_model(self.text.corpus, self.text.trees, links, *settings)
        target = self.text.corpus.target.only(is_used)
        lengths = np.diff(target.starts)
        return TransferModel(
            memory={},
            templates={},
            senses=self.text.senses,
            vocabularies=[
                Vocabulary(words=side.words, forms=side.forms, word_of=word_of_forms(side))
                for side in self.text.corpus
            ],
            tokens=tokens,
            trees=trees,
            ngrams=learn_ngrams(target.ids + N_RESERVED, lengths[lengths > 0]),
            spacing=Spacing.learn(self.text.corpus.target)._asdict(),
            weights=dict(weights),
        )

    def _tune(
        self, decoder: Decoder, rows: np.ndarray, source: Masked, split: Splitter, pipeline: Any
    ) -> dict[str, float]:
        sentences = []
        for row in rows.tolist():
            literals = source.literals.get(row, [])
            sentence = read_sentence(source.texts[row], literals, split)
            if row in source.parses:
                places = locate(sentence.forms, literals, source.written[row])
                sentence = sentence._replace(given=Given(source.parses[row], places))
            sentences.append(sentence)
        target, batches = self.text.corpus.target, []
        for batch, graph, _ in decoder.graphs(sentences, pipeline, cache=True):
            own, rows = np.split(rows, [len(batch.sentences)])
            words = [target.ids[target.starts[row] : target.starts[row + 1]] for row in own]
            starts = np.cumsum([0, *map(len, words)])
            batches.append(HeldOut(graph, np.concatenate(words) + N_RESERVED, starts))
        return tune(batches, decoder.model.weights, decoder.ngrams, decoder.letters)


def _held_out(corpus: Corpus) -> np.ndarray:
    """Pairs from all over the text, each with a source that no other has."""
    lengths = np.diff(corpus.source.starts)
    keys = span_keys(corpus.source.ids, corpus.source.starts[:-1], lengths.astype(np.uint8))
    shortest, longest = _HELD_OUT_TOKENS
    rows = np.flatnonzero((lengths >= shortest) & (lengths <= longest) & (group_totals(keys) == 1))
    size = min(_MOST_HELD_OUT, int(_HELD_OUT_SHARE * len(rows)))
    return rows[np.linspace(0, len(rows) - 1, size, dtype=int)]
