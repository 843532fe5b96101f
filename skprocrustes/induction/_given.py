"""Look up the dictionaries that the user gives, and explain when none of their words is found."""

import warnings
from typing import Any

import numpy as np

from .._core.dictionaries import read_pairs
from .._core.pairs import NO_PAIRS, distinct
from .._core.samples import holds_vectors
from .._core.spaces import EmbeddingSpace


def given_pairs(
    X: Any, y: Any, source: EmbeddingSpace, target: EmbeddingSpace, name: str = "X"
) -> tuple[np.ndarray, float]:
    """Return the rows of the pairs that both spaces have, and their share of all pairs."""
    if X is None:
        if y is not None:
            raise ValueError("y was passed without X, the words that it translates.")
        return NO_PAIRS, np.nan
    table = read_pairs(X, y, name)
    pairs = table.look_up(source, target)
    found = (pairs >= 0).all(axis=1)
    if found.sum() < len(pairs) / 2 or not found.any():
        problem = _explain(table, source, target, pairs)
        if not found.any():
            raise ValueError(f"No seed pair is in the vocabularies: {problem}")
        message = (
            f"Only {found.sum()} of {len(pairs)} seed pairs are in the vocabularies: {problem}"
        )
        warnings.warn(message, stacklevel=4)
    return distinct(pairs[found]), float(found.mean())


def support_pairs(dictionary: Any, language: EmbeddingSpace, support: EmbeddingSpace) -> np.ndarray:
    return given_pairs(dictionary, None, language, support, "A support's dictionary")[0]


def _explain(table: Any, source: EmbeddingSpace, target: EmbeddingSpace, pairs: Any) -> str:
    if not len(pairs):
        return "the dictionary is empty. To fit without one, call fit() with no arguments."
    in_source, in_target = (pairs >= 0).sum(axis=0)
    problem = f"the source has {in_source} of their words, and the target {in_target}."
    if not (holds_vectors(table.words) or holds_vectors(table.translations)):
        swapped = (table.look_up(target, source) >= 0).all(axis=1).sum()
        if swapped > 2 * (pairs >= 0).all(axis=1).sum():
            return f"{problem} The columns seem to be swapped: {swapped} pairs would match if so."
    return f"{problem} They have words such as {source.words[0]!r} and {target.words[0]!r}."
