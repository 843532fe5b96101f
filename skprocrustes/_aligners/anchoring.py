"""Fit the other spaces into the coordinates of one that must stay as it is."""

import numpy as np

from .._core.linalg import row_products, unit_rows
from .._core.maps import AffineMap, ChainedMap, apply
from .._utils.validation import widened
from .pairing import unchecked_pairs
from .procrustes import ProcrustesAligner

RIDGE = 1e-3  # only keeps the solution finite, where one space is an exact image of another
LEAST_MEAN = 0.01  # a mean direction of smaller squared length is noise, and is hardly removed
N_MEASURED = 2000  # words, which are enough for a mean length


@unchecked_pairs()
def anchor_maps(maps: list[ChainedMap], spaces: list[np.ndarray], anchor: int) -> list:
    """Move the anchor's map over to the other side of the inner product.

    If the anchor's stored vectors `y` enter the shared space as `y @ L`, then `q @ L.T` has the
    same products with `y` as `q` has with `y @ L`. Inverting `L` instead would magnify exactly
    the axes that re-weighting damps.
    """
    stored = widened(spaces[anchor])
    directions = unit_rows(stored)
    fitted = ProcrustesAligner(constraint=None, alpha=RIDGE)
    turn = fitted.fit(directions, apply(maps[anchor], stored)).maps_[0].matrix.T
    # All stored vectors lean along their mean, so that part of a query could only add noise.
    mean = directions.mean(axis=0)
    turn = turn - np.outer(turn @ mean, mean) / (mean @ mean + LEAST_MEAN)
    anchored = []
    for position, (its_map, space) in enumerate(zip(maps, spaces, strict=False)):
        if position == anchor:
            anchored.append(ChainedMap([], stored.shape[1]))
        else:
            length = _mean_length(apply(its_map, space[:N_MEASURED]) @ turn)
            anchored.append(its_map.then(AffineMap(turn * (_mean_length(stored) / (length or 1)))))
    return anchored


def _mean_length(vectors: np.ndarray) -> float:
    return float(row_products(vectors, unit_rows(vectors)).mean(dtype=np.float64))


@unchecked_pairs()
def rigid_map(spaces: list[np.ndarray], pairs: np.ndarray, anchor: int) -> ChainedMap:
    """Turn, scale and shift the other side's own vectors onto the anchor's."""
    moved, fixed = (spaces[side][pairs[:, side]] for side in (1 - anchor, anchor))
    aligner = ProcrustesAligner(scale=True).fit(moved, fixed)
    return ChainedMap(aligner.maps_[:1], moved.shape[1])
