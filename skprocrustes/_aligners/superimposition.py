"""Fit configurations to their consensus, each on the rows that it has (Commandeur, 1991).

`spaces` has the shape (n_spaces, n_rows, width), and `weights` the shape (n_spaces, n_rows). A
missing row has a weight of zero, and any finite values.
"""

from typing import Literal, NamedTuple

import numpy as np

from .._core.linalg import nearest_orthogonal, row_products, transposed

Scaling = Literal["full", "partial"] | None
TIE_BREAK = 1e-10  # of the strongest product: axes on which the rows are silent stay where they are


class Motions(NamedTuple):
    """What a fit may do to a configuration."""

    center: bool
    scaling: Scaling
    constraint: Literal["orthogonal", "rotation"] | None  # None turns nothing


class Fits(NamedTuple):
    """The map `(rows - origin) @ matrix + offset` of each configuration."""

    origins: np.ndarray
    matrices: np.ndarray
    offsets: np.ndarray

    def apply(self, spaces: np.ndarray) -> np.ndarray:
        return (spaces - self.origins[:, None]) @ self.matrices + self.offsets[:, None]


def centroids(spaces: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return ((weights / weights.sum(axis=-1, keepdims=True))[..., None, :] @ spaces)[..., 0, :]


def sizes(centred: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return each configuration's weighted root sum of squares."""
    return np.sqrt(row_products(weights, row_products(centred, centred)))


def consensus_of(spaces: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Average each row over the configurations that have it."""
    totals = weights.sum(axis=0)
    return np.einsum("sr,srd->rd", weights / np.where(totals > 0, totals, 1), spaces)


def fit_to(
    consensus: np.ndarray,
    row_weights: np.ndarray,
    spaces: np.ndarray,
    weights: np.ndarray,
    motions: Motions,
) -> Fits:
    """Match each configuration with the same rows of the consensus, and not with all of it.

    A partial fit gives a complete configuration a size of one, and an incomplete one the share of
    that which its rows have in the consensus. A full fit takes the scale of least squares.
    """
    origins, offsets = np.zeros((2, len(spaces), spaces.shape[2]))
    if motions.center:
        origins, offsets = centroids(spaces, weights), centroids(consensus, weights)
    centred, targets = spaces - origins[:, None], consensus - offsets[:, None]
    cross = transposed(centred * weights[..., None]) @ targets
    identity = np.eye(spaces.shape[2])
    matrices = np.broadcast_to(identity, cross.shape)
    if motions.constraint:
        nudge = TIE_BREAK * abs(cross).max(axis=(1, 2), keepdims=True) * identity
        matrices = nearest_orthogonal(cross + nudge, motions.constraint == "rotation")
    if motions.scaling:
        own = sizes(centred, weights)
        own[own == 0] = 1
        wanted = sizes(targets, weights)
        if motions.scaling == "full":
            wanted = (matrices * cross).sum(axis=(1, 2)) / own
        matrices = matrices * (wanted / own / (sizes(consensus, row_weights) or 1))[:, None, None]
    return Fits(origins, matrices, offsets)


def superimpose(
    spaces: np.ndarray, weights: np.ndarray, motions: Motions, max_iter: int, tol: float
) -> tuple[Fits, np.ndarray, int, bool]:
    """Alternate fits and consensus, from configurations that are roughly aligned already.

    Returns the fits, the consensus, the sweeps made, and whether they converged: the consensus
    moved by less than `tol` of the configurations' scatter about it, both as sums of squares.
    """
    row_weights, consensus = weights.max(axis=0), consensus_of(spaces, weights)
    rounding = np.finfo(float).eps * sizes(consensus, row_weights) ** 2  # where the fit is exact
    for n_iter in range(1, max_iter + 1):
        if motions.center:
            consensus = consensus - centroids(consensus, row_weights)
        fits = fit_to(consensus, row_weights, spaces, weights, motions)
        fitted = fits.apply(spaces)
        before, consensus = consensus, consensus_of(fitted, weights)
        moved = consensus - before
        if motions.center:
            moved -= centroids(moved, row_weights)
        scatter = np.mean(sizes(fitted - consensus, weights) ** 2)
        if sizes(moved, row_weights) ** 2 <= tol * max(scatter, rounding):
            return fits, consensus, n_iter, True
    return fits, consensus, max_iter, False
