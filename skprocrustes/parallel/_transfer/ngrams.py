"""An n-gram model of the target language, with modified Kneser-Ney smoothing.

Back-off weights are folded into the probabilities (Heafield, Koehn and Lavie, 2012), so a word's
score is that of its longest known n-gram, and the scores of a sentence add up to its exact
log-probability. An n-gram's key is the hash of its words from the last to the first.
"""

import numpy as np

from ..._utils.compiling import jit
from .._alignment.groups import group, mix, span_keys

ORDER = 4
BEGIN, END, UNKNOWN, N_RESERVED = range(4)  # the numbers before those of the words
NO_WORD = -1
_DISCOUNTS = 0.1, 0.9  # the least and most of a count; a tiny text gives wild estimates


def learn_ngrams(words: np.ndarray, lengths: np.ndarray) -> dict[str, np.ndarray]:
    """Return sorted ``keys`` and their ``scores``, from sentences that are laid end to end."""
    stops = np.cumsum(lengths)
    marks = np.tile([END, BEGIN], len(stops))
    text = np.append(BEGIN, np.insert(words, np.repeat(stops, 2), marks)[:-1]).astype(np.int32)
    places = np.arange(len(text), dtype=np.int32)
    n_before = places - np.maximum.accumulate(np.where(text == BEGIN, places, 0))
    levels = [_level(text, places[n_before >= size], size + 1) for size in range(ORDER)]

    n_words = len(levels[0][0]) + 1
    keys = [_unknown_key()]
    scores = [np.full(1, -np.log(n_words * len(text)) / 2)]  # between the rarest and the mean word
    lower = np.full(n_words, 1 / n_words)
    estimates, backoffs = [], []
    for size, (_, ends, ngram_at) in enumerate(levels):
        counts = np.bincount(ngram_at[ngram_at >= 0])
        if size + 1 < ORDER:  # how many words it follows, unless it begins the sentence
            followed = np.bincount(ngram_at[levels[size + 1][1]], minlength=len(counts))
            counts = np.where(followed, followed, counts)
        shorter = levels[size - 1][2] if size else np.zeros_like(text)
        contexts, suffixes = shorter[ends - 1], shorter[ends]
        own, backoff = _discounted(counts, contexts, shorter.max() + 1)
        lower = own + backoff[contexts] * lower[suffixes]
        estimates.append((np.log(lower), contexts, suffixes))
        backoffs.append(np.log(backoff))

    charged = np.zeros(1)  # the back-off weights of an n-gram and of all its suffixes
    for size, (score, contexts, suffixes) in enumerate(estimates):
        score = score - charged[contexts]
        charged = charged[suffixes] + (backoffs[size + 1] if size + 1 < ORDER else 0)
        keys.append(levels[size][0])
        scores.append(score + charged)
    order = np.argsort(all_keys := np.concatenate(keys))
    return {"keys": all_keys[order], "scores": np.concatenate(scores, dtype=np.float32)[order]}


def _unknown_key() -> np.ndarray:
    return span_keys(np.array([UNKNOWN], np.int32), np.zeros(1, np.int32), np.ones(1, np.uint8))


def _level(text: np.ndarray, ends: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    """Return the distinct n-grams' keys, a place where each ends, and which ends at each place."""
    keys = span_keys(text[::-1].copy(), len(text) - 1 - ends, np.full(len(ends), size, np.uint8))
    first, groups = group(keys)
    ngram_at = np.full(len(text), -1, np.int32)
    ngram_at[ends] = groups
    return keys[first], ends[first], ngram_at


def _discounted(counts: np.ndarray, contexts: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    """Return each n-gram's own probability, and what each context leaves to shorter ones."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)[1:5] + 1  # of counts from 1 to 4
    ranks = np.arange(1, 4)
    estimated = ranks - (ranks + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]  # Chen and Goodman
    discounts = np.clip(estimated, *np.outer(_DISCOUNTS, ranks))[np.minimum(counts, 3) - 1]
    totals, left = (np.bincount(contexts, weights, size) for weights in (counts, discounts))
    backoff = np.divide(left, totals, out=np.ones(size), where=totals > 0)
    return (counts - discounts) / totals[contexts], backoff


def with_buckets(keys: np.ndarray, scores: np.ndarray) -> tuple:
    """Add where each run of keys with the same first bits begins, so that none is searched for."""
    bits = max(len(keys).bit_length(), 1)
    shift = np.uint64(64 - bits)
    sizes = np.bincount((keys >> shift).astype(np.intp), minlength=1 << bits)
    unknown = _unknown_key()
    unknown_score = float(scores[keys == unknown].sum())
    return keys, scores, np.append(0, np.cumsum(sizes)).astype(np.uint32), shift, unknown_score


@jit(inline="always")
def word_score(model: tuple, recent: np.ndarray) -> float:
    """Score the first of ``ORDER`` words, which go backwards from it, until one is ``NO_WORD``."""
    keys, scores, buckets, shift, score = model
    key = np.uint64(0)
    for back in range(ORDER):
        if recent[back] == NO_WORD:
            break
        key = mix(key, recent[back])
        at, stop = buckets[key >> shift], buckets[(key >> shift) + np.uint64(1)]
        while at < stop and keys[at] != key:
            at += np.uint32(1)
        if at == stop:
            break
        score = scores[at]
    return score
