"""The parts that every step of a fit uses."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.covariance import ledoit_wolf_shrinkage

from .._aligners.generalized import GeneralizedProcrustesAligner
from .._aligners.procrustes import ProcrustesAligner
from .._core.maps import AffineMap, ChainedMap, apply
from .._core.pairs import UNKNOWN, is_listed
from ..retrieval import Ranker

MOST_WORDS = 50_000  # for searches that only steer a fit, as their cost is quadratic
PAIRS_PER_DIMENSION = 4  # with fewer, whitening learns noise


def reweighting_aligner() -> GeneralizedProcrustesAligner:
    return GeneralizedProcrustesAligner(
        tol=1e-5, center=False, whiten=True, reweight=0.5, dewhiten=0.7
    )


def _narrowed(maps: list, widths: list[int]) -> list:
    """Drop the axes that only the wider space reaches: they can only blur a cosine."""
    if widths[0] == widths[1]:
        return maps
    side = int(widths[1] < widths[0])
    image = apply(maps[side], np.vstack([np.eye(widths[side]), np.zeros(widths[side])]))
    if image.shape[1] <= widths[side]:
        return maps
    shared_axes = AffineMap(np.linalg.qr((image[:-1] - image[-1]).T)[0])
    return [ChainedMap([maps[s], shared_axes], widths[s]) for s in (0, 1)]


def _bears_reweighting(X: np.ndarray, Y: np.ndarray, width: int) -> bool:
    """It needs enough pairs, and clouds whose shape is more than sampling noise around a ball."""
    if len(Y) < PAIRS_PER_DIMENSION * width:
        return False
    samples = (Z[: 10 * width] for Z in (X, Y))
    return any(ledoit_wolf_shrinkage(sample, assume_centered=True) < 0.6 for sample in samples)


@dataclass(frozen=True)
class Toolkit:
    """An inducer's parameters, resolved into objects. `aligner=None` chooses by size."""

    aligner: Any
    metric: Any
    search: Any
    random: np.random.RandomState
    progress: Any

    def orthogonal(self) -> "Toolkit":
        """Return the kit for noisy pairs, which only a plain rotation withstands."""
        return replace(self, aligner=ProcrustesAligner(center=False))

    def fit_maps(self, spaces: list[np.ndarray], tuples: np.ndarray) -> list:
        """Fit the aligner on the listed rows of each space."""
        first, *others = (space[rows] for space, rows in zip(spaces, tuples.T, strict=True))
        width = max(space.shape[1] for space in spaces)
        if len(others) == 1:
            y = others[0]
        else:
            y = np.stack([np.pad(rows, ((0, 0), (0, width - rows.shape[1]))) for rows in others], 1)
            y[tuples[:, 1:] == UNKNOWN] = np.nan
        if self.aligner is not None:
            aligner = clone(self.aligner, safe=False)
        elif _bears_reweighting(first, others[0][tuples[:, 1] != UNKNOWN], width):
            aligner = reweighting_aligner()
        elif len(others) == 1:
            aligner = ProcrustesAligner(center=False)
        else:
            aligner = GeneralizedProcrustesAligner(tol=1e-5, center=False)
        with config_context(transform_output="default"):
            maps = list(aligner.fit(first, y).maps_)
        return _narrowed(maps, [first.shape[1], y.shape[1]]) if y.ndim == 2 else maps

    def reciprocal_rank(self, mapped: Iterable[np.ndarray], pairs: np.ndarray) -> float:
        """Score mapped vocabularies on held-out pairs. It is steadier than P@1."""
        source, target = (vectors[:MOST_WORDS] for vectors in mapped)
        pairs = pairs[(pairs < MOST_WORDS).all(axis=1)]
        words = np.unique(pairs[:, 0])
        _, found = Ranker(source, target, self.metric, self.search).top_k(source[words], 10)
        ranks = np.arange(1, found.shape[1] + 1)
        return float((is_listed(words, found, pairs) / ranks).max(axis=1).mean())
