"""Read a bilingual word list."""

import os
import reprlib
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence

from .._utils.streams import numbered_lines, open_input
from .._utils.tables.cells import Row, split_rows
from .._utils.tables.layout import find_columns, split_header
from .._utils.validation import as_list, check_option


def read_dictionary(
    path: str | os.PathLike,
    *,
    delimiter: str | None = None,
    header: bool | str = "auto",
    columns: Sequence[int | str] | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
) -> tuple[list[str], list[list[str]]]:
    """Read a list of word pairs, one to a line, and group it by source word.

    Every cell is text, so ``null`` and ``nan`` are words. See :ref:`files` for the layouts that
    are understood.

    Parameters
    ----------
    path : str or path-like
        The file. A name that ends in ``.gz``, ``.bz2`` or ``.xz`` is decompressed.
    delimiter : str, optional
        The character between cells; ``" "`` means any run of spaces and tabs. By default it is
        the tab, semicolon, comma or space that the lines have in common.
    header : bool or "auto", default="auto"
        Whether the first row names the columns. ``"auto"`` knows names such as ``source``,
        ``translation`` and those of major languages, and notices text above a column of scores.
    columns : sequence of int or str, optional
        The source words' column, then one or more of translations, by name or by position from
        0. By default, the columns named as source and target, or else the two that hold text.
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
    if delimiter is not None and not (isinstance(delimiter, str) and len(delimiter) == 1):
        raise ValueError(f"delimiter must be one character, got {delimiter!r}.")
    if columns is not None and len(as_list(columns, "columns")) < 2:
        raise ValueError(f"columns must name a source and a target column, got {columns!r}.")
    notes: list[str] = []
    with open_input(path) as stream:
        rows = split_rows([line for _, line in numbered_lines(stream, encoding, errors)], delimiter)
        names, rows = split_header(rows, header, notes) if rows else ([], [])
        pairs = list(_pairs(rows, find_columns(names, rows, columns), notes)) if rows else []
        if not pairs:
            raise ValueError("the file holds no pairs of words.")
    for note in notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return _group(pairs)


def _pairs(rows: list[Row], columns: list[int], notes: list[str]) -> Iterator[tuple[str, str]]:
    incomplete = []
    for line, cells in rows:
        if len(cells) == 1:
            raise ValueError(
                f"line {line} ({reprlib.repr(cells[0])}) is not a pair. Remove it, or part its "
                "words as the other lines do. If the delimiter was misjudged, pass it: "
                "delimiter=' ' takes spaces and tabs alike."
            )
        word, *translations = (cells[index] if index < len(cells) else "" for index in columns)
        if any("\n" in cell or "\0" in cell for cell in (word, *translations)):
            raise ValueError(
                f"line {line} has a line break or a NUL inside a word. Give each pair a row of "
                "its own, close any quotation mark, and check the encoding."
            )
        if word and any(translations):
            yield from ((word, translation) for translation in translations if translation)
        else:
            incomplete.append(line)
    if incomplete:
        notes.append(
            f"skipped {len(incomplete)} row(s) that lack a word or a translation, first on line "
            f"{incomplete[0]}."
        )


def _group(pairs: Iterable[tuple[str, str]]) -> tuple[list[str], list[list[str]]]:
    """Accents count alike in either Unicode form, but a word keeps the spelling it first had."""
    groups: dict[str, tuple[str, dict[str, str]]] = {}
    for word, translation in pairs:
        _, spellings = groups.setdefault(unicodedata.normalize("NFC", word), (word, {}))
        spellings.setdefault(unicodedata.normalize("NFC", translation), translation)
    return [word for word, _ in groups.values()], [[*s.values()] for _, s in groups.values()]
