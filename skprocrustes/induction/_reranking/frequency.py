"""What the words' frequencies say about each word's candidates."""

import numpy as np
from sklearn.base import BaseEstimator

from ...retrieval import beats_chance
from .._state import FitState
from .shortlists import Features, Shortlists


class FrequencyEvidence(BaseEstimator):
    """:class:`Evidence` from frequency: a word and its translation are about equally common."""

    def describe(self, shortlists: Shortlists) -> Features:
        """Compare each candidate's rank of frequency with its word's.

        Parameters
        ----------
        shortlists : Shortlists
            Words and their candidates.

        Returns
        -------
        dict of ndarray
            The features in :ref:`reranker_features`.
        """
        source, target = shortlists.alignment.spaces
        words = shortlists.words[:, None]
        rank = np.log1p(np.where(words < 0, len(source), source.ranks[words]))
        gap = np.log1p(target.ranks[shortlists.candidates]) - rank
        return {"rank": rank, "rank_gap": gap, "rank_distance": abs(gap)}


def frequency_matters(state: FitState) -> bool:
    source, target = state.vocabularies[:2]
    left, right = source.ranks[state.pairs[:, :1]], target.ranks[state.pairs[:, 1:]]
    return source.ordered and target.ordered and beats_chance(np.log1p(left), np.log1p(right))
