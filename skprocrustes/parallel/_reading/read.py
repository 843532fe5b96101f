"""Read parallel text from files."""

import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any

from ..._core.tokens import MAX_TOKEN_SIZE
from ..._utils.streams import format_suffix
from ..._utils.validation import as_list, check_integer, check_option
from .accelerators import drop_accelerators
from .formats import FilePath, Pairs, aligned_pairs, po_pairs, text_lines, tmx_pairs, tsv_pairs


def read_parallel(
    path: FilePath,
    target_path: FilePath | None = None,
    *,
    languages: Sequence[str] | None = None,
    columns: Sequence[int] | None = None,
    header: bool | str = "auto",
    encoding: str = "utf-8",
    errors: str = "strict",
    accelerators: str = "&_~",
    max_length: int = 100,
    return_counts: bool = False,
) -> tuple[Any, ...]:
    """Read sentence pairs from two aligned files, a TSV or TMX file, or a gettext catalogue.

    A pair that is repeated is kept once. Pairs with an empty or over-long side are skipped, with a
    warning that counts them. See :ref:`parallel_input`.

    Parameters
    ----------
    path : str or path-like
        A ``.tmx`` or ``.po`` file, tab-separated text or, with ``target_path``, one sentence to a
        line. All but catalogues may be compressed as ``.gz``, ``.bz2`` or ``.xz``.
    target_path : str or path-like, optional
        The translations of ``path``, line for line.
    languages : (str, str), optional
        The source and target language, as tags such as ``"fr"`` or ``"pt-BR"``. Needed for a TMX
        file unless it has two languages and its header says which is the source. A catalogue is
        read from ``msgid`` to ``msgstr`` unless its own language is the source. In a TSV file they
        choose among the columns that a header names.
    columns : (int, int), optional
        The source and target columns of a TSV file, counted from 0.
    header : bool or "auto", default="auto"
        Whether a TSV file's first row names the columns.
    encoding : str, default="utf-8"
        The encoding of plain text. TMX files and catalogues declare their own.
    errors : str, default="strict"
        What to do with undecodable bytes in plain text, as for :func:`open`.
    accelerators : str, default="&_~"
        Which marks of a menu's shortcut letter to drop; ``""`` keeps them all.
    max_length : int, default=100
        The most words that a side may have, and a hundredth of the most characters.
    return_counts : bool, default=False
        Return the counts of what was left out, in place of the warning.

    Returns
    -------
    sources, targets : list of str
        The pairs in file order, in Unicode's composed form and with single spaces.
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
    check_integer(max_length, "max_length", 1)
    check_option(header, "header", ("auto", True, False))
    if not isinstance(accelerators, str) or set(accelerators) - set("&_~"):
        raise ValueError(f"accelerators must be made of '&', '_' and '~', got {accelerators!r}.")
    languages = _two_different(languages, "languages", str)
    columns = _two_different(columns, "columns", int)
    for column in columns or ():
        check_integer(column, "each of columns", 0)

    notes: list[str] = []
    suffix = format_suffix(path)
    if target_path is not None:
        if suffix in (".tmx", ".po"):
            raise ValueError(f"{path} holds both languages: choose them with languages=(a, b).")
        pairs = aligned_pairs(path, target_path, encoding, errors)
    elif suffix == ".tmx":
        pairs = tmx_pairs(path, languages)
    elif suffix in (".po", ".pot"):
        pairs = po_pairs(path, languages)
    else:
        lines = text_lines(path, encoding, errors)
        pairs = tsv_pairs(path, lines, languages, columns, header, notes)
    sources, targets, counts = _clean(pairs, accelerators, max_length)

    skipped = (
        f"{counts['empty']} empty or untranslated and {counts['too_long']} longer than "
        f"max_length={max_length} words"
    )
    if not sources:
        raise ValueError(f"{path}: found no usable sentence pair ({skipped}).")
    if (counts["empty"] or counts["too_long"]) and not return_counts:
        notes.append(f"kept {len(sources)} sentence pairs; skipped {skipped}.")
    for note in notes:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return (sources, targets, counts) if return_counts else (sources, targets)


def _two_different(value: Any, name: str, kind: type) -> list | None:
    if value is None:
        return None
    items = as_list(value, name)
    if len(items) != 2 or items[0] == items[1] or not all(isinstance(x, kind) for x in items):
        raise ValueError(
            f"{name} must be (source, target), two different {kind.__name__}s, got {value!r}."
        )
    return items


def _clean(
    pairs: Pairs, accelerators: str, max_length: int
) -> tuple[list[str], list[str], dict[str, int]]:
    sources: list[str] = []
    targets: list[str] = []
    first_target: dict[str, str] = {}  # most sources have one target, which spares a tuple each
    other_pairs = set()
    counts = {"empty": 0, "too_long": 0, "repeated": 0}
    for source, target in pairs:
        source, target = _tidy(source), _tidy(target)
        width = max(len(source), len(target))
        if not (source and target):
            counts["empty"] += 1
        elif width > 2 * max_length and _too_long(source, target, max_length):
            counts["too_long"] += 1
        else:
            source, target = pair = drop_accelerators(source, target, accelerators)
            if source not in first_target:
                first_target[source] = target
            elif first_target[source] == target or pair in other_pairs:
                counts["repeated"] += 1
                continue
            else:
                other_pairs.add(pair)
            sources.append(source)
            targets.append(target)
    return sources, targets, counts


def _too_long(source: str, target: str, max_length: int) -> bool:
    return any(
        len(text) > MAX_TOKEN_SIZE * max_length or text.count(" ") >= max_length
        for text in (source, target)
    )


def _tidy(text: str) -> str:
    if "  " in text or not text.isprintable():  # the plain space is the only printable one
        text = " ".join(text.split())
    return unicodedata.normalize("NFC", text.strip())
