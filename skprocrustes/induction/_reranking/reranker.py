"""Fit the reranker on words that the maps have not seen."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, clone

from ..._core.network import score
from ..._core.pairs import extend, is_listed, n_words, only, without, without_pairs
from ..._utils.parameters import make_part
from ..._utils.threads import thread_map
from ..._utils.validation import check_integer, check_option
from .._state import FitState, carrying, mutual_neighbours, ranker_of
from .._suspects import plausible_pairs
from .copies import CopyEvidence
from .encoder import EncoderEvidence, encoder_matters
from .forms import FormEvidence
from .frequency import FrequencyEvidence, frequency_matters
from .geometry import FOR_VECTORS, GeometryEvidence
from .selection import selection_offsets
from .shortlists import (
    Alignment,
    Evidence,
    Features,
    Shortlists,
    is_repeat,
    of_words,
    shortlist,
    stack,
)
from .spelling import SpellingEvidence, spelling_matters
from .weights import UNJUDGED, built_in_weights, corrected, describe_fit, ranked

FEWEST_PAIRS = 200  # known and induced together; fewer are no neighbours of anything
FEWEST_EXAMPLES = 300  # fewer are mostly function words, which teach nothing about the rest
MOST_EXAMPLES = 6000  # more teach nothing new
N_FOLDS = 2  # each costs a fit of the maps and two searches
N_SURVEYED, FEWEST_SURVEYED = 10_000, 2000  # frequent words, to find confident translations among
COPIES = 0.1, 0.3  # the least and the most of the examples, so that names alone are copied


class ShortlistReranker(BaseEstimator):
    """Reorder each word's shortlist with a small model, and give calibrated probabilities.

    The model weighs the named features of several sources of :class:`Evidence`: geometry, and
    frequency, spelling, copying and an encoder where they prove informative. It starts from
    built-in weights that were learned across languages, and that see how good the fit is. With
    300 given words or more it learns corrections, and which forms the dictionary favours, from
    words that the maps were refitted without. With under 200 known and induced words in all, the
    inducer does not rerank.

    Parameters
    ----------
    n_candidates : int, default=30
        The candidates taken in the metric's order.
    n_lookalikes : int, default=10
        Further candidates, found by spelling and meaning together.
    n_hidden : int, default=32
        The size of the model's hidden layer; 0 makes it linear.
    spelling : bool, default=True
        Whether to look at the words' letters at all.
    evidence : list of Evidence, default=()
        Further sources of evidence.
    directions : {"all", "forward"}, default="all"
        Rerank between any two languages, or save time and do so from source to target alone.
    optional : bool, default=False
        Whether an inducer with ``max_iter=0`` or no spaces skips this step, as for ``"auto"``.

    Attributes
    ----------
    evidence_ : list of Evidence
        The fitted sources that are in use.
    word_weights_, vector_weights_ : dict
        All the weights, for words and for vectors; see :ref:`reranker_features`.

    Examples
    --------
    >>> from skprocrustes import BootstrapDictionaryInducer, ShortlistReranker
    >>> inducer = BootstrapDictionaryInducer(reranker=ShortlistReranker(spelling=False))
    """

    def __init__(
        self,
        n_candidates: int = 30,
        n_lookalikes: int = 10,
        n_hidden: int = 32,
        spelling: bool = True,
        *,
        evidence: Sequence[Evidence] = (),
        directions: Literal["all", "forward"] = "all",
        optional: bool = False,
    ) -> None:
        self.n_candidates = n_candidates
        self.n_lookalikes = n_lookalikes
        self.n_hidden = n_hidden
        self.spelling = spelling
        self.evidence = evidence
        self.directions = directions
        self.optional = optional

    def _check_parameters(self) -> None:
        for name, least in ("n_candidates", 1), ("n_lookalikes", 0), ("n_hidden", 0):
            check_integer(getattr(self, name), name, least)
        for name in "spelling", "optional":
            check_option(getattr(self, name), name, [True, False])
        check_option(self.directions, "directions", ["all", "forward"])
        if not isinstance(self.evidence, list | tuple):
            raise ValueError("evidence must be a list: write evidence=[source].")
        for source in self.evidence:
            make_part(source, "Each of evidence", {}, "describe")

    def _rerank(self, asked: Shortlists) -> tuple:
        """Return the probabilities and rows of each query's shortlist, best first."""
        evidence = self.evidence_[: 1 if asked.words is None else None]
        candidates, features = shortlist(asked, evidence, self.n_candidates)
        weights = self.vector_weights_ if asked.words is None else self.word_weights_
        repeats = is_repeat(candidates)
        order, chances = ranked(weights, features, repeats)
        return chances, np.take_along_axis(np.where(repeats, -1, candidates), order, axis=1)


