"""Anchor sentence pairs: link the words and phrases that a dictionary pairs."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy import sparse

from ..._utils.compiling import jit
from .._alignment.corpus import MAX_LENGTH, NO_LINK, Corpus, Links
from .._alignment.table import ABSENT, find_cells, pair_table
from .extraction import LinkPairs
from .lexicon import Lexicon, find_run
from .spans import ranges

_SAME_WORD = 0.6  # weight of a word that both sides have; a term's n-th sense weighs 1 / n
_MOST_SENSES = 10  # later ones are mostly noise in a learned list
_DIAGONAL = 3  # pull towards the same relative place in the other sentence
_MOST_PHRASE_SENSES = 2  # phrases are anchored first, so only likely ones may be

# For each side, a row for each token: the first and last position that it is linked to.
Anchors = tuple[np.ndarray, np.ndarray]


def anchor(
    corpus: Corpus,
    lexicon: Lexicon,
    known: LinkPairs | None = None,
    heads: list[np.ndarray] | None = None,
) -> LinkPairs:
    """Link what is not ``known`` yet. ``heads`` has each token's, as a place in its sentence."""
    table, phrases = _word_table(corpus, lexicon), _phrase_index(corpus, lexicon)
    capital = corpus.source.capitals()
    first_tokens = [np.repeat(side.starts[:-1], np.diff(side.starts)) for side in corpus]
    source, target = (np.full((len(side.ids), 2), NO_LINK, np.uint8) for side in corpus)
    if known:
        source[known[0]] = (known[1] - first_tokens[1][known[1]])[:, None]
        target[known[1]] = (known[0] - first_tokens[0][known[0]])[:, None]
    heads = heads or [np.zeros(0, np.uint8)] * 2
    for block, rows, columns in corpus.blocks():
        anchors = source[rows], target[columns]
        _anchor_phrases(block, phrases, capital[block.source.form_ids()], anchors)
        cells = find_cells(block, table)
        _anchor_words(block.arrays, cells, table.data, *anchors, heads[0][rows], heads[1][columns])
    tokens = np.flatnonzero(source[:, 0] != NO_LINK)
    first = corpus.target.starts[corpus.source.sentence_of(tokens)]
    owners, partners = ranges(first + source[tokens, 0], first + source[tokens, 1] + 1)
    return tokens[owners], partners


def link_pairs(corpus: Corpus, links: Links) -> LinkPairs:
    """List the links of either direction."""
    pairs = []
    for side, other, partners in zip(corpus, corpus.swapped(), links, strict=True):
        tokens = np.flatnonzero(partners != NO_LINK)
        pairs.append((tokens, other.starts[side.sentence_of(tokens)] + partners[tokens]))
    (i, j), (other_j, other_i) = pairs
    is_new = (
        links.forward[other_i] != other_j - corpus.target.starts[corpus.target.sentence_of(other_j)]
    )
    return np.append(i, other_i[is_new]), np.append(j, other_j[is_new])


def _word_table(corpus: Corpus, lexicon: Lexicon) -> sparse.csr_matrix:
    pairs = [
        (term[0], sense.words[0], 1 / rank)
        for term, senses in lexicon.items()
        for rank, sense in enumerate(senses[:_MOST_SENSES], 1)
        if len(term) == len(sense.words) == 1
    ]
    same = pair_table(corpus, ((word, word, _SAME_WORD) for word in corpus.source.words))
    return pair_table(corpus, pairs).maximum(same)


def _phrase_index(corpus: Corpus, lexicon: Lexicon) -> list[dict]:
    """Entries with several words on a side, by that side and its first two word numbers."""
    numbers = [{word: at for at, word in enumerate(side.words)} for side in corpus]
    index: list[dict] = [defaultdict(list), defaultdict(list)]
    for term, senses in lexicon.items():
        for sense in senses[:_MOST_PHRASE_SENSES]:
            runs = [
                tuple(number.get(word, -1) for word in words)
                for number, words in zip(numbers, (term, sense.words), strict=True)
            ]
            side = int(len(runs[1]) > len(runs[0]))
            if len(runs[side]) > 1 and -1 not in runs[0] + runs[1]:
                index[side][runs[side][:2]].append((*runs, sense.origin == "titles"))
    return index


