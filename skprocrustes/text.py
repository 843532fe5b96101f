"""Turn texts into vectors that mean the same in every aligned language."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any, Literal, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ._core.linalg import is_present, unit_rows
from ._core.maps import aligned_names
from ._core.spaces import EmbeddingSpace, as_space
from ._core.tokens import tokenize
from ._utils.parameters import clone_sharing
from ._utils.validation import as_list, check_number, check_option, widened

__all__ = ["EmbeddingVectorizer"]

N_TRANSLATIONS = 5  # later ones have next to no share
SHARPNESS = 30  # turns a metric's scores into shares, where no reranker gives probabilities
LOW_COVERAGE = 0.5  # function words alone give a text in the right language more than this
FEWEST_TOKENS = 100  # in fewer, a low coverage can be chance


def _split_words(text: str) -> list[str]:
    """Drop punctuation and placeholders, and the apostrophes that vocabularies seldom keep."""
    tokens = (token.strip("'’") for token in tokenize(text))
    return [token for token in tokens if token[:1].isalnum()]


def _frequencies(space: EmbeddingSpace, rows: np.ndarray) -> np.ndarray:
    """Return the words' shares of running text: counted, by Zipf's law, or else all equal."""
    if space.counts is not None:
        return space.counts[rows] / (space.counts.sum() or 1)
    if not space.ordered:
        return np.zeros(len(rows))
    return 1 / ((space.ranks[rows] + 1) * (np.log(len(space)) + np.euler_gamma))


def _present_rows(space: EmbeddingSpace, words: np.ndarray) -> np.ndarray:
    rows = space.lookup(words)
    return np.where(is_present(space.vectors[rows]), rows, -1)


def _coverage(counts: sparse.csr_array, rows: np.ndarray) -> float:
    return float((counts @ (rows >= 0)).sum() / (counts.sum() or 1))


def _shared_vectors(inducer: Any, words: np.ndarray, language: Any, pivot: Any) -> np.ndarray:
    """Return the words' vectors in the shared space, by way of their translations into `pivot`."""
    source, target = inducer._language(language), inducer._language(pivot)
    if source == target:
        return np.asarray(inducer.transform(words, source=source))
    scores, found = inducer.kneighbors(words, N_TRANSLATIONS, source=source, target=target)
    if inducer.model_._direction(source, target)["reranker"] is not None:
        shares = softmax(np.log(scores + 1e-30), axis=1)
    else:
        shares = softmax(SHARPNESS * scores, axis=1)
    vectors = np.asarray(inducer.transform(found.ravel(), source=target))
    return np.einsum("wt,wtd->wd", shares.astype(vectors.dtype), vectors.reshape(*found.shape, -1))


