"""Write a bilingual word list."""

import codecs
import os
import re
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np

from .._core.dictionaries import PairTable, read_pairs
from .._utils.streams import format_suffix, open_output
from .._utils.tables.cells import quote
from .._utils.tables.reader import MAX_TITLE_ROWS
from .._utils.tables.spreadsheets import csv_bytes, is_doubtful, shield
from .._utils.tables.text_columns import judge_header
from .._utils.validation import as_list, brief, check_same_length

_CELL = re.compile(r"(?! )[^\t\r\n\0]+(?<! )")


def write_dictionary(
    path: str | os.PathLike, words: Any, translations: Any = None, confidence: Any = None
) -> None:
    """Write word pairs in UTF-8, one to a line, whole or not at all.

    Parameters
    ----------
    path : str or path-like
        A ``.csv`` file is for spreadsheets: it has a header, and an apostrophe keeps a word such
        as ``=cmd`` or ``007`` text. Any other name gives the words as they are, separated by tabs.
        A further ``.gz``, ``.bz2`` or ``.xz`` compresses the file.
    words : sequence or dictionary
        The source words. Without ``translations``, a whole dictionary in any of the forms in
        :ref:`dictionary_forms`, whose column ``confidence`` is written too.
    translations : sequence, optional
        For each word, a translation or a list or set of them. ``None``, which ``predict`` gives
        for an unknown word, writes no line.
    confidence : sequence, optional
        For each word, a number, or a list with one for each translation. It is a third column.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skprocrustes.io import write_dictionary
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "en-fr.csv")
    ...     write_dictionary(path, ["dog", "=cmd"], ["chien", "commande"], [0.9, 0.25])
    ...     print(path.read_text(encoding="utf-8-sig"), end="")
    source,target,confidence
    dog,chien,0.9
    '=cmd,commande,0.25
    """
    table = read_pairs(words, translations, "words")
    confidence = table.columns.get("confidence") if confidence is None else confidence
    rows = list(_rows(table, confidence))
    header = ["source", "target"] + ([] if confidence is None else ["confidence"])
    content = (_as_csv if format_suffix(path) == ".csv" else _as_tsv)(header, rows)
    with open_output(path) as stream:
        stream.write(content)


def _as_csv(header: list[str], rows: list[list[str]]) -> bytes:
    rows = [[shield(word), shield(target), *score] for word, target, *score in rows]
    # A quoted header tells the reader that such an apostrophe is a shield.
    doubtful = any(is_doubtful(cell) for row in rows for cell in row)
    return codecs.BOM_UTF8 + csv_bytes([header], quote_all=doubtful) + csv_bytes(rows)


def _as_tsv(header: list[str], rows: list[list[str]]) -> bytes:
    # Other tools expect no header, so there is one only where a pair could pass for it,
    # or the start of a word for a byte-order mark.
    if any(judge_header(row, []) or row[0][0] == "\ufeff" for row in rows[:MAX_TITLE_ROWS]):
        rows = [header, *rows]
    lines = (
        [quote(word, always=word.lstrip("#")[:1] == " "), *map(quote, others)]  # or a comment
        for word, *others in rows
    )
    return "".join("\t".join(cells) + "\n" for cells in lines).encode()


def _rows(table: PairTable, confidence: Any) -> Iterator[list[str]]:
    scores = [None] * len(table.samples) if confidence is None else _scores(table, confidence)
    pairs = zip(table.per_pair(table.words), table.translations, scores, strict=True)
    for word, target, score in pairs:
        if target is not None:
            last = [] if confidence is None else [_score_cell(score)]
            yield [_word_cell(word), _word_cell(target), *last]


def _scores(table: PairTable, confidence: Any) -> list:
    """Return a score for each pair, given one for each word or a list of them."""
    by_word = as_list(confidence, "confidence")
    scores: list = []
    check_same_length(words=table.words, confidence=by_word)
    for score, size in zip(
        by_word, np.bincount(table.samples, minlength=len(by_word)), strict=True
    ):
        listed = list(score) if np.ndim(score) else [score] * size
        if size == 1 and table.translations[len(scores)] is None:  # an unknown word has no line
            listed = [None]
        check_same_length(translations=range(size), confidence=listed)
        scores += listed
    return scores


def _word_cell(word: Any) -> str:
    if not isinstance(word, str | Integral) or not _CELL.fullmatch(str(word)):
        raise ValueError(
            f"{brief(word)} cannot be written as a word: it must be a string or an integer, not "
            "empty, with no tab, line break or NUL, and no space at either end."
        )
    return str(word)


def _score_cell(score: Any) -> str:
    if not (isinstance(score, Real) and np.isfinite(float(score))):
        raise ValueError(f"confidence must hold finite numbers, got {brief(score)}.")
    return f"{score:.6g}"
