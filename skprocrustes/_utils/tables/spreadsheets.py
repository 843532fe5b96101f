"""Keep text from being run or altered by the spreadsheet that opens a CSV file."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..validation import brief

# A formula, a truth value, or a number or date in digits. A small whole number keeps its look.
_FORMULA_OR_NUMBER = r"[=+\-@].*|true|false|(?![1-9]\d{0,10}$|0$)\.?\d[\d.,/:%e+-]*"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DIGITS = r"[\d\s.,/:%+-]*+"
_OTHER_VALUE = "|".join(
    [
        rf"(?=.*\d){_DIGITS}{_MONTH}{_DIGITS}",  # mar1, 2-Sep, May 5, 2020
        rf"(?=.*\d)(?!\d+$)[($€£¥₹]*+{_DIGITS}[)$€£¥₹]*+",  # $5, (5), 5 €, 1 1/2
        r"\d[\d:]*+ ?[ap]m|\d[\d:]*+ [ap]|\d+-\d+-\d+t[\d:.]+z?",  # times
        r"#(?:n/a|[a-z/0]+[!?]| .*)",  # an error value, or what would be read back as a comment
        r"[＝＋－＠\t\r].*",  # these start a formula too
    ]
)
_SHIELDED = re.compile(rf"'*+(?:{_FORMULA_OR_NUMBER}|{_OTHER_VALUE})", re.IGNORECASE | re.DOTALL)
# Version 0.1 shielded these alone, so in its files the apostrophe of 'mar1 is the word's own.
_ALWAYS_SHIELDED = re.compile(rf"'*+(?:{_FORMULA_OR_NUMBER})", re.IGNORECASE | re.DOTALL)
_FIRST_HEADERS = "source,target", "source,target,confidence"


def shield(text: str) -> str:
    """Put the customary apostrophe before text that would not stay text."""
    return f"'{text}" if _SHIELDED.fullmatch(text) else text


def unshield(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _SHIELDED.fullmatch(cell) else cell


def is_doubtful(cell: str) -> bool:
    """Whether an apostrophe is a shield today, but was none in the files of version 0.1."""
    return unshield(cell) != cell and not _ALWAYS_SHIELDED.fullmatch(cell)


def unshielder(first_line: str, notes: list[str]) -> Callable[[str], str]:
    """Return what removes the shields from the cells of a dictionary that starts so."""
    if first_line.rstrip() not in _FIRST_HEADERS:
        return unshield
    noted = False

    def unshield_if_sure(cell: str) -> str:
        nonlocal noted
        if not is_doubtful(cell):
            return unshield(cell)
        if not noted:
            noted = True
            notes.append(
                f"kept the apostrophe of words such as {brief(cell)}. If it only guards them from "
                "a spreadsheet, put the names in the header in double quotes."
            )
        return cell

    return unshield_if_sure


def csv_bytes(rows: Iterable[Sequence[Any]], quote_all: bool = False) -> bytes:
    """Render rows as CSV. A file starts with `codecs.BOM_UTF8`, or Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    return text.getvalue().encode()
