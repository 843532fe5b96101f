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
    """Number the words by their first `size` letters, in the order in which they come.

    The first few letters are a stemmer that needs to know no language.
    """
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(word[:size], len(numbers)) for word in words], np.int32)


class Spelling:
    """A vocabulary in lower case, with its transliterations and hashed letter n-grams."""

    def __init__(self, words: Sequence[str] | np.ndarray) -> None:
        self.words = [word.lower() if word.isascii() else lower(word) for word in words]
        self._affixes: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    @cached_property
    def latin(self) -> np.ndarray:
        return np.array([transliterate(word).lower() for word in self.words], object)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.fromiter(map(len, self.latin), np.float32, len(self.words))

    def affix(self, size: int) -> np.ndarray:
        """Give one number to all words with the same first `size` letters, or last `-size`."""
        return self._numbered(size)[1]

    def affix_of(self, others: "Spelling", size: int) -> np.ndarray:
        """Give any words the numbers of their affixes here, or -1."""
        known, wanted = self._numbered(size)[0], others._hashed(size)
        places = known.searchsorted(wanted).clip(max=len(known) - 1)
        return np.where(known[places] == wanted, places, -1)

    def _numbered(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        if size not in self._affixes:
            self._affixes[size] = np.unique(self._hashed(size), return_inverse=True)
        return self._affixes[size]

    def _hashed(self, size: int) -> np.ndarray:
        """Hash each word's affix to 64 bits, which no two of a vocabulary share by accident."""
        letters, ends, whole = self._letters
        lengths, total = whole.clip(max=abs(size)), np.zeros(len(ends), np.uint64)
        starts = ends - (lengths if size < 0 else whole)
        for place in range(lengths.max(initial=0)):
            rows = np.flatnonzero(lengths > place)
            total[rows] = _mixed(total[rows], letters[starts[rows] + place] + 1)
        return total

    @cached_property
    def _letters(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        lengths = np.fromiter(map(len, self.words), np.intp, len(self.words))
        return _code_points(self.words), lengths.cumsum(), lengths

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
        grams = self.latin_grams[rows]
        used = np.flatnonzero(np.bincount(grams.indices))
        signs = np.unpackbits(_random_bits()[used], axis=1).astype(np.float32) * 2 - 1
        return unit_rows(grams[:, used] @ signs)


@cache
def _random_bits() -> np.ndarray:
    random_bytes = np.random.RandomState(0).bytes(N_BUCKETS * LATIN_WIDTH // 8)
    return np.frombuffer(random_bytes, "u1").reshape(N_BUCKETS, -1)


def _code_points(words: list[str]) -> np.ndarray:
    return np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)


def _mixed(total: np.ndarray, letters: np.ndarray) -> np.ndarray:
    return ((total ^ (total >> np.uint64(29))) + letters) * _MIX


def _count_grams(words: list[str], sizes: tuple[int, ...]) -> sparse.csr_array:
    padded = [f" {word[:LONGEST]} " for word in words]
    letters = _code_points(padded)
    ends = np.cumsum([len(word) for word in padded])
    room = np.repeat(ends, np.diff(ends, prepend=0)) - np.arange(len(letters))
    total, buckets = np.zeros(len(letters), np.uint64), []
    for size in range(1, max(sizes) + 1):
        total = _mixed(total, np.roll(letters, 1 - size))
        if size in sizes:
            buckets.append((total >> np.uint64(48)).astype(np.int32))
    inside = (room[:, None] >= np.array(sizes)).astype(np.float32)
    parts = inside.ravel(), np.column_stack(buckets).ravel(), np.r_[0, ends * len(sizes)]
    return sparse.csr_array(parts, shape=(len(words), N_BUCKETS))
