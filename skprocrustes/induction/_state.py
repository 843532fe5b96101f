"""The state of a fit, which every step takes and returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.base import clone

from .._aligners.anchoring import RIDGE, anchor_maps, rigid_map
from .._aligners.pairing import unchecked_pairs
from .._aligners.procrustes import ProcrustesAligner
from .._core.linalg import is_present
from .._core.maps import ChainedMap, apply, restrict_to_narrower, shifted
from .._core.pairs import NO_PAIRS, NO_WORDS, UNKNOWN, compose, extend, join, without, without_pairs
from ..retrieval import (
    Ranker,
    best_partners,
    first_right,
    mutual_pairs,
    nearest_depth,
    reciprocal_rank,
)
from ..search import Carried, carry, top_k_among
from ._borrowing import Borrowing, borrow
from ._vocabulary import Vocabulary

MOST_WORDS = 50_000  # for searches that only steer a fit, as their cost is quadratic
CRITERION_WORDS = 10_000  # as in the 2018 paper
DEPTH = 10  # of a held-out reciprocal rank; later ranks would add next to nothing


def _no_pairs() -> Any:
    return field(default_factory=lambda: NO_PAIRS)


@dataclass(frozen=True, repr=False, eq=False)
class FitState:
    """An inducer's fit so far. A :class:`Refiner` gets one.

    Words are numbered by their rows in ``vocabularies``, and a list of pairs is an integer array
    of shape ``(n_pairs, 2)``. Language 0 is the source, 1 the target, and the rest are supports.

    Attributes
    ----------
    vocabularies : list of EmbeddingSpace
        Each language's most frequent words in order, then the seed's rarer ones.
    given, cognates, induced : ndarray of shape (n_pairs, 2)
        The user's pairs, those found by spelling or the encoder, and the last mutual neighbours.
    rejected : ndarray of shape (n_pairs, 2)
        The pairs that the user marked as wrong.
    pairs : ndarray of shape (n_pairs, 2)
        What the maps were fitted on: at first the seed, and later a union of the first three.
    maps : list of transformers
        Each language's preprocessing and map into the shared space.
    history : tuple
        The criterion and the number of pairs in each epoch of self-learning.
    aligner, metric, search, random, max_rank
        The inducer's parameters of those names, as objects.
    """

    vocabularies: list[Vocabulary]
    aligner: Any
    metric: Any
    search: Any
    random: np.random.RandomState
    max_rank: int
    progress: Any
    given: np.ndarray = _no_pairs()
    rejected: np.ndarray = _no_pairs()
    cognates: np.ndarray = _no_pairs()
    induced: np.ndarray = _no_pairs()
    pairs: np.ndarray = _no_pairs()
    trusted: np.ndarray = _no_pairs()  # the given pairs, and those that the reranker is sure of
    maps: list = field(default_factory=list)
    carried: Carried | None = None  # each word's likely neighbours, which spare full searches
    history: tuple[tuple[float, int], ...] = ()
    termination: str = "max_iter"
    plausibility: Any = None  # of each given pair
    wrong_share: float = 0.0  # of the given pairs, as far as can be told
    has_strong_seed: bool = False  # from an encoder, so that no warm-up is needed
    is_confirmed: bool = False  # the start was already shown to be aligned
    failure: str = ""  # why the spaces are not aligned
    # The fit of each support language with the source (0, i) and with the target (1, i).
    links: dict[tuple[int, int], "FitState"] = field(default_factory=dict)
    joint: tuple[int, ...] = ()  # the supports that are fitted together with source and target
    borrowing: tuple[Borrowing, ...] = ()
    anchor: int | None = None
    is_rigid: bool = False
    origin: Any = None  # of the anchor's space while fitting, if its own is far from its vectors
    reranker: Any = None
    # The fit with its reranker, by the languages that it translates from and into.
    directions: dict[tuple[int, int], "FitState"] = field(default_factory=dict)

    @property
    def known(self) -> np.ndarray:
        """The given pairs, and cognates for other source words."""
        return extend(self.given, without_pairs(self.cognates, self.rejected))

    @property
    def width(self) -> int:
        """The dimensions of the narrower of source and target, after preprocessing."""
        return min(vocabulary.preprocessed.shape[1] for vocabulary in self.vocabularies[:2])

    @property
    def criterion(self) -> float:
        """The mean cosine of frequent words with their translations, in the best epoch."""
        return max(self.history)[0]

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some attributes changed.

        Parameters
        ----------
        **changes
            The new values, by name.

        Returns
        -------
        FitState
            The copy.
        """
        return replace(self, **changes)

    def between(self, first: int, second: int, given: np.ndarray) -> "FitState":
        """Start a fit of two of the languages, with the same parts.

        Parameters
        ----------
        first, second : int
            Its source and target.
        given : ndarray of shape (n_pairs, 2)
            Its seed.

        Returns
        -------
        FitState
            The new state.
        """
        parts = self.aligner, self.metric, self.search, self.random, self.max_rank, self.progress
        vocabularies = [self.vocabularies[first], self.vocabularies[second]]
        return FitState(vocabularies, *parts, given=given, pairs=given)

    @unchecked_pairs()
    def fit_maps(self, held_out: np.ndarray = NO_WORDS) -> list[ChainedMap]:
        """Fit the aligner on ``pairs``.

        Parameters
        ----------
        held_out : ndarray of int, optional
            Source words whose pairs are left out.

        Returns
        -------
        list of transformers
            New ``maps``.
        """
        languages = [0, 1, *self.joint]
        tuples = without(joint_tuples(self), held_out)
        spaces = [self.vocabularies[language].preprocessed for language in languages]
        maps = {
            language: self.vocabularies[language].preprocessor.then(its_map)
            for language, its_map in zip(
                languages, fit_aligner(self.aligner, spaces, tuples), strict=True
            )
        }
        own = [vocabulary.vectors for vocabulary in self.vocabularies]
        for (first, language), link in self.links.items():
            if first == 0 and language not in maps and link.maps:
                # Both shared spaces are images of the source, so a linear map joins them.
                bridge = ProcrustesAligner(center=False, constraint=None, alpha=RIDGE)
                bridge.fit(apply(link.maps[0], own[0]), apply(maps[0], own[0]))
                maps[language] = link.maps[1].then(bridge.maps_[0])
        ordered = [maps[language] for language in sorted(maps)]
        if self.anchor is None:
            return ordered
        anchored = anchor_maps(ordered, own, self.anchor)
        if self.is_rigid:
            pairs = without(self.pairs, held_out)
            anchored[1 - self.anchor] = rigid_map(own, pairs, self.anchor)
        return shifted(anchored, self.origin)

    def mapped(self, maps: list | None = None, n_words: int | None = None) -> list[np.ndarray]:
        """Put the source and target vocabularies into the shared space.

        Parameters
        ----------
        maps : list of transformers, optional
            By default, the present ones.
        n_words : int, optional
            Map only so many most frequent words.

        Returns
        -------
        list of two ndarrays
            The vectors, of length one.
        """
        maps = maps or self.maps
        A, B = (self.vocabularies[s].project(maps[s], n_words) for s in (0, 1))
        return [A, borrow(B, self.borrowing, self.vocabularies, maps)]


