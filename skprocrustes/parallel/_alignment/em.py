"""Word alignment by expectation-maximisation, in both directions at once.

The constants were chosen on Spanish-English message catalogues and on a third of the Hansards
test sentences.
"""

from dataclasses import dataclass
from functools import reduce
from operator import iadd

import numpy as np
from scipy import sparse

from ..._core.spelling import number_affixes
from ..._utils.threads import thread_map
from .cognates import cognate_scores
from .corpus import NO_LINK, Corpus, Links
from .groups import group, joint_keys
from .hmm import CERTAIN, LINK_THRESHOLD, SIZE, Lattice, expect
from .table import find_cells, look_up, row_of_entries, with_identical_words

_ROUNDS = 5
_FIXED_JUMP_ROUNDS = 2  # jumps learned from the first, poor links would lock them in
_NULL_WEIGHT = 0.2  # of a word's aligning to the null word, times its frequency
_UNSEEN_TOKENS = 1000  # in a tiny text every word is frequent, yet few are function words
_SMOOTHING = 2.0  # added to a word's links, so that a rare word does not explain a whole sentence
_DISCOUNT = 0.6  # taken from a pair's links, since a pair seen once would only confirm itself
_SPELLING = 5.0  # pseudo-links for a pair that is spelt the same
_KNOWN = 5.0  # pseudo-links for a pair in the user's dictionary
_SAME_STEMS = 4.0  # pseudo-links for a pair whose other inflections always go together
_STEM_LETTERS = 5  # the first letters stand for a stem, in any language
_MAX_REDUCTION = 10  # the discount leaves at least a tenth of a pair's links
_INITIAL_PRIOR = 3  # how much a pseudo-link multiplies a pair's first share of the links
_MAX_JUMP = 8  # longer jumps share one weight in each direction
_MIN_LINKS = 0.003  # links below which a pair leaves the table
_BELOW_CHANCE = 0.1  # so does a pair with less than this share of the links that chance would give
_DISTANCES = np.arange(-SIZE, SIZE)
_JUMP_PRIOR = 0.6 ** np.abs(_DISTANCES - 1)  # the jumps that are expected before any are seen
_INITIAL_JUMP_FLOOR = 0.3  # added to them, so that the first rounds allow any word order
_JUMP_PRIOR_WEIGHT = 5  # their pseudo-counts, for a text too small to learn jumps from
_N_FAR_JUMPS = 10  # about so many distances share the weight of the long jumps
_STAY_PENALTY = 2  # staying put lets one word absorb its neighbours
# Flattened, or the model grows too sure of the order to swap a rare noun and adjective.
_JUMP_EXPONENT, _JUMP_FLOOR = 0.7, 1e-3
_N_SHARES = 4  # of the text, each with its own counts; fixed, so that threads change no sum
_UNWANTED = np.zeros(0, np.uint8)

Strengths = tuple[np.ndarray, np.ndarray]  # for each side's tokens, their links' probabilities


@dataclass(frozen=True)
class TwoWayModel:
    """The fitted probabilities. ``scales`` and ``empty`` are by source word, then target word."""

    table: sparse.csr_matrix  # links between two words, with pseudo-links
    scales: list[np.ndarray]  # from a word's links to probabilities given that word
    empty: list[np.ndarray]  # weight of a word's aligning to the null word
    jumps: np.ndarray  # weight of each of _DISTANCES, in each direction

    def link(self, corpus: Corpus) -> tuple[Links, Strengths]:
        """Link new sentences, whose vocabulary may go on past the fitted one."""
        sizes = [len(side.words) for side in corpus]
        table = with_identical_words(self.table, corpus, _SPELLING)
        scales = [_extend(*one, 1 / _SMOOTHING) for one in zip(self.scales, sizes, strict=True)]
        empty = [_extend(one, size, one.min()) for one, size in zip(self.empty, sizes, strict=True)]
        widened = TwoWayModel(table, scales, empty, self.jumps)
        target_strength = np.zeros(len(corpus.target.ids), np.uint8)
        partners, strength, _ = widened.expect(corpus, target_strength)
        return confident(partners, strength), (strength, target_strength)

    def expect(
        self, corpus: Corpus, target_strength: np.ndarray = _UNWANTED
    ) -> tuple[Links, np.ndarray, tuple]:
        """Return each token's likeliest partner, the source tokens' probabilities, and counts."""
        positions = np.arange(SIZE)
        reachable = self.jumps[:, SIZE + positions[1:, None] - positions]
        leave = np.ones((2, SIZE, SIZE), np.float32)  # by direction, sentence length and position
        leave[:, 1:] = 1 / np.cumsum(reachable, axis=1)
        model = self.table.data, *self.scales, *self.empty, self.jumps, leave
        links, strength = Links.empty(corpus), np.zeros(len(corpus.source.ids), np.uint8)
        blocks = list(corpus.blocks())

        def count(share: int) -> tuple[np.ndarray, np.ndarray]:
            counts = np.zeros(self.table.nnz, np.float32), np.zeros(self.jumps.shape)
            lattice = Lattice.allocate()
            for block, rows, columns in blocks[share::_N_SHARES]:
                cells = find_cells(block, self.table)
                found = *links.cut(rows, columns), strength[rows], target_strength[columns]
                expect(block.arrays, cells, model, counts, lattice, *found)
            return counts

        shares = thread_map(count, range(min(_N_SHARES, len(blocks))))
        counts = tuple(reduce(iadd, parts) for parts in zip(*shares, strict=True))
        return links, strength, counts


