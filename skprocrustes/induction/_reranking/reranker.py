"""Fit the reranker on words that the maps have not seen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, clone

from ..._core.network import score
from ..._core.pairs import extend, is_listed, n_words, only, without
from ..._utils.parameters import make_part
from ..._utils.threads import thread_map
from ..._utils.validation import check_integer, check_option
from ...retrieval import Ranker
from .._state import FitState, mutual_neighbours
from .frequency import FrequencyEvidence, frequency_matters
from .geometry import GeometryEvidence
from .shortlists import Alignment, Evidence, Features, is_repeat, shortlist, stack
from .spelling import SpellingEvidence, spelling_matters
from .weights import built_in_weights, fit_weights, probabilities

FEWEST_PAIRS = 200  # known and induced together; fewer are no neighbours of anything
FEWEST_EXAMPLES, MOST_EXAMPLES = 100, 6000  # fewer teach only noise, and more teach nothing new
N_FOLDS = 2  # each costs a fit of the maps and two searches
N_SURVEYED = 5000  # frequent words, among which confident translations are sought
LEAST_COPIES = 0.1  # of the examples, so that names are still copied


class ShortlistReranker(BaseEstimator):
    """Reorder each word's shortlist with a small model, and give calibrated probabilities.

    The model weighs the named features of several sources of :class:`Evidence`: geometry, and
    frequency and spelling where they prove informative. It learns its weights from known words
    that the maps were refitted without; with under 100 of them it keeps the built-in weights.
    With under 200 known and induced words in all, the inducer does not rerank.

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
        optional: bool = False,
    ) -> None:
        self.n_candidates = n_candidates
        self.n_lookalikes = n_lookalikes
        self.n_hidden = n_hidden
        self.spelling = spelling
        self.evidence = evidence
        self.optional = optional

    def _check_parameters(self) -> None:
        for name, least in ("n_candidates", 1), ("n_lookalikes", 0), ("n_hidden", 0):
            check_integer(getattr(self, name), name, least)
        for name in "spelling", "optional":
            check_option(getattr(self, name), name, [True, False])
        if not isinstance(self.evidence, list | tuple):
            raise ValueError("evidence must be a list: write evidence=[source].")
        for source in self.evidence:
            make_part(source, "Each of evidence", {}, "describe")

    def _rerank(self, alignment: Alignment, queries: np.ndarray, words: Any) -> tuple:
        """Return the probabilities and rows of each query's shortlist, best first."""
        evidence = self.evidence_[: 1 if words is None else None]
        candidates, features = shortlist(alignment, evidence, queries, words, self.n_candidates)
        weights = self.vector_weights_ if words is None else self.word_weights_
        repeats = is_repeat(candidates)
        chances = probabilities(weights, features, repeats)
        order = np.lexsort([-chances, repeats])
        candidates = np.where(repeats, -1, candidates)
        return np.take_along_axis(chances, order, 1), np.take_along_axis(candidates, order, 1)


