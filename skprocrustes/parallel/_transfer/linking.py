"""Link the training text's tokens and nodes by a dictionary, after learning one if need be."""

from typing import NamedTuple

import numpy as np

from ..._core.tokens import Splitter
from .._alignment.corpus import Corpus
from .._reading.masked import Masked
from .._terms.learner import WordAssociationLearner
from .._terms.logical_forms import LogicalForms, analyze_corpus, title_words
from .anchors import anchor, link_pairs
from .casing import truecased
from .entries import Senses
from .extraction import LinkPairs
from .guards import Guards
from .lexicon import Row, read_lexicon
from .node_links import link_nodes
from .senses import choose_senses
from .tree_patterns import word_links

_MIN_SCORE = 0.3  # of an association, to be used where a word has no pattern; else it is copied


class Linked(NamedTuple):
    """Without one kind of links, that kind of pattern is not learned."""

    corpus: Corpus
    guards: Guards
    senses: Senses
    token_links: LinkPairs | None
    trees: list[LogicalForms]
    node_links: LinkPairs | None


def link_corpus(
    corpus: Corpus,
    masked: list[Masked],
    split: tuple[Splitter, Splitter],
    rows: list[Row],
    learns: bool,
    pipelines: list | None,
    uses_tokens: bool,
) -> Linked:
    """``rows`` is the dictionary that was given. With no ``pipelines``, nothing is parsed."""
    learner, sentences = WordAssociationLearner(), (masked[0].texts, masked[1].texts)
    token_links, node_links, trees, learned = None, None, [], []
    if learns:
        token_links = link_pairs(corpus, learner._learn(corpus.copy(), sentences, []))
        rows = rows + _rows(learner.titles_, "titles")
        learned = _rows(learner.associations_, "learned", _MIN_SCORE) * uses_tokens
    if pipelines:
        titles = title_words((row for row in rows if row[2] == "titles"), split)
        trees = analyze_corpus(corpus, masked, pipelines, titles)
        anchors = rows
        if learns:
            learner._learn_lemmas(trees, sentences, [])
            anchors = rows + _rows(learner.associations_, "learned")
            learned += _rows(learner.associations_, "learned", _MIN_SCORE)
        node_links = link_nodes(corpus, trees, read_lexicon(anchors, split, corpus))

    lexicon = read_lexicon(rows + learned, split, corpus)
    of_nodes = node_links and word_links(trees, node_links)
    if of_nodes and not uses_tokens:
        links, token_links = of_nodes, None
    else:
        links = token_links = token_links or anchor(corpus, lexicon, of_nodes)
    guards = Guards(corpus)
    senses = choose_senses(corpus, links, lexicon, guards)
    return Linked(Corpus(*map(truecased, corpus)), guards, senses, token_links, trees, node_links)


def _rows(table: np.ndarray, origin: str, min_score: float = -np.inf) -> list[Row]:
    pairs = table[["source", "target"]][table["score"] >= min_score].tolist()
    return [(source, target, origin) for source, target in pairs]
