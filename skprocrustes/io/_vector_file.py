"""Read and rewrite a file of vectors block by block, holding only its ids."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from .._utils.atomic import all_or_none
from .._utils.imports import import_extra
from .._utils.streams import format_suffix, is_compressed, open_input, open_output
from .._utils.tables.reader import Header
from .._utils.tables.vector_columns import VectorColumns, WordColumn
from .._utils.validation import brief
from ._numpy import npy_header
from ._parquet import write_parquet_blocks
from ._read_embeddings import open_stored
from ._safetensors import safetensors_header
from ._stored import BLOCK_BYTES, FLOAT32, StoredColumns, StoredRows, gather, joined

FORMATS = ".parquet", ".safetensors", ".npy"
MAPPED_AT_ONCE = 8 * BLOCK_BYTES  # enough rows for several threads


def store_outputs(path: Path) -> list[Path]:
    """Check that a store can be written under this name, and list the files that may take."""
    if (suffix := format_suffix(path)) not in FORMATS:
        raise ValueError(f"{path}: the name of a store must end in one of {', '.join(FORMATS)}.")
    if suffix == ".parquet":
        import_extra("pyarrow.parquet", "parquet", "A Parquet file")
    plain = path.with_suffix("") if is_compressed(path) else path
    return [path, plain.with_suffix(".ids.txt")] if suffix == ".npy" else [path]


class VectorFile:
    """A file in any format of `read_embeddings`, with `n_rows` rows, and `ids` or else None."""

    def __init__(
        self,
        path: Path,
        word_column: WordColumn = None,
        vector_columns: VectorColumns = None,
        header: Header = "auto",
        decoding: tuple[str, str] = ("utf-8", "strict"),
    ) -> None:
        if not path.is_file():
            raise ValueError(f"{path} is read more than once, so it must be a plain file.")
        self.path, self._options = path, ((word_column, vector_columns), header, decoding)
        notes: list[str] = []
        with self._open(notes) as stored:
            self.ids, self.n_rows = _list_ids(stored)
        for note in notes:
            warnings.warn(f"{path}: {note}", stacklevel=2)

    def take(self, rows: np.ndarray) -> np.ndarray:
        """Read the vectors of these rows, which must be in ascending order."""
        with self._open([]) as stored:
            return gather(_checked_blocks(stored), int(rows[-1]) + 1, rows)

    def rewrite(self, output: Path, function: Callable[[int, np.ndarray], np.ndarray]) -> None:
        """Write `function(first_row, block)` of each block with the ids, whole or not at all."""
        suffix, (_, *beside) = format_suffix(output), store_outputs(output)
        with all_or_none():
            if beside and (self.ids or beside[0].exists()):  # old ids must not stay with new rows
                _write_ids(beside[0], self.ids or range(self.n_rows))
            with self._open([]) as stored, open_output(output) as stream:
                blocks = self._changed(stored, function)
                if suffix == ".parquet":
                    table = getattr(stored, "table", None)
                    write_parquet_blocks(stream, blocks, self.ids, table and table())
                    return
                first = next(blocks)
                layout = (self.n_rows, first.shape[1]), first.dtype
                stream.write(
                    npy_header(*layout) if beside else safetensors_header(*layout, self.ids)
                )
                for block in chain([first], blocks):
                    stream.write(block.tobytes())

    def _changed(self, stored: Any, function: Callable) -> Iterator[np.ndarray]:
        start = 0
        for block in joined(_checked_blocks(stored), MAPPED_AT_ONCE):
            with np.errstate(over="ignore"):
                changed = function(start, block).astype(block.dtype.newbyteorder("<"), copy=False)
            if not np.isfinite(changed).all():
                raise ValueError(f"the moved vectors are too large for its {block.dtype}.")
            yield changed
            start += len(block)
        if start != self.n_rows:
            raise ValueError(f"it had {self.n_rows:,} rows, and now has {start:,}.")

    @contextmanager
    def _open(self, notes: list[str]) -> Iterator[StoredRows | StoredColumns]:
        with open_input(self.path) as stream, ExitStack() as stack:
            yield open_stored(stream, self.path, stack, *self._options, notes)


def _list_ids(stored: StoredRows | StoredColumns) -> tuple[list | None, int]:
    ids: list[Any]
    if isinstance(stored, StoredRows):
        ids = [word for word, _ in stored.rows]
    elif stored.words is None:
        ids = [None] * sum(map(len, stored.vectors(None)))
    else:
        ids = list(stored.words)
    if not ids:
        raise ValueError("the file holds no vectors.")
    if isinstance(stored, StoredRows) and stored.n_promised not in (None, len(ids)):
        raise ValueError(f"the header promises {stored.n_promised} rows, but there are {len(ids)}.")
    if ids.count(None) == len(ids):
        return None, len(ids)
    seen: set = set()
    for row, label in enumerate(ids):
        if label is None:
            raise ValueError(f"row {row} has no id.")
        if label in seen:
            raise ValueError(
                f"row {row} repeats the id {brief(label)}. Choose a column that names each row, "
                "as in word_column='chunk_id'."
            )
        seen.add(label)
    return ids, len(ids)


def _checked_blocks(stored: StoredRows | StoredColumns) -> Iterator[np.ndarray]:
    if isinstance(stored, StoredRows):
        blocks: Any = joined((np.frombuffer(v, FLOAT32)[None] for _, v in stored.rows), BLOCK_BYTES)
    else:
        blocks = stored.vectors(None)
    start = 0
    for block in blocks:
        if block.dtype.kind not in "fiu":
            raise ValueError(f"the vectors must be real numbers, but are {block.dtype}.")
        if not (finite := np.isfinite(block)).all():
            raise ValueError(f"row {start + finite.all(axis=1).argmin()} holds NaN or infinity.")
        yield block if block.dtype.kind == "f" else block.astype(np.float32)
        start += len(block)


def _write_ids(path: Path, ids: Any) -> None:
    with open_output(path) as stream:
        for label in map(str, ids):
            if label.splitlines() != [label]:
                raise ValueError(
                    f"The id {brief(label)} cannot be one line of {path}. Write a .parquet file."
                )
            stream.write(f"{label}\n".encode())
