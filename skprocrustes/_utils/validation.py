"""Checks of parameters and inputs, with errors that name the cause."""

import re
import reprlib
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import gen_batches

FLOATS = (np.float64, np.float32, np.float16)  # kept as they come; the rest becomes float64
SCANNED_ROWS = 4096  # at once, so that a memory map is never held whole

_FOREIGN_FLOAT = re.compile("bfloat|float[468]_")
_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 50  # enough to know a value by, in a message of a few lines
_SHORT.maxlevel, _SHORT.maxlist = 2, 8


def brief(value: Any) -> str:
    """Quote a value in a message: cut short, and with its control characters escaped."""
    return _SHORT.repr(value)


def as_vectors(items: Any) -> Any:
    """Make an array of a tensor, or of a column or list that holds a vector in each cell.

    Floats that NumPy lacks, such as bfloat16, become float32. Anything else is returned as it is,
    so this can go before any check of vectors, and on input that may be words.
    """
    if names := column_names(items):
        column = items[names[0]] if len(names) == 1 else None
        return items if (vectors := as_vectors(column)) is column else vectors
    items = _from_tensor(items)
    is_arrow = hasattr(items, "to_pylist")
    is_column = is_arrow or (len(getattr(items, "shape", ())) == 1 and not issparse(items))
    if not (is_column or isinstance(items, list | tuple)) or not len(items):
        return items
    if not is_vector(items[0].as_py() if is_arrow else next(iter(items))):
        return items
    cells = np.asarray(items) if is_column else items
    if getattr(cells, "ndim", 1) == 2:
        return cells
    rows = list(map(_from_tensor, cells))
    try:
        matrix = np.array(rows)
    except ValueError:
        if np.asarray(rows[0]).dtype.kind != "f":  # lists of row numbers have any length
            return items
        at = next((at for at, row in enumerate(rows) if np.shape(row) != np.shape(rows[0])), 0)
        raise ValueError(
            f"Row {at} is {brief(rows[at])}, not a vector of {len(rows[0])} numbers as row 0 is."
        ) from None
    return matrix if matrix.dtype.kind in "fiu" else items


def _from_tensor(items: Any) -> Any:
    dtype = getattr(items, "dtype", None)
    if hasattr(dtype, "is_floating_point"):  # PyTorch's
        tensor = items.detach().cpu()
        return (tensor.float() if _FOREIGN_FLOAT.search(str(dtype)) else tensor).numpy()
    is_builtin = getattr(dtype, "isbuiltin", None) == 1  # and spares a slow look at its name
    if not is_builtin and _FOREIGN_FLOAT.search(getattr(dtype, "name", "")):  # JAX's
        return np.asarray(items).astype(np.float32)
    return items


def is_vector(cell: Any) -> bool:
    if isinstance(cell, list | tuple):
        return bool(cell) and all(isinstance(value, Real) for value in cell)
    is_flat = len(getattr(cell, "shape", ())) == 1 and len(cell) > 0
    return is_flat and np.asarray(_from_tensor(cell)).dtype.kind in "fiu"


def column_names(frame: Any) -> list:
    """Return the columns of a pandas or polars frame or an Arrow table, and none of all else."""
    if hasattr(frame, "iloc"):
        return list(frame.columns) if frame.ndim == 2 else []
    return list(getattr(frame, "column_names", None) or getattr(frame, "columns", ()))


def widened(vectors: np.ndarray) -> np.ndarray:
    """Half precision is for storing, not for arithmetic."""
    return np.asarray(vectors, dtype=np.result_type(vectors.dtype, np.float32))


def check_integer(value: Any, name: str, minimum: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be an integer of at least {minimum}, got {brief(value)}.")


def check_number(value: Any, name: str, minimum: float, maximum: float = np.inf) -> None:
    if not (isinstance(value, Real) and minimum <= float(value) <= maximum and value < np.inf):
        span = f"at least {minimum}" if maximum == np.inf else f"from {minimum} to {maximum}"
        raise ValueError(f"{name} must be a finite number, {span}, got {brief(value)}.")


def check_option(value: Any, name: str, options: Collection[Any]) -> None:
    if not isinstance(value, str | bool | np.bool_ | None) or value not in options:
        raise ValueError(f"{name} must be one of {list(options)}, got {brief(value)}.")


def check_same_length(**sequences: Any) -> None:
    lengths = {name: len(sequence) for name, sequence in sequences.items()}
    if len(set(lengths.values())) > 1:
        found = " and ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"The lengths differ: {found}. They must be paired one to one.")


def check_finite_rows(vectors: np.ndarray, name: str) -> None:
    for block in gen_batches(len(vectors), SCANNED_ROWS):
        finite = np.isfinite(vectors[block])
        if not finite.all():
            row = block.start + finite.all(axis=1).argmin()
            raise ValueError(f"{name} contains NaN or infinity, first in row {row}.")


def as_list(items: Iterable[Any], name: str) -> list[Any]:
    """List the items as Python objects. A bare string would be read letter by letter."""
    if isinstance(items, str | bytes) or not np.iterable(items):
        raise ValueError(f"{name} must be a list, not a single value: pass [{brief(items)}].")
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
