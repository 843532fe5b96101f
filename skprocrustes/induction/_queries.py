"""What a fitted inducer answers."""

import warnings
from typing import Any

import numpy as np
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from .._aligners.base import AlignedOutputMixin, check_paired
from .._core.dictionaries import read_pairs
from .._core.encoders import load_encoder
from .._core.gold_lists import GoldList, read_gold_list
from .._core.linalg import distinct_rows, is_present
from .._core.maps import apply, project
from .._core.pairs import NO_PAIRS, compose, is_listed, only
from .._core.samples import (
    as_words,
    holds_vectors,
    name_neighbours,
)
from .._core.spaces import EmbeddingSpace
from .._utils.parameters import NamedPartsEstimator
from .._utils.threads import map_rows, own_threads
from .._utils.validation import (
    FLOATS,
    as_vectors,
    check_integer,
    check_number,
    check_option,
    check_same_length,
    check_weights,
)
from ..retrieval import Ranker, first_right, precision_at, query_weights
from ..search import full_search
from ._guessing import is_guessable
from ._model import Direction, TranslationModel
from ._review import most_useful
from ._views import side_by_side

DICTIONARY = np.dtype([("source", object), ("target", object), ("confidence", np.float32)])
MOST_TRANSLATIONS = 10  # of a word in an induced dictionary; later ones are hardly ever right
Language = str | int | EmbeddingSpace


def _of_model(name: str) -> Any:
    return property(lambda self: getattr(self.model_, name), doc=f"The {name} of ``model_``.")


