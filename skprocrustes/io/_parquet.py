"""Parquet files, through pyarrow."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from .._core.spaces import EmbeddingSpace
from .._utils.imports import import_extra
from .._utils.tables.vector_columns import Kind, VectorColumns, WordColumn, choose_columns
from .._utils.validation import widened
from ._stored import BLOCK_BYTES, StoredColumns, joined, rows_in_block

_PURPOSE = "A Parquet file"
ROWS_AT_ONCE = 512  # a few megabytes of the widest common vectors
BLOCKS_IN_A_GROUP = 32  # most readers hold a whole row group, so it stays this small


def is_parquet(head: bytes) -> bool:
    """A word may start with PAR1 too, but no word goes on with a field of Thrift's."""
    return head.startswith(b"PAR1\x15")


def _import() -> tuple[Any, Any]:
    parquet = import_extra("pyarrow.parquet", "parquet", _PURPOSE)
    return import_extra("pyarrow", "parquet", _PURPOSE), parquet


@contextmanager
def open_parquet(
    name: str, word_column: WordColumn, vector_columns: VectorColumns, notes: list[str]
) -> Iterator[StoredColumns]:
    arrow, parquet = _import()
    try:
        with parquet.ParquetFile(name, buffer_size=BLOCK_BYTES, pre_buffer=False) as file:
            schema = file.schema_arrow
            names, kinds = schema.names, [_kind(arrow.types, type_) for type_ in schema.types]
            if word_column is None:  # a pandas index of strings, under any name
                index = (schema.pandas_metadata or {}).get("index_columns", [])
                texts = [
                    name for name in index if name in names and kinds[names.index(name)] == "text"
                ]
                word_column = texts[0] if len(texts) == 1 else None
            words, vectors = choose_columns(names, kinds, word_column, vector_columns, notes)
            yield StoredColumns(
                lambda _: _vectors(
                    file, [names[at] for at in vectors], kinds[vectors[0]] == "vector"
                ),
                None if words is None else _words(file, names[words]),
                table=partial(_rest_of, file, [names[at] for at in vectors]),
            )
    except (arrow.ArrowException, OSError) as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None):
            raise
        raise EOFError(f"pyarrow cannot read this Parquet file: {str(error)[:150]}") from None


def _kind(types: Any, type_: Any) -> Kind:
    type_ = getattr(type_, "storage_type", type_)
    if types.is_dictionary(type_):
        return _kind(types, type_.value_type)
    if hasattr(type_, "value_type"):  # a list of any kind
        return "vector" if _kind(types, type_.value_type) in ("integer", "float") else "other"
    if types.is_integer(type_):
        return "integer"
    if types.is_floating(type_) or types.is_decimal(type_):
        return "float"
    return "text" if "string" in str(type_) or str(type_) == "fixed_size_binary[16]" else "other"


def _words(file: Any, name: str) -> Iterator[Any]:
    for batch in file.iter_batches(ROWS_AT_ONCE, columns=[name]):
        for word in batch.column(0).to_pylist():
            if isinstance(word, bytes):
                word = word.hex()
            yield word if isinstance(word, int | None) else str(word)  # a UUID becomes its text


def _vectors(file: Any, names: list[str], in_one_column: bool) -> Iterator[np.ndarray]:
    start, first = 0, None
    for batch in file.iter_batches(ROWS_AT_ONCE, columns=names):
        if in_one_column:
            lists = getattr(batch.column(0), "storage", batch.column(0))
            sizes = (
                import_extra("pyarrow.compute", "parquet", _PURPOSE)
                .list_value_length(lists)
                .fill_null(0)
                .to_numpy()
            )
            width = sizes[0] if first is None else first.shape[1]
            if (odd := (sizes != width) | (sizes == 0)).any():
                raise ValueError(
                    f"row {start + odd.argmax()} has {sizes[odd.argmax()]} numbers. Every row "
                    "needs a vector of one width."
                )
            block = lists.flatten().to_numpy(zero_copy_only=False).reshape(-1, width)
        else:
            block = np.column_stack([batch[name].to_numpy(zero_copy_only=False) for name in names])
        block = block if block.dtype.kind == "f" else block.astype(np.float32)
        first = block if first is None else first
        yield block.astype(first.dtype, copy=False)
        start += len(block)


def _rest_of(file: Any, vector_names: list[str]) -> tuple[Iterator[Any] | None, str, int]:
    """Return batches of the other columns, if any, and the name and place of the vectors."""
    names = file.schema_arrow.names
    others = [name for name in names if name not in vector_names]
    name = vector_names[0] if len(vector_names) == 1 else "vector"
    batches = file.iter_batches(ROWS_AT_ONCE, columns=others) if others else None
    return batches, name, min(map(names.index, vector_names))


def write_parquet_blocks(
    stream: Any, blocks: Iterable[np.ndarray], ids: list | None, table: tuple | None
) -> None:
    """Write vectors as they come, beside the other columns of their table or else their ids."""
    arrow, parquet = _import()
    batches, name, position = table or (None, "vector", 1)
    waiting, n_written, writer = None, 0, None  # `waiting` has the other columns' next rows
    with ExitStack() as stack:
        for vectors in map(widened, joined(blocks, BLOCKS_IN_A_GROUP * BLOCK_BYTES)):
            size = len(vectors)
            if batches is None:
                rows = range(n_written, n_written + size)
                group = arrow.table({"id": ids[rows.start : rows.stop] if ids else rows})
            else:
                while waiting is None or len(waiting) < size:
                    more = arrow.table(next(batches))
                    waiting = more if waiting is None else arrow.concat_tables([waiting, more])
                group, waiting = waiting[:size], waiting[size:]
            lists = arrow.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
            group = group.add_column(position if batches else 1, name, lists)
            # Of the metadata only that of pandas stays: other tools record the old width there.
            kept = {k: v for k, v in (group.schema.metadata or {}).items() if k == b"pandas"}
            group = group.replace_schema_metadata(kept)
            if writer is None:  # no float repeats, so looking for repeats only takes time
                others = [other for other in group.column_names if other != name]
                writer = parquet.ParquetWriter(stream, group.schema, use_dictionary=others)
                stack.enter_context(writer)
            writer.write_table(group)
            n_written += size


def write_parquet(stream: Any, space: EmbeddingSpace, order: np.ndarray) -> None:
    arrow, parquet = _import()

    def table(rows: np.ndarray) -> Any:
        vectors = widened(space.vectors[rows])  # few readers know half precision
        lists = arrow.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
        return arrow.table({"word": space.words[rows].tolist(), "vector": lists})

    size = BLOCKS_IN_A_GROUP * rows_in_block(space.vectors[0].nbytes)
    with parquet.ParquetWriter(stream, table(order[:1]).schema) as writer:
        for group in gen_batches(len(space), size):
            writer.write_table(table(order[group]))
