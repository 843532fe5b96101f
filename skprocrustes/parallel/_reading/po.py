"""Read sentence pairs from a gettext catalogue."""

import codecs
import gettext
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from ..._utils.languages import parse_tag
from ..._utils.signatures import refuse_other_formats
from ..._utils.streams import newline_of, numbered_lines, open_input
from ..._utils.validation import brief
from .markup import drop_tags
from .plain import FilePath, Pairs
from .po_syntax import Entry, parse_entries

# The counts whose forms translate msgid and msgid_plural. Two would find the dual of Arabic.
ONE, SEVERAL = 1, 3

_RAW_BYTE = re.compile("[\udc80-\udcff]")


def po_pairs(
    path: FilePath, languages: Sequence[str] | None, encoding: str, errors: str, keep_tags: bool
) -> Pairs:
    with open_input(path) as stream:
        refuse_other_formats(stream.peek(), ".po")
        charset = _declared_charset(stream.peek()) or encoding
        # Only the strings must be valid text: msgfmt passes over the bytes of a comment.
        lines = numbered_lines(stream, charset, "surrogateescape", newline_of(stream))
        header, backwards = "", None
        for entry in parse_entries(lines):
            if _is_header(entry):
                header = entry.strings["msgstr"]
                continue
            if backwards is None:
                backwards = bool(languages and _translated_into_source(header, languages))
            for pair in _entry_pairs(entry, header):
                texts = [_decoded(text, entry.line, charset, errors) for text in pair]
                original, translation = texts if keep_tags else map(drop_tags, texts)
                yield (translation, original) if backwards else (original, translation)


def _is_header(entry: Entry) -> bool:
    return entry.strings.keys() == {"msgid", "msgstr"} and not entry.strings["msgid"]


def _field(header: str, name: str) -> str:
    found = re.search(rf"^{name}:(.*)", header, re.IGNORECASE | re.MULTILINE)
    return found[1].strip() if found else ""


def _declared_charset(head: bytes) -> str | None:
    """Return None for a template's CHARSET, and after a byte-order mark, which overrules it."""
    with suppress(ValueError, LookupError, StopIteration):
        entry = next(parse_entries(enumerate(re.split("\r?\n|\r", head.decode("latin-1")), 1)))
        if _is_header(entry) and (found := re.search(r"charset=(\S+)", entry.strings["msgstr"])):
            name = found[1].rstrip(";")
            "".encode(name)
            return "utf-8" if codecs.lookup(name).name == "ascii" else name
    return None


def _entry_pairs(entry: Entry, header: str) -> list[tuple[str, str]]:
    strings = entry.strings
    keys: list[tuple[str, str | int]] = [("msgid", "msgstr")]
    if "msgid_plural" in strings:
        rule = _field(header, "Plural-Forms")
        forms = _plural_forms(rule)
        if forms is None and rule and 2 in strings:  # with three forms, any choice is a guess
            raise ValueError(f"the header's Plural-Forms has no valid rule: {brief(rule)}.")
        keys = [*zip(("msgid", "msgid_plural"), forms or (0, 1), strict=True)]  # gettext's default
    return [(strings[key], "" if entry.fuzzy else strings.get(form, "")) for key, form in keys]


@lru_cache(maxsize=1)
def _plural_forms(field: str) -> tuple[int, int] | None:
    if rule := re.search(r"\bplural\s*=([^;]*)", field):
        with suppress(ValueError, ArithmeticError):
            form = gettext.c2py(rule[1].strip())  # checks it against C's grammar, and its size
            return form(ONE), form(SEVERAL)
    return None


def _decoded(text: str, line: int, charset: str, errors: str) -> str:
    if not _RAW_BYTE.search(text):
        return text
    try:
        return text.encode(charset, "surrogateescape").decode(charset, errors)
    except UnicodeError:
        raise ValueError(
            f"the entry on line {line} is not {charset} text. Correct the charset in the header, "
            "or pass the encoding if it has none, or errors='replace'."
        ) from None


def _translated_into_source(header: str, languages: Sequence[str]) -> bool:
    tag = _field(header, "Language")
    matches = [parse_tag(tag).language == parse_tag(wanted).language for wanted in languages]
    if all(matches):
        matches = [parse_tag(tag) == parse_tag(wanted) for wanted in languages]
    if matches[0] == matches[1]:
        raise ValueError(
            f"the header gives the language {brief(tag)}, which must be one of "
            f"{brief(languages)}. Leave languages out to read from msgid to msgstr."
        )
    return matches[0]
