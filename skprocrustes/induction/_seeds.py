"""Find seed pairs in the spelling of two vocabularies."""

from itertools import product
from typing import Any, Literal, Protocol, get_args

import numpy as np
from rapidfuzz import fuzz, process
from sklearn.base import BaseEstimator

from .._core.pairs import NO_PAIRS, distinct, extend, first_per_word, n_words
from .._core.spaces import EmbeddingSpace
from .._core.spelling import LONGEST, Spelling
from .._utils.threads import thread_map
from .._utils.validation import check_option
from ..retrieval import beats_chance, split_half
from ._state import FitState

SeedName = Literal["auto", "identical", "numerals", "cognates", "unsupervised"]
SEEDS = get_args(SeedName)
LIKENESS = 85  # percent of letters shared, in order; with less, false friends take over
FEW_WORDS = 3000  # a dictionary smaller than this gains from cognates
SHIFTS = 1, -1, 2, -2, 3, -3, 4, -4  # rows; a vocabulary has up to four special tokens
MANY_ALIKE = 100  # copies and other cognates, of each; unrelated languages have fewer by chance
SHORTEST_COGNATE = 5  # shorter words match by accident
FEWEST_TESTED, MOST_TESTED = 20, 8000  # pairs: fewer cannot beat chance, and more tell no more


class SeedFinder(Protocol):
    """Finds pairs to start from when ``fit`` gets none. See :ref:`own_parts` for an example."""

    def find(self, source: EmbeddingSpace, target: EmbeddingSpace) -> Any:
        """Pair some words.

        Parameters
        ----------
        source, target : EmbeddingSpace
            The two whole spaces.

        Returns
        -------
        dictionary
            In any of the :ref:`forms <dictionary_forms>`. Self-learning may drop these pairs.
        """


class SpellingSeedFinder(BaseEstimator):
    """The :class:`SeedFinder` behind ``seed="identical"`` and ``seed="numerals"``.

    Parameters
    ----------
    kind : {"identical", "numerals"}, default="identical"
        All words that both vocabularies have, or only the whole numbers among them.
    """

    def __init__(self, kind: Literal["identical", "numerals"] = "identical") -> None:
        self.kind = kind

    def find(self, source: EmbeddingSpace, target: EmbeddingSpace) -> tuple[Any, Any]:
        """Pair the words that are the same.

        Parameters
        ----------
        source, target : EmbeddingSpace
            The two spaces.

        Returns
        -------
        words, translations : ndarray of int
            Their rows, or empty arrays if the spaces' words are numbers.
        """
        check_option(self.kind, "kind", ["identical", "numerals"])
        pairs = identical_pairs(source, target)
        if self.kind == "numerals":
            pairs = pairs[np.array([w.isdecimal() for w in source.words[pairs[:, 0]]], bool)]
        return pairs[:, 0], pairs[:, 1]


def find_seed(state: FitState, seed: Any, iterates: bool) -> FitState:
    """Add the pairs that spelling gives. With none at all, the start will be unsupervised."""
    # A single fit on the user's pairs is asked for exactly, so nothing is added to it.
    if seed == "auto" and n_words(state.given) < (FEW_WORDS if iterates else 1):
        cognates = if_informative(state, cognates_of(state))
        identical = if_informative(state, identical_pairs(*state.vocabularies[:2]))
        return state.replace(
            pairs=extend(state.given, distinct(cognates, identical)), cognates=cognates
        )
    if len(state.pairs) or seed in ("auto", "unsupervised"):
        return state
    if seed == "cognates" and len(cognates := cognates_of(state)):
        return state.replace(pairs=cognates, cognates=cognates)
    if seed is None:
        raise ValueError('seed=None needs a dictionary: give one, or use seed="auto".')
    raise ValueError(
        f"seed={seed!r} found no pair of words in the two vocabularies. "
        'Give a dictionary, or use seed="auto".'
    )


def spelling_agrees(state: FitState) -> bool:
    """Say whether words that are spelled alike have related vectors."""
    identical = if_informative(state, identical_pairs(*state.vocabularies[:2]))
    return bool(len(identical) or len(if_informative(state, cognates_of(state))))


