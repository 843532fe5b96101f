"""Score the words that co-occur by their log-likelihood ratio, and keep the plausible pairs.

Most pairs that co-occur do so by accident, and a table of them all would be the largest thing in
memory. So they are counted one source word at a time, twice: first to find each token's best
partner, then to keep the pairs that somewhere come near to being the best.
"""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from ..._utils.compiling import jit
from .corpus import Corpus, Links

_NEAR_BEST = np.float32(0.3)  # share of a token's best score that a pair must reach somewhere
_KNOWN_BOOST = 2.0  # factor on the score of a pair from the user's dictionary


def log_likelihood_ratio(
    both: np.ndarray, source: np.ndarray, target: np.ndarray, total: int
) -> np.ndarray:
    """``2 Σ k ln(k N / (row col))`` over the 2×2 table; 0 unless they co-occur above chance."""
    counts = [np.asarray(count, np.int64) for count in (both, source, target)]
    return _ratios(counts[0], counts[1], counts[2], _x_log_x(total))


def smoothed_total(corpus: Corpus) -> int:
    """One sentence pair more than there are, so that a word that is in them all still scores."""
    return corpus.n_pairs + 1


def _x_log_x(total: int) -> np.ndarray:
    return xlogy(np.arange(total + 1), np.arange(total + 1))


@jit(inline="always")
def _ratio(both: int, source: int, target: int, x_log_x: np.ndarray) -> float:
    total = len(x_log_x) - 1
    if both * total <= source * target:
        return 0.0
    inner = x_log_x[both] + x_log_x[source - both] + x_log_x[target - both]
    inner += x_log_x[total - source - target + both] + x_log_x[total]
    margins = x_log_x[source] + x_log_x[total - source] + x_log_x[target] + x_log_x[total - target]
    return 2 * (inner - margins)


@jit
def _ratios(
    both: np.ndarray, source: np.ndarray, target: np.ndarray, x_log_x: np.ndarray
) -> np.ndarray:
    ratios = np.empty(len(both))
    for at in range(len(both)):
        ratios[at] = _ratio(both[at], source[at], target[at], x_log_x)
    return ratios


def count_pairs(corpus: Corpus, known: sparse.csr_matrix) -> tuple[sparse.csr_matrix, Links]:
    """Return the scores of the plausible pairs, and each token's best-scoring partner."""
    shape = len(corpus.source.words), len(corpus.target.words)
    frequencies = corpus.target.sentence_counts()
    partners = Links.empty(corpus)
    best = np.zeros(len(corpus.target.ids), np.float32)
    x_log_x = _x_log_x(smoothed_total(corpus))
    postings = corpus.source.postings()
    inputs = corpus.arrays, postings, frequencies, x_log_x, (known.indptr, known.indices)
    rows = np.zeros(shape[0] + 1, np.int32)
    columns, scores = np.empty(0, np.int32), np.empty(0, np.float32)
    n_seen = _count_cooccurrences(*inputs, best, *partners, rows, columns, scores)
    # Room for every pair that co-occurs; the pages that stay unwritten are never really allocated.
    columns, scores = np.empty(n_seen, np.int32), np.empty(n_seen, np.float32)
    _count_cooccurrences(*inputs, best, *partners, rows, columns, scores)
    columns.resize(rows[-1], refcheck=False)
    scores.resize(rows[-1], refcheck=False)
    return sparse.csr_matrix((scores, columns, rows), shape=shape), partners


@jit(fastmath=True)
def _count_cooccurrences(
    text: tuple,
    postings: tuple,
    frequencies: np.ndarray,
    x_log_x: np.ndarray,
    known: tuple,
    best: np.ndarray,
    forward: np.ndarray,
    backward: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    scores: np.ndarray,
) -> int:
    """Find the best partners or, given room in ``columns``, list the pairs that come near them."""
    source, source_starts, target, target_starts = text
    first, all_sentences = postings
    cooccurrences = np.zeros(len(frequencies), np.int32)
    last_seen = np.zeros(len(frequencies), np.int32)
    seen = np.zeros(len(frequencies) + 1, np.uint32)
    score = np.zeros(len(frequencies), np.float32)
    near = np.zeros(len(frequencies), np.bool_)
    n_pairs, n_kept = np.int64(0), 0
    for word in range(len(first) - 1):
        sentences = all_sentences[first[word] : first[word + 1]]
        n_seen = np.uint64(0)
        for at in range(len(sentences)):
            visit = first[word] + at + 1
            for token in range(target_starts[sentences[at]], target_starts[sentences[at] + 1]):
                other = target[token]
                seen[n_seen] = other
                n_seen += np.uint64(cooccurrences[other] == 0)
                cooccurrences[other] += last_seen[other] != visit
                last_seen[other] = visit
        n_pairs += np.int64(n_seen)
        for other in seen[:n_seen]:
            score[other] = _ratio(cooccurrences[other], len(sentences), frequencies[other], x_log_x)
            cooccurrences[other], near[other] = 0, False
        for other in known[1][known[0][word] : known[0][word + 1]]:
            score[other] *= _KNOWN_BOOST
        for sentence in sentences:
            start, stop = target_starts[sentence], target_starts[sentence + 1]
            if len(columns):
                top = np.float32(0)
                for token in range(start, stop):
                    top = max(top, score[target[token]])
                for token in range(start, stop):
                    other = target[token]
                    near[other] |= score[other] > _NEAR_BEST * min(top, best[token])
                continue
            i = 0
            while source[source_starts[sentence] + i] != word:
                i += 1
            top = np.float32(0)
            for token in range(start, stop):
                value = score[target[token]]
                if value > top:
                    top, forward[source_starts[sentence] + i] = value, token - start
                backward[token] = i if value > best[token] else backward[token]
                best[token] = max(value, best[token])
        for other in seen[:n_seen]:
            if near[other]:
                columns[n_kept], scores[n_kept] = other, score[other]
                n_kept += 1
        rows[word + 1] = n_kept
    return int(n_pairs)
