"""Write a bilingual word list."""

import os
import re
from collections.abc import Iterator, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from .._core.dictionaries import PairTable, read_pairs
from .._utils.languages import check_languages
from .._utils.streams import format_suffix, open_output
from .._utils.tables.cells import quote
from .._utils.tables.reader import MAX_TITLE_ROWS
from .._utils.tables.text_columns import judge_header
from .._utils.tables.writer import Cell, as_cell, shown, table_bytes
from .._utils.validation import as_list, brief, check_option, check_same_length
from ._tbx import tbx_bytes

_CELL = re.compile(r"(?! )[^\t\r\n\0]+(?<! )")
DETAILED_FORMATS = ".csv", ".xlsx", ".tbx"  # those for people, which get every column
# A program that opens one of these would find tab-separated text in its place.
_OTHER_FORMATS = """
    .xls .xlsm .xlsb .ods .numbers .doc .docx .odt .rtf .pdf .html .htm .xml .tmx .xlf .xliff
    .sdlxliff .sdltb .po .pot .mo .ts .json .jsonl .yaml .yml .toml .parquet .feather .arrow .npy
    .npz .safetensors .h5 .pkl .pickle .db .sqlite .zip .7z .tar .zst
""".split()  # noqa: SIM905


def write_dictionary(
    path: str | os.PathLike,
    words: Any,
    translations: Any = None,
    confidence: Any = None,
    *,
    languages: Sequence[str] | None = None,
    details: bool | None = None,
) -> None:
    """Write word pairs in the format that the file's name says, whole or not at all.

    Parameters
    ----------
    path : str or path-like
        A ``.tbx`` file is a termbase and an ``.xlsx`` file a workbook. A ``.csv`` file has a
        header, and an apostrophe keeps a word such as ``=cmd`` or ``007`` text. The suffix of
        another format, such as ``.json``, is an error. Any other name gives the words as they are,
        separated by tabs. A further ``.gz``, ``.bz2`` or ``.xz`` compresses the file.
    words : sequence or dictionary
        The source words. Without ``translations``, a whole dictionary in any of the forms in
        :ref:`dictionary_forms`, whose column ``confidence`` is written too.
    translations : sequence, optional
        For each word, a translation or a list or set of them. ``None``, which ``predict`` gives
        for an unknown word, writes no line.
    confidence : sequence, optional
        For each word, a number, or a list with one for each translation. It is a third column.
    languages : (str, str), optional
        The source and target language, which a termbase needs.
    details : bool, optional
        Whether to write a table's other columns, such as counts and examples, under their own
        names. By default they are written, except in tab-separated text.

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
    check_option(details, "details", (None, True, False))
    suffix = check_dictionary_format(path, languages)
    table = read_pairs(words, translations, "words")
    confidence = table.columns.get("confidence") if confidence is None else confidence
    columns = {} if confidence is None else {"confidence": _scores(table, confidence)}
    if details or (details is None and suffix in DETAILED_FORMATS):
        others = (item for item in table.columns.items() if item[0] != "confidence")
        columns |= {str(name): table.per_pair(values) for name, values in others}
    header, rows = ["source", "target", *columns], list(_rows(table, columns))
    if suffix == ".tbx":
        content = tbx_bytes(header, rows, check_languages(languages))
    elif suffix in DETAILED_FORMATS:
        content = table_bytes(suffix, header, rows)
    else:
        content = _as_tsv(header, rows)
    with open_output(path) as stream:
        stream.write(content)


def dictionary_format(path: str | os.PathLike) -> str:
    """Return the suffix that names the format, if a dictionary can be written so."""
    suffix = format_suffix(path)
    if suffix in _OTHER_FORMATS:
        raise ValueError(
            f"{path}: a dictionary cannot be written as {suffix}. Choose .tsv, .csv, .xlsx or .tbx."
        )
    return suffix


def check_dictionary_format(path: str | os.PathLike, languages: Sequence[str] | None) -> str:
    """Do the same, and see that there is all that the format needs."""
    suffix = dictionary_format(path)
    if suffix == ".tbx" and languages is None:
        raise ValueError(f"{path}: a termbase needs its languages, as in languages=('fr', 'en').")
    return suffix


def _as_tsv(header: list[str], rows: list[list]) -> bytes:
    rows = [list(map(shown, row)) for row in rows]
    # Other tools expect no header, so there is one only above details, or where a pair could pass
    # for it, or the start of a word for a byte-order mark.
    if header[2:] not in ([], ["confidence"]):
        rows = [header, *rows]
    elif any(judge_header(row, []) or row[0][0] == "\ufeff" for row in rows[:MAX_TITLE_ROWS]):
        rows = [["source", "target", "score"][: len(header)], *rows]
    lines = (
        [quote(word, always=word.lstrip("#")[:1] == " "), *map(quote, others)]  # or a comment
        for word, *others in rows
    )
    return "".join("\t".join(cells) + "\n" for cells in lines).encode()


def _rows(table: PairTable, columns: dict[str, list]) -> Iterator[list]:
    """Yield the cells of each pair, as strings and numbers."""
    makers = [_score_cell if name == "confidence" else as_cell for name in columns]
    pairs = zip(table.per_pair(table.words), table.translations, *columns.values(), strict=True)
    for word, target, *others in pairs:
        if target is not None:
            cells = (make(value) for make, value in zip(makers, others, strict=True))
            yield [_word_cell(word), _word_cell(target), *cells]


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


def _score_cell(score: Any) -> Cell:
    if not (isinstance(score, Real) and np.isfinite(float(score))):
        raise ValueError(f"confidence must hold finite numbers, got {brief(score)}.")
    return as_cell(float(score))
