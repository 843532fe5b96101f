"""Rows of word2vec's text and binary formats, each as a word and the bytes of its float32s."""

import re
import reprlib
import struct
from collections.abc import Iterator
from itertools import chain, count, takewhile
from typing import Any

import numpy as np
import orjson

from .._utils.streams import decode_word, numbered_lines, read_through

MAX_WIDTH = 65_536
FLOAT32 = np.dtype("<f4")

Rows = Iterator[tuple[str, bytes]]

_HEADER = re.compile(r"[ \t]*([0-9]{1,30})[ \t]+([0-9]{1,30})\s*")
_GAP = re.compile("[ \t]+")  # str.split() would also cut at the Unicode spaces inside tokens
_AS_JSON = bytes.maketrans(b" ,tf", b",???")  # a decimal comma, true and false must not parse
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def is_binary(head: bytes, suffix: str) -> bool:
    """Tell the two formats apart by their first bytes, since both go by many names."""
    first, _, rest = head.partition(b"\n")
    header = _HEADER.fullmatch(first.decode("latin-1"))
    if not header:
        return False
    row = rest.lstrip().partition(b"\n")[0].decode("latin-1").strip()
    if _count_numbers(_GAP.split(row)) >= int(header[2]):
        return False
    return suffix == ".bin" or bool(_CONTROL_BYTE.search(rest))


def read_text(stream: Any, encoding: str, errors: str) -> tuple[int | None, Rows]:
    """Return the row count in the header, if there is one, and the rows."""
    lines = (
        (number, content)
        for number, line in numbered_lines(stream, encoding, errors)
        if (content := line.rstrip(" \t\n"))
    )
    number, first = next(lines, (0, ""))
    if not first:
        raise ValueError("the file is empty.")
    if header := _HEADER.fullmatch(first):
        return int(header[1]), _text_rows(lines, check_width(int(header[2])))
    width = _count_numbers(_GAP.split(first.split("\t", 1)[-1]), has_word="\t" not in first)
    if not width:
        raise ValueError(
            f"line {number} ({reprlib.repr(first)}) is neither a header, such as '200000 300', nor "
            "a word and its numbers. Remove any title, part the numbers with spaces or tabs, and "
            "write them with a decimal point."
        )
    return None, _text_rows(chain([(number, first)], lines), check_width(width))


def read_binary(stream: Any, encoding: str, errors: str) -> tuple[int, Rows]:
    """Return the row count in the header, and the rows."""
    n_rows, width = map(int, stream.readline().split())
    return n_rows, _binary_rows(stream, n_rows, check_width(width), encoding, errors)


def check_width(width: int) -> int:
    if not 1 <= width <= MAX_WIDTH:
        raise ValueError(f"the vectors have {width:,} dimensions; the limit is 1 to {MAX_WIDTH:,}.")
    return width


def _text_rows(lines: Iterator[tuple[int, str]], width: int) -> Rows:
    pack = struct.Struct(f"<{width}f").pack
    for number, line in lines:
        word, _, numbers = line.partition(" ")
        # A plain row is a JSON array but for its commas, and orjson outruns NumPy's parsers.
        try:
            vector = pack(*orjson.loads(b"[%b]" % numbers.encode().translate(_AS_JSON)))
        except (OverflowError, ValueError, struct.error):
            vector = b""
        if vector and "\t" not in word:
            yield word, vector
        else:
            yield _irregular_row(line, number, width)


def _irregular_row(line: str, number: int, width: int) -> tuple[str, bytes]:
    """Read a row with a phrase, tabs, padding or numbers such as ".5", or say what is wrong."""
    word, tab, rest = line.partition("\t")
    tokens = [word.strip(" "), *_GAP.split(rest.strip(" \t"))] if tab else _GAP.split(line)
    if not tokens[0] and len(tokens) > width + 1:  # the row is indented
        del tokens[0]
    label, values = tokens[:-width], tokens[-width:]
    try:
        with np.errstate(over="ignore"):
            vector = np.array(values, dtype=FLOAT32)
    except ValueError:
        vector = None
    too_long = len(label) > 1 and (tab or _ends_in_a_value(label, values))
    if vector is None or not label or too_long:
        found = _count_numbers(tokens)
        raise ValueError(
            f"line {number} ({reprlib.repr(line)}) ends in {found} numbers after "
            f"{reprlib.repr(tokens[-found - 1])}, but the first line calls for {width}. Mend or "
            "remove it. If its word is a phrase that ends in a number, put a tab after the phrase."
        )
    if not np.isfinite(vector).all():
        raise ValueError(
            f"line {number} holds NaN, infinity or a number too large for float32. Mend or remove "
            "the line."
        )
    return " ".join(label), vector.tobytes()


def _ends_in_a_value(label: list[str], values: list[str]) -> bool:
    """Tell a row with a number too many from a phrase such as "route 66" before decimals."""
    if not _is_number(label[-1]):
        return False
    whole = label[-1].isdigit() and label[-1] != "0"
    return not (whole and all("." in value for value in values))


def _count_numbers(tokens: list[str], has_word: bool = True) -> int:
    return sum(1 for _ in takewhile(_is_number, reversed(tokens[has_word:])))


def _is_number(token: str) -> bool:
    try:
        float(token)
    except ValueError:
        return False
    return True


def _binary_rows(stream: Any, n_rows: int, width: int, encoding: str, errors: str) -> Rows:
    size = width * FLOAT32.itemsize
    for row in count(1):
        word = read_through(stream, b" ").lstrip(b"\n")  # some tools end each row with a newline
        if not word and row > n_rows:
            return
        vector = stream.read(size)
        if len(vector) < size:
            raise ValueError(
                f"the binary file is cut short in row {row}, and its header promises {n_rows:,}. "
                f"Download it again, or pass max_words={row - 1} for the rows that are whole."
            )
        yield decode_word(word[:-1], row, encoding, errors), vector
