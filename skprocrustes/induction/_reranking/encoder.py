"""What a multilingual encoder says about each word's candidates."""

from functools import partial
from itertools import islice
from typing import Self

import numpy as np
from scipy.special import softmax
from scipy.stats import rankdata
from sklearn.base import BaseEstimator

from ..._aligners.contrastive import descend
from ..._core.linalg import unit_rows, weighted_sums
from ..._core.maps import AffineMap, project
from ...retrieval import CSLS, Ranker, beats_chance
from .._seeds import without_copies
from .._state import FitState
from .geometry import margins, voters
from .shortlists import Alignment, Features, Shortlists, first_new

# The tuning is short, so that the space stays close to the encoder's own.
N_STEPS, RATE, TEMPERATURE, BATCH, N_NEGATIVES = 40, 0.1, 0.07, 512, 5
FULL_RATE = 2000  # pairs; fewer would be learned by heart, so the steps shrink with their number
# Saved rerankers rest on these. A feature that changes needs a new name.
MAPS_WEIGHT = 0.6  # of the maps' score beside the encoder's
VOTE_TEMPERATURE, LEADER_TEMPERATURE = 0.07, 0.05  # the nearest few words, and the best few answers
N_CHECKED, DEPTH = 2000, 10  # frequent words, and the places in which the two may agree
SURE = 1.01  # keeps the logarithm finite for a cosine of one


