"""What spelling says about each word's candidates."""

from typing import Any, Self

import numpy as np
from rapidfuzz.distance import Indel, JaroWinkler, Prefix
from sklearn.base import BaseEstimator

from ..._core.correspondences import AffixTable, embed_letters, fit_letter_maps
from ..._core.pairs import first_per_word
from ..._core.spelling import Spelling, likeness
from ...retrieval import beats_chance
from .._seeds import have_spelling
from .._state import FitState
from .shortlists import Alignment, Features, Shortlists, first_new

# Saved rerankers rest on these. A feature that changes needs a new name.
# Sizes of the source and the target affix; negative ones count from the end.
ENDINGS = (-1, -1), (-2, -2), (-3, -3), (-1, -2), (-2, -3)
STEMS = (3, 3), (4, 4), (5, 5), (6, 4), (4, 99)
STEM = 4  # letters that the inflections of one word usually share
UNRELATED = 0.5  # the share of letters that words have in common by chance, at most
LONGEST_PREFIX = 6  # a longer one says no more
SPELLING_WEIGHT = 0.5  # of each of two views of spelling beside meaning, in finding lookalikes


class SpellingEvidence(BaseEstimator):
    """:class:`Evidence` from spelling, and from how letters, endings and stems correspond.

    Parameters
    ----------
    n_lookalikes : int, default=10
        How many candidates to propose.

    Attributes
    ----------
    letter_maps_ : list of two dicts
        For each language, the ``buckets`` of its commonest hashed letter n-grams, and the
        ``matrix`` that maps their counts into a shared space.
    """

    def __init__(self, n_lookalikes: int = 10) -> None:
        self.n_lookalikes = n_lookalikes

    def fit(self, alignment: Alignment) -> Self:
        """Learn how the letters correspond.

        Parameters
        ----------
        alignment : Alignment
            Whose trusted pairs to learn from.

        Returns
        -------
        self
        """
        spellings = [alignment._spelling(side) for side in (0, 1)]
        self.letter_maps_ = fit_letter_maps(spellings, alignment.trusted)
        return self

    def propose(self, shortlists: Shortlists) -> np.ndarray:
        """Find the best further candidates by spelling and meaning together.

        Parameters
        ----------
        shortlists : Shortlists
            Words and their candidates so far.

        Returns
        -------
        ndarray of shape (n_queries, n_lookalikes)
            Rows of the target.
        """
        alignment, listed = shortlists.alignment, shortlists.candidates
        if not self.n_lookalikes:
            return listed[:, :0]
        views = self._views(0, Spelling(shortlists.texts))
        queries = np.hstack([shortlists.queries, *(SPELLING_WEIGHT * view for view in views)])
        search = alignment.ranker.search

        def side_by_side() -> Any:
            views = self._target_letters(alignment), alignment._spelling(1).embed_latin()
            return search.prepare(np.hstack([alignment.vectors[1], *views]))

        joint = alignment.remember((self, "joint"), side_by_side)
        return first_new(
            search.top_k(queries, joint, self.n_lookalikes + listed.shape[1])[1], listed
        )

    def describe(self, shortlists: Shortlists) -> Features:
        """Compare each candidate's spelling with that of its word, and of its word's rivals.

        Parameters
        ----------
        shortlists : Shortlists
            Words and their candidates.

        Returns
        -------
        dict of ndarray
            The features in :ref:`reranker_features`.
        """
        alignment, words, candidates = shortlists.alignment, shortlists.words, shortlists.candidates
        source, target = map(alignment._spelling, (0, 1))
        asked = Spelling(shortlists.texts)
        own, theirs = asked.latin[:, None], target.latin[candidates]
        shared = likeness(own, theirs, Indel.normalized_similarity)
        rivals = alignment.ranker.rivals(candidates)[1]
        rivals_share = likeness(
            source.latin[rivals], theirs[..., None], Indel.normalized_similarity
        )
        rivals_share[rivals == words[:, None, None]] = 0
        length, lengths = 1 + asked.lengths[:, None], 1 + target.lengths[candidates]
        letters = embed_letters(self.letter_maps_[0], asked)
        tables = alignment.remember("affixes", lambda: _affix_tables(alignment))
        surprise = {
            sizes: table.surprise(words, source.affix_of(asked, sizes[0]), candidates)
            for sizes, table in tables.items()
        }
        stems, score = target.affix(STEM)[candidates], shortlists.features["score"]
        kin = stems[..., None] == stems[:, None]  # the inflections of one word compete
        return {f"affix{sizes}": values for sizes, values in surprise.items()} | {
            "endings": surprise[-1, -1] + surprise[-2, -2] + surprise[-3, -3],
            "stems": surprise[4, 4] + surprise[5, 5],
            "shared": shared,
            "cognate": (shared - UNRELATED).clip(0),
            "identical": shared == 1,
            "shared_gap": shared - shared.max(axis=1, keepdims=True),
            "shared_margin": shared - rivals_share.max(axis=2),
            "jaro_winkler": likeness(own, theirs, JaroWinkler.similarity),
            "prefix": likeness(own, theirs, Prefix.similarity).clip(0, LONGEST_PREFIX),
            "length": np.log(length),
            "length_ratio": np.log(length / lengths),
            "length_gap": abs(np.log(length / lengths)),
            "letters": np.einsum(
                "qd,qcd->qc", letters, self._target_letters(alignment)[candidates]
            ),
            "kin_score": np.where(kin, score[:, None], np.float32(-1)).max(axis=2),
            "kin_count": np.log(kin.sum(axis=2)),
            "kin_length": lengths - np.where(kin, lengths[:, None], np.float32(np.inf)).min(axis=2),
        }

    def _views(self, side: int, spelling: Spelling) -> list[np.ndarray]:
        """Return words as vectors: by how their letters correspond, and as transliterated."""
        return [embed_letters(self.letter_maps_[side], spelling), spelling.embed_latin()]

    def _target_letters(self, alignment: Alignment) -> np.ndarray:
        target = alignment._spelling(1)
        return alignment.remember(self, lambda: embed_letters(self.letter_maps_[1], target))


def _affix_tables(alignment: Alignment) -> dict[tuple[int, int], AffixTable]:
    source, target = map(alignment._spelling, (0, 1))
    return {
        (left, right): AffixTable(source.affix(left), target.affix(right), alignment.trusted)
        for left, right in ENDINGS + STEMS
    }


def spelling_matters(state: FitState) -> bool:
    """Say whether paired words look alike, as written or once the letters are mapped."""
    if not have_spelling(*state.vocabularies[:2]):
        return False
    spellings = [vocabulary.spelling for vocabulary in state.vocabularies[:2]]
    if beats_chance(*(spellings[s].embed_latin(state.pairs[:, s]) for s in (0, 1))):
        return True
    once = first_per_word(first_per_word(state.pairs), side=1)
    maps = fit_letter_maps(spellings, once[::2])
    return beats_chance(*(embed_letters(maps[s], spellings[s], once[1::2, s]) for s in (0, 1)))
