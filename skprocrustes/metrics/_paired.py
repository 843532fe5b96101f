"""Compare two translation systems by blind, paired judgments."""

import codecs
import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from sklearn.utils import check_random_state

from .._utils.streams import open_lines, open_output
from .._utils.tables.cells import Row
from .._utils.tables.reader import IsHeader, read_table
from .._utils.tables.spreadsheets import csv_bytes, shield
from .._utils.validation import as_list, brief, check_integer, check_number, check_same_length

__all__ = [
    "Preference",
    "make_blind_sheets",
    "paired_t_test",
    "preference_score",
    "projected_preference_score",
    "read_blind_sheet",
    "unblind",
    "write_blind_sheet",
]

_SHEET = [("item", np.int64), ("reference", object), ("a", object), ("b", object)]
_KEY = [("sentence", np.int64), ("swapped", bool)]
_CHOICES = {"a": 1, "neither": 0, "b": -1}
_NO_VARIANCE = 1e-12  # what rounding leaves of mean squares that are truly 0


class Preference(NamedTuple):
    """How much raters prefer the first system."""

    score: float
    """The mean judgment, from -1 to 1."""
    margin: float
    """Half the width of the two-sided confidence interval around the score."""
    p_value: float
    """One-tailed, against a true score of 0 or less. Its complement is the "significance"."""
    n_sentences: int
    """The size of the sample, real or projected."""


