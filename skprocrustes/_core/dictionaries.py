"""Read what users pass as words, vectors and translations."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils import check_array

from .._utils.validation import FLOATS, as_list, check_same_length
from .linalg import locate_rows
from .spaces import EmbeddingSpace

_ONE_BASIS = (
    "A step that changes vectors, such as PCA, must change the whole vocabulary too: pass it as "
    "`preprocessor`, not before the inducer in a Pipeline."
)


def holds_vectors(items: Any) -> bool:
    """Vectors are rows of floats. Rows of strings or integers are words."""
    if hasattr(items, "shape"):
        return len(items.shape) == 2 and np.asarray(items[:1]).dtype.kind == "f"
    first = items[0] if isinstance(items, list | tuple) and items else None
    return np.ndim(first) == 1 and len(first) > 0 and np.asarray(first).dtype.kind == "f"  # type: ignore[arg-type]


def as_words(items: Any, name: str) -> list[Any]:
    """List single words, also from a table with one column."""
    words = as_list(np.asarray(items, dtype=object) if hasattr(items, "iloc") else items, name)
    words = [w[0] if isinstance(w, list | tuple) and len(w) == 1 else w for w in words]
    if words and all(isinstance(word, float | np.floating) for word in words):
        raise ValueError(f"{name} looks like one vector. Vectors go in a 2-D array: pass [vector].")
    for word in words:
        if not isinstance(word, str) and np.iterable(word):
            raise ValueError(f"{name} must hold single words or float vectors, but has {word!r}.")
    return words


def as_word_lists(items: Any, name: str) -> list[list[Any]]:
    """List each sample's translations: an element is a word, or a collection of words."""

    def listed(item: Any) -> list[Any]:
        if isinstance(item, set | frozenset):
            return sorted(item)  # a set's own order changes from run to run
        return [item] if isinstance(item, str) or not np.iterable(item) else as_list(item, name)

    items = np.asarray(items, dtype=object) if hasattr(items, "iloc") else items
    lists = [listed(item) for item in as_list(items, name)]
    if any(words and isinstance(words[0], list) for words in lists):
        raise ValueError(f"{name} must hold words or lists of words, but is nested deeper.")
    return lists


def split_pairs(pairs: Any, name: str) -> tuple[list, list]:
    """Return the two sides of a list of pairs or of a mapping."""
    if isinstance(pairs, Mapping):
        return list(pairs), list(pairs.values())
    if hasattr(pairs, "iloc") and pairs.ndim == 1 and pairs.index.inferred_type == "string":
        return list(pairs.index), list(pairs)
    rows = as_list(np.asarray(pairs, dtype=object) if hasattr(pairs, "iloc") else pairs, name)
    if holds_vectors(pairs) or not all(
        isinstance(r, list | tuple | np.ndarray) and len(r) == 2 for r in rows
    ):
        raise ValueError(
            f"{name} has no translations: expected a list of (word, translation) pairs."
        )
    return [row[0] for row in rows], [row[1] for row in rows]


def group_translations(words: Any, translations: Any) -> dict[Any, list[Any]]:
    """Gather the translations of repeated words, in order of first appearance."""
    words, translations = as_words(words, "X"), as_word_lists(translations, "y")
    check_same_length(X=words, y=translations)
    grouped: dict[Any, list[Any]] = {}
    for word, its_translations in zip(words, translations, strict=True):
        grouped.setdefault(word, []).extend(its_translations)
    return grouped


def rows_of_vectors(vectors: Any, space: EmbeddingSpace, name: str, advice: str) -> np.ndarray:
    rows = locate_rows(check_array(vectors, dtype=FLOATS, input_name=name), space.vectors)
    if (rows < 0).any():
        raise ValueError(f"Row {rows.argmin()} of {name} is not a vector of its space. {advice}")
    return rows


def translation_rows(
    y: Any, space: EmbeddingSpace, advice: str = _ONE_BASIS
) -> tuple[np.ndarray, np.ndarray, int]:
    """Return the sample and the row (or -1) of every translation, and the number of samples."""
    if holds_vectors(y):
        return np.arange(len(y)), rows_of_vectors(y, space, "y", advice), len(y)
    lists = as_word_lists(y, "y")
    samples = np.repeat(np.arange(len(lists)), [len(words) for words in lists])
    return samples, space.lookup([word for words in lists for word in words]), len(lists)


def pair_rows(X: Any, y: Any, source: EmbeddingSpace, target: EmbeddingSpace) -> np.ndarray:
    """Return the rows of every (word, translation) pair, with -1 for an unknown word."""
    rows = (
        rows_of_vectors(X, source, "X", _ONE_BASIS)
        if holds_vectors(X)
        else source.lookup(as_words(X, "X"))
    )
    samples, answers, n_samples = translation_rows(y, target)
    check_same_length(X=rows, y=range(n_samples))
    return np.column_stack([rows[samples], answers])


def spread_known(known: np.ndarray, scores: np.ndarray, rows: np.ndarray) -> tuple:
    """Put the neighbours of the known queries among NaN and -1 for the others."""
    shape = len(known), scores.shape[1]
    all_scores, all_rows = np.full(shape, np.nan, np.float32), np.full(shape, -1)
    all_scores[known], all_rows[known] = scores, rows
    return all_scores, all_rows


def name_neighbours(neighbours: tuple, space: EmbeddingSpace) -> tuple:
    scores, rows = neighbours
    words = space.words[rows]
    if (rows < 0).any():
        words = words.astype(object)
        words[rows < 0] = None
    return scores, words
