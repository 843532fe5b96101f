"""word2vec's text and binary formats, and GloVe's, which is the text with no header."""

import re
import struct
from collections.abc import Iterator
from itertools import chain, count, takewhile
from typing import Any

import numpy as np
import orjson
from sklearn.utils import gen_batches

from .._core.spaces import EmbeddingSpace
from .._utils.streams import Line, decode_word, read_through
from .._utils.validation import brief
from ._numbers import AS_JSON, NUMBER, as_float32, as_text
from ._stored import FLOAT32, StoredRows, check_width, rows_in_block

Rows = Iterator[tuple[str, bytes]]

_HEADER = re.compile(r" *(?!0\t1\s*$)([0-9]{1,30})[ \t]+([0-9]{1,30})\s*")  # pandas writes 0 1
_GAP = re.compile("[ \t]+")  # str.split() would also cut at the Unicode spaces inside tokens
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_BLANK = re.compile("[ \t\r\n]")
_NUMBER = re.compile(NUMBER)
_ENDS_IN_A_FRACTION = re.compile(r"(?:^|[,;])[-+]?\d*+\.\d*+(?:[eE][-+]?\d++)?$")


def has_header(head: list[Line]) -> bool:
    return bool(_HEADER.fullmatch(next((line for _, line in head if line.strip()), "")))


def is_glove(head: list[Line]) -> bool:
    """Whether most lines are a word and then numbers between spaces, unlike a table's."""
    lines = [content for _, line in head if (content := line.rstrip(" \t\n"))]
    n_rows = 0
    for line in lines:
        word, *numbers = _GAP.split(line.lstrip(" "))
        n_rows += bool(
            " " in line.rpartition("\t")[2].strip(" ")
            and _NUMBER.fullmatch(numbers[-1])
            and not [word, *numbers][-2].endswith((",", ";"))
            and not _ENDS_IN_A_FRACTION.search(word)
        )
    return 2 * n_rows >= len(lines)


def is_binary(head: bytes, suffix: str) -> bool:
    """Tell the two formats apart by their first bytes, since both go by many names."""
    first, _, rest = head.partition(b"\n")
    header = _HEADER.fullmatch(first.decode("latin-1"))
    if not header:
        return False
    row = next(filter(bytes.strip, rest.split(b"\n")), b"").decode("latin-1").rstrip()
    if _count_numbers(_GAP.split(row)) >= int(header[2]):
        return False
    return suffix == ".bin" or bool(_CONTROL_BYTE.search(rest))


def read_text(numbered: Iterator[Line]) -> StoredRows:
    lines = ((number, content) for number, line in numbered if (content := line.rstrip(" \t\n")))
    number, first = next(lines, (0, ""))
    if not first:
        raise ValueError("the file is empty.")
    if header := _HEADER.fullmatch(first):
        return StoredRows(_text_rows(lines, check_width(int(header[2]))), int(header[1]))
    width = _count_numbers(_GAP.split(first.split("\t", 1)[-1]), has_word="\t" not in first)
    if not width:
        raise ValueError(
            f"line {number} ({brief(first)}) is neither a header, such as '200000 300', nor "
            "a word and its numbers. Remove any title, and write the numbers with "
            "a decimal point. If it names the columns, pass header=True."
        )
    return StoredRows(_text_rows(chain([(number, first)], lines), check_width(width)))


def read_binary(stream: Any, encoding: str, errors: str) -> StoredRows:
    n_rows, width = map(int, stream.readline().split())
    return StoredRows(_binary_rows(stream, n_rows, check_width(width), encoding, errors), n_rows)


def _text_rows(lines: Iterator[Line], width: int) -> Rows:
    pack = struct.Struct(f"<{width}f").pack
    for number, line in lines:
        word, _, numbers = line.partition(" ")
        try:
            vector = pack(*orjson.loads(b"[%b]" % numbers.encode().translate(AS_JSON)))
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
            f"line {number} ({brief(line)}) ends in {found} numbers after "
            f"{brief(tokens[-found - 1])}, but the first line calls for {width}. Mend or "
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


def encode_words(
    space: EmbeddingSpace, phrase_separator: str | None, encoding: str, errors: str
) -> list[bytes]:
    if " ".encode(encoding) != b" ":
        raise ValueError(
            f"encoding must be a superset of ASCII, such as 'utf-8', not {encoding!r}."
        )
    word_of: dict[bytes, Any] = {}
    for word in space:
        token = str(word)
        token = token if phrase_separator is None else phrase_separator.join(_BLANK.split(token))
        if _BLANK.search(token):
            raise ValueError(
                f"The word {brief(word)} holds a space, tab or line break, which word2vec files "
                "cannot. Write an .npz file, or pass phrase_separator='_'."
            )
        try:
            other = word_of.setdefault(token.encode(encoding, errors), word)
        except UnicodeEncodeError:
            raise ValueError(
                f"The word {brief(word)} cannot be written in {encoding}. Change encoding."
            ) from None
        if other != word:
            raise ValueError(
                f"The words {brief(other)} and {brief(word)} would be written alike. Write an .npz "
                "file, or choose another phrase separator."
            )
    return list(word_of)


def write(
    stream: Any, space: EmbeddingSpace, order: np.ndarray, tokens: list[bytes], binary: bool
) -> None:
    render, width = np.ndarray.tobytes if binary else as_text, check_width(space.vectors.shape[1])
    stream.write(b"%d %d\n" % (len(space), width))
    for batch in gen_batches(len(space), rows_in_block(width * FLOAT32.itemsize)):
        rows = zip(order[batch], as_float32(space.vectors[order[batch]]), strict=True)
        stream.write(b"".join(b"%b %b\n" % (tokens[row], render(vector)) for row, vector in rows))