def make_blind_sheets(
    references: Sequence[str],
    first: Sequence[str],
    second: Sequence[str],
    *,
    n_raters: int = 7,
    n_sentences: int | None = 250,
    only_differing: bool = True,
    random_state: int | np.random.RandomState | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Prepare a sheet for each rater, in which nothing tells the two systems apart.

    All raters get the same sentences. The order of the sentences, and of the two translations of
    each, is drawn anew for each rater.

    Parameters
    ----------
    references, first, second : sequence of str
        The reference translations, and the two systems' translations of the same sentences.
    n_raters : int, default=7
        The number of sheets.
    n_sentences : int or None, default=250
        The most sentences to sample; ``None`` takes them all.
    only_differing : bool, default=True
        Leave out the sentences that the systems translate alike.
    random_state : int, RandomState or None, default=None
        Seeds the sample and the orders.

    Returns
    -------
    sheets : structured ndarray of shape (n_raters, n_sentences)
        For the raters: ``item`` (from 1), ``reference``, ``a`` and ``b``.
    key : structured ndarray of shape (n_raters, n_sentences)
        To keep from them: each item's ``sentence`` in the input, and whether it is ``swapped``, so
        that ``a`` is the second system's. :func:`numpy.save` can store it.

    Examples
    --------
    >>> from skprocrustes.metrics import make_blind_sheets
    >>> sheets, key = make_blind_sheets(
    ...     ["the log", "a file"], ["the log", "a file"], ["the diary", "a file"], n_raters=3
    ... )
    >>> sheets.shape
    (3, 1)
    """
    given = {"references": references, "first": first, "second": second}
    texts = {name: np.array(as_list(text, name), object) for name, text in given.items()}
    check_same_length(**texts)
    check_integer(n_raters, "n_raters", 1)
    if n_sentences is not None:
        check_integer(n_sentences, "n_sentences", 1)
    eligible = np.flatnonzero((texts["first"] != texts["second"]) | (not only_differing))
    if not len(eligible):
        raise ValueError("There is nothing to judge: the systems differ on no sentence.")
    random = check_random_state(random_state)
    sample = random.permutation(eligible)[:n_sentences]

    key = np.empty((n_raters, len(sample)), _KEY)
    key["sentence"] = [random.permutation(sample) for _ in range(n_raters)]
    key["swapped"] = random.random_sample(key.shape) < 0.5
    sheets = np.empty(key.shape, _SHEET)
    sheets["item"] = np.arange(1, len(sample) + 1)
    sheets["reference"], one, other = (text[key["sentence"]] for text in texts.values())
    sheets["a"] = np.where(key["swapped"], other, one)
    sheets["b"] = np.where(key["swapped"], one, other)
    return sheets, key


def write_blind_sheet(path: str | os.PathLike, sheet: np.ndarray) -> None:
    """Save one rater's sheet as CSV, with a column in which to write a, b or neither.

    Parameters
    ----------
    path : str or path-like
        The file, which is written whole or not at all. Text that a spreadsheet would take for a
        formula or a number gets an apostrophe before it.
    sheet : structured ndarray of shape (n_sentences,)
        One row of the sheets from :func:`make_blind_sheets`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skprocrustes.metrics import make_blind_sheets, write_blind_sheet
    >>> sheets, key = make_blind_sheets(["the log"], ["the log"], ["the diary"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_blind_sheet(pathlib.Path(folder, "rater1.csv"), sheets[0])
    """
    if getattr(sheet, "dtype", None) != np.dtype(_SHEET) or sheet.ndim != 1:
        raise ValueError("sheet must be one rater's sheet from make_blind_sheets: sheets[rater].")
    rows = [["item", "reference", "a", "b", "better (a, b or neither)"]]
    for item, *texts in sheet.tolist():
        rows.append([item, *(shield(" ".join(str(text).split())) for text in texts), ""])
    with open_output(path) as stream:
        stream.write(codecs.BOM_UTF8 + csv_bytes(rows))


def read_blind_sheet(path: str | os.PathLike, *, encoding: str = "utf-8") -> list[str]:
    """Read the choices that a rater wrote into a sheet from :func:`write_blind_sheet`.

    Parameters
    ----------
    path : str or path-like
        The file, with commas, semicolons or tabs. Its rows may have been sorted.
    encoding : str, default="utf-8"
        The file's encoding. The sentences are not needed, so only UTF-16 has to be named.

    Returns
    -------
    list of str
        ``"a"``, ``"b"`` or ``"neither"`` for each item, in the order of their numbers.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skprocrustes.metrics import read_blind_sheet
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "rater1.csv")
    ...     _ = path.write_text("item;a;b;better\\n2;x;y;B\\n1;x;y;neither\\n")
    ...     read_blind_sheet(path)
    ['neither', 'b']
    """
    with open_lines(path, encoding, "replace") as lines:
        # Every item is accounted for below, so a title that is skipped needs no warning.
        table = read_table(lines, "\t;,", "auto", _judge_header, notes=[])
        if not table.names:
            raise ValueError(
                "no header names the columns 'item' and 'better'. Save the sheet as CSV, and pass "
                "encoding='utf-16' if it was saved as Unicode text."
            )
        columns = [_first_words(table.names).index(name) for name in ("item", "better")]
        choices = {}
        for line, cells in table.rows:
            item, choice = ("".join(cells[at : at + 1]) for at in columns)
            item = re.sub(r"[.,]0*$", "", item.strip())
            if not item.isdecimal() or int(item) in choices:
                raise ValueError(f"line {line} needs an item number of its own, got {brief(item)}.")
            choices[int(item)] = _choice(choice, f"line {line}")
        missing = set(range(1, max(len(choices), 1) + 1)) - set(choices)
        if missing:
            raise ValueError(f"item {min(missing)} is missing.")
    return [choices[item] for item in sorted(choices)]


def _judge_header(cells: list[str], below: list[Row]) -> IsHeader:
    return IsHeader.YES if {"item", "better"} <= set(_first_words(cells)) else IsHeader.NO


def _first_words(cells: list[str]) -> list[str]:
    return ["".join(cell.lower().split()[:1]) for cell in cells]


def _choice(text: Any, place: str) -> str:
    choice = str(text).strip().lower()
    if choice not in _CHOICES:
        raise ValueError(f"{place} must have the choice a, b or neither, got {brief(text)}.")
    return choice


def unblind(choices: Sequence[Sequence[str]], key: np.ndarray) -> np.ndarray:
    """Turn the raters' choices into judgments: 1 for the first system, -1 for the second.

    Parameters
    ----------
    choices : sequence of sequences of str
        Each rater's ``"a"``, ``"b"`` or ``"neither"`` for each item, in the order of the sheets.
    key : structured ndarray of shape (n_raters, n_sentences)
        The key from :func:`make_blind_sheets`.

    Returns
    -------
    ndarray of shape (n_sentences, n_raters)
        The judgments, with the sentences in their original order.

    Examples
    --------
    >>> from skprocrustes.metrics import make_blind_sheets, unblind
    >>> sheets, key = make_blind_sheets(["log"], ["log"], ["diary"], n_raters=2)
    >>> unblind([["a" if sheet["a"][0] == "log" else "b"] for sheet in sheets], key)
    array([[1, 1]])
    """
    check_same_length(choices=choices, key=key)
    judgments = np.empty(key.shape[::-1], int)
    for rater, (made, items) in enumerate(zip(choices, key, strict=True)):
        check_same_length(**{f"choices[{rater}]": made, "the sheet": items})
        signs = [_CHOICES[_choice(one, f"choices[{rater}][{at}]")] for at, one in enumerate(made)]
        judgments[:, rater] = (signs * np.where(items["swapped"], -1, 1))[
            items["sentence"].argsort()
        ]
    return judgments


def preference_score(judgments: Any, *, confidence: float = 0.95) -> Preference:
    """The mean judgment, with an interval and a test that count both sentences and raters.

    Sentences and raters are both taken as random samples, crossed. The variance of the mean comes
    from the two-way analysis of variance, and its degrees of freedom from Satterthwaite's formula.
    With a single rater, only the sentences can be counted.

    Parameters
    ----------
    judgments : array-like of shape (n_sentences, n_raters) or (n_sentences,)
        1 where the first system is better, -1 where the second is, and 0 for neither.
    confidence : float, default=0.95
        The level of the interval.

    Returns
    -------
    Preference
        The score, the margin of its interval, the one-tailed p-value and the sample's size.

    Examples
    --------
    >>> from skprocrustes.metrics import preference_score
    >>> result = preference_score([[1, 1], [1, 0], [0, 0], [-1, 1], [1, 1]] * 10)
    >>> result.score, result.p_value < 0.05
    (0.5, False)
    """
    judgments = _check_judgments(judgments, "judgments")
    check_number(confidence, "confidence", 0, 1)
    score = float(judgments.mean())
    variance, freedom = _variance_of_mean(judgments)
    error = np.sqrt(variance)
    margin = error * stats.t.ppf((1 + confidence) / 2, freedom)
    p_value = stats.t.sf(score / error, freedom) if error else score <= 0
    return Preference(score, float(margin), float(p_value), len(judgments))


def _variance_of_mean(judgments: np.ndarray) -> tuple[float, float]:
    """Return the variance and its degrees of freedom."""
    n, r = judgments.shape
    by_sentence, by_rater = judgments.mean(axis=1), judgments.mean(axis=0)
    if r == 1:
        return by_sentence.var(ddof=1) / n, n - 1
    residuals = judgments - by_sentence[:, None] - by_rater + judgments.mean()
    freedoms = np.array([n - 1, r - 1, (n - 1) * (r - 1)])
    noise = (residuals**2).sum() / freedoms[2]
    squares = np.array([r * by_sentence.var(ddof=1), n * by_rater.var(ddof=1), noise])
    # A factor whose mean square is below the noise has no variance of its own.
    varies = squares[:2] > noise
    terms = squares * np.append(varies, 1 - varies.sum())
    if terms.sum() < _NO_VARIANCE:
        return 0.0, n - 1
    return terms.sum() / (n * r), terms.sum() ** 2 / (terms**2 / freedoms).sum()


def projected_preference_score(
    judgments: Any, *, n_differing: int, n_total: int, confidence: float = 0.95
) -> Preference:
    """Project judgments of differing sentences to the whole test set.

    The sample is filled up with sentences that both systems translate alike, which score 0, until
    it has the test set's share of them.

    Parameters
    ----------
    judgments : array-like of shape (n_sentences, n_raters) or (n_sentences,)
        Judgments of a random sample of the differing sentences.
    n_differing : int
        How many sentences of the test set the systems translate differently.
    n_total : int
        The size of the test set.
    confidence : float, default=0.95
        The level of the interval.

    Returns
    -------
    Preference
        As from :func:`preference_score`, for the projected sample.

    Examples
    --------
    >>> from skprocrustes.metrics import projected_preference_score
    >>> judgments = [1] * 120 + [0] * 68 + [-1] * 62
    >>> result = projected_preference_score(judgments, n_differing=1307, n_total=2965)
    >>> result.n_sentences, round(result.score, 2)
    (567, 0.1)
    """
    judgments = _check_judgments(judgments, "judgments")
    check_integer(n_differing, "n_differing", len(judgments))
    check_integer(n_total, "n_total", n_differing)
    n_alike = round(len(judgments) * n_total / n_differing) - len(judgments)
    return preference_score(np.pad(judgments, ((0, n_alike), (0, 0))), confidence=confidence)


def paired_t_test(first: Any, second: Any) -> tuple[float, float]:
    """Test, one-tailed, whether the first system does better than the second against a benchmark.

    Parameters
    ----------
    first, second : array-like of shape (n_sentences, n_raters) or (n_sentences,)
        Each system's judgments against the same benchmark, on the same sentences. A sentence
        counts once, with the mean of its raters.

    Returns
    -------
    statistic : float
        Student's t, positive if the first system does better.
    p_value : float
        The chance of so large a value if it is no better.

    Examples
    --------
    >>> from skprocrustes.metrics import paired_t_test
    >>> statistic, p_value = paired_t_test([1, 0, 1, 0, 1, -1], [0, 0, -1, -1, 1, -1])
    >>> round(statistic, 2), round(p_value, 3)
    (2.0, 0.051)
    """
    first, second = _check_judgments(first, "first"), _check_judgments(second, "second")
    check_same_length(first=first, second=second)
    differences = first.mean(axis=1) - second.mean(axis=1)
    if not differences.any():
        return 0.0, 0.5
    result = stats.ttest_1samp(differences, 0, alternative="greater")
    return float(result.statistic), float(result.pvalue)


def _check_judgments(judgments: Any, name: str) -> np.ndarray:
    """Means of several judgments are accepted too."""
    values = np.asarray(judgments, float)
    if values.ndim not in (1, 2) or len(values) < 2 or not values.size:
        raise ValueError(
            f"{name} must have the shape (n_sentences, n_raters), with at least 2 sentences; got "
            f"{values.shape}."
        )
    if not (np.abs(values) <= 1).all():
        raise ValueError(f"{name} must lie between -1 and 1, with none missing.")
    return values.reshape(len(values), -1)
