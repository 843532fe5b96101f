"""Open a file that is to be pretranslated."""

from collections.abc import Sequence
from typing import NamedTuple

from ..._utils.languages import check_languages, parse_tag
from ..._utils.streams import format_suffix
from ..._utils.validation import brief
from .blanks import Blanks
from .files import PO_SUFFIXES, XLIFF_SUFFIXES, read_files
from .po_blanks import CatalogueBlanks
from .segments import FilePath, Reading
from .xliff_blanks import XliffBlanks


class Job(NamedTuple):
    blanks: Blanks
    pairs: list[tuple[str, str]]  # the entries that are translated already
    languages: tuple[str, str] | None


def open_job(path: FilePath, languages: Sequence[str] | None, encoding: str) -> Job:
    is_catalogue = format_suffix(path) in PO_SUFFIXES
    if not is_catalogue and format_suffix(path) not in XLIFF_SUFFIXES:
        raise ValueError(f"{path}: only a .po, .pot or XLIFF file (.xlf, .xliff) can be filled.")
    languages = languages and check_languages(languages)
    reading = Reading(None, None, "auto", None, encoding, "strict", keep_tags=True)
    if languages and not is_catalogue:
        reading.languages = languages
    pairs = [
        (source, target)
        for *_, source, target in read_files(path, None, reading)
        if source and target
    ]
    declared = reading.language_pair()
    if (
        languages
        and declared
        and parse_tag(declared[1]).language != parse_tag(languages[1]).language
    ):
        raise ValueError(f"{path}: the file is in {brief(declared[1])}, not {brief(languages[1])}.")
    blanks = CatalogueBlanks(path, encoding) if is_catalogue else XliffBlanks(path, reading)
    return Job(blanks, pairs, (languages[0], languages[1]) if languages else declared)
