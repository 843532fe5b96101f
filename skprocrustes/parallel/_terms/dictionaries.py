"""Accept dictionaries in their usual shapes, and merge them by precedence."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..._core.dictionaries import read_pairs
from ..._core.entries import plain_pairs
from ..._core.tokens import fold_term

_MERGED = [(name, object) for name in ("source", "target", "origin", "conflicts_with")]


def merge_dictionaries(
    general: Any = None,
    learned: Any = None,
    *,
    approved: Any = None,
    titles: Any = None,
    induced: Any = None,
    reversed_general: Any = None,
    reversed_learned: Any = None,
) -> np.ndarray:
    """Merge word lists into one dictionary that says where each pair came from.

    A source term's translations are in order of precedence: approved, titles, learned, reversed
    learned, general, reversed general, induced. Within a list its own order is kept. Terms that
    differ only in case or spacing are one term, and a pair in several lists has the first origin.

    Each list may have any of the forms in :ref:`dictionary_forms`.

    Parameters
    ----------
    general : dictionary, optional
        A general-purpose dictionary.
    learned : dictionary, optional
        The domain's senses, such as ``WordAssociationLearner.associations_``.
    approved : dictionary, optional
        Terms that must be used. :class:`TransferTranslator` never departs from them.
    titles : dictionary, optional
        Names that are translated whole, such as ``WordAssociationLearner.titles_``.
    induced : dictionary, optional
        Pairs induced from embeddings.
    reversed_general, reversed_learned : dictionary, optional
        Lists from the target language to the source language, which are turned round.

    Returns
    -------
    structured ndarray
        One row for each pair, grouped by source term, with the fields ``source``, ``target``,
        ``origin`` (the name of the parameter that gave the pair) and ``conflicts_with``. The last
        is empty, except that where a list's first choice for an approved term is not approved, it
        holds the approved translation.

    Examples
    --------
    >>> from skprocrustes.parallel import merge_dictionaries
    >>> merged = merge_dictionaries(
    ...     general={"journal": ["newspaper", "diary"]},
    ...     learned=[("journal", "log")],
    ...     approved={"journal": "log"},
    ... )
    >>> merged[["target", "origin"]].tolist()
    [('log', 'approved'), ('newspaper', 'general'), ('diary', 'general')]
    >>> merged[merged["conflicts_with"] != ""].tolist()
    [('journal', 'newspaper', 'general', 'log')]
    """
    lists = {
        "approved": approved,
        "titles": titles,
        "learned": learned,
        "reversed_learned": reversed_learned,
        "general": general,
        "reversed_general": reversed_general,
        "induced": induced,
    }
    terms: dict[tuple, dict[tuple, list[str]]] = {}
    for origin, dictionary in lists.items():
        seen = set()
        for source, target, _ in entries(dictionary, origin):
            if origin.startswith("reversed"):
                source, target = target, source
            term = fold_term(source)
            senses = terms.setdefault(term, {})
            row = senses.setdefault(fold_term(target), [source, target, origin, ""])
            first = next(iter(senses.values()))
            if term not in seen and first[2] == "approved" != row[2]:
                row[3] = first[1]
            seen.add(term)
    return np.array([tuple(row) for senses in terms.values() for row in senses.values()], _MERGED)


def plain_entries(dictionary: Any, name: str) -> Iterator[tuple[str, str]]:
    """Yield the pairs, reading an entry such as "chien {m}, cabot" as its plain words."""
    for source, target, _ in entries(dictionary, name):
        yield from plain_pairs(source, target)


def entries(dictionary: Any, name: str) -> Iterator[tuple[str, str, str]]:
    """Yield each pair as source, target and origin, which is empty unless the table has one."""
    if dictionary is None:
        return
    table = read_pairs(dictionary, name=name)
    origins = table.columns.get("origin", [""] * len(table.words))
    pairs = zip(
        table.per_pair(table.words), table.translations, table.per_pair(origins), strict=True
    )
    for source, target, origin in pairs:
        if not all(isinstance(term, str) and term.strip() for term in (source, target)):
            raise ValueError(
                f"{name} must pair terms that are text and not empty, got {source!r} with "
                f"{target!r}."
            )
        yield str(source).strip(), str(target).strip(), origin
