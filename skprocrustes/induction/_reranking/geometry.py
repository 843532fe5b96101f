"""What the shared space says about each word's candidates."""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator

from ..._core.linalg import unit_rows, weighted_sums
from ..._core.pairs import is_listed, only
from ...retrieval import Ranker
from .shortlists import Features, Shortlists

# Saved rerankers rest on these. A feature that changes needs a new name.
N_NEIGHBOURS, NEIGHBOUR_TEMPERATURE = 12, 0.15  # paired source words, which vote nearly alike
N_LEADERS, LEADER_TEMPERATURE = 10, 0.04  # the head of a shortlist, led by its best few
SAME = 1e-5  # cosines this close come from the same vector
NO_VOTE = -9  # a cosine that the softmax turns into nothing
FOR_VECTORS = (
    "score",
    "cosine",
    "hubness",
    "contrast",
    "margin",
    "neighbours",
    "drift",
    "neighbour_votes",
    "typicality",
)


class GeometryEvidence(BaseEstimator):
    """:class:`Evidence` from the shared space, and the only kind that also describes vectors."""

    def describe(self, shortlists: Shortlists) -> Features:
        """Compare each candidate with its query, its rivals and the neighbours' translations.

        Parameters
        ----------
        shortlists : Shortlists
            Words or vectors, and their candidates.

        Returns
        -------
        dict of ndarray
            The features in :ref:`reranker_features`.
        """
        alignment, queries, candidates = (
            shortlists.alignment,
            shortlists.queries,
            shortlists.candidates,
        )
        ranker, pairs, vectors = alignment.ranker, alignment.pairs, alignment.vectors[1][candidates]

        def likeness(directions: np.ndarray) -> np.ndarray:
            return np.einsum("qd,qcd->qc", directions, vectors)

        cosine, hubness = likeness(queries), ranker.penalty(candidates)
        score = cosine - hubness
        best, leaders = score[:, :1], score[:, :N_LEADERS]
        # The translations of the query's neighbours correct the map locally.
        search = ranker.search
        paired = alignment.remember(
            "paired", lambda: search.prepare(alignment.vectors[0][pairs[:, 0]])
        )
        _, neighbours, votes = voters(search, queries, paired, NEIGHBOUR_TEMPERATURE)
        here, there = (
            weighted_sums(votes, pairs[neighbours, s], alignment.vectors[s]) for s in (0, 1)
        )
        named = pairs[neighbours, 1][:, None] == candidates[..., None]
        shares = softmax(leaders / LEADER_TEMPERATURE, axis=1)
        features = {
            "score": score - best,
            "cosine": cosine,
            "hubness": hubness,
            "contrast": best - leaders.mean(axis=1, keepdims=True),
            "margin": margins(ranker, candidates, cosine),
            "neighbours": likeness(unit_rows(there)),
            "drift": likeness(there - here),
            "neighbour_votes": (named * votes[:, None]).sum(axis=2),
            "typicality": likeness(np.einsum("qc,qcd->qd", shares, vectors[:, :N_LEADERS])),
        }
        if (words := shortlists.words) is not None:
            trusted, size = alignment.trusted, len(alignment.vectors[1])
            claims = alignment.remember("claims", lambda: np.bincount(trusted[:, 1], None, size))
            own = is_listed(words, candidates, only(trusted, words))
            features["claims"] = np.log1p(claims[candidates] - own)
        return features


def voters(search: Any, queries: np.ndarray, paired: Any, temperature: float) -> tuple:
    """Return the cosines, places and votes of each query's nearest paired words, itself aside."""
    cosines, neighbours = search.top_k(queries, paired, N_NEIGHBOURS)
    cosines[cosines > 1 - SAME] = NO_VOTE
    return cosines, neighbours, softmax(cosines / temperature, axis=1)


def margins(ranker: Ranker, candidates: np.ndarray, cosine: np.ndarray) -> np.ndarray:
    """Return how much closer each candidate is to its query than to any other source word."""
    nearest = ranker.rivals(candidates)[0]
    is_own = abs(nearest[..., 0] - cosine) < SAME
    return cosine - np.where(is_own, nearest[..., 1 % nearest.shape[2]], nearest[..., 0])
