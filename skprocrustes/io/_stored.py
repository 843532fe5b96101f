"""Make a space of what a reader finds, and hold no more than is kept."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .._core.spaces import EmbeddingSpace
from .._utils.validation import brief

FLOAT32 = np.dtype("<f4")
MAX_WIDTH = 65_536  # of text and word2vec files: far above any embedding, and a false header's sign
BLOCK_BYTES = 2**20  # read or written at once: enough to hide the cost of a call


class StoredRows(NamedTuple):
    """A file that holds each word beside its vector."""

    rows: Iterator[tuple[str | None, bytes]]  # the word, if there are words, and its float32s
    n_promised: int | None = None  # by a header


class StoredColumns(NamedTuple):
    """A file that holds the words apart from the vectors. Each is read only as far as needed."""

    vectors: Callable[[int | None], Iterable[np.ndarray]]  # blocks that cover so many rows
    words: Iterable[Any] | None = None
    counts: Iterable[np.ndarray] | None = None
    ordered: bool = True
    subwords: Callable[[list], Any] = lambda rows: None  # those of the rows that are kept
    table: Callable[[], tuple] | None = None  # a Parquet file's other columns


def check_width(width: int) -> int:
    if not 1 <= width <= MAX_WIDTH:
        raise ValueError(f"the vectors have {width:,} dimensions; the limit is 1 to {MAX_WIDTH:,}.")
    return width


def rows_in_block(row_bytes: int) -> int:
    return max(1, BLOCK_BYTES // max(1, row_bytes))


def space_of_rows(stored: StoredRows, max_words: int | None, notes: list[str]) -> EmbeddingSpace:
    words = []
    buffer = bytearray()  # grows in place with what is read, so a false header costs nothing
    for word, vector in _first_of_each(stored.rows, max_words, notes, stored.n_promised):
        words.append(word)
        buffer += vector
    if not words:
        raise ValueError("the file has a header but no vectors.")
    vectors = np.frombuffer(buffer, FLOAT32).reshape(len(words), -1)
    return EmbeddingSpace(vectors, None if words[0] is None else words)


def space_of_columns(
    stored: StoredColumns, max_words: int | None, notes: list[str]
) -> EmbeddingSpace:
    row_of, rows = None, None
    if stored.words is not None:
        numbered = ((word, row) for row, word in enumerate(stored.words))
        row_of = dict(_first_of_each(numbered, max_words, notes))
        if None in row_of:
            raise ValueError(f"row {row_of[None]} has no word.")
        rows = np.fromiter(row_of.values(), np.intp)
    end = max_words if rows is None else int(rows.max(initial=0)) + 1
    vectors = gather(stored.vectors(end), end, rows)
    counts = None if stored.counts is None else gather(stored.counts, end, rows)
    words = list(row_of) if row_of else None
    subwords = stored.subwords([] if rows is None else rows.tolist())
    return EmbeddingSpace(vectors, words, counts=counts, ordered=stored.ordered, subwords=subwords)


def gather(
    blocks: Iterable[np.ndarray], end: int | None, rows: np.ndarray | None = None
) -> np.ndarray:
    """Join the blocks' rows before `end`, or the chosen `rows` among them."""
    buffer, start, block = bytearray(), 0, None
    for block in blocks:
        if rows is None:
            kept = block[: None if end is None else end - start]
        else:
            kept = block[rows[slice(*rows.searchsorted([start, start + len(block)]))] - start]
        buffer += kept.tobytes()
        start += len(block)
        if end is not None and start >= end:
            break
    if block is None or not buffer:
        raise ValueError("the file holds no vectors.")
    return np.frombuffer(buffer, block.dtype).reshape(-1, *block.shape[1:])


def joined(blocks: Iterable[np.ndarray], n_bytes: int) -> Iterator[np.ndarray]:
    """Join blocks of rows until each has at least this size, or is the last."""
    held, size = [], 0
    for block in blocks:
        held.append(block)
        if (size := size + block.nbytes) >= n_bytes:
            yield np.concatenate(held)
            held, size = [], 0
    if held:
        yield np.concatenate(held)


def _first_of_each(
    rows: Iterable[tuple[Any, Any]],
    max_words: int | None,
    notes: list[str],
    n_promised: int | None = None,
) -> Iterator[tuple[Any, Any]]:
    """Yield the first row of each word, and note what was left out or is missing."""
    seen: set = set()
    n_kept, n_repeated, example = 0, 0, None
    for word, row in rows:
        if word in seen and word is not None:
            n_repeated, example = n_repeated + 1, example if n_repeated else word
            continue
        seen.add(word)
        yield word, row
        if (n_kept := n_kept + 1) == max_words:
            break
    else:
        if n_promised not in (None, n_rows := n_kept + n_repeated):
            notes.append(f"the header promises {n_promised} rows, but the file has {n_rows}.")
    if n_repeated:
        notes.append(
            f"{n_repeated} duplicate word(s) skipped, such as {brief(example)}; the first vector "
            "of each is kept."
        )
