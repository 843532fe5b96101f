"""Start a fit: look up the dictionaries, and explain when none of their words is found."""

import warnings
from typing import Any

import numpy as np

from .._core.dictionaries import PairTable, read_pairs
from .._core.entries import resolve_entries
from .._core.linalg import is_present
from .._core.pairs import NO_PAIRS, UNKNOWN, distinct, without_pairs
from .._core.samples import holds_vectors
from .._core.spaces import EmbeddingSpace
from ..search import full_search
from ._encoding import encode_spaces
from ._state import FitState
from ._vocabulary import Vocabulary

LEAST_COVERAGE = 0.5  # of the given pairs; with less, the list may be for other vectors
SWAPPED = 1.2  # times as many pairs; large vocabularies hold many of each other's words
WORKING_WORDS = 20_000  # of each language, or max_rank if more; rarer words' vectors are noisy


def first_state(
    spaces: list[EmbeddingSpace],
    table: PairTable | None,
    rejected: PairTable | None,
    supports: list,
    parts: dict[str, Any],
    max_rank: int,
    progress: Any,
) -> tuple[FitState, float]:
    """Return the state that holds the seed, and the share of the given pairs that were found."""
    pairs, coverage = given_pairs(table, spaces[0], spaces[1])
    wrong = NO_PAIRS if rejected is None else _rejected_pairs(rejected, spaces[0], spaces[1])
    given = {(0, 1): without_pairs(pairs, wrong)}
    for language, support in enumerate(supports, start=2):
        for side, listed in enumerate([support.dictionary, support.target_dictionary]):
            table = None if listed is None else read_pairs(listed, name="A support's dictionary")
            given[side, language] = given_pairs(table, spaces[side], spaces[language])[0]
    seeds = dict(given)
    for (first, second), pairs in given.items():
        # As in the paper, a finder sees the whole vocabularies.
        is_seeded = second == 1 or supports[0].joint_epochs
        if is_seeded and parts["seed"] is not None and not len(pairs):
            both = spaces[first], spaces[second]
            rows = read_pairs(parts["seed"].find(*both), name="What seed finds").look_up(*both)
            seeds[first, second] = distinct(rows[(rows >= 0).all(axis=1)])

    size, vocabularies = max(WORKING_WORDS, max_rank), []
    encodings = encode_spaces(spaces, parts["encoder"], not progress.disable)
    for language, space in enumerate(spaces):
        needed = [pairs[:, key.index(language)] for key, pairs in seeds.items() if language in key]
        rows = np.concatenate([*needed, *wrong.T[language : language + 1]])
        vocabularies.append(
            Vocabulary(space, parts["preprocessor"], size, rows, encodings[language])
        )
    search = full_search(parts["search"])
    state = FitState(
        vocabularies, parts["aligner"], parts["metric"], search, parts["random"], max_rank, progress
    )

    def numbered(key: tuple[int, int], rows: np.ndarray) -> np.ndarray:
        return np.column_stack([vocabularies[key[s]].numbers_of(rows[:, s]) for s in (0, 1)])

    links = {
        key: state.between(*key, numbered(key, given[key])).replace(pairs=numbered(key, seeds[key]))
        for key in given
    }
    state = links.pop((0, 1)).replace(rejected=numbered((0, 1), wrong))
    return state.replace(vocabularies=vocabularies, links=links), coverage


def given_pairs(
    table: PairTable | None, source: EmbeddingSpace, target: EmbeddingSpace
) -> tuple[np.ndarray, float]:
    """Return the rows of the pairs that both spaces have, and their share of all pairs."""
    if table is None:
        return NO_PAIRS, np.nan
    table = resolve_entries(table, source, target)
    pairs = table.look_up(source, target)
    for side, space in enumerate((source, target)):
        pairs[~is_present(space.vectors[pairs[:, side]]), side] = UNKNOWN
    found = (pairs >= 0).all(axis=1)
    problem = _explain(table, source, target, pairs) if not found.all() or not len(pairs) else ""
    if problem:
        if not found.any():
            raise ValueError(f"No seed pair is in the vocabularies: {problem}")
        message = (
            f"Only {found.sum()} of {len(pairs)} seed pairs are in the vocabularies: {problem}"
        )
        warnings.warn(message, stacklevel=4)
    return distinct(pairs[found]), float(found.mean())


def _rejected_pairs(table: PairTable, source: EmbeddingSpace, target: EmbeddingSpace) -> np.ndarray:
    pairs = resolve_entries(table, source, target).look_up(source, target)
    found = (pairs >= 0).all(axis=1)
    if len(pairs) and (problem := _explain(table, source, target, pairs)):
        warnings.warn(
            f"Only {found.sum()} of {len(pairs)} rejected pairs are in the vocabularies: {problem}",
            stacklevel=4,
        )
    return distinct(pairs[found])


def _explain(table: PairTable, source: EmbeddingSpace, target: EmbeddingSpace, pairs: Any) -> str:
    """Say why too few pairs were found, if so."""
    if not len(pairs):
        return "the dictionary is empty. To fit without one, call fit() with no arguments."
    in_source, in_target = (pairs >= 0).sum(axis=0)
    n_found, n_swapped = (pairs >= 0).all(axis=1).sum(), 0
    problem = f"the source has {in_source} of their words, and the target {in_target}."
    if not (holds_vectors(table.words) or holds_vectors(table.translations)):
        n_swapped = (table.look_up(target, source) >= 0).all(axis=1).sum()
    if n_swapped > SWAPPED * n_found:
        return f"{problem} The columns seem to be swapped: {n_swapped} pairs would match if so."
    if n_found >= len(pairs) * LEAST_COVERAGE:
        return ""
    return f"{problem} They have words such as {source.words[0]!r} and {target.words[0]!r}."
