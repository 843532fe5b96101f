"""Evaluate fitted models on a test dictionary, as Kementchedjhi et al. (2018) do."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.utils import Bunch

from .._core.dictionaries import read_pairs
from .._core.entries import resolve_entries
from .._core.gold_lists import read_gold_list
from .._core.linalg import nearest_orthogonal
from .._core.maps import apply
from .._core.normalizer import EmbeddingNormalizer
from .._core.spaces import EmbeddingSpace, as_space
from .._utils.validation import check_option
from ..retrieval import Metric, MetricName
from ._aligned import AlignedSpaces
from ._ranking import (
    Unknown,
    answer_ranks,
    mean_reciprocal_rank,
    precision_at_k,
    precision_by_frequency,
    precision_interval,
)

SIDES = "source", "target"


def look_up_test(
    words: Any,
    translations: Any,
    source: EmbeddingSpace,
    target: EmbeddingSpace,
    exact: bool,
    guess: bool = False,
) -> tuple[list, np.ndarray, list[list]]:
    """Return the distinct words, their rows, and their translations as the target spells them.

    A word that the source lacks gets no translations, unless the model will `guess`.
    """
    gold = read_gold_list(read_pairs(words, translations), source, target, exact, guess=guess)
    answers: list[list] = [[] for _ in gold.rows]
    for position, row in gold.answers.tolist():
        answers[position].append(target.words[row])
    return gold.queries, gold.rows, answers


def guesses(model: Any) -> bool:
    return bool(getattr(model, "handle_unknown", None))


def ask(
    model: Any, words: list, rows: np.ndarray, k: int, **direction: Any
) -> tuple[np.ndarray, np.ndarray]:
    """Ask a model for the very rows that a test list was matched with."""
    if not model.space(direction.get("source", "source")).has_spelling:
        return model.kneighbors(words, k, **direction)
    scores, found = model.kneighbors(rows, k, **direction)
    if guesses(model) and len(new := np.flatnonzero(rows < 0)):
        scores[new], found[new] = model.kneighbors([words[at] for at in new], k, **direction)
    return scores, found


def best_answers(
    model: Any, X: Any, y: Any, **direction: Any
) -> tuple[np.ndarray, np.ndarray, int]:
    """Return the score of each best answer, whether it is right, and the number of test words."""
    spaces = [model.space(direction.get(side, side)) for side in SIDES]
    words, rows, answers = look_up_test(X, y, spaces[0], spaces[1], False, guesses(model))
    scores, found = ask(model, words, rows, 1, **direction)
    if not (answered := ~np.isnan(scores[:, 0])).any():
        raise ValueError("None of the words is in the source vocabulary.")
    return scores[answered, 0], answer_ranks(answers, found)[answered] == 1, len(words)


def coverage(
    words: Any, translations: Any, source: Any, target: Any, *, exact: bool = False
) -> float:
    """Return the share of distinct words that ``source`` has, with a translation in ``target``.

    Parameters
    ----------
    words, translations : sequence
        The test dictionary.
    source, target : EmbeddingSpace
        The two vocabularies.
    exact : bool, default=False
        As in :meth:`skprocrustes.EmbeddingSpace.lookup`.

    Returns
    -------
    float
        The share, from 0 to 1.
    """
    table = read_pairs(words, translations)
    return float(read_gold_list(table, as_space(source), as_space(target), exact).covered.mean())


def evaluate(
    model: Any,
    words: Any,
    translations: Any = None,
    *,
    k: Sequence[int] = (1, 5, 10),
    unknown: Unknown = "wrong",
    source: Any = "source",
    target: Any = "target",
) -> Bunch:
    """Score a model on a test dictionary, with the whole target vocabulary as candidates.

    Parameters
    ----------
    model : fitted BootstrapDictionaryInducer or AlignedSpaces
        What translates.
    words, translations : sequence
        The test dictionary, or ``words`` alone in any of the :ref:`forms <dictionary_forms>`.
        Repeated words are grouped.
    k : sequence of int, default=(1, 5, 10)
        The depths at which to report precision.
    unknown : {"wrong", "ignore"}, default="wrong"
        What to do with a word that is not covered. ``"ignore"`` leaves it out and matches words
        exactly, as published figures do. Do not tune on that: it rewards a small vocabulary.
        Under ``"wrong"``, a model with ``handle_unknown="guess"`` gets to guess.
    source, target : str, int or EmbeddingSpace
        Any two of an inducer's languages, named as in its ``kneighbors``.

    Returns
    -------
    Bunch
        ``precision`` (a dict by depth), ``interval`` (95%, for P@1), ``mean_reciprocal_rank``
        (down to the greatest depth), ``coverage``, ``n_words`` (those scored) and
        ``by_frequency`` (see :func:`precision_by_frequency`).

    Examples
    --------
    >>> from skprocrustes import EmbeddingSpace
    >>> from skprocrustes.metrics import AlignedSpaces, evaluate
    >>> en = EmbeddingSpace([[1, 0], [0, 1]], ["dog", "cat"])
    >>> fr = EmbeddingSpace([[0, 2], [2, 1]], ["chat", "chien"])
    >>> report = evaluate(AlignedSpaces(en, fr), ["dog", "cow"], ["chien", "vache"])
    >>> report.precision[1], report.coverage
    (0.5, 0.5)
    """
    check_option(unknown, "unknown", ["wrong", "ignore"])
    # Models that know one direction need not take these.
    direction = {} if (source, target) == SIDES else {"source": source, "target": target}
    source, target, depths = model.space(source), model.space(target), np.ravel(k).tolist()
    exact = unknown == "ignore"
    words, rows, answers = look_up_test(
        words, translations, source, target, exact, guesses(model) and not exact
    )
    ranked = ask(model, words, rows, max(depths), **direction)[1]
    covered = np.array([bool(listed) for listed in answers])
    return Bunch(
        precision={
            depth: precision_at_k(answers, ranked, depth, unknown=unknown) for depth in depths
        },
        interval=precision_interval(answers, ranked, unknown=unknown),
        mean_reciprocal_rank=mean_reciprocal_rank(answers, ranked, unknown=unknown),
        coverage=float(covered.mean()),
        n_words=int(covered.sum()) if unknown == "ignore" else len(words),
        by_frequency=precision_by_frequency(
            answers, ranked, np.where(covered & (rows >= 0), source.ranks[rows], -1)
        ),
    )


def procrustes_fit(
    source: Any, target: Any, words: Any, translations: Any, *, metric: MetricName | Metric = "csls"
) -> float:
    """Return the P@1 of an orthogonal map that is fitted and scored on the same dictionary.

    The paper uses it as a ceiling on how well two spaces can be aligned. Both are normalised
    first, and words that are not covered are left out.

    Parameters
    ----------
    source, target : EmbeddingSpace
        The two spaces.
    words, translations : sequence
        The dictionary.
    metric : {"csls", "cosine", "inverted_softmax"} or object, default="csls"
        How candidates are ranked.

    Returns
    -------
    float
        The P@1, from 0 to 1.
    """
    spaces = as_space(source), as_space(target)
    pairs = resolve_entries(read_pairs(words, translations), *spaces).look_up(*spaces)
    pairs = pairs[(pairs >= 0).all(axis=1)]
    if not len(pairs):
        raise ValueError("No pair is in the vocabularies. Are the columns swapped?")
    X, Y = (apply(EmbeddingNormalizer().fit(space.vectors), space.vectors) for space in spaces)
    X = X @ nearest_orthogonal(X[pairs[:, 0]].T @ Y[pairs[:, 1]])
    aligned = AlignedSpaces(
        EmbeddingSpace(X, spaces[0].words), EmbeddingSpace(Y, spaces[1].words), metric
    )
    tested = (spaces[s].words[pairs[:, s]] for s in (0, 1))
    return evaluate(aligned, *tested, k=[1], unknown="ignore").precision[1]


def error_table(models: Mapping[str, Any], words: Any, translations: Any) -> np.ndarray:
    """Set the models' predictions side by side, for the words that any of them gets wrong.

    Parameters
    ----------
    models : dict
        Fitted inducers or :class:`AlignedSpaces`, by name.
    words, translations : sequence
        The test dictionary.

    Returns
    -------
    structured ndarray
        The fields ``query`` and ``gold``, then for each model its prediction under its name and
        whether that is right under ``"<name> right"``. Rows are grouped by who is right, as in
        the paper's Table 5.
    """
    dictionary = read_pairs(words, translations)
    grouped: dict[Any, list] = {word: [] for word in dictionary.words}
    for pair in zip(dictionary.per_pair(dictionary.words), dictionary.translations, strict=True):
        grouped[pair[0]].append(pair[1])
    columns: dict[str, Any] = {
        "query": list(grouped),
        "gold": [", ".join(map(str, t)) for t in grouped.values()],
    }
    for name, model in models.items():
        if name in columns:
            raise ValueError(f"{name!r} cannot name a model, as it names another column.")
        spaces = model.space("source"), model.space("target")
        queries, rows, answers = look_up_test(grouped, None, *spaces, False, guesses(model))
        columns[name] = ask(model, queries, rows, 1)[1][:, 0]
        columns[f"{name} right"] = answer_ranks(answers, columns[name]) == 1
    right = np.array([columns[f"{name} right"] for name in models])
    flags = {f"{name} right" for name in models}
    table = np.empty(len(grouped), [(name, bool if name in flags else object) for name in columns])
    for name, values in columns.items():
        table[name] = values
    order = np.lexsort([*right[::-1], -right.sum(axis=0)])
    return table[order[~right[:, order].all(axis=0)]]
