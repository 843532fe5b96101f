"""Turn the Logical Forms of some sentences into edges."""

from math import log

import numpy as np

from ..._core.tokens import fold
from .._terms.logical_forms import LogicalForms
from .entries import Senses
from .forms import Forms
from .inflection import Inflector
from .matching import Index, may_move
from .ordering import LONGEST_SUBTREE, Orderer
from .search import Edges
from .sentences import Batch
from .spans import FIRST_SLOT, PADDING, STOP, bounds_of, has_slots, padded
from .subtrees import NO_ROOT, Subtrees
from .tree_patterns import TOKENS_PER_NODE, TreeModel, subtree_spans, with_slot_at
from .word_choice import WordChooser, choice_features
from .writing import capitalize


class TreeMatcher:
    def __init__(self, model: TreeModel, word_of: np.ndarray, senses: Senses) -> None:
        self._inflected = Index(model["inflected"], word_of, "tree ")
        self._uninflected = Index(model["uninflected"], word_of, "lemma ")
        self._numbers = {lemma: at for at, lemma in enumerate(model["lemmas"][0])}
        self._target_lemmas, self._senses = model["lemmas"][1], senses
        self._inflector, self._orderer = Inflector(model["inflection"]), Orderer(model["ordering"])
        self._word_chooser = WordChooser(model["word_choice"])
        self._longest = self._inflected.longest // TOKENS_PER_NODE

    def subtrees(self, trees: LogicalForms) -> Subtrees:
        return Subtrees(trees, max(self._longest, LONGEST_SUBTREE))

    def describe(
        self, batch: Batch, subtrees: Subtrees, parts: list[Edges], words: list[np.ndarray]
    ) -> None:
        """Add what the trees say of edges of any kind. ``words`` has their targets' words."""
        scored = self._word_chooser.scores(batch.ids, subtrees)
        swaps = self._orderer.swap_chances(batch, subtrees)
        starts = subtrees.trees.bounds[:, 1]
        for (bounds, _, features), own in zip(parts, words, strict=True):
            if "concatenation" in features:
                features["kept against the tree"] = np.log1p(-swaps[bounds[:, 2]])
                continue
            features |= choice_features(scored, starts, bounds, own)
            if "pattern" in features:
                first, stop = starts.searchsorted(bounds[:, ::STOP].T)
                is_subtree = subtrees.root(first.clip(max=len(starts) - 1), stop) != NO_ROOT
                is_subtree |= stop == first
                features["no subtree"] = ~is_subtree & ~features["slot"]
                features["no subtree with a slot"] = ~is_subtree & features["slot"]
                features["swapped against the tree"] = (
                    np.log(swaps[bounds[:, 2]]) * features["swap"]
                )

    def edges(self, batch: Batch, subtrees: Subtrees, forms: Forms) -> list[Edges]:
        trees, spans = subtrees.trees, subtree_spans(subtrees, self._longest)
        # A word without its auxiliaries serves where those were never seen together.
        bare = trees.bounds[(trees.bounds[:, ::3] != trees.bounds[:, 1:3]).any(axis=1), 1:3]
        bounds = np.concatenate([subtrees.in_tokens(spans), bounds_of(*bare.T)])
        inflected = self._inflected.match(batch, bounds[may_move(batch, bounds)])[0]

        spans = spans[~has_slots(spans)[:, 0]]
        roots = subtrees.root(*spans[:, ::STOP].T)
        numbers = [self._numbers.get(lemma, -1) for lemma in trees.lemmas.words]
        lemmas = np.array(numbers, np.int32)[trees.lemmas.ids[roots]]
        edges, places, rows = self._uninflected.match(
            batch, with_slot_at(subtrees, spans, roots), lemmas
        )
        targets = [self._target_lemmas[at] for at in self._uninflected.table["lemmas"][rows, 1]]
        generated = self._inflect(batch, subtrees, edges, roots[places], targets, forms)

        is_alone = spans[places, STOP] - spans[places, 0] == 1
        unmatched = np.setdiff1d(np.arange(len(trees.heads)), roots[places[is_alone]])
        entries = self._inflect(batch, subtrees, *self._entries(trees, unmatched), forms)
        return [inflected, generated, entries, *self._orderer.edges(batch, subtrees)]

    def _entries(
        self, trees: LogicalForms, nodes: np.ndarray
    ) -> tuple[Edges, np.ndarray, list[str]]:
        """The dictionary's single words, for the lemmas that have no pattern."""
        found = [
            (node, fold(words[0]), log(rank))
            for node in nodes.tolist()
            for rank, (words, _) in enumerate(
                self._senses.get((trees.lemmas.words[trees.lemmas.ids[node]],), ()), 1
            )
            if len(words) == 1
        ]
        nodes = np.array([row[0] for row in found], np.intp)
        features = {
            "lemma entry": np.ones(len(found)),
            "entry rank": np.array([row[2] for row in found]),
        }
        edges = Edges(
            bounds_of(*trees.bounds[nodes, ::3].T), np.full((len(found), 1), FIRST_SLOT), features
        )
        return edges, nodes, [row[1] for row in found]

    def _inflect(
        self,
        batch: Batch,
        subtrees: Subtrees,
        edges: Edges,
        nodes: np.ndarray,
        lemmas: list[str],
        forms: Forms,
    ) -> Edges:
        """Fill each edge's slot with the likeliest inflections of its lemma."""
        pairs = list(zip(nodes.tolist(), lemmas, strict=True))
        chosen = self._inflector.choose(batch.ids, subtrees, list(dict.fromkeys(pairs)))
        has_capital = batch.has_capital[subtrees.trees.bounds[:, 1]].tolist()
        rows, targets = [], []
        for place, (pair, pattern) in enumerate(zip(pairs, edges.targets.tolist(), strict=True)):
            for frame, form, *scores in chosen.get(pair, ()):
                word = forms.number(capitalize((form,))[0] if has_capital[pair[0]] else form)
                targets.append(_filled(pattern, _filled(frame, [word])))
                rows.append((place, *scores))
        places, inflections, guesses = np.array(rows).reshape(-1, 3).T
        edges = edges.take(places.astype(np.intp))
        edges.features.update({"inflection": inflections, "guessed form": guesses})
        return edges._replace(targets=padded(targets))


def _filled(symbols: list[int], filler: list[int]) -> list[int]:
    at, stop = symbols.index(FIRST_SLOT), len(symbols) - symbols.count(PADDING)
    return symbols[:at] + filler + symbols[at + 1 : stop]
