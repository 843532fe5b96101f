"""Find the files to read, and the reader for each."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..._utils.language_pairs import check_variants, distinct_tags, is_mixed
from ..._utils.languages import OtherLanguageError
from ..._utils.streams import format_suffix
from ..._utils.tables.workbooks import WORKBOOK_SUFFIXES
from ..._utils.validation import as_list, brief
from .mo import mo_segments
from .plain import aligned_segments, table_segments
from .po import po_segments
from .segments import FilePath, Reading, Segments
from .tmx import tmx_segments
from .xliff import xliff_segments

PO_SUFFIXES = ".po", ".pot"
XLIFF_SUFFIXES = ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"
_READERS: dict[str, Callable[[FilePath, Reading], Segments]] = {
    ".tmx": tmx_segments,
    **dict.fromkeys(XLIFF_SUFFIXES, xliff_segments),
    **dict.fromkeys(PO_SUFFIXES, po_segments),
    **dict.fromkeys([".mo", ".gmo"], mo_segments),
    **dict.fromkeys([".csv", ".tsv", *WORKBOOK_SUFFIXES], table_segments),
}
_HIDDEN = ".", "~$"  # Excel's lock files have the name of their workbook after the second


def holds_both_sides(path: FilePath) -> bool:
    """Whether a name alone shows that this is no file of one language's sentences."""
    return format_suffix(path) in _READERS or Path(path).expanduser().is_dir()


def list_files(paths: Any) -> dict[FilePath, bool]:
    """List the files, each with whether it was found in a folder."""
    files: dict[FilePath, bool] = {}
    for path in [paths] if isinstance(paths, str | os.PathLike) else as_list(paths, "path"):
        if not isinstance(path, str | os.PathLike):
            raise ValueError(f"path must name files or folders, got {brief(path)}.")
        if not Path(path).expanduser().is_dir():
            files[path] = False
        elif found := sorted(_walk(Path(path).expanduser())):
            files = files | {file: files.get(file, True) for file in found}
        else:
            raise ValueError(
                f"{path}: the folder has no TMX, XLIFF, PO, MO, CSV, TSV or xlsx file. Name any "
                "other file itself."
            )
    if not files:
        raise ValueError("path must name at least one file.")
    return files


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith(_HIDDEN):
            continue
        if path.is_dir():
            yield from () if path.is_symlink() else _walk(path)  # a link may lead in a circle
        elif format_suffix(path) in _READERS.keys() - {".pot"}:  # a template has no translations
            yield path


def read_files(
    paths: Any, target_path: FilePath | None, reading: Reading
) -> Iterator[tuple[str, str | int, str, str]]:
    """Yield each segment with its file. The notes and languages of all the files join `reading`."""
    refusals = []
    for path, is_in_folder in (files := list_files(paths)).items():
        own, name = replace(reading, is_in_folder=is_in_folder, notes=[], found=[]), str(path)
        if target_path is None:
            segments = _READERS.get(format_suffix(path), table_segments)(path, own)
        else:
            _check_aligned(path, len(files) > 1 or is_in_folder)
            segments = aligned_segments(path, target_path, own)
        try:
            for segment in segments:
                # Only at its end does a TMX file prove to lack a language.
                if not is_in_folder or own.found or (segment[1] and segment[2]):
                    yield name, *segment
        except OtherLanguageError as error:
            refusals.append(ValueError(f"{path}: {error}"))
            if not is_in_folder or len(refusals) == len(files):
                raise refusals[-1] from None
        reading.notes += (f"{path}: {note}" for note in own.notes)
        reading.found += own.found
        _check_languages(path, reading)
    notes: list[str] = []
    for wanted, tags in zip(reading.languages or (), _tags_by_side(reading), strict=False):
        check_variants(wanted, tags, tags, notes)
    reading.notes += (f"{name_of(paths)}: {note}" for note in notes)


def name_of(paths: Any) -> str:
    return str(paths) if isinstance(paths, str | os.PathLike) else ", ".join(map(str, paths[:3]))


def _check_aligned(path: FilePath, is_one_of_many: bool) -> None:
    if is_one_of_many:
        raise ValueError("target_path goes with one file of sentences, not with several.")
    if holds_both_sides(path) and format_suffix(path) not in (".csv", ".tsv"):
        raise ValueError(
            f"{path} holds both languages: choose them with languages=(a, b). Several such files "
            "go in one list."
        )


def _check_languages(path: FilePath, reading: Reading) -> None:
    reading.found[:] = dict.fromkeys(reading.found)
    sources, targets = _tags_by_side(reading)
    if {(True, False), (False, True)} <= {(bool(a), bool(b)) for a, b in reading.found}:
        raise ValueError(
            f"{path}: there are catalogues in both {brief(sources[0])} and {brief(targets[0])}. "
            "Each is paired with its msgid, and not with the other, so read one language at a time."
        )
    if not reading.languages and (is_mixed(sources) or is_mixed(targets)):
        raise ValueError(
            f"{path}: the text so far is from {brief(sources)} into {brief(targets)}. Choose with "
            "languages=(source, target)."
        )


def _tags_by_side(reading: Reading) -> list[list[str]]:
    return [distinct_tags(pair[side] or None for pair in reading.found) for side in (0, 1)]