def mislabelled(state: FitState) -> str:
    """Say why the words do not seem to be those of their vectors, if they do not."""
    spelled = have_spelling(*state.vocabularies[:2])
    if not spelled or len(if_informative(state, state.given)) or spelling_agrees(state):
        return ""
    identical, cognates = identical_pairs(*state.vocabularies[:2]), cognates_of(state)
    pairs = distinct(state.given, identical, cognates)
    for side, shift in product((0, 1), SHIFTS):
        vocabulary, moved = state.vocabularies[side], pairs.copy()
        rows = (vocabulary.rows[pairs[:, side]] + shift) % len(vocabulary.space)
        moved[:, side] = vocabulary.numbers_of(rows).clip(max=len(vocabulary) - 1)
        if len(if_informative(state, moved)):
            return (
                f"the {('source', 'target')[side]}'s words are out of step with its vectors, "
                f"which lie {abs(shift)} row(s) {'after' if shift > 0 else 'before'} them. Look "
                "for a header or a padding row"
            )
    is_copy = np.isin(cognates[:, 0], identical[:, 0])
    if min(is_copy.sum(), (~is_copy).sum()) >= MANY_ALIKE:
        return (
            f"{len(cognates)} words are spelled alike in both languages, but their vectors are "
            "unrelated. Check that each list of words is in the order of its vectors"
        )
    return ""


def have_spelling(*spaces: EmbeddingSpace) -> bool:
    return all(space.has_spelling for space in spaces)


def identical_pairs(source: EmbeddingSpace, target: EmbeddingSpace) -> np.ndarray:
    """Pair the most frequent spellings of each word that both spaces have."""
    if not have_spelling(source, target):
        return NO_PAIRS
    left, right = source._rows_by_fold, target._rows_by_fold
    pairs = sorted((left[word][0], right[word][0]) for word in left.keys() & right.keys())
    return np.array(pairs, dtype=np.intp).reshape(-1, 2)


def without_copies(state: FitState, pairs: np.ndarray) -> np.ndarray:
    source, target = (state.vocabularies[s].words[pairs[:, s]] for s in (0, 1))
    return pairs[source != target]


def cognates_of(state: FitState) -> np.ndarray:
    source, target = state.vocabularies[:2]
    if not have_spelling(source, target):
        return NO_PAIRS
    return source.memo.get(target.spelling, lambda: cognate_pairs(source.spelling, target.spelling))


def cognate_pairs(source: Spelling, target: Spelling) -> np.ndarray:
    """Pair words of near-identical transliteration, where neither has a closer match."""
    source_lengths, target_lengths = _usable_lengths(source), _usable_lengths(target)

    def compare(length: int) -> np.ndarray:
        rows = np.flatnonzero(source_lengths == length)
        at_best = 200 * np.minimum(target_lengths, length) / (target_lengths + length)
        columns = np.flatnonzero(at_best >= LIKENESS)
        likeness = process.cdist(
            source.latin[rows],
            target.latin[columns],
            scorer=fuzz.ratio,
            score_cutoff=LIKENESS,
            dtype=np.uint8,
        )
        i, j = np.divmod(np.flatnonzero(likeness), max(len(columns), 1))
        return np.column_stack([rows[i], columns[j], likeness[i, j]])

    found = np.vstack(thread_map(compare, range(SHORTEST_COGNATE, LONGEST + 1)))
    found = found[np.argsort(-found[:, 2], kind="stable")]
    unbeaten = np.ones(len(found), dtype=bool)
    for words in found[:, :2].T:
        _, first, groups = np.unique(words, return_index=True, return_inverse=True)
        unbeaten &= found[:, 2] == found[first, 2][groups]
    return first_per_word(found[unbeaten, :2])


def if_informative(state: FitState, pairs: np.ndarray) -> np.ndarray:
    """Return the pairs if a map from half of them brings the rest closer than chance."""
    x, y = (state.vocabularies[s].preprocessed[pairs[:MOST_TESTED, s]] for s in (0, 1))
    return pairs if len(pairs) >= FEWEST_TESTED and beats_chance(*split_half(x, y)) else NO_PAIRS


def _usable_lengths(spelling: Spelling) -> np.ndarray:
    """Give 0 for short words and for codes with digits, which match by accident."""
    usable = np.array([word.isalpha() for word in spelling.latin])
    return spelling.lengths * (usable & (spelling.lengths >= SHORTEST_COGNATE))
