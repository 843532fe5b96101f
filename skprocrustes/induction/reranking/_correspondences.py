"""How the letters, endings and stems of two languages correspond, learned from word pairs."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from ..._core.linalg import unit_rows, whitening
from ..._core.spelling import N_BUCKETS, Spelling

N_GRAMS, WIDTH = 512, 128


class LetterMap(NamedTuple):
    """Maps a language's letter runs into a space that it shares with another language."""

    buckets: np.ndarray
    matrix: np.ndarray

    def embed(self, grams: sparse.csr_array) -> np.ndarray:
        return unit_rows(grams[:, self.buckets] @ self.matrix)


def fit_letter_maps(spellings: list[Spelling], pairs: np.ndarray) -> list[LetterMap]:
    """Canonical correlation between the commonest letter runs of paired words."""
    buckets, rarities, rows = [], [], []
    for spelling, words in zip(spellings, pairs.T, strict=True):
        counts = spelling.grams.sum(axis=0)
        buckets.append(np.argsort(-counts, kind="stable")[:N_GRAMS])
        rarities.append(1 + np.log1p(len(spelling.words) / (1 + counts[buckets[-1]])))
        rows.append(normalize(spelling.grams[words][:, buckets[-1]] * rarities[-1].astype("f4")))
    x, y = (whitening((z.T @ z).toarray(), 0.3)[0] for z in rows)
    U, correlations, Vt = np.linalg.svd(x @ (rows[0].T @ rows[1]).toarray() @ y)
    return [
        LetterMap(buckets[s], (rarities[s][:, None] * axes * correlations)[:, :WIDTH].astype("f4"))
        for s, axes in enumerate([x @ U, y @ Vt.T])
    ]


def embed_latin(grams: sparse.csr_array) -> np.ndarray:
    """Give words that are spelled alike similar vectors, with nothing learned."""
    return unit_rows(grams @ _random_signs())


@cache
def _random_signs() -> np.ndarray:
    bits = np.unpackbits(
        np.frombuffer(np.random.RandomState(0).bytes(N_BUCKETS * WIDTH // 8), "u1")
    )
    return bits.reshape(N_BUCKETS, WIDTH).astype(np.float32) * 2 - 1


class AffixTable:
    """How often one part of a source word goes with one part of its translation."""

    def __init__(
        self, source_parts: np.ndarray, target_parts: np.ndarray, pairs: np.ndarray
    ) -> None:
        self.source_parts, self.target_parts, self.n_pairs = source_parts, target_parts, len(pairs)
        ones, columns = np.ones(len(pairs), np.float32), target_parts[pairs[:, 1]]
        shape = len(source_parts), len(target_parts)
        self.joint = sparse.csr_array((ones, (source_parts[pairs[:, 0]], columns)), shape=shape)
        self.own = sparse.csr_array((ones, (pairs[:, 0], columns)), shape=shape)
        self.totals = self.joint.sum(axis=1), self.joint.sum(axis=0), self.own.sum(axis=1)

    def surprise(self, words: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Return the log of how much more often than by chance the parts meet.

        A word's own pairs are left out, so that it cannot vouch for itself.
        """
        left, right = self.source_parts[words], self.target_parts[candidates]
        seen, own = (
            table[np.repeat(rows, right.shape[1]), right.ravel()].reshape(right.shape)
            for table, rows in ((self.joint, left), (self.own, words))
        )
        by_source, by_target, by_word = self.totals
        expected = (by_source[left] - by_word[words])[:, None] * (by_target[right] - own)
        return np.log((seen - own + 0.5) / (expected / max(self.n_pairs, 1) + 0.5))
