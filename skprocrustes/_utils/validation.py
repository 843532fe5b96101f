"""Checks of parameters and inputs, with errors that name the cause."""

from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import gen_batches

FLOATS = (np.float64, np.float32, np.float16)  # kept as they come; the rest becomes float64


def widened(vectors: np.ndarray) -> np.ndarray:
    """Half precision is for storing, not for arithmetic."""
    return np.asarray(vectors, dtype=np.result_type(vectors.dtype, np.float32))


def check_integer(value: Any, name: str, minimum: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be an integer of at least {minimum}, got {value!r}.")


def check_number(value: Any, name: str, minimum: float, maximum: float = np.inf) -> None:
    if not (isinstance(value, Real) and minimum <= float(value) <= maximum and value < np.inf):
        span = f"at least {minimum}" if maximum == np.inf else f"from {minimum} to {maximum}"
        raise ValueError(f"{name} must be a finite number, {span}, got {value!r}.")


def check_option(value: Any, name: str, options: Collection[Any]) -> None:
    if not isinstance(value, str | bool | np.bool_ | None) or value not in options:
        raise ValueError(f"{name} must be one of {list(options)}, got {value!r}.")


def check_same_length(**sequences: Any) -> None:
    lengths = {name: len(sequence) for name, sequence in sequences.items()}
    if len(set(lengths.values())) > 1:
        found = " and ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"The lengths differ: {found}. They must be paired one to one.")


def check_finite_rows(vectors: np.ndarray, name: str) -> None:
    """Scan by blocks, so that a memory map is never held whole."""
    for block in gen_batches(len(vectors), 4096):
        finite = np.isfinite(vectors[block])
        if not finite.all():
            row = block.start + finite.all(axis=1).argmin()
            raise ValueError(f"{name} contains NaN or infinity, first in row {row}.")


def as_list(items: Iterable[Any], name: str) -> list[Any]:
    """List the items as Python objects. A bare string would be read letter by letter."""
    if isinstance(items, str | bytes) or not np.iterable(items):
        raise ValueError(f"{name} must be a list, not a single value: pass [{items!r}].")
    if isinstance(items, set | frozenset):
        raise ValueError(f"{name} must be a list, not a set, whose order is arbitrary.")
    return items.tolist() if hasattr(items, "tolist") else list(items)


def check_weights(sample_weight: Any, n_samples: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape not in ((), (n_samples,)):
        raise ValueError(f"sample_weight must have shape ({n_samples},), got {weights.shape}.")
    if not (np.isfinite(weights).all() and (weights >= 0).all()):
        raise ValueError("sample_weight contains NaN, infinity or a negative number.")
    return np.broadcast_to(weights, n_samples)