def fit_reranker(state: FitState, reranker: ShortlistReranker) -> FitState:
    """Add the fitted reranker and the pairs that it trusts, unless there are too few pairs."""
    if n_words(state.pairs) < FEWEST_PAIRS:
        return state
    state.progress.set_description("reranking")
    spelled = reranker.spelling and spelling_matters(state)
    sources: list = [GeometryEvidence(), *[FrequencyEvidence()] * frequency_matters(state)]
    sources += [*[SpellingEvidence(reranker.n_lookalikes)] * spelled, *reranker.evidence]

    def describe(state: FitState, trusted: np.ndarray, words: np.ndarray) -> tuple:
        alignment = _alignment(state, trusted)
        state.progress.update()
        queries = alignment.vectors[0][words]
        return shortlist(
            alignment, _fitted(sources, alignment), queries, words, reranker.n_candidates
        )

    trusted = examples = state.given
    others = np.setdiff1d(np.arange(len(state.vocabularies[0])), state.given[:, 0])[:N_SURVEYED]
    if spelled and len(others):
        trusted = extend(trusted, _confident_pairs(others, *describe(state, state.pairs, others)))
    if spelled:
        examples = _balance_copies(state, trusted)
    words = state.random.permutation(np.unique(examples[:, 0]))[:MOST_EXAMPLES]

    def describe_unseen(fold: np.ndarray) -> tuple[Features, np.ndarray]:
        candidates, features = describe(_as_if_unseen(state, fold), without(trusted, fold), fold)
        return features, is_listed(fold, candidates, examples)

    alignment = _alignment(state, trusted)
    reranker.evidence_ = _fitted(sources, alignment)
    first = alignment.vectors[0][:1]
    names = [
        list(shortlist(alignment, reranker.evidence_[:n], first, rows, 1)[1])
        for n, rows in ((None, np.array([0])), (1, None))
    ]
    weights = list(map(built_in_weights, names))
    if len(words) >= FEWEST_EXAMPLES:
        parts, rights = zip(
            *thread_map(describe_unseen, np.array_split(words, N_FOLDS)), strict=True
        )
        features, right, size = stack(parts), np.vstack(rights), reranker.n_candidates
        geometry = {name: features[name][:, :size] for name in names[1]}
        seed, tasks = state.random.randint(2**30), [(features, right), (geometry, right[:, :size])]
        weights = thread_map(
            lambda task: fit_weights(task[0], task[1], reranker.n_hidden, seed), tasks
        )
    reranker.word_weights_, reranker.vector_weights_ = weights
    return state.replace(reranker=reranker, trusted=trusted)


def _alignment(state: FitState, trusted: np.ndarray) -> Alignment:
    mapped = state.mapped()
    ranker = Ranker(mapped[0], mapped[1], state.metric, state.search)
    return Alignment(state.vocabularies[:2], mapped, state.pairs, trusted, ranker)


def _fitted(sources: list, alignment: Alignment) -> list:
    clones = [clone(source, safe=False) for source in sources]
    for source in clones:
        if hasattr(source, "fit"):
            source.fit(alignment)
    return clones


def _as_if_unseen(state: FitState, words: np.ndarray) -> FitState:
    """Refit as if the seed lacked these words: like others, they get pairs that may be wrong."""
    mapped = state.mapped(state.fit_maps(words), state.max_rank)
    induced = only(mutual_neighbours(state, *mapped)[0], words)
    state = state.replace(
        pairs=np.vstack([without(state.pairs, words), induced, only(state.cognates, words)])
    )
    return state.replace(maps=state.fit_maps())


def _confident_pairs(words: np.ndarray, candidates: np.ndarray, features: Features) -> np.ndarray:
    """Return the surer half of the translations that the built-in weights choose."""
    shares = softmax(score(built_in_weights(list(features))["ranking"], features), axis=1)
    pairs = np.column_stack([words, candidates[np.arange(len(words)), shares.argmax(axis=1)]])
    return pairs[shares.max(axis=1) >= np.median(shares.max(axis=1))]


def _balance_copies(state: FitState, trusted: np.ndarray) -> np.ndarray:
    """Return examples in which neither copying a word nor refusing to is the rule.

    A list of identical strings would teach the model to copy always, and one without names
    never to. So copies are cut to at most half of the words, and confident ones are added.
    """
    source, target = (state.vocabularies[s].words[trusted[:, s]] for s in (0, 1))
    copies, words = np.unique(trusted[source == target, 0]), np.unique(state.given[:, 0])
    own, induced = np.intersect1d(copies, words), np.setdiff1d(copies, words)
    n_others = len(words) - len(own)
    surplus = state.random.permutation(own)[n_others:]
    n_added = max(0, int(n_others * LEAST_COPIES / (1 - LEAST_COPIES)) - len(own))
    added = state.random.permutation(induced)[:n_added]
    return np.vstack([without(state.given, surplus), only(trusted, added)])