def _anchor_phrases(
    block: Corpus, index: list[dict], capital: np.ndarray, anchors: Anchors
) -> None:
    """Link each word of a phrase to the whole of its translation, so that no pattern parts them."""
    ids = [side.ids.tolist() for side in block]
    bounds = zip(*(pairwise(side.starts.tolist()) for side in block), strict=True)
    for (i0, i1), (j0, j1) in bounds:
        pair = ids[0][i0:i1], ids[1][j0:j1]
        found = [
            entry
            for by_opening, sentence in zip(index, pair, strict=True)
            for opening in by_opening.keys() & pairwise(sentence)
            for entry in by_opening[opening]
            if entry[0][-1] in pair[0] and entry[1][-1] in pair[1]
        ]
        for source, target, is_title in sorted(found, key=lambda e: (-len(e[0] + e[1]), e)):
            starts = [i for i in find_run(pair[0], source) if capital[i0 + i] or not is_title]
            for i, j in zip(starts, find_run(pair[1], target), strict=False):
                left = anchors[0][i0 + i : i0 + i + len(source)]
                right = anchors[1][j0 + j : j0 + j + len(target)]
                if left.min() == right.min() == NO_LINK:
                    left[:], right[:] = (j, j + len(target) - 1), (i, i + len(source) - 1)


@jit
def _anchor_words(
    text: tuple,
    cells: np.ndarray,
    weights: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    source_heads: np.ndarray,
    target_heads: np.ndarray,
) -> None:
    """Link the best free pair, again and again.

    One that continues an anchor is preferred, as is one whose heads or dependents are anchored.
    """
    _, source_starts, _, target_starts = text
    listed = np.empty(MAX_LENGTH**2, np.int64)
    first = 0
    for sentence in range(len(source_starts) - 1):
        left = source[source_starts[sentence] : source_starts[sentence + 1]]
        right = target[target_starts[sentence] : target_starts[sentence + 1]]
        n, m, size = len(left), len(right), 0
        heads = source_heads[source_starts[sentence] : source_starts[sentence + 1]]
        other_heads = target_heads[target_starts[sentence] : target_starts[sentence + 1]]
        for cell in range(n * m):
            listed[size] = cell
            size += cells[first + cell] != ABSENT
        while size:
            top, best, n_free = 0.0, 0, 0
            for cell in listed[:size]:
                i, j = cell // m, cell % m
                if left[i, 0] == NO_LINK and right[j, 0] == NO_LINK:
                    listed[n_free] = cell
                    n_free += 1
                    nearness = 1 / (1 + _DIAGONAL * abs((i + 0.5) / n - (j + 0.5) / m))
                    score = weights[cells[first + cell]] * nearness
                    support = _anchored_neighbours(left, i, j, m)
                    for k in range(len(heads)):
                        if left[k, 0] != NO_LINK:
                            support += heads[k] == i and other_heads[left[k, 0]] == j
                            support += heads[i] == k and other_heads[j] == left[k, 0]
                    score *= 1 + support
                    if score > top:
                        top, best = score, cell
            size = n_free
            if size:
                _anchor(left, right, best // m, best % m)
        # A word whose first sense went to its neighbour shares that anchor.
        for i in range(n):
            for k in range(max(i - 1, 0), min(i + 2, n) * (left[i, 0] == NO_LINK)):
                j = np.int64(left[k, 0])
                cell = cells[first + i * m + j] if j != NO_LINK else ABSENT
                if cell != ABSENT and weights[cell] == 1 and left[i, 0] == NO_LINK:
                    left[i, 0] = left[i, 1] = j
        # One free word on each side between two anchors: this learns a sense that no list has.
        for i in range(n):
            j = np.int64(left[i - 1, 1]) + 1 if i else 0
            free = j < m and left[i, 0] == right[j, 0] == NO_LINK
            if free and _anchored_neighbours(left, i, j, m) == 2:
                _anchor(left, right, i, j)
        first += n * m


@jit(inline="always")
def _anchored_neighbours(left: np.ndarray, i: int, j: int, m: int) -> int:
    """How many of the two diagonal neighbours are anchors, or the sentence's corners."""
    before = left[i - 1, 1] == j - 1 if i else j == 0
    after = left[i + 1, 0] == j + 1 if i + 1 < len(left) else j + 1 == m
    return int(before) + int(after)


@jit(inline="always")
def _anchor(left: np.ndarray, right: np.ndarray, i: int, j: int) -> None:
    left[i, 0] = left[i, 1] = j
    right[j, 0] = right[j, 1] = i
