"""Parse a gettext catalogue by the grammar of msgfmt."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..._utils.streams import MAX_LINE_LENGTH, Line
from ..._utils.validation import brief

_TOKEN = re.compile(
    r"""\s*+(?:"(?P<string>(?:[^"\\]++|\\.)*+)"|(?P<comment>\#.*)"""
    r"|(?P<keyword>msgctxt|msgid_plural|msgid|domain|msgstr(?:\s*\[\s*(?P<form>\d{1,3})\s*\])?)"
    r"|(?P<other>.+))"
)
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(.))")
_ESCAPED = dict(zip('ntrabfv\\"', '\n\t\r\a\b\f\v\\"', strict=True))
_ESCAPES = str.maketrans({meaning: "\\" + letter for letter, meaning in _ESCAPED.items()})
_FUZZY = re.compile(r"#[,!](?:.*[\s,])?fuzzy(?![^\s,])")
# What each keyword may follow. None stands for the start of an entry.
_FOLLOWS: dict[str, set[str | None]] = {
    "domain": {None},
    "msgctxt": {None},
    "msgid": {None, "msgctxt"},
    "msgid_plural": {"msgid"},
    "msgstr": {"msgid"},
    "msgstr[]": {"msgid_plural", "msgstr[]"},
}


@dataclass
class Entry:
    """An entry's strings, by keyword or by the number of the plural form.

    A byte that is escaped or undecodable is a lone surrogate, as "surrogateescape" makes it.
    """

    line: int
    fuzzy: bool
    strings: dict[str | int, str] = field(default_factory=dict)
    # Where its translations begin and end: a line, and how far that is from the line's end.
    msgstr: tuple[int, int] = (0, 0)
    end: tuple[int, int] = (0, 0)


def parse_entries(lines: Iterable[Line]) -> Iterator[Entry]:
    """Yield all entries but the obsolete ones."""
    entry, fuzzy, size = Entry(0, False), False, 0
    last: str | None = None  # the latest keyword
    key: str | int = ""
    pieces: list[str] = []
    for number, token in _tokens(lines):
        if token["string"] is not None and last:
            pieces.append(_ESCAPE.sub(_unescape, token["string"]))
            entry.end = number, len(token.string) - token.end()
            if (size := size + len(token[0])) > MAX_LINE_LENGTH:
                raise ValueError(
                    f"the entry on line {entry.line} is past the limit of {MAX_LINE_LENGTH:,} "
                    "characters."
                )
        elif comment := token["comment"]:
            # The flags above an obsolete entry are its own.
            fuzzy = not comment.startswith("#~") and (fuzzy or bool(_FUZZY.match(comment)))
        else:
            keyword = "msgstr[]" if token["form"] else token["keyword"]
            if not keyword or (last and not pieces):
                raise _syntax_error(number, token[0])
            if last:
                entry.strings[key], pieces = "".join(pieces), []
            if last in ("msgstr", "msgstr[]", "domain") and None in _FOLLOWS[keyword]:
                if last != "domain":
                    yield entry
                last = None
            if last not in _FOLLOWS[keyword]:
                raise _syntax_error(number, token[0])
            if last is None:
                entry, fuzzy, size = Entry(number, fuzzy), False, 0
            if keyword.startswith("msgstr") and last != keyword:
                entry.msgstr = number, len(token.string) - token.start("keyword")
            last, key = keyword, int(token["form"]) if token["form"] else keyword
    if last and last != "domain":
        if not (pieces and last.startswith("msgstr")):
            raise ValueError(f"the file is cut short in the entry on line {entry.line}.")
        entry.strings[key] = "".join(pieces)
        yield entry


def quote(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def _tokens(lines: Iterable[Line]) -> Iterator[tuple[int, re.Match]]:
    continued = ""
    for number, line in lines:
        line = line.rstrip("\r\n")
        if line.endswith("\\") and line[0] != "#" and len(continued) < MAX_LINE_LENGTH:
            continued += line[:-1]  # it goes on below, as in C
            continue
        for token in _TOKEN.finditer((continued + line).rstrip()):
            yield number, token
        continued = ""
    if continued:
        raise _syntax_error(number, continued)


def _unescape(escape: re.Match) -> str:
    octal, hexadecimal, letter = escape.groups()
    if letter:
        return _ESCAPED.get(letter, escape[0])
    byte = int(octal, 8) % 256 if octal else int(hexadecimal[-2:], 16)
    return bytes([byte]).decode("ascii", "surrogateescape")


def _syntax_error(number: int, text: str) -> ValueError:
    text = text.strip()
    if "\0" in text:
        return ValueError(f"line {number} holds NUL characters. Try encoding='utf-16'.")
    if text.startswith('"') and not text[1:].endswith('"'):
        return ValueError(f"the string on line {number} is not closed. Is the file cut short?")
    return ValueError(
        f"not a gettext catalogue, or one that is cut short: line {number} has {brief(text)} out "
        "of place."
    )
