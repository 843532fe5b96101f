"""Download into a cache, with retries."""

import os
import time
import warnings
import zlib
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import IO, Any
from urllib.error import HTTPError
from urllib.request import urlopen

from sklearn.datasets import get_data_home

from .._utils.atomic import atomic_write
from .._utils.validation import check_integer, check_number

_TIMEOUT = 60  # seconds of silence
_NO_SUCH_FILE = (403, 404)  # object stores answer 403 to those who may not list their files


def cache_folder(data_home: str | os.PathLike | None) -> Path:
    folder = Path(get_data_home(data_home), "skprocrustes")
    folder.mkdir(exist_ok=True)
    return folder


def ensure_cached(
    path: Path,
    url: str,
    copy: Callable[[Any, IO[bytes]], None],
    download_if_missing: bool,
    n_retries: int,
    delay: float,
) -> None:
    """Unless ``path`` exists, fill it by ``copy(response, file)``, which raises if cut short."""
    check_integer(n_retries, "n_retries", 0)
    check_number(delay, "delay", 0)
    if path.exists():
        return
    if not download_if_missing:
        raise OSError(f"{path} is not there, and download_if_missing is False.")
    for retries_left in range(n_retries, -1, -1):
        try:
            with urlopen(url, timeout=_TIMEOUT) as response, atomic_write(path) as file:
                if response.headers.get_content_type() == "text/html":
                    raise OSError("a web page came instead, perhaps a network's login page")
                copy(response, file)
            return
        except (EOFError, HTTPException, OSError, zlib.error) as error:
            if isinstance(error, HTTPError):
                error.close()
                if error.code in _NO_SUCH_FILE:
                    raise ValueError(
                        f"There is no {url} (HTTP {error.code}). Check the language codes."
                    ) from None
            if not retries_left:
                raise OSError(f"Could not download {url}: {error}") from error
            warnings.warn(f"Retrying {url}: {error}", stacklevel=3)
            time.sleep(delay)
