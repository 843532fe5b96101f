"""What the editors of PO and XLIFF files share: a file's text, and changes to it."""

import codecs
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from ..._utils.streams import open_input
from .segments import FilePath

MAX_SIZE = 500_000_000  # bytes; a file that is edited is held in memory


class Edit(NamedTuple):
    start: int
    stop: int
    text: str


class Blanks(Protocol):
    """A file, and its entries that have no translation. A plural has several sources."""

    sources: list[list[str]]
    text: str
    encoding: str

    def accepts(self, entry: int, source: str, draft: str) -> bool: ...

    def edits(self, drafts: dict[int, list[str]]) -> Iterable[Edit]: ...


def read_exactly(path: FilePath, encoding: str) -> tuple[str, str]:
    """Return a file's text with any byte-order mark, and an encoding that gives the same bytes."""
    with open_input(path) as stream:
        data = stream.read(MAX_SIZE + 1)
        if len(data) > MAX_SIZE:
            raise ValueError(f"the file is past the limit of {MAX_SIZE:,} bytes. Split it.")
        name = codecs.lookup(encoding).name
        if name == "utf-16":
            name += "-be" if data.startswith(codecs.BOM_UTF16_BE) else "-le"
        name = name.removesuffix("-sig")
        text = data.decode(name, "surrogateescape")
        if text.encode(name, "surrogateescape") != data:
            raise ValueError(f"{name} cannot write this file back as it is. Convert it to UTF-8.")
    return text, name


def newline_in(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n" if "\n" in text or "\r" not in text else "\r"


def edited(blanks: Blanks, drafts: dict[int, list[str]]) -> bytes:
    parts: list[str] = []
    reach = 0
    for start, stop, text in sorted(blanks.edits(drafts)):
        parts += blanks.text[reach:start], text
        reach = stop
    return "".join([*parts, blanks.text[reach:]]).encode(blanks.encoding, "surrogateescape")