class BaseTranslator(AlignedOutputMixin, NamedPartsEstimator):
    """Turns words or vectors into the model's rows, and its answers into words."""

    __metadata_request__transform = {"source": "$UNUSED$"}
    __metadata_request__predict = {"source": "$UNUSED$", "target": "$UNUSED$"}
    __metadata_request__score = {"source": "$UNUSED$", "target": "$UNUSED$"}
    fit: Any
    n_jobs: int | None
    encoder: Any
    handle_unknown: Any
    device: str
    model_: TranslationModel

    maps_ = _of_model("maps")
    metric_ = _of_model("metric")
    search_ = _of_model("search")
    aligned_ = _of_model("aligned")

    def kneighbors(
        self,
        X: Any,
        n_neighbors: int = 5,
        *,
        source: Language = "source",
        target: Language = "target",
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the best translations of each query, with their scores.

        Parameters
        ----------
        X : sequence of words, or array-like of shape (n_queries, n_dimensions)
            Words of the source language, or any vectors in its space.
        n_neighbors : int, default=5
            How many translations; the whole vocabulary if that is smaller.
        source, target : str, int or EmbeddingSpace
            Any two of the languages: ``"source"``, ``"target"``, a name, a position in
            ``maps_``, or the space itself.

        Returns
        -------
        scores : ndarray of shape (n_queries, n_neighbors)
            Under a reranker, probabilities, which are zero past its shortlist. Otherwise the
            cosine minus the metric's penalty. NaN for an unknown word.
        words : ndarray of shape (n_queries, n_neighbors)
            The translations, best first, after any that ``fit`` was given.
            ``None`` for an unknown word, unless ``handle_unknown="guess"``.
        """
        check_integer(n_neighbors, "n_neighbors", 1)
        source, target = self._language(source), self._language(target)
        found = self._neighbours(self._read_queries(X, source), n_neighbors, source, target, X)
        return name_neighbours(found, self.model_.spaces[target])

    def predict(
        self, X: Any, *, source: Language = "source", target: Language = "target"
    ) -> np.ndarray:
        """Return each query's best translation, or ``None`` for an unknown word.

        Parameters
        ----------
        X, source, target
            As for :meth:`kneighbors`.

        Returns
        -------
        ndarray of shape (n_queries,)
            The translations.
        """
        return self.kneighbors(X, 1, source=source, target=target)[1][:, 0]

    def transform(self, X: Any, *, source: Language = "source") -> np.ndarray:
        """Return the vectors of words, or new vectors, in the shared space.

        Parameters
        ----------
        X, source
            As for :meth:`kneighbors`. A word that is neither known nor guessed raises an error.

        Returns
        -------
        ndarray of shape (n_queries, n_features_out)
            The mapped vectors.
        """
        source = self._language(source)
        queries = self._read_queries(X, source)
        if queries.ndim == 1:
            unknown, queries = queries < 0, self.model_.spaces[source].vectors[queries]
            if texts := self._to_guess(X, unknown, source):
                guessed = self.model_._guesser(source).guess([*texts.values()], self._encoder())[0]
                queries[[*texts]], unknown[[*texts]] = guessed, ~is_present(guessed)
            if unknown.any():
                word = as_words(X, "X")[unknown.argmax()]
                raise ValueError(f"{word!r} is not in the vocabulary, so it has no vector.")
        with own_threads(self.n_jobs):
            return map_rows(lambda rows: apply(self.maps_[source], rows), queries)

    def fit_transform(self, X: Any = None, y: Any = None, **params: Any) -> np.ndarray:
        """Fit, and return the mapped source words of the dictionary, or all if there is none.

        Parameters
        ----------
        X, y, **params
            As for :meth:`fit`.

        Returns
        -------
        ndarray of shape (n_words, n_features_out)
            The mapped vectors.
        """
        self.fit(X, y, **params)
        if y is None:
            X = self.space("source").words if X is None else read_pairs(X).words
        return self.transform(X)

    @property
    def reranker_(self) -> Any:
        """The fitted reranker from source to target, or None."""
        return self.model_._direction(0, 1)["reranker"]

    @property
    def reranks_(self) -> bool:
        """Whether the scores from source to target are a reranker's probabilities."""
        return self.reranks()

    def reranks(self, source: Language = "source", target: Language = "target") -> bool:
        """Say whether the scores between two languages are a reranker's probabilities.

        Parameters
        ----------
        source, target : str, int or EmbeddingSpace
            The languages, as in :meth:`kneighbors`.

        Returns
        -------
        bool
            False if they are the metric's own scores.
        """
        both = self._language(source), self._language(target)
        return self.model_._direction(*both)["reranker"] is not None

    @property
    def support_weights_(self) -> np.ndarray:
        """How much target words borrow from each support language."""
        weights = {each["language"]: each["weight"] for each in self.model_.borrowing}
        return np.array([weights.get(i, 0.0) for i in range(2, len(self.maps_))])

    def score(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        source: Language = "source",
        target: Language = "target",
    ) -> float:
        """Return P@1: the share of distinct words whose prediction is among their translations.

        The whole target vocabulary competes. An unknown word counts as wrong, with a warning.
        Translations that ``fit`` was given for a word, and that ``y`` lacks, are passed over.

        Parameters
        ----------
        X, y
            A test dictionary, as for :meth:`fit`.
        sample_weight : array-like of shape (n_samples,), optional
            How much each sample counts. A repeated word counts as much as their mean.
        source, target : str, int or EmbeddingSpace
            The languages, as in :meth:`kneighbors`.

        Returns
        -------
        float
            The share, from 0 to 1.
        """
        source, target = self._language(source), self._language(target)
        if self.model_.is_paired:
            return self._score_vectors(X, y, sample_weight, source, target)
        table, spaces = read_pairs(X, y), self.model_.spaces
        gold = read_gold_list(
            table, spaces[source], spaces[target], guess=bool(self.handle_unknown)
        )
        queries = (
            self._read_queries(gold.queries, source) if holds_vectors(gold.queries) else gold.rows
        )
        # Folds of single pairs put some of a word's translations into `fit`, and the rest here.
        passed_over = self._given_but_unlisted(gold, source, target)
        depth = 1 + np.bincount(passed_over[:, 0]).max(initial=0)
        found = self._neighbours(queries, int(depth), source, target, gold.queries)[1]
        first = is_listed(np.arange(len(found)), found, passed_over).argmin(axis=1)[:, None]
        ranks = first_right(np.take_along_axis(found, first, axis=1), gold.answers)
        coverage = gold.covered.mean()
        if coverage < 1:
            warnings.warn(
                f"The coverage is {coverage:.1%}: the other words, or all their translations, are "
                "not in the vocabularies and count as wrong.",
                stacklevel=2,
            )
        weights = check_weights(sample_weight, len(gold.positions))
        return precision_at(ranks, 1, query_weights(gold.positions, weights))

    def induce_dictionary(
        self,
        min_confidence: float = 0.5,
        *,
        max_words: int | None = None,
        source: Language = "source",
        target: Language = "target",
    ) -> np.ndarray:
        """Translate a whole vocabulary, with up to ten translations for a word.

        Parameters
        ----------
        min_confidence : float, default=0.5
            The least probability of a listed translation.
        max_words : int, optional
            Translate only this many most frequent words.
        source, target : str, int or EmbeddingSpace
            The languages, as in :meth:`kneighbors`.

        Returns
        -------
        structured ndarray
            The fields ``source``, ``target`` and ``confidence``, most frequent source words
            first; :class:`pandas.DataFrame` takes it as it is. A word that was given to ``fit``
            has the given translations, with a confidence of 1 unless the fit warned.
        """
        check_number(min_confidence, "min_confidence", 0, 1)
        if max_words is not None:
            check_integer(max_words, "max_words", 1)
        direction = self._reranked(source, target)
        both = direction["source"], direction["target"]
        frequent = self.space(source).most_frequent(max_words)
        given = only(direction["given"], frequent)
        words = np.setdiff1d(frequent, given[:, 0])
        chances, rows = self._neighbours(words, MOST_TRANSLATIONS, *both)
        i, j = np.nonzero(chances >= min_confidence)
        pairs = np.vstack([given, np.column_stack([words[i], rows[i, j]])])
        sure = np.full(len(given), direction["given_probability"] or direction["ceiling"])
        table = self._table(pairs, np.r_[sure, chances[i, j]], both)
        table = table[np.argsort(self.space(source).ranks[pairs[:, 0]], kind="stable")]
        return table[table["confidence"] >= min_confidence]  # given pairs may be in doubt too

    def suggest(self, n_words: int = 100, *, among: Any = None) -> np.ndarray:
        """List the source words whose translations would teach the next fit most.

        Parameters
        ----------
        n_words : int, default=100
            How many. Words that ``fit`` was given are never among them.
        among : sequence of words, optional
            Those to choose from. By default, the 10,000 most frequent.

        Returns
        -------
        ndarray of shape (n_words,)
            The words, most useful first. See :ref:`review`.
        """
        check_integer(n_words, "n_words", 1)
        self._reranked(0, 1)
        rows = None if among is None else self._read_queries(as_words(among, "among"), 0)
        with own_threads(self.n_jobs):
            return self.space(0).words[most_useful(self.model_, rows, n_words)]

    def joint_space(self, language: Language, *, other: Language | None = None) -> EmbeddingSpace:
        """Return a language's words with every view that is a vector side by side.

        The views are the shared space, the encoder and the letters, as far as the reranker uses
        them. A plain search among such vectors gets much of its gain.

        Parameters
        ----------
        language : str, int or EmbeddingSpace
            Named as in :meth:`kneighbors`.
        other : str, int or EmbeddingSpace, optional
            The language that these vectors will be compared with, whose own joint space must name
            this one. By default the source, and for the source the target.

        Returns
        -------
        EmbeddingSpace
            The same words, with vectors of length one.
        """
        own, space = self._language(language), self.space(language)
        if (partner := int(own == 0) if other is None else self._language(other)) == own:
            raise ValueError("other must be another language.")
        with own_threads(self.n_jobs):
            vectors = side_by_side(self.model_, own, partner)
        return EmbeddingSpace(vectors, space.words, counts=space.counts, ordered=space.ordered)

    def space(self, language: Language) -> EmbeddingSpace:
        """Return the :class:`EmbeddingSpace` of a language.

        Parameters
        ----------
        language : str, int or EmbeddingSpace
            Named as in :meth:`kneighbors`.

        Returns
        -------
        EmbeddingSpace
            Its words and their own vectors.
        """
        position = self._language(language)
        return self.model_.spaces[position]

    def _language(self, language: Any) -> int:
        check_is_fitted(self)
        for position, space in enumerate(self.model_.spaces):
            names = self.model_.names[position], *("source", "target")[position : position + 1]
            by_name = isinstance(language, str) and language in names
            by_position = isinstance(language, int | np.integer) and language == position
            if language is space or by_name or by_position:
                return position
        known = [name or position for position, name in enumerate(self.model_.names)]
        raise ValueError(f"The language must be one of {known} or its space, got {language!r}.")

    def _read_queries(self, X: Any, language: int) -> np.ndarray:
        """Return vectors, or the rows of words with -1 for an unknown one."""
        space, X = self.model_.spaces[language], as_vectors(X)
        if self.model_.is_paired and language == 0:
            return validate_data(self, X, dtype=FLOATS, reset=False)
        if not (self.model_.is_paired or holds_vectors(X)):
            return space.lookup(as_words(X, "X"), cased=self.model_.is_cased or language != 0)
        vectors, width = check_array(X, dtype=FLOATS, input_name="X"), space.vectors.shape[1]
        if vectors.shape[1] != width:
            raise ValueError(f"X has {vectors.shape[1]} features, but its space has {width}.")
        return vectors

    def _reranked(self, source: Language, target: Language) -> Direction:
        both = self._language(source), self._language(target)
        if (direction := self.model_._direction(*both))["reranker"] is None:
            raise ValueError(
                "Confidences come from the reranker, which is off in this direction or had under "
                "200 pairs to learn from. Use dictionary_ or kneighbors instead."
            )
        return direction

    def _table(self, pairs: np.ndarray, chances: np.ndarray, languages: tuple) -> np.ndarray:
        table = np.empty(len(pairs), DICTIONARY)
        table["source"], table["target"] = (
            self.space(languages[s]).words[pairs[:, s]] for s in (0, 1)
        )
        table["confidence"] = chances
        return table

    def _neighbours(
        self, queries: np.ndarray, k: int, source: int, target: int, X: Any = None
    ) -> tuple:
        """Rank for vectors or rows. `X` has the rows' words, in case some are to be guessed."""
        with own_threads(self.n_jobs):
            scores, rows = self.model_._neighbours(queries, k, source, target)
            if queries.ndim == 1 and (texts := self._to_guess(X, rows[:, 0] < 0, source)):
                scores[[*texts]], rows[[*texts]] = self.model_._guessed_neighbours(
                    [*texts.values()], self._encoder(), k, source, target
                )
        return scores, rows

    def _to_guess(self, X: Any, unknown: np.ndarray, language: int) -> dict[int, str]:
        check_option(self.handle_unknown, "handle_unknown", ["guess", None])
        if X is None or not (self.handle_unknown and self.space(language).has_spelling):
            return {}
        words = enumerate(as_words(X, "X"))
        return {at: word for at, word in words if unknown[at] and is_guessable(word)}

    def _encoder(self) -> Any:
        if self.model_.encodings and self.encoder is None:
            raise ValueError(
                "This model was fitted with an encoder, and guesses with it: set it again."
            )
        return (
            load_encoder(self.encoder, self.device, download=False)
            if self.model_.encodings
            else None
        )

    def _given_but_unlisted(self, gold: GoldList, source: int, target: int) -> np.ndarray:
        """Pair queries' positions with the translations that `fit` got and the test list lacks."""
        direction = self.model_._direction(source, target)
        if direction["given_probability"] is None or holds_vectors(gold.queries):
            return NO_PAIRS
        asked = np.column_stack([np.arange(len(gold.rows)), gold.rows])
        pairs = compose(asked, direction["given"])
        return pairs[~is_listed(pairs[:, 0], pairs[:, 1:], gold.answers)[:, 0]]

    def _score_vectors(self, X: Any, y: Any, sample_weight: Any, source: int, target: int) -> float:
        """Rank among the fitted and the passed rows."""
        if y is None:
            check_paired(self, X, y, reset=False)
        y = np.reshape(y, (-1, 1)) if np.ndim(y) == 1 else y
        passed, sides = [self._read_queries(X, source), self._read_queries(y, target)], []
        check_same_length(X=passed[0], y=passed[1])
        with own_threads(self.n_jobs):
            for language, new in zip((source, target), passed, strict=True):
                vectors = np.vstack([self.model_.spaces[language].vectors, new])
                first, places = distinct_rows(vectors)
                sides.append((project(self.maps_[language], vectors[first]), places[-len(new) :]))
            (queries, asked), (candidates, answers) = sides
            asked, positions = np.unique(asked, return_inverse=True)
            ranker = Ranker(queries, candidates, self.metric_, full_search(self.search_))
            found = ranker.top_k(queries[asked], 1)[1]
        ranks = first_right(found, np.column_stack([positions, answers]))
        weights = query_weights(positions, check_weights(sample_weight, len(positions)))
        return precision_at(ranks, 1, weights)