def fit_reranker(state: FitState, reranker: ShortlistReranker) -> FitState:
    """Add the fitted reranker and the pairs that it trusts, unless there are too few pairs."""
    if n_words(state.pairs) < FEWEST_PAIRS:
        return state
    state.progress.set_description("reranking")
    sources, size = _choose_evidence(state, reranker), reranker.n_candidates
    weights, trusted = _survey(state, sources, size)
    given, spelled = plausible_pairs(state), any(isinstance(s, CopyEvidence) for s in sources)
    examples = _balance_copies(state, given, trusted) if spelled else given
    refused = without(state.rejected, examples[:, 0])  # only wrong answers are known of these
    words = state.random.permutation(np.union1d(examples[:, 0], refused[:, 0]))[:MOST_EXAMPLES]

    learns = len(words) >= FEWEST_EXAMPLES and not state.failure
    endings = reranker.spelling and state.vocabularies[1].has_spelling
    if learns:  # the user's own evidence stays last, where it sees all other features
        sources.insert(len(sources) - len(reranker.evidence), FormEvidence(endings))

    def describe_unseen(fold: np.ndarray) -> tuple[Features, np.ndarray, np.ndarray]:
        # Like other words, these vouch for their own answers, which may be wrong.
        unseen = _as_if_unseen(state, fold)
        own = np.vstack([without(trusted, fold), only(unseen.pairs, fold)])
        candidates, features = _describe(unseen, sources, size, own, fold)
        others = np.isin(fold, refused[:, 0])[:, None] & ~is_listed(fold, candidates, refused)
        labels = np.where(others, UNJUDGED, is_listed(fold, candidates, examples))
        return features, labels * ~is_repeat(candidates), state.vocabularies[1].ranks[candidates]

    if learns:
        parts, *tables = zip(
            *thread_map(describe_unseen, np.array_split(words, N_FOLDS)), strict=True
        )
        features, (labels, ranks) = stack(parts), map(np.vstack, tables)
        start = score(weights[0]["ranking"], features, np.float32)
        distances = features.get("rank_distance", np.zeros_like(start))
        is_given = (labels != UNJUDGED).all(axis=1, keepdims=True)  # a rejection is no selection
        offsets = is_given * selection_offsets(start, is_given & (labels != 0), ranks, distances)
        tasks: list[Any] = [
            (weights[0], features, labels, offsets),
            (weights[1], _geometry_of(features, size), labels[:, :size], offsets[:, :size]),
        ]
        fit = partial(corrected, n_hidden=reranker.n_hidden, seed=state.random.randint(2**30))
        weights = thread_map(lambda task: fit(*task), tasks)
    reranker.word_weights_, reranker.vector_weights_ = weights
    reranker.evidence_ = _fitted(sources, _alignment(state, sources, trusted))
    return state.replace(reranker=reranker, trusted=trusted)


def feed_back(state: FitState, reranker: ShortlistReranker) -> FitState:
    """Refit the maps on the confident reranked pairs, which an encoder makes worth learning."""
    if state.failure or n_words(state.pairs) < FEWEST_PAIRS or not encoder_matters(state):
        return state
    trusted = _survey(state, _choose_evidence(state, reranker), reranker.n_candidates)[1]
    cognates = extend(without(trusted, state.given[:, 0]), state.cognates)
    state = state.replace(
        cognates=cognates, pairs=extend(extend(state.given, cognates), state.pairs)
    )
    return state.replace(maps=state.fit_maps())


