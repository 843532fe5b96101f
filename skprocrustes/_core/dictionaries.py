"""Read a dictionary in any of its forms, and look its words up."""

import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .._utils.validation import as_vectors, check_same_length
from .samples import ONE_BASIS, as_word_lists, as_words, holds_vectors, rows_of_vectors
from .spaces import EmbeddingSpace
from .words import has_capitals


class PairTable(NamedTuple):
    """A dictionary: samples, each a word with any number of translations."""

    words: Any  # a word for each sample, or an array of their vectors
    samples: np.ndarray  # for each pair, its sample
    translations: Any  # for each pair, a word; or an array of their vectors
    columns: dict[str, list]  # a table's other columns, with a value for each sample

    def per_pair(self, values: list) -> list:
        """Repeat each sample's value for each of its translations."""
        return [values[sample] for sample in self.samples.tolist()]

    def look_up(self, source: EmbeddingSpace, target: EmbeddingSpace) -> np.ndarray:
        """Return the two rows of each pair, with -1 for an unknown word."""
        words, translations = (
            rows_of(self.words, source, "X"),
            rows_of(self.translations, target, "y"),
        )
        return np.column_stack([words[self.samples], translations])


def read_pairs(dictionary: Any, translations: Any = None, name: str = "X") -> PairTable:
    """Make the table of a dictionary. Everything that takes a dictionary calls this.

    Without `translations`, the forms are a list of pairs, a mapping or a Series indexed by word,
    the tuple `(words, translations)`, and a data frame or structured array that has two columns
    or names them source and target. A translation may be a collection of words.
    """
    columns: dict[str, list] = {}
    if translations is None:
        dictionary, translations, columns = _split(dictionary, name)
    dictionary, translations = as_vectors(dictionary), as_vectors(translations)
    words = dictionary if holds_vectors(dictionary) else as_words(dictionary, name)
    if holds_vectors(translations):
        sizes = [1] * len(translations)
    else:
        lists = as_word_lists(translations, "y")
        translations, sizes = [word for listed in lists for word in listed], list(map(len, lists))
    check_same_length(words=words, translations=sizes)
    return PairTable(words, np.repeat(np.arange(len(sizes)), sizes), translations, columns)


def rows_of(
    words: Any, space: EmbeddingSpace, name: str, exact: bool = False, advice: str = ONE_BASIS
) -> np.ndarray:
    """Look up one side of a dictionary. A list with no capital says nothing about letter case."""
    if holds_vectors(words):
        return rows_of_vectors(words, space, name, advice)
    return space.lookup(words, exact, cased=has_capitals(words))


def _split(dictionary: Any, name: str) -> tuple[Any, Any, dict[str, list]]:
    """Return the words, their translations, and any other columns."""
    if isinstance(dictionary, Mapping):
        return list(dictionary), list(dictionary.values()), {}
    if columns := _columns_of(dictionary):
        if "source" in columns and "target" in columns:
            return columns.pop("source"), columns.pop("target"), columns
        dictionary = zip(*columns.values(), strict=True)
    elif hasattr(dictionary, "iloc") and dictionary.index.inferred_type == "string":
        return list(dictionary.index), list(dictionary), {}
    elif _is_two_sides(dictionary):
        return dictionary[0], dictionary[1], {}
    elif isinstance(dictionary, set | frozenset):
        dictionary = sorted(dictionary, key=repr)  # a set's own order changes from run to run
    is_list = np.iterable(dictionary) and not (
        isinstance(dictionary, str | bytes) or holds_vectors(dictionary)
    )
    rows = list(dictionary) if is_list else [dictionary]
    for row in rows:
        if not (is_list and isinstance(row, list | tuple | np.ndarray) and len(row) == 2):
            raise ValueError(
                f"{name} must be a list of (word, translation) pairs, a mapping, (words, "
                "translations), or a table with the columns 'source' and 'target'; found "
                f"{reprlib.repr(row)}. Read a file with read_dictionary."
            )
    return [row[0] for row in rows], [row[1] for row in rows], {}


def _columns_of(table: Any) -> dict[Any, list]:
    """Return the columns of a structured array or a data frame, and nothing for anything else."""
    if names := getattr(getattr(table, "dtype", None), "names", None):
        return {name: table[name].tolist() for name in names}
    if hasattr(table, "iloc") and table.ndim == 2:  # pandas lets two columns have one name
        return {
            name if table.columns.is_unique else at: table.iloc[:, at].tolist()
            for at, name in enumerate(table.columns)
        }
    return {name: table[name].to_list() for name in getattr(table, "columns", ())}


def _is_two_sides(dictionary: Any) -> bool:
    """Tell `(words, translations)` from two pairs, which are tuples of two."""
    if not (isinstance(dictionary, tuple) and len(dictionary) == 2):
        return False
    first = dictionary[0]
    is_pair = isinstance(first, tuple) and len(first) == 2
    return np.iterable(first) and not isinstance(first, str) and not is_pair
