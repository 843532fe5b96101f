"""Read sentence pairs from a gettext catalogue."""

import codecs
import gettext
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ..._utils.languages import is_tag, parse_tag
from ..._utils.signatures import refuse_other_formats
from ..._utils.streams import newline_of, numbered_lines, open_input
from ..._utils.validation import brief
from .markup import drop_tags
from .po_syntax import Entry, parse_entries
from .segments import MSGID_LANGUAGE, FilePath, Reading, Segments

# The counts whose forms translate msgid and msgid_plural. Two would find the dual of Arabic.
ONE, SEVERAL = 1, 3
_N_COUNTS = 200  # rules repeat themselves after a hundred

_RAW_BYTE = re.compile("[\udc80-\udcff]")


def po_segments(path: FilePath, reading: Reading) -> Segments:
    with open_input(path) as stream:
        refuse_other_formats(stream.peek(), ".po")
        charset = declared_charset(stream.peek()) or reading.encoding
        # Only the strings must be valid text: msgfmt passes over the bytes of a comment.
        lines = numbered_lines(stream, charset, "surrogateescape", newline_of(stream))
        yield from catalogue_segments(path, parse_entries(lines), charset, reading)


def catalogue_segments(
    path: FilePath, entries: Iterable[Entry], charset: str, reading: Reading
) -> Segments:
    header, backwards = "", None
    for entry in entries:
        if is_header(entry):
            header = entry.strings["msgstr"]
            continue
        if backwards is None:
            backwards = reading.is_backwards(_msgid_language(reading), _language(path, header))
        for pair in _entry_pairs(entry, header):
            texts = [decoded(text, entry.line, charset, reading.errors) for text in pair]
            original, translation = texts if reading.keep_tags else map(drop_tags, texts)
            source, target = (translation, original) if backwards else (original, translation)
            yield entry.line, source, target


def refuse_by_folder(path: FilePath, reading: Reading) -> None:
    """Spare the work of opening a catalogue whose folder is that of another language."""
    if tag := _folder_language(path):
        reading.is_backwards(_msgid_language(reading), tag)


def _folder_language(path: FilePath) -> str:
    folder = Path(path).absolute().parent
    return folder.parent.name * (folder.name == "LC_MESSAGES" and is_tag(folder.parent.name))


def _language(path: FilePath, header: str) -> str:
    """gettext itself goes by the folder, as in fr/LC_MESSAGES, and headers are often stale."""
    stem = Path(path).name.partition(".")[0]
    tags = [_folder_language(path), header_field(header, "Language")]
    tags.append(stem * (len(parse_tag(stem).language) == 2))  # fr.po, but not git.po
    return next(filter(is_tag, tags), "")


def _msgid_language(reading: Reading) -> str:
    """Taking it for English keeps a folder's en_GB catalogues from passing for others."""
    wanted = [parse_tag(tag).language for tag in reading.languages or ()]
    return MSGID_LANGUAGE if reading.is_in_folder and MSGID_LANGUAGE in wanted else ""


def is_header(entry: Entry) -> bool:
    return entry.strings.keys() == {"msgid", "msgstr"} and not entry.strings["msgid"]


def header_field(header: str, name: str) -> str:
    found = re.search(rf"^{name}:(.*)", header, re.IGNORECASE | re.MULTILINE)
    return found[1].strip() if found else ""


def declared_charset(head: bytes) -> str | None:
    """Return None for a template's CHARSET, and after a byte-order mark, which overrules it."""
    with suppress(ValueError, StopIteration):
        entry = next(parse_entries(enumerate(re.split("\r?\n|\r", head.decode("latin-1")), 1)))
        if is_header(entry):
            return charset_in(entry.strings["msgstr"])
    return None


def charset_in(header: str) -> str | None:
    with suppress(ValueError, LookupError):
        if found := re.search(r"charset=(\S+)", header):
            name = found[1].rstrip(";")
            "".encode(name)
            return "utf-8" if codecs.lookup(name).name == "ascii" else name
    return None


def _entry_pairs(entry: Entry, header: str) -> list[tuple[str, str]]:
    strings = entry.strings
    keys: list[tuple[str, str | int]] = [("msgid", "msgstr")]
    if "msgid_plural" in strings:
        rule = header_field(header, "Plural-Forms")
        forms = (by_count := plural_rule(rule)) and (by_count[ONE], by_count[SEVERAL])
        if forms is None and rule and 2 in strings:  # with three forms, any choice is a guess
            raise ValueError(f"the header's Plural-Forms has no valid rule: {brief(rule)}.")
        keys = [*zip(("msgid", "msgid_plural"), forms or (0, 1), strict=True)]  # gettext's default
    return [(strings[key], "" if entry.fuzzy else strings.get(form, "")) for key, form in keys]


@lru_cache(maxsize=1)
def plural_rule(field: str) -> tuple[int, ...] | None:
    """Return the form for each count from 0."""
    if rule := re.search(r"\bplural\s*=([^;]*)", field):
        with suppress(ValueError, ArithmeticError):
            form = gettext.c2py(rule[1].strip())  # checks it against C's grammar, and its size
            return tuple(map(form, range(_N_COUNTS)))
    return None


def decoded(text: str, line: int, charset: str, errors: str) -> str:
    if not _RAW_BYTE.search(text):
        return text
    try:
        return text.encode(charset, "surrogateescape").decode(charset, errors)
    except UnicodeError:
        raise ValueError(
            f"the entry on line {line} is not {charset} text. Correct the charset in the header, "
            "or pass the encoding if it has none, or errors='replace'."
        ) from None
