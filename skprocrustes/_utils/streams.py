"""Open plain or compressed files, and read their lines."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .atomic import atomic_write
from .signatures import refuse_other_formats

MAX_LINE_LENGTH = 2_000_000  # characters: the widest vector allowed, at 30 to a number
PEEKED_BYTES = 2**16  # how much of a file `peek` shows, to tell its format by

Line = tuple[int, str]  # with its number, from 1

_COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": partial(gzip.open, compresslevel=6),  # 9 takes far longer, and saves next to nothing
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def is_compressed(path: str | os.PathLike) -> bool:
    return Path(path).suffix.lower() in _COMPRESSORS


def format_suffix(path: str | os.PathLike) -> str:
    """Return ".vec" for "en.vec" and for "en.VEC.gz"."""
    return Path(Path(path).stem if is_compressed(path) else path).suffix.lower()


@contextmanager
def open_input(path: str | os.PathLike) -> Iterator[Any]:
    """Yield a file's uncompressed bytes, and put its name before any complaint about them."""
    opener = _COMPRESSORS.get(Path(path).suffix.lower(), partial(open, buffering=0))
    with io.BufferedReader(opener(Path(path).expanduser(), "rb"), PEEKED_BYTES) as stream:
        try:
            yield stream
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            if getattr(error, "errno", None):  # the system failed, not the file
                raise
            raise ValueError(
                f"{path}: the file is cut short, damaged or wrongly named ({error}). Copy or "
                "download it again."
            ) from None


@contextmanager
def open_lines(path: str | os.PathLike, encoding: str, errors: str) -> Iterator[Iterator[Line]]:
    """Yield the lines of a text. Where LF ends them, a lone CR stays inside its line."""
    with open_input(path) as stream:
        refuse_other_formats(stream.peek(), format_suffix(path))
        yield numbered_lines(stream, encoding, errors, newline_of(stream))


def newline_of(stream: Any) -> str | None:
    """Return "\\n", unless the file has no line end but CR, as old Macs write it."""
    return "\n" if b"\n" in stream.peek().rstrip(b"\r\n\0") else None


@contextmanager
def unpacked(stream: Any, path: str | os.PathLike) -> Iterator[str]:
    """Yield the name of an uncompressed file, for libraries that read straight from the disk."""
    if not is_compressed(path):
        yield str(Path(path).expanduser().absolute())
        return
    with TemporaryDirectory() as folder:
        stream.seek(0)
        with open(plain := os.path.join(folder, "unpacked"), "wb") as file:
            shutil.copyfileobj(stream, file)
        yield plain


@contextmanager
def open_output(path: str | os.PathLike) -> Iterator[Any]:
    """Write bytes atomically, compressed as the name says."""
    with atomic_write(path) as file:
        if is_compressed(path):
            with _COMPRESSORS[Path(path).suffix.lower()](file, "wb") as stream:
                yield _ForwardOnly(stream)
        else:
            yield file


class _ForwardOnly(io.RawIOBase):
    """gzip's writer claims that it can seek, and zipfile would believe it."""

    def __init__(self, stream: Any) -> None:
        self.write = stream.write  # type: ignore[method-assign]

    def writable(self) -> bool:
        return True


def numbered_lines(
    stream: Any, encoding: str, errors: str, newline: str | None = None
) -> Iterator[Line]:
    """Yield each line and its number. Only CR and LF end a line: tokens hold other breaks."""
    number = 0
    with io.TextIOWrapper(stream, encoding=encoding, errors=errors, newline=newline) as text:
        try:
            for number, line in enumerate(iter(partial(text.readline, MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise ValueError(
                        f"line {number} is past the limit of {MAX_LINE_LENGTH:,} characters. "
                        "Each entry must have a line of its own."
                    )
                yield number, line if number > 1 else line.removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            # The decoder works a block ahead of the lines.
            number += len((error.object[: error.start] + b".").splitlines())
            raise _undecodable(f"line {number}", encoding, error) from None


def read_through(stream: Any, end: bytes) -> bytes:
    """Read a word of a binary file, with the byte that ends it if the file gets that far."""
    word = bytearray()
    while not word.endswith(end) and (byte := stream.read(1)):
        word += byte
        if len(word) > MAX_LINE_LENGTH:
            raise EOFError(f"a word runs past {MAX_LINE_LENGTH:,} bytes")
    return bytes(word)


def decode_word(word: bytes, row: int, encoding: str, errors: str) -> str:
    try:
        return word.decode(encoding, errors)
    except UnicodeDecodeError as error:
        raise _undecodable(f"the word in row {row}", encoding, error) from None


def _undecodable(place: str, encoding: str, error: UnicodeDecodeError) -> ValueError:
    return ValueError(
        f"{place} is not {encoding} text (byte 0x{error.object[error.start]:02x}). Pass the file's "
        "encoding, such as encoding='cp1252', 'latin-1' or 'utf-16', or else errors='replace'."
    )