def _extend(values: np.ndarray, size: int, filling: float) -> np.ndarray:
    return np.pad(values, (0, size - len(values)), constant_values=filling)


def confident(links: Links, strength: np.ndarray) -> Links:
    sure = strength > round(CERTAIN * LINK_THRESHOLD)
    return Links(np.where(sure, links.forward, np.uint8(NO_LINK)), links.backward)


def train(
    corpus: Corpus, table: sparse.csr_matrix, known: sparse.csr_matrix
) -> tuple[TwoWayModel, Links, np.ndarray]:
    """Fit the model to the pairs in a table of association scores, which it overwrites."""
    pairs = row_of_entries(table), table.indices
    frequencies = [side.token_counts().astype(np.float32) for side in corpus]
    prior = cognate_scores(corpus.source.words, corpus.target.words, *pairs) * np.float32(_SPELLING)
    if known.nnz:
        prior += look_up(known, *pairs) * np.float32(_KNOWN)
    links = _initial_links(table.data, pairs, frequencies, prior)
    stem_of = [number_affixes(side.words, _STEM_LETTERS) for side in corpus]
    empty = [_NULL_WEIGHT * counts / (counts.sum() + _UNSEEN_TOKENS) for counts in frequencies]
    jumps = np.tile(_JUMP_PRIOR + _INITIAL_JUMP_FLOOR, (2, 1)).astype(np.float32)
    # Each array here has an item for every pair or token, so each is let go as early as it can be.
    del pairs
    for number in range(_ROUNDS):
        kept = links + prior > _least_links(table, frequencies)
        links = links[kept]
        prior = prior[kept]
        table.data[:] = kept
        table.eliminate_zeros()
        scales = _maximise(table, links, prior, stem_of if number else None)
        del links, kept
        model = TwoWayModel(table, scales, empty, jumps)
        partners, strength, (links, jump_counts) = model.expect(corpus)
        if number < _ROUNDS - 1:
            del partners, strength
        if number >= _FIXED_JUMP_ROUNDS:
            jumps = _jump_weights(jump_counts)
    return model, partners, strength


def _maximise(
    table: sparse.csr_matrix, links: np.ndarray, prior: np.ndarray, stem_of: list | None
) -> list[np.ndarray]:
    """Write each pair's links and pseudo-links into the table, and return the words' scales."""
    pairs = row_of_entries(table), table.indices
    totals = [_sums(words, links, size) for words, size in zip(pairs, table.shape, strict=True)]
    np.subtract(links, _DISCOUNT, out=table.data)
    np.maximum(table.data, links / _MAX_REDUCTION, out=table.data)
    table.data += prior
    if stem_of:
        table.data += _links_from_stems(links, totals, pairs, stem_of)
    return [1 / (total + _SMOOTHING) for total in totals]


def _least_links(table: sparse.csr_matrix, frequencies: list[np.ndarray]) -> np.ndarray:
    """What a pair needs to stay in the table. Most cells hold frequent words that fall short."""
    least = np.repeat(frequencies[0], np.diff(table.indptr))
    least *= (_BELOW_CHANCE * frequencies[1] / frequencies[1].sum())[table.indices]
    return np.maximum(least, _MIN_LINKS, out=least)


def _sums(index: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    sums = np.zeros(size, np.float32)
    np.add.at(sums, index, values)  # bincount would copy both arrays to 64 bits
    return sums


def _initial_links(
    scores: np.ndarray, pairs: tuple, frequencies: list[np.ndarray], prior: np.ndarray
) -> np.ndarray:
    """Share out each word's occurrences by how near a pair's score is to its words' best."""
    sides = list(zip(pairs, frequencies, strict=True))
    links = np.minimum(*(counts[words] for words, counts in sides))
    links *= scores
    links += _INITIAL_PRIOR * prior * links
    for words, counts in sides:
        best = np.zeros_like(counts)
        np.maximum.at(best, words, scores)
        links /= np.sqrt(best)[words]
    excess = [_sums(words, links, len(counts)) / np.maximum(counts, 1) for words, counts in sides]
    links /= np.maximum(np.maximum(excess[0], 1)[pairs[0]], excess[1][pairs[1]])
    return links


def _links_from_stems(
    links: np.ndarray, totals: list, pairs: tuple, stem_of: list[np.ndarray]
) -> np.ndarray:
    """Pseudo-links from pairs with the same stems, as "fichier-file" gets from its plural."""
    stem_pairs = group(joint_keys(stem_of[0][pairs[0]], stem_of[1][pairs[1]]))[1]
    support = np.maximum(_sums(stem_pairs, links, len(stem_pairs))[stem_pairs] - links, 0)
    size = np.ones_like(links)
    for stem, total, words in zip(stem_of, totals, pairs, strict=True):
        size *= np.sqrt(np.bincount(stem, total), dtype=np.float32)[stem][words]
    return _SAME_STEMS * support / (size + 1)


def _jump_weights(counts: np.ndarray) -> np.ndarray:
    counts = counts + _JUMP_PRIOR_WEIGHT * _JUMP_PRIOR
    shares = counts / counts.sum(axis=1, keepdims=True)
    for far in (_DISTANCES > _MAX_JUMP, _DISTANCES < -_MAX_JUMP):
        shares[:, far] = shares[:, far].sum(axis=1, keepdims=True) / _N_FAR_JUMPS
    shares[:, _DISTANCES == 0] /= _STAY_PENALTY
    return (shares**_JUMP_EXPONENT + _JUMP_FLOOR).astype(np.float32)
