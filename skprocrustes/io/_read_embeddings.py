"""Read a vector file of any format."""

import os
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from .._core.spaces import EmbeddingSpace
from .._utils.streams import format_suffix, open_input
from .._utils.validation import check_integer, check_same_length
from . import _fasttext, _numpy, _word2vec


def read_embeddings(
    path: str | os.PathLike,
    *,
    max_words: int | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
) -> EmbeddingSpace:
    """Read word vectors from a file, whose format is told from its first bytes.

    The formats are word2vec text and binary, GloVe, fastText ``.vec``, fastText ``.bin`` (with
    gensim installed), ``.npy`` (memory-mapped) and ``.npz``. See :ref:`files` for their limits.

    Parameters
    ----------
    path : str or path-like
        The file. A name that ends in ``.gz``, ``.bz2`` or ``.xz`` is decompressed.
    max_words : int, optional
        Stop after this many distinct words.
    encoding : str, default="utf-8"
        The words' encoding, as for :func:`open`.
    errors : str, default="strict"
        What to do with undecodable bytes, as for :func:`open`.

    Returns
    -------
    EmbeddingSpace
        In file order, and in float32 unless a NumPy file holds another type. Of a repeated word,
        the first vector is kept, and a warning gives the count.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skprocrustes.io import read_embeddings
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "en.vec")
    ...     _ = path.write_text("2 3\\nthe 0.5 0 1\\nnew york 1 0.25 0\\n")
    ...     space = read_embeddings(path)
    >>> space["new york"].tolist()
    [1.0, 0.25, 0.0]
    """
    if max_words is not None:
        check_integer(max_words, "max_words", 1)
    notes: list[str] = []
    with open_input(path) as stream:
        head, suffix = stream.peek(2**16), format_suffix(path)
        if head.startswith(_numpy.MAGICS):
            space = _from_arrays(max_words, notes, **_numpy.read_arrays(stream, path))
        elif _fasttext.is_fasttext(head, suffix):
            vectors, words = _fasttext.read_fasttext(stream, path, encoding, errors)
            space = _from_arrays(max_words, notes, vectors, words)
        elif head[:2] in (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"):
            raise ValueError(
                "this is a pickle, which is unsafe to load. If gensim saved it and you trust it, "
                "load it with gensim and pass the KeyedVectors in place of a space."
            )
        else:
            binary = _word2vec.is_binary(head, suffix)
            read = _word2vec.read_binary if binary else _word2vec.read_text
            space = _from_rows(max_words, notes, *read(stream, encoding, errors))
    for note in notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return space


def _from_rows(
    max_words: int | None, notes: list[str], n_promised: int | None, rows: _word2vec.Rows
) -> EmbeddingSpace:
    words = []
    buffer = bytearray()  # grows in place with what is read, so a false header costs nothing
    for word, vector in _first_of_each(rows, max_words, notes, n_promised):
        words.append(word)
        buffer += vector
    if not words:
        raise ValueError("the file has a header but no vectors.")
    return EmbeddingSpace(np.frombuffer(buffer, _word2vec.FLOAT32).reshape(len(words), -1), words)


def _from_arrays(
    max_words: int | None,
    notes: list[str],
    vectors: np.ndarray,
    words: np.ndarray | None = None,
    counts: np.ndarray | None = None,
    ordered: bool = True,
) -> EmbeddingSpace:
    if vectors.ndim != 2 or (words is not None and words.ndim != 1):
        raise ValueError(f"vectors must be 2-D and words 1-D; the vectors are {vectors.shape}.")
    kept: Any = slice(max_words)
    if words is not None:
        check_same_length(vectors=vectors, words=words)
        rows = zip(words.tolist(), range(len(words)), strict=True)
        first_rows = [row for _, row in _first_of_each(rows, max_words, notes)]
        kept = first_rows if len(first_rows) < len(words) else kept
        words = words[kept]
    if counts is not None:
        check_same_length(vectors=vectors, counts=np.ravel(counts))
        counts = np.ravel(counts)[kept]
    return EmbeddingSpace(vectors[kept], words, counts=counts, ordered=bool(ordered))


def _first_of_each(
    rows: Iterable[tuple[Any, Any]],
    max_words: int | None,
    notes: list[str],
    n_promised: int | None = None,
) -> Iterator[tuple[Any, Any]]:
    """Yield the first row of each word, and note what was left out or is missing."""
    seen, repeated = set(), []
    for word, row in rows:
        if word in seen:
            repeated.append(word)
            continue
        seen.add(word)
        yield word, row
        if len(seen) == max_words:
            break
    else:
        n_rows = len(seen) + len(repeated)
        if n_promised not in (None, n_rows):
            notes.append(f"the header promises {n_promised} rows, but the file has {n_rows}.")
    if repeated:
        notes.append(
            f"{len(repeated)} duplicate word(s) skipped, such as {repeated[0]!r}; the first vector "
            "of each is kept."
        )
