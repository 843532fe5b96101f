"""How the letters, endings and stems of two languages correspond, learned from word pairs."""

from typing import Any, TypedDict

import numpy as np
from scipy import linalg, sparse
from sklearn.preprocessing import normalize

from .linalg import unit_rows
from .spelling import Spelling

N_GRAMS, WIDTH = 512, 128  # as many as a few thousand pairs can pin down
SHRINKAGE = 0.3  # keeps the rarest of those n-grams from being whitened into noise
PSEUDO_COUNT = 0.5  # so that one chance meeting of two affixes is no surprise
ALL = slice(None)


class LetterMap(TypedDict):
    """Maps a language's letter n-grams into a space that it shares with another language."""

    buckets: np.ndarray
    matrix: np.ndarray


def embed_letters(letter_map: LetterMap, spelling: Spelling, words: Any = ALL) -> np.ndarray:
    return unit_rows(spelling.grams[words][:, letter_map["buckets"]] @ letter_map["matrix"])


def fit_letter_maps(spellings: list[Spelling], pairs: np.ndarray) -> list[LetterMap]:
    """Canonical correlation between the commonest letter n-grams of paired words."""
    buckets, rarities, rows = [], [], []
    for spelling, words in zip(spellings, pairs.T, strict=True):
        counts = spelling.grams.sum(axis=0)
        buckets.append(np.argsort(-counts, kind="stable")[:N_GRAMS])
        rarities.append(1 + np.log1p(len(spelling.words) / (1 + counts[buckets[-1]])))
        rows.append(normalize(spelling.grams[words][:, buckets[-1]] * rarities[-1].astype("f4")))
    roots = []
    for scatter in ((z.T @ z).toarray() for z in rows):
        scatter[np.diag_indices(N_GRAMS)] += SHRINKAGE * (scatter.diagonal().mean() or 1)
        roots.append(linalg.lapack.strtri(linalg.cholesky(scatter))[0])
    # Only the leading singular axes are wanted, so squaring loses nothing and spares an SVD.
    cross = roots[0].T @ (rows[0].T @ rows[1]).toarray() @ roots[1]
    values, axes = linalg.eigh(cross.T @ cross, driver="evd")
    axes, correlations = axes[:, : -WIDTH - 1 : -1], np.sqrt(values[: -WIDTH - 1 : -1].clip(0))
    turns = cross @ axes, axes * correlations
    matrices = (rarities[s][:, None] * (roots[s] @ turns[s]) for s in (0, 1))
    return [
        LetterMap(buckets=b, matrix=m.astype("f4")) for b, m in zip(buckets, matrices, strict=True)
    ]


class AffixTable:
    """How often one part of a source word goes with one part of its translation."""

    def __init__(
        self, source_parts: np.ndarray, target_parts: np.ndarray, pairs: np.ndarray
    ) -> None:
        self.target_parts, self.n_pairs = target_parts, len(pairs)
        ones, columns = np.ones(len(pairs), np.float32), target_parts[pairs[:, 1]]
        shape = len(source_parts) + 1, len(target_parts)  # an unknown word has the empty row -1
        self.joint = sparse.csr_array((ones, (source_parts[pairs[:, 0]], columns)), shape=shape)
        self.own = sparse.csr_array((ones, (pairs[:, 0], columns)), shape=shape)
        self.totals = self.joint.sum(axis=1), self.joint.sum(axis=0), self.own.sum(axis=1)

    def surprise(self, words: np.ndarray, left: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Return the log of how much more often than by chance the parts meet.

        `left` are the words' parts. A word's own pairs are left out, so that it cannot vouch
        for itself.
        """
        right = self.target_parts[candidates]
        seen, own = (
            table[np.repeat(rows, right.shape[1]), right.ravel()].reshape(right.shape)
            for table, rows in ((self.joint, left), (self.own, words))
        )
        by_source, by_target, by_word = self.totals
        expected = (by_source[left] - by_word[words])[:, None] * (by_target[right] - own)
        return np.log(
            (seen - own + PSEUDO_COUNT) / (expected / max(self.n_pairs, 1) + PSEUDO_COUNT)
        )
