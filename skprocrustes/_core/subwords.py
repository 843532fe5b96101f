"""Vectors of letter n-grams, from which fastText composes any word."""

from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

import numpy as np

FNV_BASIS, FNV_PRIME = 2166136261, 16777619  # of fastText's 32-bit hash
LONGEST_WORD = 100  # letters that are read of a word


class Subwords(TypedDict):
    sizes: list[int]  # of the n-grams, in letters
    n_buckets: int  # that their hashes are divided among
    buckets: np.ndarray  # the ones that are kept, in order
    vectors: np.ndarray  # of those


def subwords_of(model: Any, words: Sequence[str]) -> Subwords | None:
    """Keep those buckets of gensim's FastTextKeyedVectors that the words have trained."""
    if not getattr(model, "bucket", 0) or model.max_n < model.min_n:
        return None
    used = [model.buckets_word[model.key_to_index[word]] for word in words]
    if not len(buckets := np.unique(np.concatenate(used)).astype(np.int64)):
        return None
    sizes, vectors = list(range(model.min_n, model.max_n + 1)), model.vectors_ngrams[buckets]
    return Subwords(
        sizes=sizes, n_buckets=int(model.bucket), buckets=buckets, vectors=vectors.astype("f2")
    )


def compose_vector(subwords: Subwords, word: str) -> np.ndarray:
    """Average the word's n-grams, of which those that no known word has count as zeros."""
    hashes = np.fromiter(_hashes(f"<{word[:LONGEST_WORD]}>", subwords["sizes"]), np.int64)
    buckets, known = hashes % subwords["n_buckets"], subwords["buckets"]
    rows = known.searchsorted(buckets).clip(max=len(known) - 1)
    rows = rows[known[rows] == buckets]
    return subwords["vectors"][rows].sum(axis=0, dtype=np.float32) / max(1, len(hashes))


def _hashes(text: str, sizes: list[int]) -> Iterator[int]:
    for size in sizes:
        for start in range(len(text) - size + 1):
            if (gram := text[start : start + size]) not in "<>":
                value = FNV_BASIS
                for byte in memoryview(gram.encode(errors="surrogatepass")).cast("b"):  # signed
                    value = (value ^ byte) * FNV_PRIME % 2**32
                yield value
