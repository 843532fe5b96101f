"""The vectors and dictionaries on which most published figures were measured."""

import gzip
import os
import re
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal

from tqdm.auto import trange

from .._core.spaces import EmbeddingSpace
from .._utils.caches import cache_folder
from .._utils.streams import MAX_LINE_LENGTH
from .._utils.validation import brief, check_integer, check_option
from ..io import read_dictionary, read_embeddings
from ._download import load_cached

_PUBLISHER = "https://dl.fbaipublicfiles.com"
_FASTTEXT_FILES = {
    "wiki": "fasttext/vectors-wiki/wiki.{}.vec",
    "crawl": "fasttext/vectors-crawl/cc.{}.300.vec.gz",
}
_MUSE_ENDINGS = {"train": ".0-5000.txt", "test": ".5000-6500.txt", "full": ".txt"}
_LONGEST_HEADER = 100  # bytes, for two numbers


def fetch_fasttext(
    language: str,
    *,
    corpus: Literal["wiki", "crawl"] = "wiki",
    max_words: int | None = 200_000,
    data_home: str | os.PathLike | None = None,
    download_if_missing: bool = True,
    n_retries: int = 3,
    delay: float = 1.0,
    progress: bool = True,
    base_url: str = _PUBLISHER,
) -> EmbeddingSpace:
    """Load fastText's published 300-dimensional vectors, downloading them if need be.

    The vectors are under the Creative Commons Attribution-ShareAlike 3.0 licence. Their authors
    ask to be cited: Bojanowski et al. (2017), *Enriching Word Vectors with Subword Information*,
    for ``"wiki"``, and Grave et al. (2018), *Learning Word Vectors for 157 Languages*, for
    ``"crawl"``.

    Parameters
    ----------
    language : str
        Wikipedia's code for the language, such as ``"en"`` or ``"oc"``.
    corpus : {"wiki", "crawl"}, default="wiki"
        Vectors trained on Wikipedia, which MUSE uses, or on Common Crawl and Wikipedia.
    max_words : int or None, default=200_000
        Download only this many of the most frequent words. ``None`` takes all, often gigabytes.
    data_home : str or path-like, optional
        The cache, as for :func:`sklearn.datasets.get_data_home`.
    download_if_missing : bool, default=True
        If ``False``, raise ``OSError`` rather than download.
    n_retries : int, default=3
        How often to try again after a network error.
    delay : float, default=1.0
        Seconds between tries.
    progress : bool, default=True
        Show a progress bar while downloading.
    base_url : str, optional
        A mirror to use in place of the publisher's host.

    Returns
    -------
    EmbeddingSpace
        Most frequent word first. Bytes that are not UTF-8 become U+FFFD.

    Examples
    --------
    >>> from skprocrustes.datasets import fetch_fasttext
    >>> french = fetch_fasttext("fr", max_words=50_000)  # doctest: +SKIP
    """
    _check_language(language, "language")
    check_option(corpus, "corpus", _FASTTEXT_FILES)
    if max_words is not None:
        check_integer(max_words, "max_words", 1)
    path = _cached_vectors(cache_folder(data_home), f"{corpus}.{language}", max_words)
    url = f"{base_url.rstrip('/')}/{_FASTTEXT_FILES[corpus].format(language)}"
    copy = partial(_copy_vectors, url=url, max_words=max_words, progress=progress)
    parse = partial(read_embeddings, max_words=max_words, errors="replace")
    return load_cached(path, url, copy, parse, download_if_missing, n_retries, delay)


def fetch_muse_dictionary(
    source: str,
    target: str,
    split: Literal["train", "test", "full"] = "train",
    *,
    data_home: str | os.PathLike | None = None,
    download_if_missing: bool = True,
    n_retries: int = 3,
    delay: float = 1.0,
    base_url: str = _PUBLISHER,
) -> tuple[list[str], list[list[str]]]:
    """Load one of MUSE's published dictionaries, downloading it if need be.

    MUSE is under the Creative Commons Attribution-NonCommercial 4.0 licence, so these lists are
    **not for commercial use**. They come from Conneau et al. (2017), *Word Translation Without
    Parallel Data*.

    Parameters
    ----------
    source, target : str
        Language codes. There are lists to and from ``"en"`` for over 40 languages, and between
        any two of ``"de"``, ``"es"``, ``"fr"``, ``"it"`` and ``"pt"``.
    split : {"train", "test", "full"}, default="train"
        5,000 source words, 1,500 others, or the whole list, which holds both.
    data_home : str or path-like, optional
        As for :func:`fetch_fasttext`, like the remaining parameters.
    download_if_missing : bool, default=True
        Whether the network may be used.
    n_retries : int, default=3
        Tries after the first.
    delay : float, default=1.0
        The wait before each, in seconds.
    base_url : str, optional
        The address of a mirror.

    Returns
    -------
    words : list of str
        The source words.
    translations : list of list of str
        Each word's translations.

    Examples
    --------
    >>> from skprocrustes.datasets import fetch_muse_dictionary
    >>> words, translations = fetch_muse_dictionary("en", "fr", "test")  # doctest: +SKIP
    """
    _check_language(source, "source")
    _check_language(target, "target")
    check_option(split, "split", _MUSE_ENDINGS)
    path = cache_folder(data_home) / f"{source}-{target}{_MUSE_ENDINGS[split]}"
    url = f"{base_url.rstrip('/')}/arrival/dictionaries/{path.name}"
    parse: Any = partial(read_dictionary, delimiter=" ", header=False, comments=False, split=False)
    return load_cached(path, url, _copy_pairs, parse, download_if_missing, n_retries, delay)


def _check_language(code: Any, name: str) -> None:
    if not (isinstance(code, str) and re.fullmatch("[a-z]{2,}([_-][a-z]+)*", code)):
        raise ValueError(
            f"{name} must be a lower-case language code such as 'fr', got {brief(code)}."
        )


def _cached_vectors(folder: Path, stem: str, max_words: int | None) -> Path:
    """Return a cached file that is long enough, or else the name for a new one."""
    for path in folder.glob(f"{stem}.*.vec"):
        size = path.suffixes[-2][1:]
        if size == "all" or (max_words and size.isdigit() and int(size) >= max_words):
            return path
    return folder / f"{stem}.{max_words or 'all'}.vec"


def _copy_vectors(
    response: Any, file: IO[bytes], url: str, max_words: int | None, progress: bool
) -> None:
    stream = gzip.GzipFile(fileobj=response) if url.endswith(".gz") else response
    header = re.fullmatch(rb"(\d+) (\d+)\s+", stream.readline(_LONGEST_HEADER))
    if not header:
        raise OSError("what came is not a vector file")
    n_rows = min(int(header[1]), max_words or int(header[1]))
    file.write(b"%d %b\n" % (n_rows, header[2]))
    label = f"{url.rpartition('/')[2]} (CC BY-SA 3.0)"
    for row in trange(n_rows, desc=label, unit=" words", disable=not progress):
        line = stream.readline(MAX_LINE_LENGTH)
        if not line.endswith(b"\n"):
            raise EOFError(f"the download broke off after {row} of {n_rows} words")
        file.write(line)


def _copy_pairs(response: Any, file: IO[bytes]) -> None:
    # MUSE's own evaluation passes over lines that hold less than a pair.
    pairs = [line for line in response.read().splitlines(keepends=True) if len(line.split()) > 1]
    if not pairs:
        raise OSError("what came is not a dictionary")
    file.writelines(pairs)
