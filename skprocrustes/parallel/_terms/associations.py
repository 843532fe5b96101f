"""Turn word links into a ranked list of associations."""

from typing import NamedTuple

import numpy as np

from ..._core.spelling import number_affixes
from ..._core.tokens import PLACEHOLDER, is_wordlike
from .._alignment.cognates import cognate_scores
from .._alignment.corpus import Corpus
from .._alignment.counting import log_likelihood_ratio, smoothed_total
from .._alignment.groups import group, group_totals, joint_keys
from .._alignment.hmm import CERTAIN

_PASSES = 32  # the source words are counted in so many parts, to bound the memory
_LONG_EXAMPLE = 100  # tokens, which cost an example as much as a sure link gains it
_SPELLING_BONUS = 4  # a pair that is spelt the same scores five times as much
_STEM_LETTERS = 4  # the first letters stand for a stem, in any language
_SHARE_EXPONENT = 0.25  # so that the shares settle only close calls
_FIELDS = [
    ("source", object),
    ("target", object),
    ("score", np.float64),
    ("count", np.int64),
    ("source_example", object),
    ("target_example", object),
]


class LinkCounts(NamedTuple):
    """One row for each pair of words that is linked somewhere."""

    sources: np.ndarray
    targets: np.ndarray
    counts: np.ndarray  # sentence pairs with the link
    expected: np.ndarray  # the same, weighted by the link's probability
    examples: np.ndarray  # a short sentence pair in which the link is strong


def count_links(
    corpus: Corpus, forward: np.ndarray, strength: np.ndarray, n_words: int
) -> LinkCounts:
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
        best, groups = group(keys[once], weights - lengths[sentences[once]] / _LONG_EXAMPLE)
        rows = once[best]
        totals = np.bincount(groups), np.bincount(groups, weights)
        parts.append((sources[rows], targets[rows], *totals, sentences[rows]))
    return LinkCounts(*map(np.concatenate, zip(*parts, strict=True)))


def link_scores(corpus: Corpus, linked: LinkCounts) -> np.ndarray:
    """Expected links, with close calls settled by three other signs of a good translation."""
    source, target = corpus
    spelling = 1 + _SPELLING_BONUS * cognate_scores(
        source.words, target.words, linked.sources, linked.targets
    )
    share_of_target = linked.expected / target.sentence_counts()[linked.targets]
    source_stems = number_affixes(source.words, _STEM_LETTERS)[linked.sources]
    stem_pairs = joint_keys(
        source_stems, number_affixes(target.words, _STEM_LETTERS)[linked.targets]
    )
    share_of_stem = group_totals(stem_pairs, linked.expected) / group_totals(
        source_stems, linked.expected
    )
    return linked.expected * spelling * (share_of_target * share_of_stem) ** _SHARE_EXPONENT


def ratio_scores(corpus: Corpus, linked: LinkCounts) -> np.ndarray:
    """The log-likelihood ratio, with only the linked co-occurrences counted."""
    n_source = corpus.source.sentence_counts()[linked.sources]
    n_target = corpus.target.sentence_counts()[linked.targets]
    return log_likelihood_ratio(linked.counts, n_source, n_target, smoothed_total(corpus))


def association_table(
    corpus: Corpus, linked: LinkCounts, scores: np.ndarray, min_score: float, sentences: tuple
) -> np.ndarray:
    """The pairs that reach the cut-off, without punctuation marks and placeholders."""
    words = [np.array(side.words, object) for side in corpus]
    is_word = [
        np.array([is_wordlike(word) and not PLACEHOLDER.fullmatch(word) for word in side.words])
        for side in corpus
    ]
    kept = (scores >= min_score) & is_word[0][linked.sources] & is_word[1][linked.targets]
    rows = np.flatnonzero(kept)
    terms = words[0][linked.sources[rows]], words[1][linked.targets[rows]]
    return ranked_table(terms, scores[rows], linked.counts[rows], linked.examples[rows], sentences)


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
