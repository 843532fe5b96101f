"""The vectors of a fastText model, through gensim."""

import os
import struct
from typing import Any

from .._core.subwords import subwords_of
from .._utils.imports import import_extra
from .._utils.streams import decode_word, read_through, unpacked
from ._stored import StoredColumns

_MAGIC = b"\xba\x16\x4f\x2f"


def is_fasttext(head: bytes, suffix: str) -> bool:
    """Early models have no magic number, and start with their width as an int32."""
    return head.startswith(_MAGIC) or (suffix == ".bin" and head[2:4] == b"\0\0")


def read_fasttext(
    stream: Any, path: str | os.PathLike, encoding: str, errors: str
) -> StoredColumns:
    gensim = import_extra(
        "gensim.models.fasttext",
        "fasttext",
        f"The fastText model {path}",
        " Or use the .vec file that fastText writes beside the model, or convert it with "
        "`fasttext print-word-vectors model.bin < words.txt > model.vec`.",
    )
    entries = _read_vocabulary(stream)
    words = [decode_word(entry, row, encoding, errors) for row, entry in enumerate(entries, 1)]
    try:
        with unpacked(stream, path) as plain:
            model = gensim.load_facebook_vectors(plain, encoding=encoding)
    except NotImplementedError as error:
        raise ValueError(f"gensim cannot read this model ({error}). Use its .vec file.") from None
    except (AssertionError, MemoryError, ValueError, struct.error) as error:
        raise EOFError(f"gensim says: {str(error)[:150]}") from None
    keys = [entry.decode(encoding, "backslashreplace") for entry in entries]
    return StoredColumns(
        lambda _: [model.vectors[[model.key_to_index[key] for key in keys]]],
        words,
        subwords=lambda rows: subwords_of(model, [keys[row] for row in rows]),
    )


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
