"""Write a vector file."""

import os
import re
from typing import Any

import numpy as np
import orjson
from sklearn.utils import gen_batches

from .._core.spaces import EmbeddingSpace, as_space
from .._utils.streams import format_suffix, open_output
from ._numpy import write_npz
from ._word2vec import FLOAT32, check_width

_TOKEN = re.compile("[^ \t\r\n]+")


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
        ``.npz`` keeps everything about a space. ``.npy`` holds vectors that have no words.
        ``.bin`` is word2vec binary, and any other name is word2vec text, which gensim, MUSE and
        VecMap read. These two hold float32 exactly, most frequent word first. A further ``.gz``,
        ``.bz2`` or ``.xz`` compresses the file.
    space : EmbeddingSpace, KeyedVectors, data frame or array
        The words and vectors.
    phrase_separator : str, optional
        What to write for the spaces in a phrase, usually ``"_"``. Other tools cannot read a
        space inside a word, so without this the word2vec formats refuse phrases.
    encoding : str, default="utf-8"
        The words' encoding, which must be a superset of ASCII.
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
    with open_output(path) as stream:
        if suffix == ".npz":
            write_npz(stream, space)
        elif suffix == ".npy":
            if space.has_spelling or (space.words != np.arange(len(space))).any():
                raise ValueError("An .npy file would lose the words: write an .npz file.")
            np.save(stream, space.vectors)
        else:
            tokens = _encode_words(space, phrase_separator, encoding, errors)
            _write_word2vec(stream, space, tokens, binary=suffix == ".bin")


def _encode_words(
    space: EmbeddingSpace, phrase_separator: str | None, encoding: str, errors: str
) -> list[bytes]:
    if " ".encode(encoding) != b" ":
        raise ValueError(
            f"encoding must be a superset of ASCII, such as 'utf-8', not {encoding!r}."
        )
    word_of: dict[bytes, Any] = {}
    for word in space:
        token = str(word) if phrase_separator is None else str(word).replace(" ", phrase_separator)
        if not _TOKEN.fullmatch(token):
            raise ValueError(
                f"The word {word!r} is empty or holds a space, tab or line break, which word2vec "
                "files cannot. Write an .npz file, or pass phrase_separator='_' for spaces."
            )
        try:
            other = word_of.setdefault(token.encode(encoding, errors), word)
        except UnicodeEncodeError:
            raise ValueError(
                f"The word {word!r} cannot be written in {encoding}: change encoding or errors."
            ) from None
        if other != word:
            raise ValueError(f"The words {other!r} and {word!r} would be written alike.")
    return list(word_of)


def _write_word2vec(stream: Any, space: EmbeddingSpace, tokens: list[bytes], binary: bool) -> None:
    # These files have no counts: the order of the rows is all that tells frequency.
    order = np.arange(len(space)) if space.counts is None else space.most_frequent()
    render = np.ndarray.tobytes if binary else _as_text
    stream.write(b"%d %d\n" % (len(space), check_width(space.vectors.shape[1])))
    for batch in gen_batches(len(space), 256):
        with np.errstate(over="ignore"):
            block = np.ascontiguousarray(space.vectors[order[batch]], dtype=FLOAT32)
        if not np.isfinite(block).all():
            raise ValueError("The vectors are too large for float32: write an .npz file.")
        rows = zip(order[batch], block, strict=True)
        stream.write(b"".join(b"%b %b\n" % (tokens[row], render(vector)) for row, vector in rows))


def _as_text(vector: np.ndarray) -> bytes:
    """orjson prints the shortest digits that read back exactly, far faster than % does."""
    return orjson.dumps(vector, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b",", b" ")
