"""A vocabulary's letters, in the forms that compare fast."""

import unicodedata
from functools import cached_property

import numpy as np
from anyascii import anyascii
from scipy import sparse

LONGEST = 24  # letters read of a word
N_BUCKETS = 2**16
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Spelling:
    """Lower-case words, their transliterations, and hashes of their parts."""

    def __init__(self, words: np.ndarray) -> None:
        self.words = [unicodedata.normalize("NFC", word).lower() for word in words]
        self.latin = np.array([anyascii(word).lower() for word in self.words], dtype=object)
        self.lengths = np.array([len(word) for word in self.latin], dtype=np.float32)
        self._affixes: dict[int, np.ndarray] = {}

    def affix(self, size: int) -> np.ndarray:
        """Number the distinct first `size` letters of the words, or their last `-size`."""
        if size not in self._affixes:
            part, numbers = slice(size) if size > 0 else slice(size, None), dict[str, int]()
            found = [numbers.setdefault(word[part], len(numbers)) for word in self.words]
            self._affixes[size] = np.array(found, dtype=np.int32)
        return self._affixes[size]

    @cached_property
    def grams(self) -> sparse.csr_array:
        """Count hashed runs of one to three letters, as written."""
        return _count_grams(self.words, (1, 2, 3))

    @cached_property
    def latin_grams(self) -> sparse.csr_array:
        """Count hashed runs of two or three letters, transliterated."""
        return _count_grams(self.latin.tolist(), (2, 3))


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
