"""Moore's last step: link two words only where neither has an equal or stronger partner."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..._utils.compiling import jit
from .corpus import Corpus, Links
from .table import ABSENT, find_cells, with_identical_words

_IDENTICAL_SCORE = 10.0  # for an unseen word on both sides: about that of a pair seen once


@dataclass(frozen=True)
class BestPartnerModel:
    table: sparse.csr_matrix  # log-likelihood ratios

    def link(self, corpus: Corpus) -> Links:
        table = with_identical_words(self.table, corpus, _IDENTICAL_SCORE)
        links = Links.empty(corpus)
        for block, rows, columns in corpus.blocks():
            cells = find_cells(block, table)
            _link_best_partners(block.arrays, cells, table.data, *links.cut(rows, columns))
        return links


@jit
def _link_best_partners(
    text: tuple, cells: np.ndarray, scores: np.ndarray, forward: np.ndarray, backward: np.ndarray
) -> None:
    source, source_starts, target, target_starts = text
    first = np.int64(0)
    for sentence in range(len(source_starts) - 1):
        i0, j0 = source_starts[sentence], target_starts[sentence]
        n, m = (
            np.int64(source_starts[sentence + 1] - i0),
            np.int64(target_starts[sentence + 1] - j0),
        )
        for i in range(n):
            entry = _sole_best(cells, first + i * m, 1, m, scores)
            partner = -1
            for j in range(m if entry != ABSENT else 0):
                # Of a repeated word, take the occurrence nearest to the diagonal.
                nearer = partner < 0 or abs(j * n - i * m) < abs(partner * n - i * m)
                if cells[first + i * m + j] == entry and nearer:
                    partner = j
            if partner >= 0 and _sole_best(cells, first + partner, m, n, scores) == entry:
                forward[i0 + i], backward[j0 + partner] = partner, i
        first += n * m


@jit(inline="always")
def _sole_best(cells: np.ndarray, start: int, step: int, size: int, scores: np.ndarray) -> int:
    """The best entry in a row or column of cells, or ``ABSENT`` if another ties with it."""
    best, top = ABSENT, 0.0
    for at in range(size):
        entry = cells[start + at * step]
        if entry != ABSENT and entry != best and scores[entry] >= top:
            best, top = entry if scores[entry] > top else ABSENT, scores[entry]
    return best
