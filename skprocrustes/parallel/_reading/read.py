"""Read parallel text from files."""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

from ..._core.tokens import MAX_TOKEN_SIZE
from ..._utils.streams import format_suffix
from ..._utils.tables.reader import Header
from ..._utils.validation import as_list, brief, check_integer, check_option
from .accelerators import drop_accelerators
from .plain import FilePath, Pairs, aligned_pairs, table_pairs
from .po import po_pairs
from .tmx import tmx_pairs

_compose = partial(unicodedata.normalize, "NFC")
_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+m")


def read_parallel(
    path: FilePath,
    target_path: FilePath | None = None,
    *,
    languages: Sequence[str] | None = None,
    columns: Sequence[int | str] | None = None,
    header: Header = "auto",
    encoding: str = "utf-8",
    errors: str = "strict",
    accelerators: str = "&_~",
    keep_tags: bool = False,
    max_length: int = 100,
    return_counts: bool = False,
) -> tuple[Any, ...]:
    """Read sentence pairs from two aligned files, a table, a TMX file or a gettext catalogue.

    A pair that is repeated is kept once. Pairs with an empty or over-long side are skipped, with a
    warning that counts them. See :ref:`parallel_input`.

    Parameters
    ----------
    path : str or path-like
        A ``.tmx``, ``.po`` or ``.csv`` file, tab-separated text or, with ``target_path``, one
        sentence to a line. Any may be compressed as ``.gz``, ``.bz2`` or ``.xz``.
    target_path : str or path-like, optional
        The translations of ``path``, line for line.
    languages : (str, str), optional
        The source and target language, as tags such as ``"fr"`` or ``"pt-BR"``. Needed for a TMX
        file unless it has two languages and its header says which is the source. A catalogue is
        read from ``msgid`` to ``msgstr`` unless its own language is the source. In a table they
        choose among the columns that a header names.
    columns : pair of int or str, optional
        The source and target columns of a table, by name or by position from 0.
    header : bool or "auto", default="auto"
        Whether a table's first row names the columns.
    encoding : str, default="utf-8"
        The encoding of plain text, and of a catalogue that declares none. TMX declares its own.
    errors : str, default="strict"
        What to do with undecodable bytes, as for :func:`open`.
    accelerators : str, default="&_~"
        Which marks of a menu's shortcut letter to drop; ``""`` keeps them all.
    keep_tags : bool, default=False
        Keep tags such as ``<b>`` and ``<a0>`` in the text of a TMX file or a catalogue.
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
        raise ValueError(
            f"accelerators must be made of '&', '_' and '~', got {brief(accelerators)}."
        )
    languages = _two_different(languages, "languages", str)
    columns = _two_different(columns, "columns", int, str)

    notes: list[str] = []
    suffix = format_suffix(path)
    if target_path is not None:
        if suffix in (".tmx", ".po"):
            raise ValueError(f"{path} holds both languages: choose them with languages=(a, b).")
        pairs = aligned_pairs(path, target_path, encoding, errors)
    elif suffix == ".tmx":
        pairs = tmx_pairs(path, languages, errors, keep_tags, notes)
    elif suffix in (".po", ".pot"):
        pairs = po_pairs(path, languages, encoding, errors, keep_tags)
    else:
        pairs = table_pairs(path, languages, columns, header, encoding, errors, notes)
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
            # Only now, since composing a long run of accents takes quadratic time.
            source, target = _compose(source), _compose(target)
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
        text = " ".join(_CONTROLS.sub(" ", _COLOUR_CODE.sub("", text)).split())
    return text.strip()
