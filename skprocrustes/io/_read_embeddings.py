"""Read a vector file of any format."""

import os
import warnings
from contextlib import ExitStack
from itertools import chain
from typing import Any

from .._core.spaces import EmbeddingSpace
from .._utils.signatures import refuse_other_formats
from .._utils.streams import format_suffix, numbered_lines, open_input, unpacked
from .._utils.tables.reader import Header, take_head
from .._utils.tables.vector_columns import VectorColumns, WordColumn
from .._utils.validation import check_integer, check_option
from . import _fasttext, _numpy, _parquet, _safetensors, _word2vec
from ._stored import StoredColumns, StoredRows, space_of_columns, space_of_rows
from ._vector_table import read_vector_table

JUDGED_LINES = 30  # to tell GloVe's lines from a table's: a title and a header are outvoted


def read_embeddings(
    path: str | os.PathLike,
    *,
    max_words: int | None = None,
    word_column: WordColumn = None,
    vector_columns: VectorColumns = None,
    header: Header = "auto",
    in_place: bool = False,
    encoding: str = "utf-8",
    errors: str = "strict",
) -> EmbeddingSpace:
    """Read word vectors from a file, whose format is told from its first bytes.

    The formats are word2vec text and binary, GloVe, fastText ``.vec`` and ``.bin``, CSV and TSV,
    ``.npy``, ``.npz``, Parquet and safetensors. See :ref:`files` for their layouts and limits.

    Parameters
    ----------
    path : str or path-like
        The file. A name that ends in ``.gz``, ``.bz2`` or ``.xz`` is decompressed.
    max_words : int, optional
        Stop after this many distinct words.
    word_column : str, int or False, optional
        The column or array that holds the words, by name or by position from 0, or ``False`` if
        none does. By default it is the one named as words or ids, or else the one with text.
    vector_columns : str, int or sequence of them, optional
        The column or array that holds the vectors, or a column for each dimension. By default it
        is the one with vectors, or else those with numbers.
    header : bool or "auto", default="auto"
        Whether the first row of a CSV or TSV file names the columns.
    in_place : bool, default=False
        Map an ``.npy`` file itself into memory, and not a private copy of it. The file must then
        stay as it is for as long as the space, or a model fitted on it, is in use.
    encoding : str, default="utf-8"
        The words' encoding, as for :func:`open`.
    errors : str, default="strict"
        What to do with undecodable bytes, as for :func:`open`.

    Returns
    -------
    EmbeddingSpace
        In file order, and in float32 unless a binary file holds another of NumPy's floats. Of a
        repeated word, the first vector is kept, and a warning gives the count.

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
    check_option(header, "header", ("auto", True, False))
    notes: list[str] = []
    chosen = word_column, vector_columns
    with open_input(path) as stream, ExitStack() as stack:
        if stream.peek().startswith(_numpy.NPY_MAGIC):
            return EmbeddingSpace(_numpy.read_npy(stream, path, max_words, in_place))
        stored = open_stored(stream, path, stack, chosen, header, (encoding, errors), notes)
        if isinstance(stored, StoredRows):
            space = space_of_rows(stored, max_words, notes)
        else:
            space = space_of_columns(stored, max_words, notes)
    for note in notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return space


def open_stored(
    stream: Any,
    path: str | os.PathLike,
    stack: ExitStack,
    chosen: tuple[WordColumn, VectorColumns],
    header: Header,
    decoding: tuple[str, str],
    notes: list[str],
) -> StoredRows | StoredColumns:
    """Start the reader of the file's format. `stack` closes what that opens."""
    head, suffix, enter = stream.peek(), format_suffix(path), stack.enter_context
    if head.startswith(_numpy.NPY_MAGIC):
        return StoredColumns(_numpy.open_npy(stream).blocks)
    if head.startswith(_numpy.ZIP_MAGIC):
        return enter(_numpy.open_npz(stream, chosen, decoding))
    if _parquet.is_parquet(head):
        return enter(_parquet.open_parquet(enter(unpacked(stream, path)), *chosen, notes))
    if _safetensors.is_safetensors(head):
        return enter(_safetensors.open_safetensors(enter(unpacked(stream, path)), *chosen))
    if _fasttext.is_fasttext(head, suffix):
        return _fasttext.read_fasttext(stream, path, *decoding)
    if _word2vec.is_binary(head, suffix):
        return _word2vec.read_binary(stream, *decoding)
    refuse_other_formats(head, suffix)
    return _read_text(numbered_lines(stream, *decoding), header, chosen, notes)


def _read_text(lines: Any, header: Header, chosen: tuple[Any, Any], notes: list[str]) -> StoredRows:
    head = take_head(lines, JUDGED_LINES)
    is_table = header is True or chosen != (None, None) or not _word2vec.is_glove(head)
    if _word2vec.has_header(head) or not is_table:
        return _word2vec.read_text(chain(head, lines))
    return read_vector_table(chain(head, lines), header, *chosen, notes)
