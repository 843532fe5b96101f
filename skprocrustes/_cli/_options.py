"""Options that several commands share, and the types of their values."""

import codecs
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

_HEADERS: dict[str, bool | str] = {"auto": "auto", "yes": True, "no": False}
_HEADERS |= {"true": True, "false": False}


def path(text: str) -> Path:
    return Path(text).expanduser()


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"must be a whole number from 1, got {text!r}")
    return int(text)


def encoding(text: str) -> str:
    try:
        "a".encode(text)
    except LookupError:
        raise ArgumentTypeError(f"{text!r} is not a known text encoding") from None
    return text


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _errors(text: str) -> str:
    try:
        codecs.lookup_error(text)
    except LookupError:
        raise ArgumentTypeError(f"must be strict, replace or the like, got {text!r}") from None
    return text


def _header(text: str) -> bool | str:
    if text.lower() not in _HEADERS:
        raise ArgumentTypeError(f"must be auto, yes or no, got {text!r}")
    return _HEADERS[text.lower()]


def _columns(text: str) -> list[int | str]:
    return [int(name) if name.isdecimal() else name for name in names(text)]


def add_reading_options(parser: ArgumentParser, tables: bool = True, words: bool = True) -> None:
    """`tables` adds what any table needs, and `words` what only a word list does."""
    add = parser.add_argument_group("reading files").add_argument
    add("--encoding", type=encoding, default="utf-8", help="of text input (default: utf-8)")
    add("--errors", type=_errors, default="strict", help="for bad bytes: strict, replace, ignore")
    if tables:
        add("--header", type=_header, default="auto", help="does a row name the columns? yes, no")
        add("--columns", type=_columns, metavar="A,B", help="a table's columns, counted from 0")
    if tables and words:
        add(
            "--delimiter",
            type=lambda text: text.replace(r"\t", "\t"),
            help=r"between a dictionary's cells; '\t' is a tab",
        )


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=path, metavar="MODEL")
    add_device(parser)


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument("--device", default="cpu", help="where to search: cpu (default), cuda")


def add_scoring_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--unknown",
        choices=["wrong", "ignore"],
        default="wrong",
        help="count test words outside the vocabularies as wrong (default), or leave them out "
        "as published figures do",
    )


def add_dictionary_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=path,
        metavar="FILE",
        help="tab-separated, or .csv for spreadsheets (default: standard output)",
    )
