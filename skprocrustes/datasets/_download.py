"""Download into a cache, with retries."""

import time
import warnings
import zlib
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import IO, Any, TypeVar
from urllib.error import HTTPError
from urllib.request import urlopen

from .._utils.atomic import all_or_none, atomic_write
from .._utils.validation import check_integer, check_number

T = TypeVar("T")

_TIMEOUT = 60  # seconds of silence
_NO_SUCH_FILE = (403, 404)  # object stores answer 403 to those who may not list their files


def load_cached(
    path: Path,
    url: str,
    copy: Callable[[Any, IO[bytes]], None],
    parse: Callable[[Path], T],
    download_if_missing: bool,
    n_retries: int,
    delay: float,
) -> T:
    """Return `parse(path)`. A missing file is first filled by `copy(response, file)`."""
    check_integer(n_retries, "n_retries", 0)
    check_number(delay, "delay", 0)
    if path.exists():
        try:
            return parse(path)
        except ValueError as error:
            raise ValueError(f"{error} Or delete this cached file to download it again.") from None
    if not download_if_missing:
        raise OSError(f"{path} is not there, and download_if_missing is False.")
    while True:
        try:
            return _download(path, url, copy, parse)
        except (EOFError, HTTPException, OSError, zlib.error) as error:
            if isinstance(error, HTTPError):
                error.close()
                if error.code in _NO_SUCH_FILE:
                    raise ValueError(
                        f"There is no {url} (HTTP {error.code}). Check the language codes."
                    ) from None
            if not n_retries:
                raise OSError(f"Could not download {url}: {error}") from error
            warnings.warn(f"Retrying {url}: {error}", stacklevel=3)
            time.sleep(delay)
            n_retries -= 1


def _download(path: Path, url: str, copy: Callable, parse: Callable[[Path], T]) -> T:
    """Only a file that parses gets into the cache."""
    with all_or_none() as drafts:
        with urlopen(url, timeout=_TIMEOUT) as response, atomic_write(path) as file:
            if response.headers.get_content_type() == "text/html":
                raise OSError("a web page came instead, perhaps a network's login page")
            copy(response, file)
        draft = next(reversed(drafts))
        try:
            return parse(draft)
        except ValueError as error:
            raise OSError(str(error).removeprefix(f"{draft}: ")) from None
