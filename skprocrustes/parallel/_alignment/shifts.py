"""Notice sentence pairs that are out of step, as when one file has lost a line.

Each source sentence is compared with the targets around it, by length and by the words that it
should bring with it. The Viterbi algorithm then finds the likeliest run of offsets. Scores are
log-likelihood ratios against an unrelated sentence. The constants were chosen on Spanish, Russian
and Chinese message catalogues.
"""

import warnings
from typing import NamedTuple

import numpy as np

from ..._utils.compiling import jit
from ..._utils.validation import brief
from .corpus import Corpus
from .counting import log_likelihood_ratio
from .groups import group

_MAX_OFFSET = 8  # lines; text that is further out of step is reported as unrelated
_UNRELATED = 2 * _MAX_OFFSET + 1  # the state after those of the offsets
_SAMPLE_SIZE = 10_000  # pairs, which is enough to find the translations of frequent words
_MIN_COUNT = 5  # in half of the sample; a rarer word's best partner may be an accident
_PRESENCE = 0.5  # how often a translation is taken to have a word's expected partner
_MAX_GAIN = 2.0  # from one word, since the words of a phrase are not independent
_MAX_LENGTH_LOSS = 3.0  # from one pair's lengths, since some translations are free
_MAX_CORRELATION = 0.9  # of the lengths, for the same reason
# Free translations score badly too, but far better than their neighbours. So a pair counts as
# unrelated if it loses more than this share of what the targets around it lose, on average.
_UNRELATED_LOSS = 0.6
_SWITCH_COST = 25.0  # of changing the offset, which a few odd pairs must not pay for
_MIN_PAIRS = 10  # shorter slips are found in any automatically aligned text, and do no harm
# A sorted catalogue has runs of some hundred messages that are too alike to be told apart.
_MIN_UNRELATED, _MIN_UNRELATED_SHARE = 500, 1 / 3  # pairs, or else this share of them all
_CHANCE_RANK = 0.56  # unrelated pairs beat half of their neighbours, give or take a little
_NO_PARTNER = -1


class Shift(NamedTuple):
    start: int
    stop: int
    offset: int | None  # from a source to its translation, if that is near


def warn_if_shifted(corpus: Corpus, sentences: tuple[list[str], list[str]]) -> None:
    if not (shifts := find_shifts(corpus, sentences)):
        return
    start, stop, offset = shifts[0]
    end = "the end" if stop == len(corpus.source) else f"line {stop:,}"
    cause = "the two sides do not translate each other"
    if offset:
        way = "later" if offset > 0 else "earlier"
        cause = f"each translation comes {abs(offset)} line(s) {way} than its source"
    others = f" {len(shifts) - 1} later stretch(es) are misaligned too." * (len(shifts) > 1)
    warnings.warn(
        f"The text is misaligned from about line {start + 1:,} of the pairs, which pairs "
        f"{brief(sentences[0][start])} with {brief(sentences[1][start])}, to {end}: {cause}."
        f"{others} What is learned there is wrong. Look for a missing or split line.",
        UserWarning,
        stacklevel=3,
    )


def find_shifts(corpus: Corpus, sentences: tuple[list[str], list[str]]) -> list[Shift]:
    """List the stretches of pairs whose two sides do not belong together."""
    if len(corpus.source) < _MIN_PAIRS:
        return []
    partners = _expected_partners(corpus)
    chance = corpus.target.token_counts() / corpus.n_pairs
    gains = np.log1p(_PRESENCE / (1 - _PRESENCE) / np.maximum(chance, 1 / corpus.n_pairs))
    lengths = _standard_lengths(sentences[0]), _standard_lengths(sentences[1])
    states, since, ranks = _viterbi(
        corpus.arrays, partners, np.minimum(gains, _MAX_GAIN), *lengths, _correlation(*lengths)
    )
    shifts, stop = [], len(states)
    while stop:
        start, state = int(since[stop - 1]), int(states[stop - 1])
        if state == _UNRELATED:
            is_long = stop - start >= min(_MIN_UNRELATED, _MIN_UNRELATED_SHARE * len(states))
            if is_long and ranks[start:stop].mean() < _CHANCE_RANK:
                shifts.append(Shift(start, stop, None))
        elif state != _MAX_OFFSET and stop - start >= _MIN_PAIRS:
            shifts.append(Shift(start, stop, state - _MAX_OFFSET))
        stop = start
    return shifts[::-1]


