"""Read parallel text from files."""

import os
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._core.tokens import MAX_TOKEN_SIZE, compose
from ..._utils.tables.reader import Header
from ..._utils.validation import as_list, brief, check_integer, check_option
from .accelerators import drop_accelerators
from .files import name_of, read_files
from .segments import FilePath, Reading

_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+m")
_ID_FIELDS = [("file", object), ("id", object)]


class ParallelText(NamedTuple):
    sources: list[str]
    targets: list[str]
    ids: np.ndarray
    counts: dict[str, int]
    languages: tuple[str, str] | None
    notes: list[str]  # on how the files were read
    skipped: list[str]  # a note on the counts, if any pair was lost


def read_parallel(
    path: FilePath | Sequence[FilePath],
    target_path: FilePath | None = None,
    *,
    languages: Sequence[str] | None = None,
    columns: Sequence[int | str] | None = None,
    header: Header = "auto",
    sheet: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    accelerators: str = "&_~",
    keep_tags: bool = False,
    max_length: int = 100,
    return_ids: bool = False,
    return_counts: bool = False,
) -> tuple[Any, ...]:
    """Read sentence pairs from translation memories, catalogues, tables or two aligned files.

    A pair that is repeated is kept once. Pairs with an empty or over-long side are skipped, with a
    warning that counts them. See :ref:`parallel_input`.

    Parameters
    ----------
    path : str, path-like or a list of them
        Files, and folders to search. A file is ``.tmx``, ``.xlf``, ``.po``, ``.mo``, ``.xlsx``,
        ``.csv``, text with a tab or ``|||`` between the sides or, with ``target_path``, one
        sentence to a line. Any may be compressed as ``.gz``, ``.bz2`` or ``.xz``.
    target_path : str or path-like, optional
        The translations of ``path``, line for line.
    languages : (str, str), optional
        The source and target language, as tags such as ``"fr"`` or ``"pt-BR"``. Needed for a TMX
        file unless it has two languages and its header says which is the source. A catalogue is
        read from ``msgid`` to ``msgstr`` unless its own language is the source. In a table they
        choose among the columns that a header names, and in a folder among the files.
    columns : pair of int or str, optional
        The source and target columns of a table, by name or by position from 0.
    header : bool or "auto", default="auto"
        Whether a table's first row names the columns.
    sheet : str, optional
        The sheet of a workbook that has several.
    encoding : str, default="utf-8"
        The encoding of plain text, and of a catalogue that declares none. XML declares its own.
    errors : str, default="strict"
        What to do with undecodable bytes, as for :func:`open`.
    accelerators : str, default="&_~"
        Which marks of a menu's shortcut letter to drop; ``""`` keeps them all.
    keep_tags : bool, default=False
        Keep tags such as ``<b>`` and ``<a0>`` in the text of TMX, XLIFF or a catalogue.
    max_length : int, default=100
        The most words that a side may have, and a hundredth of the most characters.
    return_ids : bool, default=False
        Return where each pair is. Repeated pairs are then kept.
    return_counts : bool, default=False
        Return the counts of what was left out, in place of the warning.

    Returns
    -------
    sources, targets : list of str
        The pairs in file order, in Unicode's composed form and with single spaces.
    ids : structured ndarray
        Only with ``return_ids``: each pair's ``file``, and its ``id`` as text. That is the id that
        the file gives it, or else its line, or in TMX and MO its number.
    counts : dict
        Only with ``return_counts``: how many pairs were ``"empty"`` (untranslated and fuzzy
        entries too), ``"too_long"`` and ``"repeated"``.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skprocrustes.parallel import read_parallel
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "memory.tsv")
    ...     _ = path.write_text("&Ouvrir %s\\t&Open %s\\nOuvrir %s\\tOpen %s\\n")
    ...     read_parallel(path)
    (['Ouvrir %s'], ['Open %s'])
    """
    options = Reading(languages, columns, header, sheet, encoding, errors, keep_tags)
    text = read_text(path, target_path, options, accelerators, max_length, return_ids)
    for note in text.notes + text.skipped * (not return_counts):
        warnings.warn(note, stacklevel=2)
    return text.sources, text.targets, *[text.ids] * return_ids, *[text.counts] * return_counts


def read_text(
    path: Any,
    target_path: FilePath | None,
    reading: Reading,
    accelerators: str = "&_~",
    max_length: int = 100,
    keep_ids: bool = False,
) -> ParallelText:
    """Do the work of `read_parallel`."""
    check_integer(max_length, "max_length", 1)
    check_option(reading.header, "header", ("auto", True, False))
    if not isinstance(accelerators, str) or set(accelerators) - set("&_~"):
        raise ValueError(
            f"accelerators must be made of '&', '_' and '~', got {brief(accelerators)}."
        )
    reading.languages = _two_different(reading.languages, "languages", str)
    reading.columns = _two_different(reading.columns, "columns", int, str)
    path = path if isinstance(path, str | os.PathLike) else as_list(path, "path")

    segments = read_files(path, target_path, reading)
    sources, targets, ids, counts = _clean(segments, accelerators, max_length, keep_ids)
    skipped = (
        f"{counts['empty']} empty or untranslated and {counts['too_long']} longer than "
        f"max_length={max_length} words"
    )
    if not sources:
        raise ValueError(f"{name_of(path)}: found no usable sentence pair ({skipped}).")
    note = f"{name_of(path)}: kept {len(sources)} sentence pairs; skipped {skipped}."
    notes = [note] * bool(counts["empty"] or counts["too_long"])
    return ParallelText(
        sources,
        targets,
        np.array(ids, _ID_FIELDS),
        counts,
        reading.language_pair(),
        reading.notes,
        notes,
    )


def _two_different(value: Any, name: str, *kinds: type) -> list | None:
    if value is None:
        return None
    items = as_list(value, name)
    if len(items) != 2 or items[0] == items[1] or not all(isinstance(x, kinds) for x in items):
        raise ValueError(
            f"{name} must be two different ones, (source, target), got {brief(value)}."
        )
    return items


def _clean(
    segments: Iterable[tuple], accelerators: str, max_length: int, keep_ids: bool
) -> tuple[list[str], list[str], list[tuple[str, str]], dict[str, int]]:
    sources: list[str] = []
    targets: list[str] = []
    ids = []
    first_target: dict[str, str] = {}  # most sources have one target, which spares a tuple each
    other_pairs = set()
    counts = {"empty": 0, "too_long": 0, "repeated": 0}
    for file, name, source, target in segments:
        source, target = _tidy(source), _tidy(target)
        width = max(len(source), len(target))
        if not (source and target):
            counts["empty"] += 1
        elif width > 2 * max_length and _too_long(source, target, max_length):
            counts["too_long"] += 1
        else:
            source, target = compose(source), compose(target)
            source, target = pair = drop_accelerators(source, target, accelerators)
            if keep_ids:
                ids.append((file, str(name)))
            elif source not in first_target:
                first_target[source] = target
            elif first_target[source] == target or pair in other_pairs:
                counts["repeated"] += 1
                continue
            else:
                other_pairs.add(pair)
            sources.append(source)
            targets.append(target)
    return sources, targets, ids, counts


def _too_long(source: str, target: str, max_length: int) -> bool:
    return any(
        len(text) > MAX_TOKEN_SIZE * max_length or text.count(" ") >= max_length
        for text in (source, target)
    )


def _tidy(text: str) -> str:
    if "  " in text or not text.isprintable():  # the plain space is the only printable one
        text = " ".join(_CONTROLS.sub(" ", _COLOUR_CODE.sub("", text)).split())
    return text.strip()
