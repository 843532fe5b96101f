"""NumPy's .npy and .npz files."""

import errno
import io
import math
import mmap
import os
import tempfile
import zipfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy

from .._core.spaces import EmbeddingSpace
from .._core.subwords import Subwords
from .._utils.signatures import refuse_other_formats
from .._utils.streams import MAX_LINE_LENGTH, decode_word, is_compressed
from .._utils.tables.vector_columns import VectorColumns, WordColumn, choose_arrays
from .._utils.validation import check_same_length
from ._stored import BLOCK_BYTES, StoredColumns, gather, rows_in_block

NPY_MAGIC, ZIP_MAGIC = b"\x93NUMPY", b"PK\x03\x04"
SMALLEST_MAPPED = 2**25  # bytes; a smaller array is not worth a temporary file
LONGEST_PADDED = 100  # characters; padding words to this costs about as much as a short vector

_DAMAGE = (zipfile.BadZipFile, NotImplementedError, RuntimeError, SyntaxError, TokenError)


class _Array:
    """An array in the .npy format, which is read block by block."""

    def __init__(self, open_file: Callable[[], AbstractContextManager]) -> None:
        self._open = open_file
        with open_file() as file:
            self._read_header(file)

    def _read_header(self, file: Any) -> None:
        file.seek(0)
        try:
            is_first = npy.read_magic(file) == (1, 0)
            read = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
            self.shape, self.is_by_column, self.dtype = read(file)
        except (ValueError, *_DAMAGE):
            raise EOFError("NumPy cannot read an array's header") from None
        self.row_bytes = math.prod(self.shape[1:]) * self.dtype.itemsize

    def blocks(self, most: int | None = None) -> Iterator[np.ndarray]:
        """Yield the rows. Columns that are stored one by one are read whole, up to `most` rows."""
        if self.dtype.hasobject:
            raise ValueError(
                "it holds Python objects, which are unsafe to load. Save the words as "
                "np.array(words, dtype=str), and the vectors as one array of numbers."
            )
        n_rows = self.shape[0] if self.shape else 1
        with self._open() as file:
            self._read_header(file)
            if not (self.is_by_column and len(self.shape) == 2):
                yield from self._read(file, n_rows, self.shape[1:])
                return
            columns = []
            for _ in range(self.shape[1]):
                column = self._read(file, n_rows, ())
                columns.append(gather(column, most))
                deque(column, maxlen=0)  # read on to the next
            yield np.column_stack(columns)

    def _read(self, file: Any, n_rows: int, shape: tuple) -> Iterator[np.ndarray]:
        row_bytes = math.prod(shape) * self.dtype.itemsize
        if not 0 < row_bytes <= 4 * MAX_LINE_LENGTH:  # as a word of that length takes
            raise ValueError(f"an array of shape {self.shape} has empty or overlong rows.")
        step = rows_in_block(row_bytes)
        for start in range(0, n_rows, step):
            size = min(step, n_rows - start) * row_bytes
            if len(data := file.read(size)) < size:
                raise EOFError("an array ends early")
            yield np.frombuffer(data, self.dtype).reshape(-1, *shape)

    def items(self) -> Iterator[Any]:
        return chain.from_iterable(block.tolist() for block in self.blocks())


def open_npy(stream: Any) -> _Array:
    array = _Array(partial(nullcontext, stream))
    if array.dtype.hasobject or len(array.shape) != 2:
        next(array.blocks(), None)  # objects have their own message
        raise ValueError(f"the vectors must be 2-D, but have the shape {array.shape}.")
    return array


def read_npy(stream: Any, path: str | os.PathLike, max_words: int | None, in_place: bool) -> Any:
    """Return the vectors. A large file is mapped through a copy, which no program can change."""
    array = open_npy(stream)
    n_rows = min(max_words or array.shape[0], array.shape[0])
    if is_compressed(path) or not (in_place or n_rows * array.row_bytes >= SMALLEST_MAPPED):
        return gather(array.blocks(n_rows), n_rows)
    if os.fstat(stream.fileno()).st_size - stream.tell() < array.shape[0] * array.row_bytes:
        raise EOFError("an array ends early")
    if in_place:
        return np.load(Path(path).expanduser(), mmap_mode="r")[:n_rows]
    n_copied = array.shape[0] if array.is_by_column else n_rows
    copy = _mapped_copy(stream, n_copied * array.row_bytes)
    vectors = np.frombuffer(copy, array.dtype).reshape(
        n_copied, -1, order="F" if array.is_by_column else "C"
    )
    return vectors[:n_rows].view(np.memmap)


def _mapped_copy(stream: Any, size: int) -> mmap.mmap:
    """The copy has no name, and the system frees it when the map goes, even after a crash."""
    try:
        with tempfile.TemporaryFile() as copy:
            for start in range(0, size, BLOCK_BYTES):
                copy.write(stream.read(min(BLOCK_BYTES, size - start)))
            copy.flush()
            return mmap.mmap(copy.fileno(), size, access=mmap.ACCESS_READ)
    except OSError as error:
        raise OSError(
            error.errno,
            f"Could not copy {size:,} bytes of vectors to the temporary folder ({error.strerror}). "
            "Set TMPDIR to another, or pass in_place=True",
        ) from None


