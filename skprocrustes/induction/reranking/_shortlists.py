"""Each query's shortlist, with the evidence on every candidate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._core.pairs import is_listed, only
from ..._core.spelling import Spelling
from ..._utils.threads import thread_map
from ...retrieval import Ranker
from ._correspondences import LetterMap
from ._geometry import Geometry
from ._orthography import Orthography

Features = dict[str, np.ndarray]  # by name, each of shape (n_queries, n_candidates)


class Lore(NamedTuple):
    """What the reranker knows about two languages, beside its models."""

    pairs: np.ndarray  # the dictionary that the maps were fitted on
    lexicon: np.ndarray  # the pairs that are known or nearly sure
    letters: list[LetterMap] | None  # None where spelling says nothing
    frequency_matters: bool


class Shortlister:
    def __init__(
        self,
        source: np.ndarray,
        ranker: Ranker,
        ranks: list[np.ndarray],
        spellings: list[Spelling] | None,
        lore: Lore,
        n_candidates: int,
        n_lookalikes: int,
    ) -> None:
        self.geometry = Geometry(source, ranker, lore.pairs)
        self.orthography = None
        if lore.letters and spellings:
            self.orthography = Orthography(self.geometry, spellings, lore.letters, lore.lexicon)
        self.ranks, self.lore = ranks, lore
        self.n_candidates, self.n_lookalikes = n_candidates, n_lookalikes
        self._claims = np.bincount(lore.lexicon[:, 1], minlength=len(ranker.candidates))

    def shortlist(
        self, queries: np.ndarray, words: np.ndarray | None
    ) -> tuple[np.ndarray, Features]:
        """Return the candidates and their features. Without `words`, those of geometry alone."""
        _, candidates = self.geometry.ranker.top_k(queries, self.n_candidates)
        if words is not None and self.orthography and self.n_lookalikes:
            extra = self.orthography.lookalikes(words, candidates, self.n_lookalikes)
            candidates = np.hstack([candidates, extra])
        # These search a whole vocabulary, which goes faster for all candidates at once.
        self.geometry.ranker.penalty(candidates)
        self.geometry.ranker.rivals(candidates)

        def describe(start: int) -> Features:
            block = slice(start, start + 256)
            features = self.geometry.describe(queries[block], candidates[block])
            if words is not None:
                features |= self._describe_words(words[block], candidates[block], features["score"])
            shape = candidates[block].shape
            return {name: np.broadcast_to(values, shape) for name, values in features.items()}

        return candidates, stack(thread_map(describe, range(0, len(queries), 256)))

    def _describe_words(
        self, words: np.ndarray, candidates: np.ndarray, score: np.ndarray
    ) -> Features:
        features = {
            "claims": np.log1p(self._claims[candidates] - self._own_claims(words, candidates))
        }
        if self.lore.frequency_matters:
            rank = np.log1p(self.ranks[0][words, None])
            gap = np.log1p(self.ranks[1][candidates]) - rank
            features |= {"rank": rank, "rank_gap": gap, "rank_distance": abs(gap)}
        if self.orthography:
            features |= self.orthography.describe(words, candidates, score)
        return features

    def _own_claims(self, words: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        return is_listed(words, candidates, only(self.lore.lexicon, words))


def stack(parts: Sequence[Features]) -> Features:
    return {
        name: np.concatenate([part[name] for part in parts], dtype=np.float32) for name in parts[0]
    }
