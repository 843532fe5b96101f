"""Parse sentences with spaCy, and keep the parses on disk."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import orjson

from ..._utils.caches import cache_folder
from .._reading.conllu import Parse

_SENTENCES_AT_ONCE = 2000  # an interrupted fit loses no more
_BATCH = 256  # spaCy's 1,000 is no faster, and takes more memory
_TABLE = "CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, parse BLOB)"
# A cache only saves time, so whatever is wrong with it, the sentences are parsed again.
_FAULTS = OSError, sqlite3.Error, zlib.error


def parse(pipeline: Any, texts: list[str]) -> Iterator[Parse]:
    for document in pipeline.pipe(texts, batch_size=_BATCH):
        if not (document.has_annotation("DEP") and document.has_annotation("POS")):
            raise ValueError(
                f"The parser for {pipeline.lang!r} gives no dependencies or no parts of speech."
            )
        words: list[tuple] = [
            (w.idx, w.lemma_ or w.text, w.pos_, w.tag_, str(w.morph), w.head.i, w.dep_)
            for w in document
        ]
        yield Parse(*([word[at] for word in words] for at in range(len(Parse._fields))))


def parse_with_cache(pipeline: Any, texts: list[str]) -> Iterator[Parse]:
    """A pipeline is known by its weights, so one that was retrained is never mistaken."""
    weights = hashlib.sha256(pipeline.to_bytes(exclude=["vocab", "tokenizer"])).hexdigest()
    name = f"parses-{pipeline.lang}-{weights[:32]}.sqlite"
    for at in range(0, len(texts), _SENTENCES_AT_ONCE):
        part = texts[at : at + _SENTENCES_AT_ONCE]
        known = _load(name, part)
        missing = [text for text in dict.fromkeys(part) if text not in known]
        new = dict(zip(missing, parse(pipeline, missing), strict=True))
        _store(name, new)
        yield from map((known | new).__getitem__, part)


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def _load(name: str, texts: list[str]) -> dict[str, Parse]:
    found = {}
    with suppress(*_FAULTS), closing(sqlite3.connect(cache_folder() / name)) as cache:
        for text in texts:
            for (stored,) in cache.execute("SELECT parse FROM parses WHERE key = ?", [_key(text)]):
                found[text] = Parse(*orjson.loads(zlib.decompress(stored)))
    return found


def _store(name: str, parses: dict[str, Parse]) -> None:
    rows = [(_key(text), zlib.compress(orjson.dumps(list(one)))) for text, one in parses.items()]
    with suppress(*_FAULTS), closing(sqlite3.connect(cache_folder() / name)) as cache, cache:
        cache.execute(_TABLE)
        cache.executemany("REPLACE INTO parses VALUES (?, ?)", rows)