class EmbeddingVectorizer(TransformerMixin, BaseEstimator):
    """Represent each text by the weighted mean of its words' vectors.

    With a fitted inducer, texts of all its languages land in one space. A model trained on one
    language then predicts in another: set ``language`` after fitting. Nothing is learned from
    the texts, and :func:`~sklearn.base.clone` shares ``embeddings`` as it is, so a grid search
    never refits the alignment.

    Parameters
    ----------
    embeddings : EmbeddingSpace or fitted BootstrapDictionaryInducer
        Where the word vectors come from.
    language : str or int, default="source"
        For an inducer, the language of the texts: ``"source"``, ``"target"`` or a support's name.
    pivot : str or int, optional
        One of the inducer's languages. A word of any other then stands for the mean of its likely
        translations into it. With ``"target"``, a model trained on source texts sees the very
        vectors that it will meet in target texts, and so carries over better.
    borrow : bool, default=True
        Whether to look a word that its language lacks up in the inducer's other languages, as
        suits names and loan words.
    weighting : {"sif", "uniform"}, default="sif"
        ``"sif"`` weights a word of frequency ``p`` by ``smoothing / (smoothing + p)`` (Arora et
        al., 2017). Frequencies come from the space's counts, or else from its order.
    smoothing : float, default=1e-3
        The frequency at which a word's weight is halved.
    normalize : bool, default=True
        Whether to scale each text's vector to length one.
    analyzer : callable, optional
        Cuts a text into words. The default takes runs of letters and digits. A word is looked up
        as it is written, and then in any letter case.

    Attributes
    ----------
    n_features_out_ : int
        The width of the vectors.
    dtype_ : str
        The name of their type.

    Examples
    --------
    >>> from skprocrustes import EmbeddingSpace
    >>> from skprocrustes.text import EmbeddingVectorizer
    >>> space = EmbeddingSpace([[1.0, 0.0], [0.0, 2.0]], ["the", "dog"])
    >>> vectorizer = EmbeddingVectorizer(space, weighting="uniform", normalize=False)
    >>> vectorizer.fit_transform(["The dog barks!", "dog"])
    array([[0.5, 1. ],
           [0. , 2. ]])
    """

    def __init__(
        self,
        embeddings: Any = None,
        language: str | int = "source",
        *,
        pivot: str | int | None = None,
        borrow: bool = True,
        weighting: Literal["sif", "uniform"] = "sif",
        smoothing: float = 1e-3,
        normalize: bool = True,
        analyzer: Callable[[str], Iterable[Any]] | None = None,
    ) -> None:
        self.embeddings = embeddings
        self.language = language
        self.pivot = pivot
        self.borrow = borrow
        self.weighting = weighting
        self.smoothing = smoothing
        self.normalize = normalize
        self.analyzer = analyzer

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Check the parameters. The texts are not read.

        Parameters
        ----------
        X, y : ignored
            They let this be a step of a pipeline.

        Returns
        -------
        self
        """
        sample = self._vectors(self._space(), np.array([0]))
        self.n_features_out_, self.dtype_ = sample.shape[1], sample.dtype.name
        return self

    def transform(self, X: Iterable[str]) -> np.ndarray:
        """Return one row for each text. Unknown words are skipped; with no others, it is zero.

        Parameters
        ----------
        X : iterable of str
            The texts.

        Returns
        -------
        ndarray of shape (n_texts, n_dimensions)
            Their vectors.
        """
        check_is_fitted(self)
        space = self._space()
        counts, words = self._count(X)
        rows = _present_rows(space, words)
        if counts.sum() >= FEWEST_TOKENS and (coverage := _coverage(counts, rows)) < LOW_COVERAGE:
            warnings.warn(
                f"Only {coverage:.0%} of the words are in the vocabulary. Are the texts in "
                f"its language (language={self.language!r}), and cut into words as it was?",
                stacklevel=3,
            )
        vectors, found = self._word_vectors(space, words, rows)
        weights = found.astype(np.float64)
        if self.weighting == "sif":
            weights /= self.smoothing + np.where(rows >= 0, _frequencies(space, rows), 0)
        totals = counts @ weights
        if (totals == 0).any():
            warnings.warn(
                f"{(totals == 0).sum()} of {len(totals)} texts have no known word, and so a vector "
                f"of zeros. The first is text {(totals == 0).argmax()}.",
                stacklevel=3,
            )
        means = counts @ (weights[:, None] * vectors) / np.where(totals > 0, totals, 1)[:, None]
        return (unit_rows(means) if self.normalize else means).astype(self.dtype_)

    def coverage(self, X: Iterable[str]) -> float:
        """Return the share of the texts' running words that their language's vocabulary has.

        Parameters
        ----------
        X : iterable of str
            The texts.

        Returns
        -------
        float
            The share, from 0 to 1.
        """
        space = self._space()
        counts, words = self._count(X)
        return _coverage(counts, _present_rows(space, words))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the output columns.

        Parameters
        ----------
        input_features : ignored
            The names do not depend on them.

        Returns
        -------
        ndarray of str
            ``aligned0``, ``aligned1`` and so on.
        """
        check_is_fitted(self)
        return aligned_names(self.n_features_out_)

    def set_params(self, **params: Any) -> Self:
        """Set parameters, but not those of ``embeddings``, which is never refitted.

        Parameters
        ----------
        **params
            The new values.

        Returns
        -------
        self
        """
        if nested := [name for name in params if name.startswith("embeddings__")]:
            raise ValueError(
                f"{nested[0]} would have no effect, as the alignment is never refitted. To compare "
                "alignments, set `embeddings` to fitted inducers, each in a FrozenEstimator."
            )
        return super().set_params(**params)

    def _space(self) -> EmbeddingSpace:
        """Check the parameters, which may have been set since `fit`, and find the language."""
        check_option(self.weighting, "weighting", ["sif", "uniform"])
        for name in "borrow", "normalize":
            check_option(getattr(self, name), name, [True, False])
        check_number(self.smoothing, "smoothing", 1e-12)
        if not (self.analyzer is None or callable(self.analyzer)):
            raise ValueError(f"analyzer must be a function or None, got {self.analyzer!r}.")
        if isinstance(self.embeddings, BaseEstimator) and hasattr(self.embeddings, "space"):
            unfitted = "Fit the inducer first. In a parameter grid, wrap it in a FrozenEstimator."
            check_is_fitted(self.embeddings, msg=unfitted)
            space = self.embeddings.space(self.language)
        elif self.embeddings is None or isinstance(self.embeddings, BaseEstimator):
            raise ValueError(
                f"embeddings must be a space or a fitted inducer, got {self.embeddings!r}."
            )
        elif self.language != "source" or self.pivot is not None:
            raise ValueError("language and pivot need an inducer: a space has only one language.")
        else:
            space = as_space(self.embeddings)
        if self.analyzer is None and not space.has_spelling:
            raise ValueError("The space has no words to look up: give EmbeddingSpace its `words`.")
        return space

    def _vectors(self, space: EmbeddingSpace, rows: np.ndarray) -> np.ndarray:
        if isinstance(self.embeddings, BaseEstimator):
            pivot = space if self.pivot is None else self.pivot
            return _shared_vectors(
                self.embeddings, rows if space.has_spelling else space.words[rows], space, pivot
            )
        return widened(space.vectors[rows])

    def _word_vectors(self, space: EmbeddingSpace, words: np.ndarray, rows: np.ndarray) -> tuple:
        """Return the words' vectors, and which words have one."""
        vectors, found = np.zeros((len(words), self.n_features_out_)), rows >= 0
        if found.any():
            vectors[found] = self._vectors(space, rows[found])
        n_languages = len(getattr(self.embeddings, "maps_", ())) if self.borrow else 0
        for lender in (self.embeddings.space(i) for i in range(n_languages)):
            missing = np.flatnonzero(~found)
            lent = _present_rows(lender, words[missing])
            if (lent >= 0).any():
                vectors[missing[lent >= 0]] = self._vectors(lender, lent[lent >= 0])
                found[missing] = lent >= 0
        return vectors, found

    def _count(self, X: Any) -> tuple[sparse.csr_array, np.ndarray]:
        """Return how often each text has each word, and the words."""
        if getattr(X, "ndim", 1) > 1:
            raise ValueError(f"X must be one column of texts, but has shape {X.shape}.")
        column_of: dict[Any, int] = {}
        columns, ends = [], [0]
        for position, text in enumerate(as_list(X, "X")):
            if self.analyzer is None and not isinstance(text, str):
                raise ValueError(f"X must hold strings, but text {position} is {text!r}.")
            words = (self.analyzer or _split_words)(text)
            columns += [column_of.setdefault(word, len(column_of)) for word in words]
            ends.append(len(columns))
        shape = len(ends) - 1, len(column_of)
        counts = sparse.csr_array((np.ones(len(columns)), columns, ends), shape)
        return counts, np.fromiter(column_of, object)

    def __sklearn_clone__(self) -> Self:
        return clone_sharing(self, "embeddings")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.transformer_tags.preserves_dtype = []
        return tags