def _expected_partners(corpus: Corpus) -> np.ndarray:
    """For each source word, the target word that it goes with if frequent, or else itself.

    Row 0 is for the even pairs and comes from odd ones, and row 1 the reverse, so that no pair
    confirms itself.
    """
    number = {word: at for at, word in enumerate(corpus.target.words)}
    identical = [number.get(word, _NO_PARTNER) for word in corpus.source.words]
    partners = np.array([identical, identical], np.int32)
    step = 2 * (len(corpus.source) // _SAMPLE_SIZE + 1)
    incidences = [side.incidence() for side in corpus]
    for row, first in enumerate([1, 0]):
        source, target = (incidence[first::step].tocsc() for incidence in incidences)
        source.sum_duplicates()
        target.sum_duplicates()
        n_source, n_target = np.diff(source.indptr), np.diff(target.indptr)
        frequent = np.flatnonzero(n_source >= _MIN_COUNT)
        both = (source[:, frequent].T.astype(np.int32) @ target).tocoo()
        if both.nnz:
            words = frequent[both.row]
            counts = both.data, n_source[words], n_target[both.col]
            best = group(words, log_likelihood_ratio(*counts, source.shape[0] + 1))[0]
            partners[row, words[best]] = both.col[best]
    return partners


def _standard_lengths(sentences: list[str]) -> np.ndarray:
    lengths = np.log1p(np.fromiter(map(len, sentences), np.float64, len(sentences)))
    return (lengths - lengths.mean()) / (lengths.std() or 1)


def _correlation(source: np.ndarray, target: np.ndarray) -> float:
    """How well lengths predict each other here, at the offset where they do so best."""
    offsets = range(-_MAX_OFFSET, _MAX_OFFSET + 1)
    best = max(source @ np.roll(target, offset) for offset in offsets) / len(source)
    return float(np.clip(best, 0, _MAX_CORRELATION))


@jit
def _viterbi(
    text: tuple,
    partners: np.ndarray,
    gains: np.ndarray,
    source_lengths: np.ndarray,
    target_lengths: np.ndarray,
    correlation: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair: the last state of the best path up to it, where that state began, and the
    share of the targets around it that fit worse than its own.
    """
    source, source_starts, target, target_starts = text
    size = len(source_lengths)
    states, since = np.empty(size, np.uint8), np.empty(size, np.int32)
    ranks = np.empty(size, np.float32)
    totals, began = np.full(_UNRELATED + 1, -_SWITCH_COST), np.zeros(_UNRELATED + 1, np.int32)
    totals[_MAX_OFFSET], scores = 0, np.empty(_UNRELATED + 1)
    expected_by, counted_for = np.full(len(gains), -1), np.full(len(gains), -1)
    for i in range(size):
        if_all_missing = 0.0
        for word in source[source_starts[i] : source_starts[i + 1]]:
            partner = partners[i % 2, word]
            if partner != _NO_PARTNER and expected_by[partner] != i:
                expected_by[partner] = i
                if_all_missing += np.log(1 - _PRESENCE)
        for state in range(_UNRELATED):
            j, visit = i + state - _MAX_OFFSET, i * _UNRELATED + state
            scores[state] = if_all_missing if j < 0 or j >= size else 0
            if 0 <= j < size and target_starts[j] < target_starts[j + 1]:  # or else it was skipped
                scores[state] = if_all_missing
                scores[state] += _length_score(source_lengths[i], target_lengths[j], correlation)
                for word in target[target_starts[j] : target_starts[j + 1]]:
                    if expected_by[word] == i and counted_for[word] != visit:
                        counted_for[word] = visit
                        scores[state] += gains[word]
        usual, rank = 0.0, 0.0
        for score in scores[:_UNRELATED]:
            usual += score / _UNRELATED
            rank += (1 + np.sign(scores[_MAX_OFFSET] - score)) / 2 / _UNRELATED
        ranks[i] = rank
        scores[_UNRELATED] = max(usual, _UNRELATED_LOSS * usual)
        switched = totals.max() - _SWITCH_COST
        for state in range(_UNRELATED + 1):
            if switched > totals[state]:
                totals[state], began[state] = switched, i
            totals[state] += scores[state]
        states[i] = totals.argmax()
        since[i] = began[states[i]]
    return states, since, ranks


@jit(inline="always")
def _length_score(source: float, target: float, correlation: float) -> float:
    """Compare a bivariate normal distribution with two independent ones."""
    variance = 1 - correlation**2
    score = (target**2 - (target - correlation * source) ** 2 / variance - np.log(variance)) / 2
    return max(score, -_MAX_LENGTH_LOSS)