class EncoderEvidence(BaseEstimator):
    """:class:`Evidence` from the inducer's ``encoder``, which a reranker adds by itself.

    Parameters
    ----------
    n_proposed : int, default=15
        How many candidates to propose.

    Attributes
    ----------
    maps_ : list of two AffineMap
        Tune the encoder's vectors of each language to the trusted pairs.
    agreement_ : float
        The share of frequent words whose nearest word by the encoder is on the maps' shortlist.
    """

    def __init__(self, n_proposed: int = 15) -> None:
        self.n_proposed = n_proposed

    def fit(self, alignment: Alignment) -> Self:
        """Tune the encoder's space, with a contrastive loss.

        Parameters
        ----------
        alignment : Alignment
            Whose trusted pairs to learn from.

        Returns
        -------
        self
        """
        spaces, pairs = list(alignment.encoded), alignment.trusted
        # The encoder's own vectors stay the same from one fold to the next.
        source, target = alignment.spaces
        search = partial(alignment.ranker.search.top_k_both, *spaces, N_NEGATIVES)
        found = source.memo.get(("negatives", target), search)
        negatives, rate = [rows for _, rows in found], RATE * min(1, len(pairs) / FULL_RATE)
        random = np.random.RandomState(0)
        steps = descend(spaces, negatives, pairs, [rate] * 2, TEMPERATURE, BATCH, random)
        self.maps_ = list(map(AffineMap, next(islice(steps, N_STEPS - 1, None))))
        listed = alignment.ranker.top_k(alignment.vectors[0][:N_CHECKED], DEPTH)[1]
        self.agreement_ = float((listed == negatives[0][:N_CHECKED, :1]).any(axis=1).mean())
        return self

    def propose(self, shortlists: Shortlists) -> np.ndarray:
        """Find the best further candidates by the encoder alone.

        Parameters
        ----------
        shortlists : Shortlists
            Words and their candidates so far.

        Returns
        -------
        ndarray of shape (n_queries, n_proposed)
            Rows of the target.
        """
        ranker, listed = self._ranker(shortlists.alignment), shortlists.candidates
        found = ranker.top_k(self._queries(shortlists), self.n_proposed + listed.shape[1])[1]
        return first_new(found, listed)

    def describe(self, shortlists: Shortlists) -> Features:
        """Compare each candidate with its word and its rivals, in the encoder's space.

        Parameters
        ----------
        shortlists : Shortlists
            Words and their candidates.

        Returns
        -------
        dict of ndarray
            The features in :ref:`reranker_features`.
        """
        alignment, candidates = shortlists.alignment, shortlists.candidates
        ranker = self._ranker(alignment)
        plain = np.einsum("qd,qcd->qc", shortlists.encoded, alignment.encoded[1][candidates])
        queries, tuned = self._queries(shortlists), ranker.candidates[candidates]
        cosine = np.einsum("qd,qcd->qc", queries, tuned)
        score = cosine - (hubness := ranker.penalty(candidates))
        joint = score + MAPS_WEIGHT * shortlists.features["score"]
        features = {
            "plain": plain,
            "odds": -np.log(SURE - plain),
            "plain_gap": plain - plain.max(axis=1, keepdims=True),
            "cosine": cosine,
            "hubness": hubness,
            "score": score - score.max(axis=1, keepdims=True),
            "place": np.log(rankdata(-score, "min", axis=1)),
            "margin": margins(ranker, candidates, cosine),
            "joint": joint - joint.max(axis=1, keepdims=True),
            "agreement": np.float32(self.agreement_),
        }
        features |= self._by_neighbours(shortlists, queries, tuned, joint)
        return {f"encoder_{name}": values for name, values in features.items()}

    def _by_neighbours(
        self, shortlists: Shortlists, queries: np.ndarray, tuned: np.ndarray, joint: np.ndarray
    ) -> Features:
        """Compare candidates with the translations of like words, and with the list's leaders."""
        alignment, candidates = shortlists.alignment, shortlists.candidates
        ranker, pairs = self._ranker(alignment), alignment.trusted
        paired = alignment.remember(
            (self, "paired"), lambda: ranker.search.prepare(ranker.queries[pairs[:, 0]])
        )
        cosines, neighbours, votes = voters(ranker.search, queries, paired, VOTE_TEMPERATURE)
        words, answers = pairs[neighbours, 0], pairs[neighbours, 1]
        mapped, shares = alignment.vectors[1][candidates], softmax(joint / LEADER_TEMPERATURE, 1)
        there = weighted_sums(votes, answers, ranker.candidates)
        compared = {
            "neighbours": (tuned, unit_rows(there)),
            "drift": (tuned, there - weighted_sums(votes, words, ranker.queries)),
            "typicality": (tuned, np.einsum("qc,qcd->qd", shares, tuned)),
            "mapped_neighbours": (
                mapped,
                unit_rows(weighted_sums(votes, answers, alignment.vectors[1])),
            ),
            "mapped_typicality": (mapped, np.einsum("qc,qcd->qd", shares, mapped)),
        }
        features = {name: np.einsum("qcd,qd->qc", *both) for name, both in compared.items()}
        named = answers[:, None] == candidates[..., None]
        return features | {"neighbour_claim": (named * cosines.clip(0)[:, None]).max(axis=2)}

    def _look_ahead(self, shortlists: Shortlists) -> None:
        self._ranker(shortlists.alignment).penalty(shortlists.candidates)

    def _queries(self, shortlists: Shortlists) -> np.ndarray:
        # In double precision, the rounding that depends on the batch stays out of the result.
        return unit_rows(shortlists.encoded.astype("f8") @ self.maps_[0].matrix).astype("f4")

    def _ranker(self, alignment: Alignment) -> Ranker:
        def build() -> Ranker:
            tuned = map(project, self.maps_, alignment.encoded)
            return Ranker(next(tuned), next(tuned), CSLS(), alignment.ranker.search)

        return alignment.remember(self, build)


def encoder_matters(state: FitState) -> bool:
    """Say whether there is an encoder, and it finds paired words alike."""
    source, target = state.vocabularies[:2]
    if source.encoded is None:
        return False
    # Any encoder at all gives a word that is spelled the same the same vector.
    left, right = without_copies(state, state.pairs).T
    return len(left) > 0 and beats_chance(source.encoded[left], target.encoded[right])
