"""Test whether one dictionary is better than another."""

from typing import Any

import numpy as np
from scipy.stats import binomtest
from sklearn.utils import Bunch

from .._core.dictionaries import read_pairs
from .._core.words import fold
from .._utils.validation import check_integer
from ._ranking import answer_ranks


def compare_dictionaries(first: Any, second: Any, gold: Any, *, k: int = 1) -> Bunch:
    """Compare two dictionaries or models on the same words, by McNemar's exact test.

    Only words that just one of them gets right bear on the test, so it can tell apart systems
    whose :func:`precision_interval` overlap. A word with no translation counts as wrong, and
    letter case is ignored.

    Parameters
    ----------
    first, second : dictionary or fitted model
        Each word's translations, best first, in any of the :ref:`forms <dictionary_forms>`; or a
        model with ``kneighbors``, which is asked for them.
    gold : dictionary
        The test words with their right translations.
    k : int, default=1
        How many translations of a word count.

    Returns
    -------
    Bunch
        ``precision`` (P@k of both), ``difference`` (the first's less the second's), ``only_first``
        and ``only_second`` (the words that it alone gets right), ``n_words``, and ``p_value``: the
        two-sided chance of so uneven a split if the two are equally good.

    Examples
    --------
    >>> from skprocrustes.metrics import compare_dictionaries
    >>> gold = {"dog": "chien", "cat": "chat", "cow": "vache"}
    >>> result = compare_dictionaries(gold, {"dog": "chien", "cat": "rat"}, gold)
    >>> result.only_first, result.p_value
    (['cat', 'cow'], 0.5)
    """
    check_integer(k, "k", 1)
    answers = _grouped(gold, "gold")
    if not answers:
        raise ValueError("There are no words to score.")
    words = [word for word, _ in answers.values()]
    listed = [translations for _, translations in answers.values()]
    right = [
        answer_ranks(listed, _answers(system, name, words, k)) <= k
        for name, system in (("first", first), ("second", second))
    ]
    wins = [
        [words[at] for at in np.flatnonzero(own & ~other)] for own, other in (right, right[::-1])
    ]
    n_differing = len(wins[0]) + len(wins[1])
    return Bunch(
        precision=tuple(float(own.mean()) for own in right),
        difference=(len(wins[0]) - len(wins[1])) / len(words),
        only_first=wins[0],
        only_second=wins[1],
        n_words=len(words),
        p_value=float(binomtest(len(wins[0]), n_differing).pvalue) if n_differing else 1.0,
    )


def _key(word: Any) -> Any:
    return fold(word) if isinstance(word, str) else word


def _grouped(dictionary: Any, name: str) -> dict[Any, tuple[Any, list]]:
    """Return each word as it was first spelled, with its translations."""
    table, groups = read_pairs(dictionary, name=name), dict[Any, tuple[Any, list]]()
    for word, translation in zip(table.per_pair(table.words), table.translations, strict=True):
        groups.setdefault(_key(word), (word, []))[1].append(_key(translation))
    return groups


def _answers(system: Any, name: str, words: list, k: int) -> list[list]:
    if hasattr(system, "kneighbors"):
        return [list(map(_key, row)) for row in system.kneighbors(words, k)[1].tolist()]
    groups = _grouped(system, name)
    if not any(_key(word) in groups for word in words):
        raise ValueError(f"{name} has none of the gold list's words. Are its columns swapped?")
    return [groups.get(_key(word), (word, [None]))[1][:k] for word in words]
