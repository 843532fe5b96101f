"""Notice rows that are not really paired, without fitting a map."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

FEWEST_ROWS = 20  # fewer cannot be told from chance
SAMPLES = 32, 256, 1024  # rows; most data is plainly paired on the first, which costs nothing
PLAIN = 0.5  # a correlation that settles it at once
STANDARD_ERRORS = 3  # by which the largest sample must beat chance
BETTER = 3  # times the correlation, for a shift to be to blame; time series change less in a step

_is_checked = ContextVar("is_checked", default=True)


@contextmanager
def unchecked_pairs() -> Iterator[None]:
    """For our own fits inside another estimator, which judges its pairs for itself."""
    token = _is_checked.set(False)
    try:
        yield
    finally:
        _is_checked.reset(token)


def warn_if_reordered(X: Any, y: Any) -> None:
    are_frames = hasattr(X, "iloc") and hasattr(y, "iloc")
    if are_frames and not X.index.equals(y.index) and X.index.isin(y.index).all():
        warnings.warn(
            "X and y have the same index in another order, but rows are paired by position. To "
            "pair them by label, pass y.loc[X.index].",
            stacklevel=4,
        )


def warn_if_unpaired(X: np.ndarray, others: np.ndarray, weights: Any = None) -> None:
    """`others` has the shape (n_rows, n_spaces, width), with NaN for unknown rows."""
    for position in range(others.shape[1] if _is_checked.get() and len(X) >= FEWEST_ROWS else 0):
        is_used = ~np.isnan(others[:, position, 0]) & (weights is None or np.asarray(weights) > 0)
        if problem := pairing_problem(X, others[:, position], np.flatnonzero(is_used)):
            which = "y" if others.shape[1] == 1 else f"space {position + 1}"
            warnings.warn(f"The map means nothing, as X and {which} {problem}.", stacklevel=4)
            return


def pairing_problem(X: np.ndarray, Y: np.ndarray, rows: np.ndarray) -> str:
    """Compare the rows' inner products in the two spaces, as in Mantel's test."""
    if len(rows) < FEWEST_ROWS:
        return ""
    for size in SAMPLES:
        at = np.linspace(0, len(rows) - 1, min(size, len(rows))).astype(np.intp)
        left = _similarities(X[rows[at]])
        if not (correlation := left @ _similarities(Y[rows[at]])) < PLAIN:  # NaN: a constant space
            return ""
    chance = STANDARD_ERRORS / np.sqrt(len(left))
    for shift in 1, -1:
        shifted = left @ _similarities(Y[rows[(at + shift) % len(rows)]])
        if shifted > BETTER * max(correlation, chance):
            side = "after" if shift > 0 else "before"
            return f"are out of step: each row of X goes with the row {side} its own"
    if correlation < chance:
        return "fit no better than chance. Row i of each must be the same thing"
    return ""


def _similarities(rows: np.ndarray) -> np.ndarray:
    """Return the centred inner products of distinct rows, as a vector of length one."""
    with np.errstate(all="ignore"):
        rows = rows - rows.mean(axis=0, dtype=np.float64)
        rows /= abs(rows).max()
        products = (rows @ rows.T)[np.tri(len(rows), k=-1, dtype=bool)]
        products -= products.mean()
        return products / np.linalg.norm(products)
