"""How words are spelled, in the forms that compare fast."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from anyascii import anyascii
from scipy import sparse

from .._utils.forks import cached_property
from .linalg import unit_rows
from .words import lower

# Saved rerankers rest on these three and on the hashes below, so they must never change.
LONGEST = 24  # letters read of a word, for its n-grams
N_BUCKETS = 2**16  # few enough collisions among the runs of three letters
LATIN_WIDTH = 128  # of `embed_latin`: its cosines are then right to about 0.1
_MIX = np.uint64(0x9E3779B97F4A7C15)  # the multiplier of Fibonacci hashing


def transliterate(word: str) -> str:
    """Write a word in Latin letters without accents, so that names match across scripts."""
    return word if word.isascii() else anyascii(word)


def likeness(left: np.ndarray, right: np.ndarray, scorer: Any) -> np.ndarray:
    """Compare two broadcastable arrays of strings, item by item, with a scorer of RapidFuzz."""
    from rapidfuzz.process import cpdist

    left, right = np.broadcast_arrays(left, right)
    flat = left.ravel().tolist(), right.ravel().tolist()
    return cpdist(*flat, scorer=scorer, dtype=np.float32).reshape(left.shape)


def number_affixes(words: Iterable[str], size: int) -> np.ndarray:
    """Number the words by their first `size` letters, or their last `-size`.

    The first few letters are a stemmer that needs to know no language.
    """
    return _numbered(words, size)[0]


def _numbered(words: Iterable[str], size: int) -> tuple[np.ndarray, dict[str, int]]:
    part, numbers = _affix(size), dict[str, int]()
    return np.array([numbers.setdefault(w[part], len(numbers)) for w in words], np.int32), numbers


def _affix(size: int) -> slice:
    return slice(size) if size > 0 else slice(size, None)


class Spelling:
    """A vocabulary in lower case, with its transliterations and hashed letter n-grams."""

    def __init__(self, words: Sequence[str] | np.ndarray) -> None:
        self.words = list(map(lower, words))
        self.latin = np.array([transliterate(word).lower() for word in self.words], dtype=object)
        self.lengths = np.array([len(word) for word in self.latin], dtype=np.float32)
        self._affixes: dict[int, tuple[np.ndarray, dict[str, int]]] = {}

    def affix(self, size: int) -> np.ndarray:
        """Return `number_affixes` of the words."""
        return self._numbered(size)[0]

    def affix_of(self, words: list[str], size: int) -> np.ndarray:
        """Give any lower-case words the numbers of their affixes here, or -1."""
        part, numbers = _affix(size), self._numbered(size)[1]
        return np.array([numbers.get(word[part], -1) for word in words], np.int32)

    def _numbered(self, size: int) -> tuple[np.ndarray, dict[str, int]]:
        if size not in self._affixes:
            self._affixes[size] = _numbered(self.words, size)
        return self._affixes[size]

    @cached_property
    def grams(self) -> sparse.csr_array:
        """Count hashed runs of one to three letters, as written."""
        return _count_grams(self.words, (1, 2, 3))

    @cached_property
    def latin_grams(self) -> sparse.csr_array:
        """Count hashed runs of two or three letters, transliterated."""
        return _count_grams(self.latin.tolist(), (2, 3))

    @cached_property
    def long_grams(self) -> sparse.csr_array:
        """Count hashed runs of three to five letters, as written."""
        return _count_grams(self.words, (3, 4, 5))

    def embed_latin(self, rows: Any = slice(None)) -> np.ndarray:
        """Give words that are spelled alike similar vectors, by a random projection."""
        return unit_rows(self.latin_grams[rows] @ _random_signs())


@cache
def _random_signs() -> np.ndarray:
    random_bytes = np.random.RandomState(0).bytes(N_BUCKETS * LATIN_WIDTH // 8)
    bits = np.unpackbits(np.frombuffer(random_bytes, "u1"))
    return bits.reshape(N_BUCKETS, LATIN_WIDTH).astype(np.float32) * 2 - 1


def _count_grams(words: list[str], sizes: tuple[int, ...]) -> sparse.csr_array:
    padded = [f" {word[:LONGEST]} " for word in words]
    letters = np.frombuffer("".join(padded).encode("utf-32-le", "surrogatepass"), np.uint32)
    ends = np.cumsum([len(word) for word in padded])
    room = np.repeat(ends, np.diff(ends, prepend=0)) - np.arange(len(letters))
    total, buckets = np.zeros(len(letters), np.uint64), []
    for size in range(1, max(sizes) + 1):
        total = ((total ^ (total >> np.uint64(29))) + np.roll(letters, 1 - size)) * _MIX
        if size in sizes:
            buckets.append((total >> np.uint64(48)).astype(np.int32))
    inside = (room[:, None] >= np.array(sizes)).astype(np.float32)
    parts = inside.ravel(), np.column_stack(buckets).ravel(), np.r_[0, ends * len(sizes)]
    return sparse.csr_array(parts, shape=(len(words), N_BUCKETS))
