"""A quick aligner for noisy pairs, and the preprocessing that it works best after."""

from typing import Self

import numpy as np

from .._core.linalg import principal_axes, unit_rows
from .._core.maps import AffineMap, ChainedMap
from .._core.normalizer import EmbeddingNormalizer

POWER = 0.25  # halfway to whitening; re-weighting by the same power does best after it
WIDEST = 150  # axes kept; with more, a weak seed grows no sooner and each pass costs more
SHRINKAGE = 0.05  # of the mean variance, so that empty axes are not magnified


def partial_whitening(vectors: np.ndarray) -> ChainedMap:
    """Centre the vectors, and scale each principal axis by a negative power of its variance.

    Without this a few strong axes, which mostly tell a corpus's topics, decide every match. After
    full whitening, a weak seed has no coarse structure to start from.
    """
    mean = vectors.mean(axis=0)
    centred = unit_rows(vectors - mean)
    variances, axes = principal_axes(centred.T @ centred)
    variances = variances[:WIDEST].clip(0) + SHRINKAGE * variances[:WIDEST].mean() + 1e-30
    matrix = axes[:, :WIDEST] * (variances / variances[0]) ** -POWER
    unit = EmbeddingNormalizer(["unit"]).fit(matrix[:1])
    return ChainedMap([AffineMap(matrix, mean), unit], vectors.shape[1])


class ReweightedProcrustes:
    """Rotate two spaces onto their singular axes, weighted by a power of the singular values."""

    def fit(self, X: np.ndarray, Y: np.ndarray) -> Self:
        U, agreement, Vt = np.linalg.svd(X.T @ Y, full_matrices=False)
        weights = (agreement / (agreement[0] or 1)) ** POWER
        self.maps_ = [AffineMap(U * weights), AffineMap(Vt.T * weights)]
        return self
