"""What the shared space says about each word's candidates."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from ..._core.linalg import unit_rows
from ...retrieval import Ranker

GEOMETRY = (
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
N_NEIGHBOURS = 12
SAME = 1e-5  # cosines this close come from the same vector


class Geometry:
    """Two mapped vocabularies, and the dictionary between them."""

    def __init__(self, source: np.ndarray, ranker: Ranker, pairs: np.ndarray) -> None:
        self.source, self.target, self.ranker = source, ranker.candidates, ranker
        self.search, self._pairs = ranker.search, pairs
        self._paired = source[pairs[:, 0]], self.target[pairs[:, 1]]
        self._prepared = self.search.prepare(self._paired[0])

    def describe(self, queries: np.ndarray, candidates: np.ndarray) -> dict[str, np.ndarray]:
        """`candidates` begin in the metric's order."""
        vectors = self.target[candidates]

        def likeness(directions: np.ndarray) -> np.ndarray:
            return np.einsum("qd,qcd->qc", directions, vectors)

        cosine, hubness = likeness(queries), self.ranker.penalty(candidates)
        score = cosine - hubness
        best = score[:, :1]
        nearest = self.ranker.rivals(candidates)[0]
        rival = np.where(
            abs(nearest[..., 0] - cosine) < SAME,
            nearest[..., 1 % nearest.shape[2]],
            nearest[..., 0],
        )
        # The translations of the query's neighbours correct the map locally.
        cosines, neighbours = self.search.top_k(queries, self._prepared, N_NEIGHBOURS)
        votes = softmax(np.where(cosines > 1 - SAME, -9, cosines) / 0.15, axis=1)
        here, there = (_weighted_sums(votes, neighbours, side) for side in self._paired)
        named = self._pairs[neighbours, 1][:, None] == candidates[..., None]
        return {
            "score": score - best,
            "cosine": cosine,
            "hubness": hubness,
            "contrast": best - score[:, :10].mean(axis=1, keepdims=True),
            "margin": cosine - rival,
            "neighbours": likeness(unit_rows(there)),
            "drift": likeness(there - here),
            "neighbour_votes": (named * votes[:, None]).sum(axis=2),
            "typicality": likeness(
                np.einsum("qc,qcd->qd", softmax(score[:, :10] / 0.04, axis=1), vectors[:, :10])
            ),
        }


def _weighted_sums(weights: np.ndarray, rows: np.ndarray, vectors: np.ndarray) -> Any:
    starts = np.arange(0, rows.size + 1, rows.shape[1])
    shape = len(rows), len(vectors)
    return sparse.csr_array((weights.ravel(), rows.ravel(), starts), shape=shape) @ vectors
