"""Choose between re-weighting and a plain orthogonal map, by what the pairs can bear."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.covariance import ledoit_wolf_shrinkage

from .._utils.validation import widened
from ..retrieval import Metric, MetricName
from .base import BaseAligner, check_stacked
from .generalized import Constraint, GeneralizedProcrustesAligner
from .procrustes import ProcrustesAligner

PAIRS_PER_DIMENSION = 4  # with fewer, whitening learns noise
ROWS_PER_DIMENSION = 10  # enough to tell whether a covariance is isotropic
MOST_SHRINKAGE = 0.6  # above this Ledoit-Wolf estimate, a covariance's shape is mostly noise


class AdaptiveAligner(BaseAligner):
    """Whiten, rotate and re-weight where the pairs can bear it, and otherwise only rotate.

    This is the inducer's default. It fits a :class:`GeneralizedProcrustesAligner` with these
    parameters. It leaves whitening and re-weighting out when there are fewer than four pairs for
    each dimension, or when both spaces are isotropic: they would then only fit noise.

    Parameters
    ----------
    max_iter, scale, constraint, shrinkage, metric, n_jobs
        As for :class:`GeneralizedProcrustesAligner`, with the same defaults.
    tol : float, default=1e-5
        Stop when a sweep raises the agreement by less than this share.
    center : bool, default=False
        Whether to move each space's mean to the origin.
    whiten : bool, default=True
        Whether to rotate the spaces whitened.
    reweight : float, default=0.5
        Weight each latent axis by this power of the spaces' agreement on it.
    dewhiten : float, default=0.7
        How much of the whitening to undo, as a power.

    Attributes
    ----------
    aligner_ : ProcrustesAligner or GeneralizedProcrustesAligner
        The aligner that was chosen, fitted.
    maps_ : list of transformers
        Its map for each space.
    n_iter_ : int
        The sweeps that it made.

    Examples
    --------
    >>> import numpy as np
    >>> from skprocrustes import AdaptiveAligner
    >>> X = np.random.default_rng(0).normal(size=(200, 5)) * [1, 2, 3, 4, 5]
    >>> AdaptiveAligner().fit(X[:10], -X[:10]).aligner_
    ProcrustesAligner(center=False)
    >>> AdaptiveAligner().fit(X, -X).aligner_.reweight
    0.5
    """

    _allows_unknown_rows = True

    def __init__(
        self,
        *,
        max_iter: int = 100,
        tol: float = 1e-5,
        center: bool = False,
        scale: bool = False,
        constraint: Constraint = "orthogonal",
        whiten: bool = True,
        reweight: float = 0.5,
        shrinkage: float = 0.05,
        dewhiten: float = 0.7,
        metric: MetricName | Metric = "csls",
        n_jobs: int | None = None,
    ) -> None:
        self.max_iter = max_iter
        self.tol = tol
        self.center = center
        self.scale = scale
        self.constraint = constraint
        self.whiten = whiten
        self.reweight = reweight
        self.shrinkage = shrinkage
        self.dewhiten = dewhiten
        self.metric = metric
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose an aligner, and fit it.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The first space.
        y : array-like of shape (n_samples, width) or (n_samples, n_spaces - 1, width)
            The paired rows of the other spaces.

        Returns
        -------
        self
        """
        self._check_parameters()
        first, others = self._check_spaces(X, y, reset=True)
        known = ~np.isnan(others[:, 0, 0]) & ~np.isnan(first[:, 0])
        aligner: Any = GeneralizedProcrustesAligner(**self.get_params(deep=False))
        is_pair = others.shape[1] == 1 and known.all()
        sample = first if is_pair else first[~np.isnan(first[:, 0])]
        if not _bears_whitening(sample, others[:, 0] if is_pair else others[known, 0]):
            aligner.set_params(whiten=False, reweight=0.0)
            if is_pair:  # the same relative map, sooner
                aligner = ProcrustesAligner(self.center, self.scale, self.constraint)
        self.aligner_ = aligner.fit(first, others[:, 0] if is_pair else others)
        self.maps_, self.n_iter_ = aligner.maps_, getattr(aligner, "n_iter_", 1)
        return self

    def _check_spaces(self, X: Any, y: Any, reset: bool) -> tuple[np.ndarray, np.ndarray]:
        return check_stacked(self, X, y, reset)

    def _check_parameters(self) -> None:
        GeneralizedProcrustesAligner(**self.get_params(deep=False))._check_parameters()


def _bears_whitening(X: np.ndarray, Y: np.ndarray) -> bool:
    width = max(X.shape[1], Y.shape[1])
    if len(Y) < PAIRS_PER_DIMENSION * width:
        return False
    samples = (widened(Z[: ROWS_PER_DIMENSION * width]) for Z in (X, Y))
    return any(
        ledoit_wolf_shrinkage(Z / (abs(Z).max() or 1), assume_centered=True) < MOST_SHRINKAGE
        for Z in samples
    )