def _choose_evidence(state: FitState, reranker: ShortlistReranker) -> list:
    spelled = reranker.spelling and spelling_matters(state)
    return [
        GeometryEvidence(),
        *[FrequencyEvidence()] * frequency_matters(state),
        *[SpellingEvidence(reranker.n_lookalikes), CopyEvidence()] * spelled,
        *[EncoderEvidence()] * encoder_matters(state),
        *reranker.evidence,
    ]


def _survey(state: FitState, sources: list, size: int) -> tuple[list, np.ndarray]:
    """Rerank frequent words by the built-in weights, and trust the surer half of the answers."""
    priors = {name: w for source in sources for name, w in getattr(source, "prior", {}).items()}
    words = _words_to_survey(state)
    candidates, features = _describe(state, sources, size, state.pairs, words)
    weights, scores, freedom = [], [], state.width / n_words(state.pairs)
    for seen in features, _geometry_of(features, size):
        built_in = built_in_weights(seen, priors)
        scores.append(score(built_in["ranking"], seen, np.float32))
        weights.append(built_in | {"fit": describe_fit(scores[-1], seen, freedom)})
    shares = softmax(scores[0], axis=1)
    best = np.column_stack([words, candidates[np.arange(len(words)), shares.argmax(axis=1)]])
    confident = best[shares.max(axis=1) >= np.median(shares.max(axis=1))]
    return weights, extend(plausible_pairs(state), without_pairs(confident, state.rejected))


def _describe(
    state: FitState, sources: list, size: int, trusted: np.ndarray, words: np.ndarray
) -> tuple:
    alignment = _alignment(state, sources, trusted)
    state.progress.update()
    return shortlist(of_words(alignment, words), _fitted(sources, alignment), size)


def _geometry_of(features: Features, size: int) -> Features:
    return {name: features[name][:, :size] for name in FOR_VECTORS}


def _words_to_survey(state: FitState) -> np.ndarray:
    """Return the frequent words that were not given, or the given ones if there are no others."""
    words = np.flatnonzero(state.vocabularies[0].vectors.any(axis=1))
    others = np.setdiff1d(words, state.given[:, 0])
    n_frequent = max(FEWEST_SURVEYED, (others < N_SURVEYED).sum())
    return (others if len(others) else words)[:n_frequent]


def _alignment(state: FitState, sources: list, trusted: np.ndarray) -> Alignment:
    mapped = state.mapped()
    ranker = ranker_of(state, *mapped)
    spaces = state.vocabularies[:2]
    is_encoded = any(isinstance(source, EncoderEvidence) for source in sources)
    encoded = [space.encoded for space in spaces if is_encoded]
    return Alignment(spaces, mapped, state.pairs, trusted, ranker, encoded)


def _fitted(sources: list, alignment: Alignment) -> list:
    clones = [clone(source, safe=False) for source in sources]
    for source in clones:
        if hasattr(source, "fit"):
            source.fit(alignment)
    return clones


def _as_if_unseen(state: FitState, words: np.ndarray) -> FitState:
    """Refit as if the seed lacked these words: like others, they get pairs that may be wrong."""
    mapped = state.mapped(state.fit_maps(words), state.max_rank)
    lists = carrying(state, *mapped).carried
    induced = only(mutual_neighbours(state, mapped[0], mapped[1], lists)[0], words)
    state = state.replace(
        pairs=np.vstack([without(state.pairs, words), induced, only(state.cognates, words)])
    )
    return state.replace(maps=state.fit_maps())


def _balance_copies(state: FitState, given: np.ndarray, trusted: np.ndarray) -> np.ndarray:
    """Return examples in which neither copying a word nor refusing to is the rule.

    A list of identical strings would teach the model to copy always, and one without names
    never to. So copies are left out or, from among the confident pairs, added.
    """
    source, target = (state.vocabularies[s].words[trusted[:, s]] for s in (0, 1))
    copies, words = np.unique(trusted[source == target, 0]), np.unique(given[:, 0])
    own, induced = np.intersect1d(copies, words), np.setdiff1d(copies, words)
    least, most = (int((len(words) - len(own)) * share / (1 - share)) for share in COPIES)
    surplus = state.random.permutation(own)[most:]
    added = state.random.permutation(induced)[: max(0, least - len(own))]
    return np.vstack([without(given, surplus), only(trusted, added)])
