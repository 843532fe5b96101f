"""The maths of Generalized Procrustes Analysis (Gower, 1975).

`spaces` has shape (n_spaces, n_rows, width). A row of zeros adds nothing to any cross-product,
which is how an unknown row is left out.
"""

import numpy as np

from .._core.linalg import nearest_orthogonal, principal_axes, transposed, whitening
from .._utils.threads import thread_map

FEW_SPACES = 16


def condense(spaces: np.ndarray) -> np.ndarray:
    """Replace many rows by a square root of their cross-products, which is all that GPA uses."""
    n_spaces, n_rows, width = spaces.shape
    if n_rows <= n_spaces * width:
        return spaces.astype(np.float64, copy=False)

    def products_of(rows: np.ndarray) -> np.ndarray:
        total = np.zeros((n_spaces * width,) * 2)
        for start in range(0, rows.shape[1], 4096):
            side_by_side = np.concatenate(rows[:, start : start + 4096], axis=1)
            total += side_by_side.T @ side_by_side
        return total

    parts = np.array_split(spaces, min(4, n_rows // (n_spaces * width)), axis=1)
    products = np.sum(thread_map(products_of, parts), axis=0)
    # A nudge to the diagonal lets Cholesky take any rank, and touches no two spaces' product.
    nudge = max(1e-12, 8 * float(np.finfo(spaces.dtype).eps))
    energies = products.diagonal().reshape(n_spaces, width).sum(axis=1)
    products += np.diag(np.repeat(nudge * energies + 1e-300, width))
    return transposed(np.linalg.cholesky(products).reshape(n_spaces, width, -1))


def rotate_to_agree(
    spaces: np.ndarray, rotation: bool, max_iter: int, tol: float
) -> tuple[np.ndarray, int, bool]:
    """Return the orthogonal maps that bring all spaces closest, the sweeps made, and success.

    Each space turns towards the sum of the others. That has the fixed points of turning towards
    the mean of all, and reaches them sooner. Many spaces turn at once, in one batched call.
    """
    n_spaces, _, width = spaces.shape
    step = 1 if n_spaces <= FEW_SPACES else -(-n_spaces // 2)
    groups = [slice(0, 1)] + [slice(i, i + step) for i in range(1, n_spaces, step)]
    maps = np.tile(np.eye(width), (n_spaces, 1, 1))
    mapped = np.zeros(spaces.shape)
    mapped[0] = spaces[0]
    total, agreement = mapped[0].copy(), -np.inf
    for n_iter in range(1, max_iter + 1):
        for group in groups[n_iter == 1 :]:
            pull = transposed(spaces[group]) @ (total - mapped[group])
            if n_iter > 1:  # axes on which the rows are silent stay where they are
                pull += 1e-10 * np.abs(pull).max() * maps[group]
            maps[group] = nearest_orthogonal(pull, rotation)
            total -= mapped[group].sum(axis=0)
            mapped[group] = spaces[group] @ maps[group]
            total += mapped[group].sum(axis=0)
        before, agreement = agreement, np.vdot(total, total)
        if n_spaces == 2 or abs(agreement - before) <= tol * agreement:
            return maps, n_iter, True
    return maps, max_iter, False


def weight_by_agreement(mapped: np.ndarray, power: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the axes on which the spaces agree, best first, and a weight for each."""
    total = mapped.sum(axis=0)
    between = total.T @ total - (transposed(mapped) @ mapped).sum(axis=0)
    agreement, axes = principal_axes(between)
    shares = agreement / max(agreement[0], 1e-300)
    return axes, np.where(shares > 1e-12, shares, 0) ** power  # a root would magnify rounding


def generalized_maps(
    spaces: np.ndarray,
    rotation: bool,
    shrinkage: float | None,
    dewhiten: float,
    reweight: float,
    max_iter: int,
    tol: float,
) -> tuple[np.ndarray, int, bool]:
    """Whiten unless `shrinkage` is None, rotate, re-weight, and undo the whitening."""
    spaces = condense(spaces)
    if shrinkage is not None:
        whiten, colour = whitening(transposed(spaces) @ spaces, shrinkage, dewhiten)
        spaces = spaces @ whiten
    turns, n_iter, converged = rotate_to_agree(spaces, rotation, max_iter, tol)
    maps = turns
    if reweight:
        axes, weights = weight_by_agreement(spaces @ turns, reweight)
        turns = turns @ axes
        maps = turns * weights
    if shrinkage is not None:
        maps = whiten @ maps @ transposed(turns) @ colour @ turns
    return maps, n_iter, converged


def row_space(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return an orthonormal basis of few wide rows, as columns, and their coordinates in it."""
    values, axes = principal_axes((vectors @ vectors.T).astype(np.float64))
    lengths = np.sqrt(values.clip(0)) * (values > np.finfo(vectors.dtype).eps * 100 * values[0])
    mixing = np.divide(axes, lengths, out=np.zeros_like(axes), where=lengths > 0)
    return vectors.T @ mixing.astype(vectors.dtype), axes * lengths
