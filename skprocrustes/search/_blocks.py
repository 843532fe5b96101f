"""The two sides of a search, cut into blocks of rows."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

LANES = 16  # partial sums of an exact score
ROUNDING = 2.0**-24  # float32's relative rounding error
# The screens' error bounds are relative, and would underflow for tiny rows. With these floors the
# product of two rows' bounds stays a normal float32, and covers the rounding of subnormal scores.
SMALLEST_NORM = 2.0**-50
SMALLEST_SCALE = 2.0**-62
ROW_MULTIPLE = 64  # the widest panel, so that only a side's last block is padded


class Block(NamedTuple):
    """Consecutive rows of one side, ready to be multiplied."""

    start: int
    vectors: np.ndarray
    norms: np.ndarray  # 0 only for a row of zeros
    packed: Any = None


class TopK(NamedTuple):
    """What a search keeps for the rows of one block."""

    keys: np.ndarray  # each row's best neighbours so far, worst first; no columns if unwanted
    penalty: np.ndarray  # what each row's score is lowered by, as a neighbour of the other side


def load_block(matrix: np.ndarray, rows: slice, name: str) -> Block:
    with np.errstate(over="ignore"):
        vectors = np.ascontiguousarray(matrix[rows], dtype=np.float32)
        norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    if not np.isfinite(norms).all():
        row = rows.start + np.isfinite(norms).argmin()
        raise ValueError(f"{name} has NaN, infinity or a value too large for float32 in row {row}.")
    tiny = norms < SMALLEST_NORM
    norms[tiny] = SMALLEST_NORM * vectors[tiny].any(axis=1)
    if vectors.shape[1] < LANES:
        vectors = np.pad(vectors, ((0, 0), (0, LANES - vectors.shape[1])))
    vectors = vectors.view()
    vectors.flags.writeable = False  # numba would compile once for each value of this flag
    return Block(rows.start, vectors, norms)


def cut(n_rows: int, largest: int, n_shares: int = 1) -> list[slice]:
    """Cut rows into even blocks of at most about `largest`, a multiple of `n_shares` in number."""
    n_blocks = max(1, -(-n_rows // (largest * n_shares))) * n_shares
    size = max(1, -(-n_rows // (ROW_MULTIPLE * n_blocks))) * ROW_MULTIPLE
    return [slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size)]


def product_slack(width: int) -> float:
    """Bound the gap between two float32 inner products of unit vectors, summed in any order."""
    return 2 * (width + 8) * ROUNDING


def claim_each(locks: Sequence[threading.Lock]) -> Any:
    """Yield every position once, holding its lock; take free ones first rather than wait."""
    pending = list(range(len(locks)))
    while pending:
        position = next((p for p in pending if locks[p].acquire(blocking=False)), None)
        if position is None:
            position = pending[0]
            locks[position].acquire()
        try:
            yield position
        finally:
            locks[position].release()
        pending.remove(position)
