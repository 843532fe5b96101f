"""Results go to standard output. Progress, warnings and errors go to standard error."""

import io
import json
import re
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from .._utils.tables.cells import quote

# The library's advice names parameters, as in `columns=(0, 1)`. These have a flag.
_PARAMETER = re.compile(
    r"""\b(encoding|errors|header|columns|delimiter|phrase_separator|max_words|max_length|seed
    |languages|device|comments|sheet|analyzer|parser|language|min_count
    |word_column|vector_columns|vector_header|in_place)=('[^']*'|"[^"]*"|\([^)]*\)|\w+)""",
    re.VERBOSE,
)
# What a terminal obeys or hides: control characters, and those that reorder a line.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_CELL_END = re.compile("[\t\r\n]")


def use_utf8() -> None:
    """Results are UTF-8 like the files, where Windows or the locale would choose otherwise."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def _escape(text: str, characters: re.Pattern) -> str:
    return characters.sub(lambda match: ascii(match[0])[1:-1], text)


def _for_output(text: str) -> str:
    """A program gets the text as it is, but for what would shift its columns and rows."""
    return _escape(text, _CONTROL if sys.stdout.isatty() else _CELL_END)


def say(message: str) -> None:
    print(_escape(" ".join(message.splitlines()), _CONTROL), file=sys.stderr, flush=True)


def show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    say(f"skprocrustes: warning: {with_flags(str(message))}")


def explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return "out of memory. Try fewer words, with --max-words."
    return with_flags(str(error))


def with_flags(message: str) -> str:
    def as_flag(match: re.Match) -> str:
        name, value = match.groups()
        if value.startswith("("):
            value = value[1:-1].replace(" ", "")
        name = "languages" if name == "analyzer" else name
        if name == "in_place":
            return "--in-place"
        value = {"True": "yes", "False": "no"}.get(value, value)
        return f"--{name.replace('_', '-')} {value}"

    return _PARAMETER.sub(as_flag, message)


def progress(arguments: Namespace, message: str) -> None:
    if not arguments.quiet:
        say(message)


@contextmanager
def computing() -> Iterator[None]:
    """Let Ctrl-C end the process at once, where Python would wait for compiled code to return.

    Nothing is tidied up then, so write no file inside.
    """
    handler = signal.getsignal(signal.SIGINT)
    is_main = threading.current_thread() is threading.main_thread()
    if handler is not signal.default_int_handler or not is_main:  # the caller has other plans
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def print_row(cells: Iterable[Any]) -> None:
    texts = ("" if c is None else f"{c:.6g}" if isinstance(c, float) else str(c) for c in cells)
    print(*(quote(_for_output(text)) for text in texts), sep="\t")


def print_report(arguments: Namespace, report: dict[str, Any]) -> None:
    """Print named figures. Floats among them are shares."""
    if arguments.json:
        print_json(report)
        return
    for name, value in report.items():
        shown = f"{value:.2%}" if isinstance(value, float) else _for_output(str(value))
        print(f"{name.replace('_', ' '):15}{shown}")
