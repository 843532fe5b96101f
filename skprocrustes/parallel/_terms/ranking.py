"""From linked sentence pairs to the best terms, each with its translations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._alignment.corpus import Links
from .._alignment.groups import group
from .entries import EXAMPLE_LENGTH, Translation, list_usages, merge_variants
from .lemmatized import Lemmatized
from .pairing import list_phrases, pair_phrases
from .parsing import judge_phrases
from .phrases import Spans
from .termhood import score_pairs

_SHORTLIST = 1.5  # times the terms that are wanted, since merging and parsing change the order
_N_PARSED = 5  # occurrences of a pair, which is enough to outvote a parser's slips
_PARSED_SHARE = 0.5  # of the verdicts, at least, a noun phrase gets: parsers slip on terse text
_PARSED_PRIOR = 0.5  # pseudo-verdicts, so that one slip does not rule a rare term out


def best_entries(
    texts: list[Lemmatized],
    links: Links,
    max_words: int,
    min_count: int,
    max_terms: int,
    parsers: Sequence[Any] = (None, None),
) -> list[list[Translation]]:
    """List the best source terms, each as its translations with the usual one first."""
    phrases = [list_phrases(text, max_words) for text in texts]
    found = pair_phrases(texts, phrases, links)
    if not len(found.pairs):
        return []
    scores, fixedness = score_pairs(texts, phrases, found)
    spans = [phrases[0].spans.take(found.sources), phrases[1].spans.take(found.targets)]
    term_of = phrases[0].terms[found.sources[found.first]]  # by pair
    del phrases

    usual = group(term_of, found.counts + scores / (1 + scores))[0]  # each term's commonest pair
    order = np.lexsort((-scores[usual], found.counts[usual] < min_count))
    usual = usual[order[: int(_SHORTLIST * max_terms) + 1]]
    if any(parsers):
        scores[usual] *= _parsed_factors(texts, parsers, spans, found.pairs, usual, fixedness)

    by_term: dict[int, dict[int, Translation]] = {term: {} for term in term_of[usual].tolist()}
    rows = np.flatnonzero(np.isin(term_of, term_of[usual])[found.pairs])
    for pair, usage in list_usages(texts, [span.take(rows) for span in spans], found.pairs[rows]):
        translation = Translation(float(scores[pair]))
        by_term[term_of[pair]].setdefault(pair, translation).usages.append(usage)
    entries = merge_variants([list(by_pair.values()) for by_pair in by_term.values()])
    entries = [entry for entry in entries if entry[0].size >= min_count and entry[0].score > 0]
    return sorted(entries, key=lambda entry: -entry[0].score)[:max_terms]


def _parsed_factors(
    texts: list[Lemmatized],
    parsers: Sequence[Any],
    spans: list[Spans],
    pairs: np.ndarray,
    chosen: np.ndarray,
    fixedness: np.ndarray,
) -> np.ndarray:
    """Lower the pairs that are no noun phrases, or that have an adjective which is not theirs."""
    rows = _sample(texts[0], spans[0], pairs, chosen)
    verdicts = [
        judge_phrases(parser, text.written, span.take(rows))
        for text, parser, span in zip(texts, parsers, spans, strict=True)
        if parser
    ]
    n_parsed, n_nouns, n_modified = (
        np.bincount(pairs[rows], weights)[chosen] for weights in (None, *np.mean(verdicts, axis=0))
    )
    nouns = np.minimum((n_nouns / _PARSED_SHARE + _PARSED_PRIOR) / (n_parsed + _PARSED_PRIOR), 1)
    return nouns * fixedness[chosen] ** (n_modified / n_parsed)


def _sample(text: Lemmatized, spans: Spans, pairs: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Pick occurrences in sentences of middling length, which parsers get right most often."""
    rows = np.flatnonzero(np.isin(pairs, chosen))
    lengths = np.diff(text.written.starts)[text.written.sentence_of(spans.starts[rows])]
    rows = rows[np.lexsort((np.abs(lengths - EXAMPLE_LENGTH), pairs[rows]))]
    return rows[np.arange(len(rows)) - pairs[rows].searchsorted(pairs[rows]) < _N_PARSED]
