"""Whole-word vectors from a fastText model, through gensim."""

import os
import shutil
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from .._utils.streams import decode_word, is_compressed, read_through

_MAGIC = b"\xba\x16\x4f\x2f"


def is_fasttext(head: bytes, suffix: str) -> bool:
    """Early models have no magic number, and start with their width as an int32."""
    return head.startswith(_MAGIC) or (suffix == ".bin" and head[2:4] == b"\0\0")


def read_fasttext(
    stream: Any, path: str | os.PathLike, encoding: str, errors: str
) -> tuple[np.ndarray, np.ndarray]:
    """Return the vectors and their words."""
    try:
        from gensim.models.fasttext import load_facebook_vectors
    except ImportError:
        raise ValueError(
            "this is a fastText model, which takes gensim to read. Install gensim, or use the .vec "
            "file that fastText writes beside the model, or convert it with "
            "`fasttext print-word-vectors model.bin < words.txt > model.vec`."
        ) from None
    entries = _read_vocabulary(stream)
    words = [decode_word(entry, row, encoding, errors) for row, entry in enumerate(entries, 1)]
    try:
        with _unpacked(stream, path) as plain:
            model = load_facebook_vectors(str(plain), encoding=encoding)
    except NotImplementedError as error:
        raise ValueError(f"gensim cannot read this model ({error}). Use its .vec file.") from None
    except (AssertionError, MemoryError, ValueError, struct.error) as error:
        raise EOFError(f"gensim says: {error}") from None
    rows = [model.key_to_index[entry.decode(encoding, "backslashreplace")] for entry in entries]
    return model.vectors[rows], np.array(words, dtype=object)


@contextmanager
def _unpacked(stream: Any, path: str | os.PathLike) -> Iterator[Path]:
    """gensim reads its matrices straight from the disk, past any decompression."""
    if not is_compressed(path):
        yield Path(path).expanduser().absolute()
        return
    with TemporaryDirectory() as folder:
        stream.seek(0)
        with open(plain := Path(folder, "model.bin"), "wb") as file:
            shutil.copyfileobj(stream, file)
        yield plain


def _read_vocabulary(stream: Any) -> list[bytes]:
    """gensim would escape undecodable bytes, and never return from a cut vocabulary."""
    has_magic = stream.read(4) == _MAGIC
    stream.read(60 if has_magic else 52)  # training settings
    n_entries = int.from_bytes(stream.read(4), "little")
    stream.read(24 if has_magic else 16)  # totals
    entries = []
    for _ in range(n_entries):
        entries.append(read_through(stream, b"\0")[:-1])
        if len(stream.read(9)) < 9:  # the entry's count and kind
            raise EOFError("it ends inside fastText's vocabulary")
    return entries
