"""How a node's place in its Logical Form bears on the word that translates it.

The context of a pattern is next to it. Here it is a node's own grammar, its head and its
dependents, however far away. Every edge is scored so, whichever kind of pattern it came from.
"""

from typing import TypedDict

import numpy as np

from .._alignment.corpus import Corpus
from .._alignment.groups import group, group_totals, joint_keys
from .choices import Choices, Chooser, context_of, count_choices
from .extraction import LinkPairs
from .spans import ranges
from .subtrees import Subtrees

_N_CANDIDATES = 16  # translations of a word
FEATURES = "by word", "by grammar", "by head", "by dependents"


class WordChoice(TypedDict):
    lemma_of: np.ndarray  # each target word's usual lemma
    words: list[Choices]  # of a target word, given the source word, and given its grammar too
    lemmas: list[Choices]  # of a target lemma, given the source lemma, and given a neighbour's too


def _word_contexts(ids: np.ndarray, subtrees: Subtrees, nodes: np.ndarray) -> list[np.ndarray]:
    bounds, heads = subtrees.trees.bounds[nodes], subtrees.trees.heads[nodes]
    words = context_of(ids[bounds[:, 1]])
    grammar = subtrees.tags[nodes], subtrees.relations[nodes], subtrees.tags[heads]
    return [words, context_of(words, *grammar, bounds[:, 1] - bounds[:, 0])]


def _neighbours(subtrees: Subtrees, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """List each node's place with its head, and then each with its dependents, and the contexts."""
    heads, lemmas = subtrees.trees.heads, subtrees.lemmas
    dependents = np.flatnonzero((heads != np.arange(len(heads))) & ~subtrees.trees.is_mark())
    dependents = dependents[np.argsort(heads[dependents], kind="stable")]
    first = heads[dependents].searchsorted(np.arange(len(heads) + 1))
    owners, rows = ranges(first[nodes], first[nodes + 1])
    places, others = (
        np.append(np.arange(len(nodes)), owners),
        np.append(heads[nodes], dependents[rows]),
    )
    return places, context_of(lemmas[nodes[places]], lemmas[others])


def learn_word_choice(corpus: Corpus, subtrees: list[Subtrees], links: LinkPairs) -> WordChoice:
    trees = subtrees[1].trees
    words, lemma_of = (
        corpus.target.ids[trees.bounds[:, 1]],
        np.full(len(corpus.target.words), -1, "i"),
    )
    usual = group(words, group_totals(joint_keys(words, trees.lemmas.ids)))[0]
    lemma_of[words[usual]] = trees.lemmas.ids[usual]
    words = words[links[1]]
    places, contexts = _neighbours(subtrees[0], links[0])
    return WordChoice(
        lemma_of=lemma_of,
        words=[
            count_choices(c, words)
            for c in _word_contexts(corpus.source.ids, subtrees[0], links[0])
        ],
        lemmas=[
            count_choices(context_of(subtrees[0].lemmas[links[0]]), lemma_of[words]),
            count_choices(contexts, lemma_of[words[places]]),
        ],
    )


class WordChooser:
    def __init__(self, model: WordChoice) -> None:
        self._lemma_of = model["lemma_of"]
        self._words, self._lemmas = (
            list(map(Chooser, model[name])) for name in ("words", "lemmas")
        )

    def scores(self, ids: np.ndarray, subtrees: Subtrees) -> tuple[np.ndarray, ...]:
        """List nodes with their likely target words, and a row of `FEATURES` for each pair.

        But for the first, they say how much likelier the context makes the word.
        """
        contexts = _word_contexts(ids, subtrees, np.arange(len(subtrees.lemmas)))
        nodes, words = self._words[0].commonest(contexts[0], _N_CANDIDATES)
        by_word = self._words[0].chances(contexts[0][nodes], words)
        by_grammar = self._words[1].chances(contexts[1][nodes], words, by_word)
        lemmas = self._lemma_of[words]
        by_lemma = self._lemmas[0].chances(context_of(subtrees.lemmas[nodes]), lemmas, by_word)
        places, contexts_of_pairs = _neighbours(subtrees, nodes)
        gains = self._lemmas[1].chances(contexts_of_pairs, lemmas[places], by_lemma[places])
        gains = np.log(gains / by_lemma[places])
        by_dependents = np.bincount(places[len(nodes) :], gains[len(nodes) :], len(nodes))
        columns = np.log(by_word), np.log(by_grammar / by_word), gains[: len(nodes)], by_dependents
        return nodes, words, np.stack(columns, axis=1)


def choice_features(
    scored: tuple[np.ndarray, ...], word_starts: np.ndarray, bounds: np.ndarray, words: np.ndarray
) -> dict[str, np.ndarray]:
    """Sum over each edge's own nodes. A node's translation is the likeliest of the edge's words."""
    nodes, candidates, scores = scored
    runs = word_starts.searchsorted(bounds.reshape(-1, 2))
    owners, own_nodes = ranges(*runs.T)
    edges = owners // 3
    # A node's candidates are commonest first, so the lowest row is the likeliest.
    size = max(words.max(initial=0), candidates.max(initial=0)) + 2
    keys = nodes * size + candidates
    order = np.argsort(keys)
    keys, order = np.append(keys[order], np.iinfo(np.int64).max), np.append(order, 0)
    best = np.full(len(edges), len(nodes))
    for column in words.T:
        rows = np.flatnonzero(column[edges] >= 0)
        wanted = own_nodes[rows] * size + column[edges[rows]]
        at = keys.searchsorted(wanted)
        best[rows] = np.minimum(best[rows], np.where(keys[at] == wanted, order[at], len(nodes)))
    is_found = best < len(nodes)
    features = {
        name: np.bincount(edges[is_found], column[best[is_found]], len(bounds))
        for name, column in zip(FEATURES, scores.T, strict=True)
    }
    has_candidates = np.isin(own_nodes, nodes, kind="table")
    return features | {"by no word": np.bincount(edges, ~is_found & has_candidates, len(bounds))}
