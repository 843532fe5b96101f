"""Choose the words and the vectors among the columns of a table, a frame or an archive."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from string import digits
from typing import Any, Literal

from ..validation import brief
from .column_names import position

Kind = Literal["text", "integer", "float", "vector", "other"]
WordColumn = int | str | Literal[False] | None
VectorColumns = int | str | Sequence[int | str] | None

# Names that mark a column as the rows' labels, the surest first.
_LABELS = (
    re.compile(r"(word|token|term|vocab)s?|vocabulary", re.IGNORECASE),
    re.compile(r"_?(id|key|uuid)s?|__index_level_0__", re.IGNORECASE),
    re.compile(r".*[_ ]ids?", re.IGNORECASE),
)
_ROW_NUMBER = re.compile(r"|#|index|unnamed: 0", re.IGNORECASE)


def names_labels(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (*_LABELS, _ROW_NUMBER))


def choose_columns(
    names: list[str],
    kinds: list[Kind],
    word_column: WordColumn,
    vector_columns: VectorColumns,
    notes: list[str],
) -> tuple[int | None, list[int]]:
    """Return the position of the words, if there are any, and those of the vectors.

    The vectors are one column that has a vector in each cell, or a column for each dimension.
    Without a header, `names` is empty.
    """
    given: Any = [vector_columns] if isinstance(vector_columns, int | str) else vector_columns
    vectors = [position(column, names, len(kinds)) for column in given or ()]
    taken = set(vectors)
    others: dict[int, Kind] = {at: kind for at, kind in enumerate(kinds) if at not in taken}
    if word_column is None:
        words = _find_words(names, others, exact=set(kinds) == {"integer"})
    else:
        words = None if word_column is False else position(word_column, names, len(kinds))
    others = {at: kind for at, kind in others.items() if at != words}
    return words, vectors or _find_vectors(names, others, words, notes)


def _find_words(names: list[str], kinds: dict[int, Kind], exact: bool) -> int | None:
    texts, integers = ([at for at in kinds if kinds[at] == kind] for kind in ("text", "integer"))
    for pattern in _LABELS if names else ():
        for candidates in texts, integers:
            named = [at for at in candidates if pattern.fullmatch(names[at])]
            # Among counts, an integer column called "word" is one more dimension.
            if len(named) == 1 and not (exact and named[0]):
                return named[0]
    if names and kinds.get(0) == "float" and _LABELS[0].fullmatch(names[0]):
        return 0
    if len(texts) > 1:
        shown = [names[at] for at in texts] if names else texts
        raise ValueError(
            f"the columns {brief(shown)} all hold text. Choose the words, as in "
            f"word_column={brief(shown[0])}."
        )
    for at, name in enumerate(names if not texts else ()):
        if kinds.get(at) == "other" and any(pattern.fullmatch(name) for pattern in _LABELS):
            raise ValueError(
                f"the column {brief(name)} holds neither text nor whole numbers. Choose another "
                "with word_column, or pass word_column=False."
            )
    if texts or integers[:1] != [0]:
        return next(iter(texts), None)
    if names:
        return 0 if _ROW_NUMBER.fullmatch(names[0]) else None
    if exact:
        raise ValueError(
            "every cell is a whole number, so the first column may be the words or a dimension. "
            "Pass word_column=0 or word_column=False."
        )
    return 0


def _find_vectors(
    names: list[str], kinds: dict[int, Kind], words: int | None, notes: list[str]
) -> list[int]:
    if whole := [at for at in kinds if kinds[at] == "vector"]:
        if len(whole) > 1:
            shown = [names[at] for at in whole] if names else whole
            raise ValueError(
                f"{brief(shown)} all hold vectors. Choose one, as in "
                f"vector_columns={brief(shown[0])}."
            )
        return whole
    numeric = [at for at in kinds if kinds[at] in ("integer", "float")]
    if numeric[:1] == [0] and kinds[0] == "integer" and words is not None:
        # Row numbers, before the words.
        numeric = numeric[1:] if (names_labels(names[0]) if names else words == 1) else numeric
    if not numeric:
        raise ValueError(f"no column holds numbers or vectors; there are {brief(names or kinds)}.")
    if not names:
        return numeric
    # Dimensions are numbered alike, as V1 to V300, which a count or a score beside them is not.
    stems = {at: names[at].rstrip(digits) for at in kinds if names[at][-1:] in set(digits)}
    for stem, size in Counter(stems[at] for at in numeric if at in stems).most_common(1):
        if size > len(numeric) / 2:
            if left_out := [names[at] for at in numeric if stems.get(at) != stem]:
                notes.append(
                    f"left out {brief(left_out)}, since the dimensions have other names. Pass "
                    "vector_columns to choose."
                )
            alike = [at for at in stems if stems[at] == stem]  # also one that is empty or has text
            return sorted(alike, key=lambda at: int(names[at].removeprefix(stem)))
    return numeric


def choose_arrays(
    arrays: Mapping[str, tuple], word_column: WordColumn, vector_columns: VectorColumns
) -> tuple[str | None, str]:
    """Name the words and the vectors in an archive, given each array's shape and NumPy kind."""
    matrices = [name for name, (shape, _) in arrays.items() if len(shape) == 2]
    if vector_columns is None and "vectors" in matrices:
        vector_columns = "vectors"
    if not matrices:
        shapes = {name: shape for name, (shape, _) in arrays.items()}
        raise ValueError(f"the vectors must be 2-D, but the file holds {brief(shapes)}.")
    if word_column is None and "words" in arrays:
        word_column = "words"
    kinds: list[Kind] = []
    for name, (shape, kind) in arrays.items():
        # Beside "vectors", strings under another name may be classes rather than words.
        is_flat = len(shape) == 1 and (names_labels(name) or "vectors" not in arrays)
        if is_flat and (kind in "USO" or (kind in "iu" and names_labels(name))):
            kinds.append("text")
        else:
            kinds.append("vector" if name in matrices else "other")
    names = list(arrays)
    words, (vectors, *more) = choose_columns(names, kinds, word_column, vector_columns, [])
    if more or kinds[vectors] != "vector" or (words is not None and names[words] in matrices):
        raise ValueError("the vectors must be one 2-D array, and the words a 1-D one.")
    return None if words is None else names[words], names[vectors]
