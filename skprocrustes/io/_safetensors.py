"""safetensors files, through their own library."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from .._core.spaces import EmbeddingSpace
from .._utils.imports import import_extra
from .._utils.tables.vector_columns import VectorColumns, WordColumn, choose_arrays
from .._utils.validation import as_vectors, check_same_length
from ._stored import BLOCK_BYTES, StoredColumns, rows_in_block

_PURPOSE = "A safetensors file"
MAPPED_BYTES = (
    2**27
)  # the library maps the file, and what was read counts as memory until it closes
LONGEST_HEADER = 100_000_000  # bytes; the library reads no longer one


def is_safetensors(head: bytes) -> bool:
    """It starts with the length of a JSON header, in eight bytes."""
    return head[4:9] == b"\0\0\0\0{"


@contextmanager
def open_safetensors(
    name: str, word_column: WordColumn, vector_columns: VectorColumns
) -> Iterator[StoredColumns]:
    """The words are a tensor of integers, or a JSON list in the metadata."""
    library = import_extra("safetensors", "safetensors", _PURPOSE)
    try:
        with library.safe_open(name, "numpy") as file:
            slices = {key: file.get_slice(key) for key in file.keys()}  # noqa: SIM118
            types = {key: tensor.get_dtype() for key, tensor in slices.items()}
            kinds = {
                key: (tuple(tensor.get_shape()), "i" if types[key][0] in "IU" else "f")
                for key, tensor in slices.items()
            }
            lists = _json_lists(file.metadata() or {})
        kinds |= {key: ((len(listed),), "U") for key, listed in lists.items() if key not in kinds}
        words_key, key = choose_arrays(kinds, word_column, vector_columns)
        needs_torch = types[key].startswith(("BF16", "F8"))
        if needs_torch:
            import_extra("torch", "gpu", f"A tensor of {types[key]}", " Or save it as float32.")
        reopen = partial(library.safe_open, name, "pt" if needs_torch else "numpy")
        with reopen() as file:
            (n_rows, width), words = kinds[key][0], None
            if words_key is not None:
                words = (
                    file.get_tensor(words_key).tolist() if words_key in types else lists[words_key]
                )
                check_same_length(vectors=range(n_rows), words=words)
        yield StoredColumns(lambda _: _blocks(reopen, key, n_rows, 4 * width), words)
    except library.SafetensorError as error:
        raise EOFError(f"safetensors cannot read it: {str(error)[:150]}") from None


def _blocks(reopen: Callable, key: str, n_rows: int, row_bytes: int) -> Iterator[np.ndarray]:
    blocks = list(gen_batches(n_rows, rows_in_block(row_bytes))) if n_rows else []
    for start in range(0, len(blocks), step := MAPPED_BYTES // BLOCK_BYTES):
        with reopen() as file:
            for rows in blocks[start : start + step]:
                yield as_vectors(file.get_slice(key)[rows])


def _json_lists(metadata: dict[str, str]) -> dict[str, list]:
    lists = {}
    for key, text in metadata.items():
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(text), list):
                lists[key] = value
    return lists


def safetensors_header(shape: tuple[int, int], dtype: np.dtype, ids: list | None) -> bytes:
    """Return what stands before the rows. The library's own writer would need them all at once."""
    fields: dict[str, Any] = {}
    data = b""
    if ids and all(type(label) is int and -(2**63) <= label < 2**63 for label in ids):
        data = np.array(ids, "<i8").tobytes()
        fields["ids"] = {"dtype": "I64", "shape": [len(ids)], "data_offsets": [0, len(data)]}
    elif ids:
        fields["__metadata__"] = {"words": json.dumps(list(map(str, ids)), separators=(",", ":"))}
    span = [len(data), len(data) + shape[0] * shape[1] * dtype.itemsize]
    fields["vectors"] = {"dtype": f"F{8 * dtype.itemsize}", "shape": shape, "data_offsets": span}
    header = json.dumps(fields).encode()
    header += b" " * (-len(header) % 8)  # so that the numbers are aligned
    if len(header) > LONGEST_HEADER:
        raise ValueError(
            f"These ids take {len(header):,} bytes, and a safetensors file has room for "
            f"{LONGEST_HEADER:,}. Write a .parquet file."
        )
    return b"".join([len(header).to_bytes(8, "little"), header, data])


def write_safetensors(stream: Any, space: EmbeddingSpace, order: np.ndarray) -> None:
    library = import_extra("safetensors.numpy", "safetensors", _PURPOSE)
    tensors, metadata = {"vectors": np.ascontiguousarray(space.vectors[order])}, None
    if space.has_spelling:
        metadata = {"words": json.dumps(space.words[order].tolist())}
    else:
        tensors["ids"] = space.words[order]
    stream.write(library.save(tensors, metadata))
