"""Small pieces of linear algebra. Those on matrices also take stacks of matrices."""

import numpy as np
from scipy import linalg, sparse

MEAN_SAMPLE, SIZE_SAMPLE = 4096, 16  # rows
MODERATE = 1e9  # float32 holds sums of products of such numbers with room to spare
SPARE_AXES = 50  # in so many dimensions, a mean as long as the spread starts to cost accuracy


def transposed(matrices: np.ndarray) -> np.ndarray:
    return np.swapaxes(matrices, -1, -2)


def row_products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", left, right)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length one. Zero rows stay zero."""
    with np.errstate(over="ignore"):
        lengths = np.sqrt(row_products(vectors, vectors))
    extreme = (lengths < 1e-15) | np.isinf(lengths)  # their squares leave the float range
    if extreme.any():
        lengths[extreme] = np.hypot.reduce(vectors[extreme], axis=-1, initial=0)
        lengths[lengths == 0] = 1
    return vectors / lengths[..., None]


def is_present(rows: np.ndarray) -> np.ndarray:
    """Mark the rows that are not all zeros, which stand for missing words."""
    present = rows[:, 0] != 0  # settles nearly every row without reading it
    present[~present] = rows[~present].any(axis=1)
    return present


def unit_of(vectors: np.ndarray) -> float:
    """Return a power of two to divide by, if products of these numbers could leave their range."""
    sample = vectors[:: -(-len(vectors) // SIZE_SAMPLE)]
    size = float(np.fmax.reduce(abs(sample), axis=None))
    is_extreme = 0 < size < 1 / MODERATE or MODERATE < size < np.inf
    return float(2.0 ** np.floor(np.log2(size))) if is_extreme else 1.0


def is_off_centre(vectors: np.ndarray) -> bool:
    """Say whether the mean is so far out that the angles between vectors hide their shape.

    Scaling such rows to unit length flattens one axis, which matters more, the fewer there are.
    """
    sample = vectors[:: -(-len(vectors) // MEAN_SAMPLE)].astype(np.float64)
    sample = sample[is_present(sample)]
    if not len(sample):
        return False
    sample /= abs(sample).max()
    offset, spread = np.square(sample.mean(axis=0)).sum(), sample.var(axis=0).sum()
    return bool(spread > 0 and offset * SPARE_AXES > spread * sample.shape[1])


def nearest_orthogonal(cross: np.ndarray, rotation: bool = False) -> np.ndarray:
    """Solve Procrustes' problem: the orthogonal `T` that maximises `trace(T.T @ cross)`."""
    U, _, Vt = np.linalg.svd(cross, full_matrices=False)
    if rotation:  # undo a reflection along the axis where that costs least
        U[..., -1] *= np.sign(np.linalg.det(U @ Vt))[..., None]
    return U @ Vt


def whitening(
    scatter: np.ndarray, shrinkage: float, undo: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """Return a shrunk scatter matrix to the powers -1/2 and `undo`/2."""
    values, axes = np.linalg.eigh(scatter)
    mean = values.mean(axis=-1, keepdims=True)
    roots = np.sqrt(values.clip(0) + max(shrinkage, 1e-10) * np.where(mean > 0, mean, 1))
    roots = roots[..., None, :]
    return (axes / roots) @ transposed(axes), (axes * roots**undo) @ transposed(axes)


def whitened_procrustes(
    cross: np.ndarray, whiteners: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Solve Procrustes' problem between two whitened spaces, which is canonical correlation.

    Returns each space's axes in its whitened coordinates, as columns, and their correlations.
    """
    U, correlations, Vt = np.linalg.svd(whiteners[0] @ cross @ whiteners[1], full_matrices=False)
    return U, Vt.T, correlations


def principal_axes(symmetric: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return eigenvalues from the largest down, and eigenvectors with reproducible signs."""
    values, axes = np.linalg.eigh(symmetric)
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(axes))])
    return values[::-1], axes[:, ::-1]


def leading_axes(vectors: np.ndarray) -> np.ndarray:
    """Return the principal axes of many rows as columns, strongest first, to single precision."""
    rows = np.asarray(vectors / unit_of(vectors), np.float32)
    is_wide = rows.shape[1] > len(rows)
    axes = linalg.eigh(rows @ rows.T if is_wide else rows.T @ rows, driver="evd")[1][:, ::-1].copy()
    return unit_rows(axes.T @ rows).T if is_wide else axes


def weighted_sums(weights: np.ndarray, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Sum the vectors that each row of `rows` lists, without gathering them."""
    starts, shape = np.arange(0, rows.size + 1, rows.shape[1]), (len(rows), len(vectors))
    return sparse.csr_array((weights.ravel(), rows.ravel(), starts), shape=shape) @ vectors


def distinct_rows(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where each distinct row first occurs, and each row's place in that list."""
    place_of: dict[bytes, int] = {}
    places = [place_of.setdefault(row.tobytes(), len(place_of)) for row in vectors + 0.0]
    return np.unique(places, return_index=True)[1], np.array(places, dtype=np.intp)


def locate_rows(wanted: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return where each wanted row first occurs in `vectors`, or -1; compared as float32."""
    if wanted.shape[1] != vectors.shape[1]:
        return np.full(len(wanted), -1)
    wanted = wanted.astype(np.float32) + 0.0
    suspects = np.flatnonzero(np.isin(vectors[:, 0].astype(np.float32), wanted[:, 0]))[::-1]
    row_of = {(vectors[row].astype(np.float32) + 0.0).tobytes(): row for row in suspects}
    return np.array([row_of.get(row.tobytes(), -1) for row in wanted], dtype=np.intp)
