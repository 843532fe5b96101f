"""Prepare a test dictionary for scoring."""

from typing import Any, NamedTuple

import numpy as np

from .dictionaries import PairTable, rows_of
from .entries import resolve_entries
from .linalg import distinct_rows
from .samples import ONE_BASIS, holds_vectors
from .spaces import EmbeddingSpace
from .words import has_capitals


class GoldList(NamedTuple):
    """A test dictionary in which each distinct word, or vector, is one query."""

    queries: Any  # the distinct words, or an array of the distinct vectors
    rows: np.ndarray  # the words' rows in the source, or -1; 0 for every vector
    answers: np.ndarray  # pairs of a query's position and the row of a right translation
    positions: np.ndarray  # for each sample, its query's position

    @property
    def covered(self) -> np.ndarray:
        """Whether the source has each word, and the target one of its translations."""
        return np.bincount(self.answers[:, 0], minlength=len(self.rows)) > 0


def read_gold_list(
    table: PairTable,
    source: EmbeddingSpace | None,
    target: EmbeddingSpace,
    exact: bool = False,
    advice: str = ONE_BASIS,
    guess: bool = False,
) -> GoldList:
    """Group a dictionary by word, and look it up. Without a `source`, the words are vectors.

    A word that the source lacks has no right answer, unless the model will `guess`.
    """
    if not len(table.words):
        raise ValueError("There are no words to score.")
    if not exact:
        table = resolve_entries(table, source, target)
    if source is None or holds_vectors(table.words):
        vectors = np.asarray(table.words)
        first, positions = distinct_rows(vectors)
        queries, rows = vectors[first], np.zeros(len(first), np.intp)
    else:
        position_of: dict[Any, int] = {}
        positions = np.array([position_of.setdefault(w, len(position_of)) for w in table.words])
        queries = list(position_of)
        rows = rows_of(queries, source, "X", exact)
    translations = rows_of(table.translations, target, "y", exact, advice)
    answers = np.column_stack([positions[table.samples], translations])
    answers = answers[(translations >= 0) & (guess | (rows[answers[:, 0]] >= 0))]
    is_text = not holds_vectors(table.translations) and any(
        isinstance(word, str) for word in table.translations
    )
    if is_text and not (exact or has_capitals(table.translations)):  # "hund" accepts "Hund"
        others = [(at, row) for at, one in answers.tolist() for row in target.spellings(one)]
        answers = np.array(others, np.intp).reshape(-1, 2)
    return GoldList(queries, rows, answers, positions)
