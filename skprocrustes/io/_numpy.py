"""NumPy's .npy and .npz files."""

import os
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import BadZipFile

import numpy as np

from .._core.spaces import EmbeddingSpace
from .._utils.streams import is_compressed

MAGICS = (b"\x93NUMPY", b"PK\x03\x04")
_DAMAGE = (BadZipFile, MemoryError, OSError, RuntimeError, SyntaxError, TokenError, ValueError)


def read_arrays(stream: Any, path: str | os.PathLike) -> dict[str, Any]:
    """Return the arguments of an EmbeddingSpace."""
    try:
        if is_compressed(path):
            stored = np.load(stream)
        else:
            stored = np.load(Path(path).expanduser(), mmap_mode="r")
        if isinstance(stored, np.ndarray):
            return {"vectors": stored}
        with stored:
            if stored.zip.namelist() == ["arr_0.npy"]:
                return {"vectors": stored["arr_0"]}
            names = stored.files
            arrays = {n: stored[n] for n in ("vectors", "words", "counts", "ordered") if n in names}
    except _DAMAGE as error:
        raise ValueError(
            f"NumPy cannot read it ({error}). Either it is damaged, or it holds Python objects, "
            "which are unsafe to load: save words as np.array(words, dtype=str)."
        ) from None
    if "vectors" not in arrays:
        raise ValueError(
            f"the archive holds {names[:5]}, but no array named 'vectors'. Save it with "
            "np.savez(path, vectors=..., words=...), or unpack it if it is a zip of other files."
        )
    return arrays


def write_npz(stream: Any, space: EmbeddingSpace) -> None:
    words = space.words.astype(str) if space.has_spelling else space.words
    if words.tolist() != space.words.tolist():
        raise ValueError("A word ends in a NUL character, which an .npz file cannot hold.")
    counts: dict[str, Any] = {} if space.counts is None else {"counts": space.counts}
    np.savez(stream, vectors=space.vectors, words=words, ordered=space.ordered, **counts)
