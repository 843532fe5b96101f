"""What spelling says about each word's candidates."""

from functools import cached_property
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, JaroWinkler, Prefix

from ..._core.spelling import Spelling
from ._correspondences import AffixTable, LetterMap, embed_latin
from ._geometry import Geometry

# Sizes of the source and the target part; negative ones count from the end.
ENDINGS = (-1, -1), (-2, -2), (-3, -3), (-1, -2), (-2, -3)
STEMS = (3, 3), (4, 4), (5, 5), (6, 4), (4, 99)


class Orthography:
    """Two vocabularies' spellings, and the word pairs that show how they correspond."""

    def __init__(
        self,
        geometry: Geometry,
        spellings: list[Spelling],
        letters: list[LetterMap],
        lexicon: np.ndarray,
    ) -> None:
        self.geometry, (self.source, self.target), self.letters = geometry, spellings, letters
        self._target_letters = letters[1].embed(self.target.grams)
        self._tables = {
            sizes: AffixTable(self.source.affix(sizes[0]), self.target.affix(sizes[1]), lexicon)
            for sizes in ENDINGS + STEMS
        }

    def lookalikes(self, words: np.ndarray, shortlist: np.ndarray, n: int) -> np.ndarray:
        """Return `n` more candidates for each word, the best by spelling and meaning together."""
        letters = self.letters[0].embed(self.source.grams[words])
        latin = embed_latin(self.source.latin_grams[words])
        queries = np.hstack([self.geometry.source[words], 0.5 * letters, 0.5 * latin])
        _, found = self.geometry.search.top_k(queries, self._joint, n + shortlist.shape[1])
        is_old = (found[..., None] == shortlist[:, None]).any(axis=2)
        first_new = np.argsort(is_old, axis=1, kind="stable")[
            :, : found.shape[1] - shortlist.shape[1]
        ]
        return np.take_along_axis(found, first_new, axis=1)

    def describe(self, words: np.ndarray, candidates: np.ndarray, score: np.ndarray) -> dict:
        own, theirs = self.source.latin[words, None], self.target.latin[candidates]
        shared = _compare(own, theirs, Indel.normalized_similarity)
        rivals = self.geometry.ranker.rivals(candidates)[1]
        rivals_share = _compare(
            self.source.latin[rivals], theirs[..., None], Indel.normalized_similarity
        )
        rivals_share[rivals == words[:, None, None]] = 0
        length, lengths = 1 + self.source.lengths[words, None], 1 + self.target.lengths[candidates]
        letters = self.letters[0].embed(self.source.grams[words])
        surprise = {
            sizes: table.surprise(words, candidates) for sizes, table in self._tables.items()
        }
        stems = self.target.affix(4)[candidates]
        kin = stems[..., None] == stems[:, None]  # the inflections of one word compete
        return {f"affix{sizes}": values for sizes, values in surprise.items()} | {
            "endings": sum(surprise[-n, -n] for n in (1, 2, 3)),
            "stems": surprise[4, 4] + surprise[5, 5],
            "shared": shared,
            "cognate": (shared - 0.5).clip(0),
            "identical": shared == 1,
            "shared_gap": shared - shared.max(axis=1, keepdims=True),
            "shared_margin": shared - rivals_share.max(axis=2),
            "jaro_winkler": _compare(own, theirs, JaroWinkler.similarity),
            "prefix": _compare(own, theirs, Prefix.similarity).clip(0, 6),
            "length": np.log(length),
            "length_ratio": np.log(length / lengths),
            "length_gap": abs(np.log(length / lengths)),
            "letters": np.einsum("qd,qcd->qc", letters, self._target_letters[candidates]),
            "kin_score": np.where(kin, score[:, None], np.float32(-1)).max(axis=2),
            "kin_count": np.log(kin.sum(axis=2)),
            "kin_length": lengths - np.where(kin, lengths[:, None], np.float32(np.inf)).min(axis=2),
        }

    @cached_property
    def _joint(self) -> Any:
        parts = self.geometry.target, self._target_letters, embed_latin(self.target.latin_grams)
        return self.geometry.search.prepare(np.hstack(parts))


def _compare(left: np.ndarray, right: np.ndarray, scorer: Any) -> np.ndarray:
    left, right = np.broadcast_arrays(left, right)
    flat = left.ravel().tolist(), right.ravel().tolist()
    return process.cpdist(*flat, scorer=scorer, dtype=np.float32).reshape(left.shape)
