"""Sparse tables of word pairs, and finding them in sentence pairs.

A table is a CSR matrix with a row for each source word. A *cell* is one source token against one
target token of the same sentence pair; cells are laid out sentence by sentence, then row by row.
"""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from ..._utils.compiling import jit
from .corpus import Corpus

ABSENT = -1


def pair_table(corpus: Corpus, entries: Iterable[tuple[str, str, float]]) -> sparse.csr_matrix:
    """Tabulate the (source, target, value) entries whose words occur; a pair's first one counts."""
    rows, columns = ({word: at for at, word in enumerate(side.words)} for side in corpus)
    values: dict[tuple[int, int], float] = {}
    for source, target, value in entries:
        if source in rows and target in columns:
            values.setdefault((rows[source], columns[target]), value)
    where = np.array(list(values), np.int32).reshape(-1, 2).T
    data = np.array(list(values.values()), np.float32)
    return sparse.csr_matrix((data, tuple(where)), shape=(len(rows), len(columns)))


def row_of_entries(table: sparse.csr_matrix) -> np.ndarray:
    return np.repeat(np.arange(table.shape[0], dtype=np.int32), np.diff(table.indptr))


def look_up(table: sparse.spmatrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.asarray(table[rows, columns]).ravel() if len(rows) else np.zeros(0, table.dtype)


def with_identical_words(
    table: sparse.csr_matrix, corpus: Corpus, value: float
) -> sparse.csr_matrix:
    """Widen a fitted table to a corpus's vocabulary, pairing each new word with itself."""
    shape = len(corpus.source.words), len(corpus.target.words)
    if shape == table.shape:
        return table
    new = corpus.source.words[table.shape[0] :] + corpus.target.words[table.shape[1] :]
    rows = np.pad(table.indptr, (0, shape[0] - table.shape[0]), mode="edge")
    widened = sparse.csr_matrix((table.data, table.indices, rows), shape=shape)
    return widened + pair_table(corpus, ((word, word, value) for word in new))


def find_cells(block: Corpus, table: sparse.csr_matrix) -> np.ndarray:
    """Each cell's entry in the table, or ``ABSENT``."""
    lengths = np.diff(block.source.starts), np.diff(block.target.starts)
    first_cell = np.append(0, np.cumsum(lengths[0] * lengths[1], dtype=np.int64))
    cells = np.empty(first_cell[-1], np.int32)
    entry_of = np.full(table.shape[1], ABSENT, np.int32)
    postings = block.source.postings()
    _fill_cells(block.arrays, postings, table.indptr, table.indices, first_cell, entry_of, cells)
    return cells


@jit
def _fill_cells(
    text: tuple,
    postings: tuple,
    rows: np.ndarray,
    columns: np.ndarray,
    first_cell: np.ndarray,
    entry_of: np.ndarray,
    cells: np.ndarray,
) -> None:
    """Visit one source word at a time, so that its row can be spread out and nothing is hashed."""
    source, source_starts, target, target_starts = text
    first, sentences = postings
    for word in range(len(first) - 1):
        if first[word] == first[word + 1]:
            continue
        for entry in range(rows[word], rows[word + 1]):
            entry_of[columns[entry]] = entry
        for sentence in sentences[first[word] : first[word + 1]]:
            start, stop = np.uint64(target_starts[sentence]), np.uint64(target_starts[sentence + 1])
            cell = np.uint64(first_cell[sentence])
            for token in range(source_starts[sentence], source_starts[sentence + 1]):
                if source[token] == word:
                    for j in range(stop - start):
                        cells[cell + j] = entry_of[target[start + j]]
                cell += stop - start
        for entry in range(rows[word], rows[word + 1]):
            entry_of[columns[entry]] = ABSENT