Step = Callable[[FitState], FitState]


def run_steps(steps: Sequence[Step], state: FitState) -> FitState:
    for step in steps:
        state = step(state)
    return state


def joint_tuples(state: FitState) -> np.ndarray:
    """Join the pairs of the languages that are fitted together.

    With borrowing, a tuple may have gaps. As in the 2018 paper's code, it is otherwise whole,
    and any two of its three links make a triple.
    """
    lists = [state.pairs, *(state.links[0, language].pairs for language in state.joint)]
    for position, language in enumerate(() if state.borrowing else state.joint, start=1):
        own, bridge = state.links[0, language].pairs, state.links[1, language].pairs
        lists[0] = extend(lists[0], compose(own, bridge[:, ::-1]))
        lists[position] = extend(own, compose(state.pairs, bridge))
    return join(lists, partial=bool(state.borrowing))


def fit_aligner(aligner: Any, spaces: Sequence[np.ndarray], tuples: np.ndarray) -> list:
    """Fit a clone of the aligner on the listed rows of each space, and return its maps."""
    first, *others = (space[rows] for space, rows in zip(spaces, tuples.T, strict=True))
    y = others[0]
    if len(others) > 1:
        width = max(space.shape[1] for space in spaces)
        y = np.stack([np.pad(rows, ((0, 0), (0, width - rows.shape[1]))) for rows in others], 1)
        y[tuples[:, 1:] == UNKNOWN] = np.nan
    with config_context(transform_output="default"):
        (aligner := clone(aligner, safe=False)).fit(first, y)
    if len(maps := list(getattr(aligner, "maps_", ()))) != len(spaces):
        raise ValueError(
            f"aligner must leave a transformer for each of the {len(spaces)} spaces in `maps_`."
        )
    return restrict_to_narrower(maps, [first.shape[1], y.shape[1]]) if y.ndim == 2 else maps


def carrying(state: FitState, A: np.ndarray, B: np.ndarray) -> FitState:
    """Bring the carried neighbours up to date with these mapped vocabularies."""
    depth = nearest_depth(state.metric)
    return state.replace(carried=carry(state.search, A, B, depth, state.carried) if depth else None)


def ranker_of(state: FitState, A: np.ndarray, B: np.ndarray) -> Ranker:
    lists, depth = carrying(state, A, B).carried, nearest_depth(state.metric)
    nearest = lists and top_k_among(state.search, B, A, depth, lists.behind)
    return Ranker(A, B, state.metric, state.search, nearest)


def mutual_neighbours(
    state: FitState, A: np.ndarray, B: np.ndarray, lists: Carried | None = None
) -> tuple[np.ndarray, float]:
    """Return the words that are each other's best translation, and the paper's criterion."""
    forward, backward, cosines = best_partners(state.metric, A, B, state.search, lists)
    pairs = mutual_pairs(forward, backward)
    pairs = pairs[is_present(A)[pairs[:, 0]] & is_present(B)[pairs[:, 1]]]
    return pairs, float(cosines[:CRITERION_WORDS].mean(dtype=np.float64))


def held_out_score(state: FitState, mapped: Sequence[np.ndarray], pairs: np.ndarray) -> float:
    """Return the reciprocal rank of pairs in mapped vocabularies. It is steadier than P@1."""
    return reciprocal_rank(held_out_ranks(state, mapped, pairs))


def held_out_ranks(
    state: FitState, mapped: Sequence[np.ndarray], pairs: np.ndarray, depth: int = DEPTH
) -> np.ndarray:
    source, target = (vectors[:MOST_WORDS] for vectors in mapped)
    pairs = pairs[(pairs < MOST_WORDS).all(axis=1)]
    words, positions = np.unique(pairs[:, 0], return_inverse=True)
    if state.carried and len(state.carried.ahead) >= len(source):
        ranker = ranker_of(state, source, target)
    else:
        ranker = Ranker(source, target, state.metric, state.search, n_wanted=len(words) * depth)
    _, found = ranker.top_k(source[words], depth)
    return first_right(found, np.column_stack([positions, pairs[:, 1]]))
