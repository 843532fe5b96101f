"""Read a bilingual word list."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, product

from .._core.entries import plain_words
from .._core.words import in_form
from .._utils.languages import OtherLanguageError, check_languages
from .._utils.streams import format_suffix, open_input, open_lines
from .._utils.tables.cells import Row
from .._utils.tables.reader import Header, Table, read_table, table_of
from .._utils.tables.spreadsheets import unshielder
from .._utils.tables.text_columns import judge_header, language_columns, pick_columns
from .._utils.tables.workbooks import WORKBOOK_SUFFIXES, open_sheet
from .._utils.validation import as_list, brief, check_option
from ._tbx import tbx_pairs
from ._verdicts import by_verdict

# Lists and marks are a file's habit when this many entries have them. Fewer are phrases.
FEWEST_MARKED, SHARE_MARKED = 2, 0.05

Pairs = Iterator[tuple[str, str]]


def read_dictionary(
    path: str | os.PathLike,
    *,
    languages: Sequence[str] | None = None,
    delimiter: str | None = None,
    header: Header = "auto",
    columns: Sequence[int | str] | None = None,
    sheet: str | None = None,
    comments: bool | None = None,
    split: bool | None = None,
    return_rejected: bool = False,
    encoding: str = "utf-8",
    errors: str = "strict",
) -> tuple[list, ...]:
    """Read a list of word pairs, a workbook or a termbase, and group it by source word.

    Every cell is text, so ``null`` and ``nan`` are words. See :ref:`files` for the layouts that
    are understood.

    Parameters
    ----------
    path : str or path-like
        A ``.tbx`` or ``.xlsx`` file, or else text with a pair to a line. A name that ends in
        ``.gz``, ``.bz2`` or ``.xz`` is decompressed.
    languages : (str, str), optional
        The source and target language, as tags such as ``"fr"`` or ``"pt-BR"``. Needed for a
        termbase of more than two. In a table they choose among the columns that a header names.
    delimiter : str, optional
        The character between cells; ``" "`` means any run of spaces and tabs. By default it is
        the tab, semicolon, comma or space that the lines have in common.
    header : bool or "auto", default="auto"
        Whether the first row names the columns. ``"auto"`` knows names such as ``source``,
        ``translation`` and those of major languages, and notices text above a column of scores.
    columns : sequence of int or str, optional
        The source words' column, then one or more of translations, by name or by position from
        0. By default, the columns named as source and target, or else the two that hold text.
    sheet : str, optional
        The sheet of a workbook that has several.
    comments : bool, optional
        Whether lines that start with ``#`` are comments. By default they are, unless they could
        be pairs, as ``#love`` and its translation could.
    split : bool, optional
        ``True`` reads an entry such as ``chien {m}, cabot [fam.]`` as the plain words ``chien``
        and ``cabot``. Otherwise it is kept as written, and a fit or a score finds those words in
        it if the vocabulary lacks the whole. ``False`` silences the warning about such entries.
    return_rejected : bool, default=False
        A :ref:`reviewed sheet <review>` gives only the pairs that are marked as right. This asks
        for those that are marked as wrong too.
    encoding : str, default="utf-8"
        The file's encoding, as for :func:`open`.
    errors : str, default="strict"
        What to do with undecodable bytes, as for :func:`open`.

    Returns
    -------
    words : list of str
        The distinct source words, in file order.
    translations : list of list of str
        Each word's distinct translations, in file order.
    rejected : list of (str, str)
        The wrong pairs, if ``return_rejected``.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skprocrustes.io import read_dictionary
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "en-fr.csv")
    ...     _ = path.write_text("English;French\\ndog;chien\\nice cream;glace\\ndog;chienne\\n")
    ...     read_dictionary(path)
    (['dog', 'ice cream'], [['chien', 'chienne'], ['glace']])
    """
    check_option(header, "header", ("auto", True, False))
    check_option(comments, "comments", (None, True, False))
    check_option(split, "split", (None, True, False))
    check_option(return_rejected, "return_rejected", (True, False))
    if delimiter is not None and not (isinstance(delimiter, str) and len(delimiter) == 1):
        raise ValueError(f"delimiter must be one character, got {brief(delimiter)}.")
    if columns is not None and len(as_list(columns, "columns")) < 2:
        raise ValueError(f"columns must name a source and a target column, got {brief(columns)}.")
    languages = None if languages is None else check_languages(languages)
    notes: list[str] = []
    judge = partial(judge_header, languages=languages or ())
    with ExitStack() as files:
        wrong: Pairs = iter(())
        if format_suffix(path) == ".tbx":
            pairs = tbx_pairs(files.enter_context(open_input(path)), languages, errors, notes)
        else:
            if format_suffix(path) in WORKBOOK_SUFFIXES:
                rows = files.enter_context(open_sheet(files.enter_context(open_input(path)), sheet))
                table = table_of(rows, header, judge, notes)
            else:
                lines = files.enter_context(open_lines(path, encoding, errors))
                table = read_table(lines, delimiter or "\t;, ", header, judge, notes, comments)
            pairs, wrong = (_pairs(t, columns, languages, notes) for t in by_verdict(table, notes))
        if split:
            pairs = chain.from_iterable(product(plain_words(a), plain_words(b)) for a, b in pairs)
        try:
            (words, translations), rejected = _group(pairs), list(wrong)
        except OtherLanguageError as error:
            raise ValueError(error) from None
        if not (words or rejected):
            raise ValueError(" It ".join(["the file holds no pairs of words.", *notes[-1:]]))
    if split is None:
        _note_marks(words, translations, notes)
    for note in notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return (words, translations, rejected) if return_rejected else (words, translations)


def _pairs(
    table: Table,
    columns: Sequence[int | str] | None,
    languages: Sequence[str] | None,
    notes: list[str],
) -> Pairs:
    if languages and columns is None:
        columns = language_columns(table.names, languages)
    is_csv, unshield = table.delimiter not in " \t", unshielder(table.first_line, notes)
    n_incomplete = first_incomplete = 0
    for line, cells in pick_columns(table._replace(rows=_refuse_lone_cells(table.rows)), columns):
        word, *translations = map(unshield, cells) if is_csv else cells
        if any("\n" in cell or "\0" in cell for cell in cells):
            raise ValueError(
                f"line {line} has a line break or a NUL inside a word. Give each pair a row of "
                "its own, close any quotation mark, and check the encoding."
            )
        if word and any(translations):
            yield from ((word, translation) for translation in translations if translation)
        else:
            n_incomplete, first_incomplete = n_incomplete + 1, first_incomplete or line
    if n_incomplete:
        notes.append(
            f"skipped {n_incomplete} row(s) that lack a word or a translation, first on line "
            f"{first_incomplete}."
        )


def _refuse_lone_cells(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) == 1:
            raise ValueError(
                f"line {row.line} ({brief(row.cells[0])}) is not a pair. Remove it, or separate "
                "its words as the other lines do. If the delimiter was misjudged, pass it: "
                "delimiter=' ' takes spaces and tabs alike."
            )
        yield row


def _group(pairs: Pairs) -> tuple[list[str], list[list[str]]]:
    """Accents count alike in either Unicode form, but a word keeps the spelling it first had.

    Look-up forgives more. Here that would lose pairs: a vocabulary may hold both l' and l’.
    """
    groups: dict[str, tuple[str, dict[str, str]]] = {}
    for word, translation in pairs:
        _, spellings = groups.setdefault(in_form(word), (word, {}))
        spellings.setdefault(in_form(translation), translation)
    return [word for word, _ in groups.values()], [[*s.values()] for _, s in groups.values()]


def _note_marks(words: list[str], translations: list[list[str]], notes: list[str]) -> None:
    entries = dict.fromkeys(chain(words, *translations))
    marked = [e for e in entries if not e.isalpha() and plain_words(e) != [" ".join(e.split())]]
    if len(marked) >= max(FEWEST_MARKED, SHARE_MARKED * len(entries)):
        notes.append(
            f"{len(marked)} entries, such as {brief(marked[0])}, seem to hold marks or several "
            "words. Fits and scores allow for that. For other uses pass split=True to get the "
            "plain words, or split=False to keep the entries."
        )
