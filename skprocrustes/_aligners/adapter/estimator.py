"""Map vectors of one embedding model into another's space, for search."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ..._core.linalg import is_present
from ..._core.maps import apply
from ..._utils.threads import own_threads
from ..._utils.validation import FLOATS, as_vectors, check_integer, check_option, widened
from ...metrics import neighbor_recall
from ..base import AlignedOutputMixin, LinearMapMixin, check_paired, map_first
from ..pairing import pairing_problem
from .held_out import FEWEST_PAIRS
from .samples import fit_on_samples
from .selection import fit_on_pairs
from .store_size import N_RESULTS, extrapolated_recall


class EmbeddingAdapter(LinearMapMixin, AlignedOutputMixin, BaseEstimator):
    """Let the queries of a new embedding model search the store of an old one, by cosine.

    The adapter chooses among Procrustes, ridge regression and the maps between them by the
    neighbours that held-out pairs find. With 1,000 pairs or more it also trains the map on
    neighbours, for a store with a small residual network, and keeps that if it helps.
    See :ref:`stores`.

    Parameters
    ----------
    move : {"store", "queries"}, default="store"
        What ``X`` holds. To move the store, ``X`` is of the old model and ``y`` of the new one. To
        move the queries, ``X`` is of the new model and ``y`` of the old one.
    paired : bool, default=True
        Whether row ``i`` of ``X`` and of ``y`` embed the same text. If not, they are samples of
        the same kind of text, of which up to 10,000 rows each are used.
    linear : bool, default=False
        Whether to keep to a matrix and an offset, so that ``coef_`` and ``intercept_`` exist. The
        results' lengths then vary: normalise them if the index ranks by inner product.
    n_stored : int, default=10_000
        The size of the store, within a factor of two, at which mapped and re-embedded vectors
        should get equal shares of the top ten.
    random_state : int, RandomState or None, default=0
        Seeds the choice of held-out pairs, the training, and the starts without pairs.

    Attributes
    ----------
    maps_ : list of one transformer
        The map of ``X``: an :class:`AffineMap` or a :class:`ResidualMap`.
    aligned_ : bool
        False if the rows do not seem to be paired, or if no map was found between two samples.
        ``fit`` then warns too.
    held_out_ : dict or None
        What :meth:`estimate_recall` goes on from. ``recalls[i, k - 1]`` is recall@k in a store of
        ``sizes[i]`` held-out rows. It is None without pairs, or with fewer than 40.
    coef_ : ndarray of shape (n_features_out, n_features)
        Only for a linear map, which is ``X @ coef_.T + intercept_``.
    intercept_ : ndarray of shape (n_features_out,)
        What is added.
    dtype_ : str
        The dtype of both: that of ``X``, with float32 for half precision.

    Examples
    --------
    >>> import numpy as np
    >>> from skprocrustes import EmbeddingAdapter
    >>> old = np.random.default_rng(0).normal(size=(800, 16))
    >>> new = 3 * old[:, ::-1] + 1
    >>> adapter = EmbeddingAdapter().fit(old[:600], new[:600])
    >>> bool(np.allclose(adapter.transform(old[600:]), new[600:], atol=1e-3))
    True
    >>> round(adapter.estimate_recall(1_000_000), 2)
    1.0
    """

    __metadata_request__transform = {"out": "$UNUSED$"}

    def __init__(
        self,
        move: Literal["store", "queries"] = "store",
        *,
        paired: bool = True,
        linear: bool = False,
        n_stored: int = 10_000,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.move = move
        self.paired = paired
        self.linear = linear
        self.n_stored = n_stored
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose and fit the map from ``X`` to ``y``.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            A random sample of the texts, in the space to move from. Rows of zeros are left out.
        y : array-like of shape (n_samples, n_features_out)
            The same texts in the other space, or with ``paired=False`` any number of others.

        Returns
        -------
        self
        """
        self._check_parameters()
        seed = check_random_state(self.random_state).randint(np.iinfo(np.int32).max)
        X, Y = self._check_pairs(X, y) if self.paired else self._check_samples(X, y)
        options = self.move, self.linear, self.n_stored, seed
        with own_threads():  # so that the choices do not turn on how BLAS rounds
            if self.paired:
                its_map, self.held_out_ = fit_on_pairs(X, Y, *options)
                problem = pairing_problem(X, Y, np.arange(len(X)))
                problem = problem and f"X and y {problem}"
            else:
                (its_map, problem), self.held_out_ = fit_on_samples(X, Y, *options), None
                problem = problem and f"{problem}. Pass larger samples of like texts, or some pairs"
        self.maps_, self.aligned_, self.dtype_ = [its_map], not problem, widened(X[:0]).dtype.name
        if problem:
            warnings.warn(f"The alignment failed: {problem}.", ConvergenceWarning, stacklevel=2)
        return self

    def transform(self, X: ArrayLike, out: np.ndarray | None = None) -> np.ndarray:
        """Map vectors into the space of ``y``.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The vectors. A memory map is read block by block.
        out : ndarray, optional
            Where to write the result, for example a memory map.

        Returns
        -------
        ndarray of shape (n_samples, n_features_out)
            The mapped vectors, about as long as the rows of ``y``.
        """
        return map_first(self, X, out)

    def estimate_recall(self, n_stored: int, k: int = 10) -> float:
        """Estimate how much of the top ``k`` that re-embedding would give a search will find.

        It holds for queries and a store that are like the pairs. Beyond the few hundred held-out
        rows it continues a trend, so it is the less certain, the larger the store.

        Parameters
        ----------
        n_stored : int
            The number of vectors in the store.
        k : int, default=10
            How many results count.

        Returns
        -------
        float
            Recall@k, from 0 to 1.
        """
        check_is_fitted(self)
        check_integer(n_stored, "n_stored", 1)
        check_integer(k, "k", 1)
        if self.held_out_ is None:
            raise ValueError(f"To estimate recall, the fit needs at least {FEWEST_PAIRS} pairs.")
        return extrapolated_recall(self.held_out_, n_stored, k)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return :func:`~skprocrustes.metrics.neighbor_recall` at ten among these pairs.

        The store is these rows alone, so the score is higher than a real store's recall.

        Parameters
        ----------
        X, y : array-like
            Paired rows that the fit has not seen. With under 22, half of the others count.

        Returns
        -------
        float
            Recall@10, from 0 to 1.
        """
        check_is_fitted(self)
        rows, Y = check_paired(self, X, y, reset=False)
        mapped, k = apply(self.maps_[0], rows), min(N_RESULTS, max(1, len(rows) // 2 - 1))
        if self.move == "queries":
            return neighbor_recall(rows, Y, k, mapped_queries=mapped)
        return neighbor_recall(Y, mapped, k)

    def _check_parameters(self) -> None:
        check_option(self.move, "move", ["store", "queries"])
        check_option(self.paired, "paired", [True, False])
        check_option(self.linear, "linear", [True, False])
        check_integer(self.n_stored, "n_stored", 1)

    def _check_pairs(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        try:
            X, Y = check_paired(self, X, y, reset=True)
        except ValueError as error:
            if str(error).startswith("The lengths differ"):
                raise ValueError(f"{error} For two samples, pass paired=False.") from None
            raise
        if not (is_used := is_present(X) & is_present(Y)).any():
            raise ValueError("Every pair has a row of zeros, in X or in y.")
        return (X, Y) if is_used.all() else (X[is_used], Y[is_used])

    def _check_samples(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        X = validate_data(self, as_vectors(X), dtype=FLOATS)
        return X, check_array(as_vectors(y), dtype=FLOATS, input_name="y")