@contextmanager
def open_npz(
    stream: Any,
    chosen: tuple[WordColumn, VectorColumns],
    decoding: tuple[str, str],
) -> Iterator[StoredColumns]:
    head = stream.peek()
    try:
        with zipfile.ZipFile(stream) as archive:
            members = [name for name in archive.namelist() if name.endswith(".npy")]
            if not members:
                refuse_other_formats(head, "")
            arrays = {name[:-4]: _Array(partial(archive.open, name)) for name in members}
            yield _columns(arrays, chosen, decoding)
    except (OSError, *_DAMAGE) as error:
        if getattr(error, "errno", None) not in (None, errno.EINVAL):  # a false offset gives that
            raise
        raise EOFError(str(error)[:100]) from None


def _columns(arrays: dict[str, _Array], chosen: tuple, decoding: tuple[str, str]) -> StoredColumns:
    kinds = {name: (array.shape, array.dtype.kind) for name, array in arrays.items()}
    ends, counts = arrays.get("word_ends"), arrays.get("counts")
    words_name, vectors_name = choose_arrays(kinds, *chosen)
    vectors = arrays[vectors_name]
    words: Iterator[Any] | None = None
    rows = range(vectors.shape[0])
    if words_name is not None:
        labels = arrays[words_name]
        ends = ends if words_name == "words" else None
        check_same_length(vectors=rows, words=range(math.prod((ends or labels).shape)))
        words = _unpadded_words(labels, ends) if ends else labels.items()
        if labels.dtype.kind == "S":
            words = (decode_word(word, row, *decoding) for row, word in enumerate(labels.items()))
    if counts:
        check_same_length(vectors=rows, counts=range(math.prod(counts.shape)))
    return StoredColumns(
        vectors.blocks,
        words,
        (block.ravel() for block in counts.blocks()) if counts else None,
        "ordered" not in arrays or bool(next(arrays["ordered"].items(), True)),
        subwords=lambda _: _subwords(arrays),
    )


def _subwords(arrays: dict[str, _Array]) -> Subwords | None:
    if not all(f"subword_{key}" in arrays for key in Subwords.__annotations__):
        return None
    sizes, n_buckets, buckets, vectors = (
        gather(arrays[f"subword_{key}"].blocks(), None) for key in Subwords.__annotations__
    )
    if vectors.shape != (len(buckets), arrays["vectors"].shape[1]) or n_buckets[0] < 1:
        raise EOFError("its subwords do not fit its vectors")
    return Subwords(
        sizes=sizes.tolist(), n_buckets=int(n_buckets[0]), buckets=buckets, vectors=vectors
    )


def _unpadded_words(data: _Array, ends: _Array) -> Iterator[str]:
    blocks, buffer, start = data.blocks(), bytearray(), 0
    for end in ends.items():
        if not 0 <= end - start <= 4 * MAX_LINE_LENGTH:
            raise EOFError("word_ends does not fit the words")
        while len(buffer) < end - start:
            if (block := next(blocks, None)) is None:
                raise EOFError("word_ends does not fit the words")
            buffer += block.tobytes()
        yield buffer[: end - start].decode(errors="surrogatepass")
        del buffer[: end - start]
        start = end


def write_npy(stream: Any, space: EmbeddingSpace) -> None:
    if space.has_spelling or (space.words != np.arange(len(space))).any():
        raise ValueError("An .npy file would lose the words: write an .npz file.")
    np.save(stream, space.vectors)


def npy_header(shape: tuple[int, int], dtype: np.dtype) -> bytes:
    """Return what stands before the rows in an .npy file."""
    header = io.BytesIO()
    fields = {"descr": npy.dtype_to_descr(dtype), "fortran_order": False, "shape": shape}
    npy.write_array_header_1_0(header, fields)
    return header.getvalue()


def write_npz(stream: Any, space: EmbeddingSpace) -> None:
    arrays: dict[str, Any] = {"vectors": space.vectors, "words": space.words}
    if space.has_spelling:
        # NumPy pads all strings to the longest, and drops the NULs at their ends.
        if any(len(word) > LONGEST_PADDED or word.endswith("\0") for word in space):
            encoded = [word.encode(errors="surrogatepass") for word in space]
            arrays["words"] = np.frombuffer(b"".join(encoded), np.uint8)
            arrays["word_ends"] = np.cumsum(list(map(len, encoded)))
        else:
            arrays["words"] = space.words.astype(str)
    if space.counts is not None:
        arrays["counts"] = space.counts
    arrays |= {f"subword_{key}": value for key, value in (space.subwords or {}).items()}
    np.savez(stream, ordered=space.ordered, **arrays)
