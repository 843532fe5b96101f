"""Turn word links into a ranked list of associations."""

from typing import NamedTuple

import numpy as np

from ..._core.spelling import number_affixes
from ..._core.tokens import PLACEHOLDER, is_wordlike
from .._alignment.cognates import cognate_scores
from .._alignment.corpus import Corpus
from .._alignment.counting import log_likelihood_ratio, population
from .._alignment.groups import group, group_totals, joint_keys
from .._alignment.hmm import CERTAIN

_PASSES = 32  # the source words are tallied in so many parts, to bound the memory
_FIELDS = [
    ("source", object),
    ("target", object),
    ("score", np.float64),
    ("count", np.int64),
    ("source_example", object),
    ("target_example", object),
]


class Tally(NamedTuple):
    """One row for each pair of words that is linked somewhere."""

    sources: np.ndarray
    targets: np.ndarray
    counts: np.ndarray  # sentence pairs with the link
    expected: np.ndarray  # the same, weighted by the link's probability
    examples: np.ndarray  # a short sentence pair in which the link is strong


def tally_links(corpus: Corpus, forward: np.ndarray, strength: np.ndarray, n_words: int) -> Tally:
    """Count the source tokens' links of any strength above 0, once for each sentence pair.

    Source words from ``n_words`` on are compounds, of whose tokens only the strongest counts.
    """
    source, target = corpus
    part_of = source.ids.astype(np.uint8)
    part_of %= _PASSES
    part_of[strength == 0] = _PASSES
    lengths = np.diff(source.starts)
    parts = []
    for part in range(_PASSES):
        tokens = np.flatnonzero(part_of == part).astype(np.int32)
        sentences = source.sentence_of(tokens).astype(np.int32)
        sources = source.ids[tokens]
        targets = target.ids[target.starts[sentences] + forward[tokens]]
        keys = joint_keys(sources, targets)
        units = joint_keys(sources, np.where(sources < n_words, targets, 0))
        once = group(joint_keys(units, sentences), strength[tokens])[0]
        weights = strength[tokens[once]] / CERTAIN
        best, groups = group(keys[once], weights - lengths[sentences[once]] / 100)
        rows = once[best]
        totals = np.bincount(groups), np.bincount(groups, weights)
        parts.append((sources[rows], targets[rows], *totals, sentences[rows]))
    return Tally(*map(np.concatenate, zip(*parts, strict=True)))


def link_scores(corpus: Corpus, tally: Tally) -> np.ndarray:
    """Expected links, with close calls settled by three other signs of a good translation."""
    source, target = corpus
    spelling = 1 + 4 * cognate_scores(source.words, target.words, tally.sources, tally.targets)
    share_of_target = tally.expected / target.sentence_counts()[tally.targets]
    source_stems = number_affixes(source.words, 4)[tally.sources]
    families = joint_keys(source_stems, number_affixes(target.words, 4)[tally.targets])
    share_of_stem = group_totals(families, tally.expected) / group_totals(
        source_stems, tally.expected
    )
    return tally.expected * spelling * (share_of_target * share_of_stem) ** 0.25


def ratio_scores(corpus: Corpus, tally: Tally) -> np.ndarray:
    """The log-likelihood ratio, with only the linked meetings counted."""
    n_source = corpus.source.sentence_counts()[tally.sources]
    n_target = corpus.target.sentence_counts()[tally.targets]
    return log_likelihood_ratio(tally.counts, n_source, n_target, population(corpus))


def association_table(
    corpus: Corpus, tally: Tally, scores: np.ndarray, min_score: float, sentences: tuple
) -> np.ndarray:
    """The pairs that reach the cut-off, without punctuation marks and placeholders."""
    words = [np.array(side.words, object) for side in corpus]
    is_word = [
        np.array([is_wordlike(word) and not PLACEHOLDER.fullmatch(word) for word in side.words])
        for side in corpus
    ]
    kept = (scores >= min_score) & is_word[0][tally.sources] & is_word[1][tally.targets]
    rows = np.flatnonzero(kept)
    terms = words[0][tally.sources[rows]], words[1][tally.targets[rows]]
    return ranked_table(terms, scores[rows], tally.counts[rows], tally.examples[rows], sentences)


def ranked_table(
    terms: tuple, scores: np.ndarray, counts: np.ndarray, examples: np.ndarray, sentences: tuple
) -> np.ndarray:
    """Lay out pairs of terms, best first, with the sentence pairs that ``examples`` points to."""
    order = np.argsort(-scores, kind="stable")
    table = np.empty(len(order), _FIELDS)
    table["score"], table["count"] = scores[order], counts[order]
    for name, side_terms, texts in zip(("source", "target"), terms, sentences, strict=True):
        table[name] = np.asarray(side_terms, object)[order]
        table[f"{name}_example"] = np.array(texts, object)[examples[order]]
    return table
