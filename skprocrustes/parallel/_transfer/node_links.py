"""Align the nodes of Logical Forms: best first from the dictionary, and then from the structure."""

from collections.abc import Iterable

import numpy as np

from .._alignment.corpus import Corpus, Side
from .._alignment.groups import group, group_totals, joint_keys
from .._terms.logical_forms import LogicalForms
from .anchors import anchor
from .extraction import LinkPairs
from .lexicon import Lexicon, Sense, Words

_ROUNDS = 2  # a link from the structure may lead to another


def link_nodes(corpus: Corpus, trees: list[LogicalForms], lexicon: Lexicon) -> LinkPairs:
    lemmatizers = list(map(Lemmatizer, corpus, trees))
    by_lemma: Lexicon = {}
    for term, senses in lexicon.items():
        for sense in senses if (lemmas := lemmatizers[0](term)) else ():
            if words := lemmatizers[1](sense.words):
                by_lemma.setdefault(lemmas, []).append(Sense(words, words, ""))
    sides = [side.lemmas for side in trees]
    heads = [
        (side.heads - side.lemmas.starts[side.lemmas.sentences()]).astype(np.uint8)
        for side in trees
    ]
    by_lemma = {term: list(dict.fromkeys(senses)) for term, senses in by_lemma.items()}
    links = anchor(Corpus(*sides), by_lemma, heads=heads)
    for _ in range(_ROUNDS):
        for rule in _free_heads, _only_free_dependents:
            links = _with(links, trees, *rule(trees, links))
    return links


class Lemmatizer:
    """Reads a dictionary's term as the text's Logical Forms would have it."""

    def __init__(self, side: Side, trees: LogicalForms) -> None:
        self._lemmas = set(trees.lemmas.words)
        self._phrases = {"".join(lemma.split()): lemma for lemma in self._lemmas}
        is_single = trees.bounds[:, 2] - trees.bounds[:, 1] == 1
        words, lemmas = side.ids[trees.bounds[is_single, 1]], trees.lemmas.ids[is_single]
        best = group(words, group_totals(joint_keys(words, lemmas)))[0]
        self._lemma_of = {
            side.words[word]: trees.lemmas.words[lemma]
            for word, lemma in zip(words[best].tolist(), lemmas[best].tolist(), strict=True)
        }
        n_nodes = np.bincount(side.ids[trees.bounds[:, 1]], minlength=len(side.words))
        self._function = {
            side.words[at] for at in np.flatnonzero(2 * n_nodes < side.token_counts())
        }

    def __call__(self, words: Words) -> Words:
        if (joined := "".join(words)) in self._phrases:
            return (self._phrases[joined],)
        return tuple(
            word if word in self._lemmas else self._lemma_of.get(word, word)
            for word in words
            if word not in self._function
        )


def _are_free(trees: list[LogicalForms], links: LinkPairs) -> list[np.ndarray]:
    is_free = [~side.is_mark() for side in trees]
    for side, linked in zip(is_free, links, strict=True):
        side[linked] = False
    return is_free


def _free_heads(trees: list[LogicalForms], links: LinkPairs) -> Iterable[np.ndarray]:
    """The heads of two linked words, if neither is linked."""
    heads = [side.heads[nodes] for side, nodes in zip(trees, links, strict=True)]
    source, target = _are_free(trees, links)
    is_new = source[heads[0]] & target[heads[1]] & ~trees[0].is_mark()[links[0]]
    return (side[is_new] for side in heads)


def _only_free_dependents(trees: list[LogicalForms], links: LinkPairs) -> Iterable[np.ndarray]:
    """The dependents of two linked words, if each has just one with no link."""
    only = []
    for side, is_free, linked in zip(trees, _are_free(trees, links), links, strict=True):
        nodes, dependent = np.flatnonzero(is_free), np.full(len(is_free), -1)
        dependent[side.heads[nodes]] = nodes
        dependent[np.bincount(side.heads[nodes], minlength=len(is_free)) != 1] = -1
        only.append(dependent[linked])
    return (side[np.minimum(*only) >= 0] for side in only)


def _with(
    links: LinkPairs, trees: list[LogicalForms], source: np.ndarray, target: np.ndarray
) -> LinkPairs:
    """Add the pairs of one part of speech in which neither node has a rival."""
    once = group(joint_keys(source, target))[0]
    source, target = source[once], target[once]
    tags = [
        np.array(side.labels)[side.tags[n]] for side, n in zip(trees, (source, target), strict=True)
    ]
    is_sure = (group_totals(source) == 1) & (group_totals(target) == 1) & (tags[0] == tags[1])
    return np.append(links[0], source[is_sure]), np.append(links[1], target[is_sure])
