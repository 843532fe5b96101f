"""safetensors files, through their own library."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from .._core.spaces import EmbeddingSpace
from .._utils.imports import import_extra
from .._utils.tables.vector_columns import VectorColumns, WordColumn, choose_arrays
from .._utils.validation import as_vectors, check_same_length
from ._stored import StoredColumns, rows_in_block

_PURPOSE = "A safetensors file"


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
        with library.safe_open(name, "pt" if needs_torch else "numpy") as file:
            (n_rows, width), words = kinds[key][0], None
            if words_key is not None:
                words = (
                    file.get_tensor(words_key).tolist() if words_key in types else lists[words_key]
                )
                check_same_length(vectors=range(n_rows), words=words)
            blocks = gen_batches(n_rows, rows_in_block(4 * width)) if n_rows else ()
            tensor = file.get_slice(key)
            yield StoredColumns(lambda _: (as_vectors(tensor[rows]) for rows in blocks), words)
    except library.SafetensorError as error:
        raise EOFError(f"safetensors cannot read it: {str(error)[:150]}") from None


def _json_lists(metadata: dict[str, str]) -> dict[str, list]:
    lists = {}
    for key, text in metadata.items():
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(text), list):
                lists[key] = value
    return lists


def write_safetensors(stream: Any, space: EmbeddingSpace, order: np.ndarray) -> None:
    library = import_extra("safetensors.numpy", "safetensors", _PURPOSE)
    tensors, metadata = {"vectors": np.ascontiguousarray(space.vectors[order])}, None
    if space.has_spelling:
        metadata = {"words": json.dumps(space.words[order].tolist())}
    else:
        tensors["ids"] = space.words[order]
    stream.write(library.save(tensors, metadata))
