"""Options that several commands share, and the types of their values."""

import codecs
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

_HEADERS: dict[str, bool | str] = {"auto": "auto", "yes": True, "no": False}
_HEADERS |= {"true": True, "false": False}


def path(text: str) -> Path:
    return Path(text).expanduser()


def dictionary_path(text: str) -> Path:
    from ..io import dictionary_format

    try:
        dictionary_format(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error).rstrip(".")) from None
    return path(text)


def report_path(text: str) -> Path:
    from .._utils.streams import format_suffix
    from .._utils.tables.writer import TABLE_SUFFIXES

    if format_suffix(text) not in TABLE_SUFFIXES:
        raise ArgumentTypeError(f"must end in .tsv, .csv or .xlsx, got {text!r}")
    return path(text)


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


def header(text: str) -> bool | str:
    if text.lower() not in _HEADERS:
        raise ArgumentTypeError(f"must be auto, yes or no, got {text!r}")
    return _HEADERS[text.lower()]


def columns(text: str) -> list[int | str]:
    return [int(name) if name.isdecimal() else name for name in names(text)]


def _yes_or_no(text: str) -> bool:
    if not isinstance(answer := _HEADERS.get(text.lower()), bool):
        raise ArgumentTypeError(f"must be yes or no, got {text!r}")
    return answer


def _word_column(text: str) -> int | str:
    return False if text == "no" else int(text) if text.isdecimal() else text


def add_reading_options(
    parser: ArgumentParser,
    tables: bool = True,
    words: bool = True,
    vectors: bool = True,
    in_place: bool = True,
) -> None:
    """`tables` adds what any table needs, `words` what a word list does, `vectors` the rest."""
    add = parser.add_argument_group("reading files").add_argument
    add("--encoding", type=encoding, default="utf-8", help="of text input (default: utf-8)")
    add("--errors", type=_errors, default="strict", help="for bad bytes: strict, replace, ignore")
    if tables:
        add("--header", type=header, default="auto", help="does a row name the columns? yes, no")
        add("--columns", type=columns, metavar="A,B", help="a table's columns, counted from 0")
        add("--sheet", metavar="NAME", help="in a workbook that has several")
        add("--languages", type=names, metavar="A,B", help="the source and target, such as fr,en")
    if words:
        add(
            "--delimiter",
            type=lambda text: text.replace(r"\t", "\t"),
            help=r"between a dictionary's cells; '\t' is a tab",
        )
        add("--comments", type=_yes_or_no, help="does # start a dictionary's comments? yes, no")
    if vectors:
        add("--word-column", type=_word_column, metavar="A", help="in a table of vectors, or no")
        add("--vector-columns", type=columns, metavar="A,B", help="in a table of vectors")
        add("--vector-header", type=header, default="auto", help="as --header, for vectors")
    if vectors and in_place:
        add("--in-place", action="store_true", help="map .npy files without copying them")


def add_text_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        type=path,
        nargs="+",
        metavar="FILE",
        help=".tmx, .xlf, .po, .mo, .xlsx, .csv, .tsv, a folder, or two line-aligned files",
    )
    add_reading_options(parser, words=False, vectors=False)


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=path, metavar="MODEL")
    add_device(parser)


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument("--device", default="cpu", help="where to search: cpu (default), cuda")


def add_encoder(parser: ArgumentParser, purpose: str) -> None:
    example = "a folder, or a name such as sentence-transformers/LaBSE"
    parser.add_argument("--encoder", metavar="NAME", help=f"{purpose}: {example}")


def add_direction(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--from", dest="origin", metavar="LANGUAGE", help="a name, a position, source or target")
    add("--to", dest="goal", metavar="LANGUAGE", help="likewise (default: the target, or source)")
    add("--reverse", action="store_true", help="from the target into the source")


def add_guess(parser: ArgumentParser) -> None:
    parser.add_argument("--guess", action="store_true", help="answer unknown words and phrases too")


def add_scoring_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--unknown",
        choices=["wrong", "ignore"],
        default="wrong",
        help="count test words outside the vocabularies as wrong (default), or leave them out "
        "as published figures do",
    )


def add_dictionary_output(parser: ArgumentParser, languages: bool = True) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=dictionary_path,
        metavar="FILE",
        help=".tbx, .xlsx, .csv, or else tab-separated (default: standard output)",
    )
    if languages:
        parser.add_argument(
            "--languages", type=names, metavar="A,B", help="for .tbx, such as en,fr"
        )
