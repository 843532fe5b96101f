"""Write a vector file."""

import os
from typing import Any

import numpy as np

from .._core.spaces import as_space
from .._utils.streams import format_suffix, open_output
from . import _numpy, _parquet, _safetensors, _vector_table, _word2vec


def write_embeddings(
    path: str | os.PathLike,
    space: Any,
    *,
    phrase_separator: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
) -> None:
    """Write word vectors, whole or not at all, in the format that the name implies.

    Parameters
    ----------
    path : str or path-like
        ``.npz`` keeps everything about a space, and ``.npy`` holds vectors that have no words.
        ``.parquet``, ``.safetensors``, ``.csv`` and ``.tsv`` are those formats, and ``.bin`` is
        word2vec binary. Any other name is word2vec text, which gensim, MUSE and VecMap read. A
        further ``.gz``, ``.bz2`` or ``.xz`` compresses the file. See :ref:`files`.
    space : EmbeddingSpace, or anything that one can be made of
        The words and vectors.
    phrase_separator : str, optional
        What to write for each space, tab or line break in a word, usually ``"_"``. Other tools
        cannot read those, so without this the word2vec formats refuse phrases.
    encoding : str, default="utf-8"
        The words' encoding in the word2vec formats, which must be a superset of ASCII.
    errors : str, default="strict"
        What to do with characters that it lacks, as for :meth:`str.encode`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skprocrustes import EmbeddingSpace
    >>> from skprocrustes.io import write_embeddings
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "en.vec")
    ...     write_embeddings(path, EmbeddingSpace([[0.1, 2.0]], ["dog"]))
    ...     print(path.read_text(), end="")
    1 2
    dog 0.1 2.0
    """
    space, suffix = as_space(space), format_suffix(path)
    # Only .npz has counts. Elsewhere the order of the rows is all that tells frequency.
    order = np.arange(len(space)) if space.counts is None else space.most_frequent()
    with open_output(path) as stream:
        if suffix == ".npz":
            _numpy.write_npz(stream, space)
        elif suffix == ".npy":
            _numpy.write_npy(stream, space)
        elif suffix == ".parquet":
            _parquet.write_parquet(stream, space, order)
        elif suffix == ".safetensors":
            _safetensors.write_safetensors(stream, space, order)
        elif suffix in (".csv", ".tsv"):
            _vector_table.write_table(stream, space, order, for_csv=suffix == ".csv")
        else:
            tokens = _word2vec.encode_words(space, phrase_separator, encoding, errors)
            _word2vec.write(stream, space, order, tokens, binary=suffix == ".bin")
