"""List the phrases that may be terms, and pair those that the word links tie together."""

from typing import NamedTuple

import numpy as np

from ..._utils.compiling import jit
from .._alignment.corpus import NO_LINK, Links
from .._alignment.groups import group, joint_keys, mix
from .lemmatized import CONTENT, DETERMINER, HYPHEN, PREPOSITION, Lemmatized
from .phrases import Spans

_LONGEST_GAP = 2  # function words in a row, as in "mise à l'échelle"
_COVERAGE_EXPONENT = 0.25  # low, so that "mise à jour" beats "jour", which is seen more often
_WORD_BONUS = 1.3  # for each further word, which settles a tie for the whole phrase


class Phrases(NamedTuple):
    """The occurrences of one language's candidate terms, in the order of the text."""

    spans: Spans
    n_words: np.ndarray  # content words
    terms: np.ndarray  # the same number for the same lemmas, whatever is between them
    counts: np.ndarray  # by term


class Pairs(NamedTuple):
    """The occurrences of paired terms."""

    sources: np.ndarray  # positions in the source's `Phrases`
    targets: np.ndarray
    pairs: np.ndarray  # the same number for the same two terms
    first: np.ndarray  # by pair: its first occurrence
    counts: np.ndarray  # by pair


def list_phrases(text: Lemmatized, max_words: int) -> Phrases:
    """Find the runs of content words, with at most a preposition and an article between two."""
    inputs = text.lemmas.ids, text.lemmas.starts, text.kinds, max_words
    kinds = np.int32, np.uint8, np.uint8, np.uint64
    size = _list_phrases(*inputs, *(np.empty(0, kind) for kind in kinds))
    starts, lengths, n_words, keys = columns = [np.empty(size, kind) for kind in kinds]
    _list_phrases(*inputs, *columns)
    terms = group(keys)[1]
    return Phrases(Spans(starts, lengths), n_words, terms, np.bincount(terms))


@jit
def _list_phrases(
    ids: np.ndarray,
    sentence_starts: np.ndarray,
    kinds: np.ndarray,
    max_words: int,
    starts: np.ndarray,
    lengths: np.ndarray,
    n_words: np.ndarray,
    keys: np.ndarray,
) -> int:
    """Count the phrases and, given room, write them down."""
    size = 0
    for sentence in range(len(sentence_starts) - 1):
        first, stop = sentence_starts[sentence], sentence_starts[sentence + 1]
        for start in range(first, stop):
            if kinds[start] != CONTENT or (start > first and kinds[start - 1] == HYPHEN):
                continue
            key, words, gap = np.uint64(0), 0, 0
            for at in range(start, stop):
                kind = kinds[at]
                if kind == CONTENT:
                    key, words, gap = mix(key, ids[at]), words + 1, 0
                    if words > max_words:
                        break
                    if at + 1 == stop or kinds[at + 1] != HYPHEN:
                        if len(keys):
                            starts[size], lengths[size] = start, at + 1 - start
                            n_words[size], keys[size] = words, key
                        size += 1
                elif kind == HYPHEN or kind == (DETERMINER if gap else PREPOSITION):
                    gap += 1
                    if gap > _LONGEST_GAP:
                        break
                else:
                    break
    return size


def pair_phrases(texts: list[Lemmatized], phrases: list[Phrases], links: Links) -> Pairs:
    """Pair the phrases whose content words are linked to each other and to no others.

    A word without a link may or may not belong to a term, as "boîte" does in "boîte de dialogue"
    for "dialog". Of the choices, the phrase that best predicts the other wins.
    """
    sides = [
        (text.lemmas.starts, text.kinds, partners, *found.spans)
        for text, partners, found in zip(texts, links, phrases, strict=True)
    ]
    size = _list_consistent(*sides, np.empty((2, 0), np.int32))
    _list_consistent(*sides, rows := np.empty((2, size), np.int32))
    options = _number_pairs(rows, phrases)
    shares = [
        options.counts / (found.counts[found.terms[row[options.first]]] + 1)
        for found, row in zip(phrases, rows, strict=True)
    ]
    is_best = np.ones(size, bool)
    for own, other in (0, 1), (1, 0):
        merit = shares[own] * shares[other] ** _COVERAGE_EXPONENT
        merit *= _WORD_BONUS ** phrases[own].n_words[rows[own, options.first]]
        merit = merit.astype(np.float32)[options.pairs]
        best = np.zeros(len(phrases[other].terms), np.float32)
        np.maximum.at(best, rows[other], merit)
        is_best &= merit == best[rows[other]]
    return _number_pairs(rows[:, is_best], phrases)


def _number_pairs(rows: np.ndarray, phrases: list[Phrases]) -> Pairs:
    first, pairs = group(joint_keys(phrases[0].terms[rows[0]], phrases[1].terms[rows[1]]))
    return Pairs(rows[0], rows[1], pairs, first, np.bincount(pairs))


@jit
def _list_consistent(source: tuple, target: tuple, rows: np.ndarray) -> int:
    """Count the pairs of phrases that no link leaves and, given room, write them down."""
    source_starts, source_kinds, forward, source_spans, source_lengths = source
    target_starts, target_kinds, backward, target_spans, target_lengths = target
    size, s, t_stop = 0, 0, 0
    for sentence in range(len(source_starts) - 1):
        i0, i1 = source_starts[sentence], source_starts[sentence + 1]
        j0, j1 = target_starts[sentence], target_starts[sentence + 1]
        linked = [
            (i, j0 + forward[i])
            for i in range(i0, i1)
            if forward[i] != NO_LINK and source_kinds[i] == target_kinds[j0 + forward[i]] == CONTENT
        ]
        for j in range(j0, j1):
            if (
                backward[j] != NO_LINK
                and target_kinds[j] == source_kinds[i0 + backward[j]] == CONTENT
            ):
                linked.append((i0 + backward[j], j))
        t_start = t_stop
        while t_stop < len(target_spans) and target_spans[t_stop] < j1:
            t_stop += 1
        while s < len(source_spans) and source_spans[s] < i1:
            start, stop = source_spans[s], source_spans[s] + source_lengths[s]
            low, high = j1, -1
            for i, j in linked:
                if start <= i < stop:
                    low, high = min(low, j), max(high, j)
            for t in range(t_start, t_stop if high >= 0 else 0):
                first, last = target_spans[t], target_spans[t] + target_lengths[t] - 1
                if (
                    first <= low
                    and high <= last
                    and _stays_within(linked, start, stop, first, last)
                ):
                    if rows.shape[1]:
                        rows[0, size], rows[1, size] = s, t
                    size += 1
            s += 1
    return size


@jit(inline="always")
def _stays_within(linked: list, start: int, stop: int, first: int, last: int) -> bool:
    for i, j in linked:  # noqa: SIM110 (numba has no generator expressions)
        if first <= j <= last and not start <= i < stop:
            return False
    return True
