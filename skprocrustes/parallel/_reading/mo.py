"""Read sentence pairs from a compiled gettext catalogue."""

import struct
from collections.abc import Iterator
from typing import Any

import polib

from ..._utils.signatures import refuse_other_formats
from ..._utils.streams import open_input
from .po import catalogue_segments, charset_in, refuse_by_folder
from .po_syntax import Entry
from .segments import FilePath, Reading, Segments

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_BYTES = "latin-1"  # polib decodes strictly, so it is given an encoding that keeps every byte
_N_SYSTEM_DEPENDENT = 28  # where revision 0.1 of the format counts those messages


def mo_segments(path: FilePath, reading: Reading) -> Segments:
    refuse_by_folder(path, reading)
    with open_input(path) as stream:
        if not (order := _BYTE_ORDERS.get(stream.peek()[:4])):
            refuse_other_formats(stream.peek(), ".mo")
            raise ValueError(
                "this is not a compiled gettext catalogue. If it is text, name it .po."
            )
        content = stream.read()
        n_unread = _check_tables(content, order)
        catalogue = polib.mofile(content, encoding=_BYTES)
        header = "".join(f"{name}: {value}\n" for name, value in catalogue.metadata.items())
        charset = charset_in(header) or reading.encoding
        entries = _entries(catalogue, header, charset)
        yield from catalogue_segments(path, entries, charset, reading)
        yield from (("", "", "") for _ in range(n_unread))


def _check_tables(content: bytes, order: str) -> int:
    """Refuse a file that is cut short, of which polib would give cut strings.

    Returns the number of messages with a macro such as <PRIu64>, which polib does not read.
    """
    try:
        revision, size, *tables = struct.unpack_from(f"{order}4I", content, 4)
        places = [
            n for at in tables for n in struct.unpack_from(f"{order}{2 * size}I", content, at)
        ]
        lengths, starts = places[::2], places[1::2]
        has_more = revision & 0xFFFF and min(tables) > _N_SYSTEM_DEPENDENT
        n_more = struct.unpack_from(f"{order}I", content, _N_SYSTEM_DEPENDENT)[0] if has_more else 0
        ends = map(sum, zip(starts, lengths, strict=True))
        if max([sum(lengths), n_more, *ends]) < len(content):  # a NUL follows each string
            return n_more
    except struct.error:
        pass
    raise ValueError("the file is cut short or damaged. Copy or compile it again.")


def _entries(catalogue: Any, header: str, charset: str) -> Iterator[Entry]:
    """Give the entries as the parser of PO files does, with their numbers in place of lines."""
    yield Entry(0, False, {"msgid": "", "msgstr": header})
    for number, entry in enumerate(catalogue, 1):
        strings = {"msgctxt": entry.msgctxt or "", "msgid": entry.msgid, "msgstr": entry.msgstr}
        if entry.msgid_plural:
            strings |= {"msgid_plural": entry.msgid_plural, **entry.msgstr_plural}
        for key, text in strings.items():
            strings[key] = text.encode(_BYTES).decode(charset, "surrogateescape")
        yield Entry(number, False, dict(strings.items()))
