"""Write a bilingual word list."""

import csv
import io
import os
import re
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np

from .._utils.streams import format_suffix, open_output
from .._utils.tables.cells import quote, shield
from .._utils.tables.column_names import names_columns
from .._utils.tables.layout import MAX_TITLE_ROWS
from .._utils.validation import as_list, check_same_length

_CELL = re.compile(r"(?! )[^\t\r\n\0]+(?<! )")


def write_dictionary(
    path: str | os.PathLike, words: Any, translations: Any = None, confidence: Any = None
) -> None:
    """Write word pairs in UTF-8, one to a line, whole or not at all.

    Parameters
    ----------
    path : str or path-like
        A ``.csv`` file is for spreadsheets: it has a header, and an apostrophe keeps a word such
        as ``=cmd`` or ``007`` text. Any other name gives the words as they are, parted by tabs.
        A further ``.gz``, ``.bz2`` or ``.xz`` compresses the file.
    words : sequence, or array of pairs
        The source words. Without ``translations``, an array of shape ``(n_pairs, 2)``, or a
        structured array or data frame with ``source``, ``target`` and perhaps ``confidence``.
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
    if translations is None:
        words, translations, stored_confidence = _split_table(words)
        confidence = stored_confidence if confidence is None else confidence
    rows = list(_rows(as_list(words, "words"), as_list(translations, "translations"), confidence))
    header = ["source", "target"] + ([] if confidence is None else ["confidence"])
    text = io.StringIO()
    if format_suffix(path) == ".csv":
        text.write("\ufeff")  # or Excel would misread accents
        shielded = ([shield(word), shield(target), *score] for word, target, *score in rows)
        csv.writer(text).writerows([header, *shielded])
    else:
        # Other tools expect no header, so there is one only where a pair could pass for it,
        # or the start of a word for a byte-order mark.
        if any(names_columns(row) or row[0][0] == "\ufeff" for row in rows[:MAX_TITLE_ROWS]):
            rows.insert(0, header)
        text.writelines("\t".join(map(quote, row)) + "\n" for row in rows)
    with open_output(path) as stream:
        stream.write(text.getvalue().encode())


def _split_table(table: Any) -> tuple[Any, Any, Any]:
    fields = getattr(getattr(table, "dtype", None), "names", None) or getattr(table, "columns", ())
    if "source" in fields and "target" in fields:
        confidence = table["confidence"] if "confidence" in fields else None
        return table["source"], table["target"], confidence
    pairs = np.asarray(table, dtype=object)
    if pairs.shape[1:] != (2,):
        raise ValueError(
            "Without translations, words must be pairs of shape (n_pairs, 2), or have the fields "
            f"'source' and 'target'; got shape {pairs.shape}."
        )
    return pairs[:, 0], pairs[:, 1], None


def _rows(words: list, translations: list, confidence: Any) -> Iterator[list[str]]:
    check_same_length(words=words, translations=translations)
    scores: list = [None] * len(words) if confidence is None else as_list(confidence, "confidence")
    check_same_length(words=words, confidence=scores)
    for word, targets, score in zip(words, translations, scores, strict=True):
        if targets is None:
            continue
        if isinstance(targets, set | frozenset):
            targets = sorted(targets)
        elif isinstance(targets, str | bytes) or not np.iterable(targets):
            targets = [targets]
        target_scores = score if np.ndim(score) else [score] * len(targets)
        check_same_length(translations=targets, confidence=target_scores)
        for target, target_score in zip(targets, target_scores, strict=True):
            if target is not None:
                last = [] if confidence is None else [_score_cell(target_score)]
                yield [_word_cell(word), _word_cell(target), *last]


def _word_cell(word: Any) -> str:
    if not isinstance(word, str | Integral) or not _CELL.fullmatch(str(word)):
        raise ValueError(
            f"{word!r} cannot be written as a word: it must be a string or an integer, not empty, "
            "with no tab, line break or NUL, and no space at either end."
        )
    return str(word)


def _score_cell(score: Any) -> str:
    if not (isinstance(score, Real) and np.isfinite(float(score))):
        raise ValueError(f"confidence must hold finite numbers, got {score!r}.")
    return f"{score:.6g}"
