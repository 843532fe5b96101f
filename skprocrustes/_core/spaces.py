"""A vocabulary with its vectors."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import islice, pairwise
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._utils.forks import cached_property
from .._utils.threads import count_threads
from .._utils.validation import as_list, brief, check_finite_rows, check_integer, check_same_length
from .corpus import frequent_words, split_texts, train_fasttext
from .encoders import Encoder, check_encoder, encode_vocabulary, load_encoder
from .subwords import Subwords, subwords_of
from .vocabularies import vectors_and_words
from .words import fold, fold_to_capitals, has_capitals, in_form, normalize

# Telling an alphabetical vocabulary from one in order of frequency.
HEAD_WORDS = 1000  # only these are read, since rare words of equal count are often sorted too
FEWEST_SORTED = 20  # a shorter list can be sorted by chance
SHARE_IN_ORDER = 0.9  # collations disagree on case and accents, so allow a few steps back


class EmbeddingSpace:
    """An immutable vocabulary with one vector per word.

    Parameters
    ----------
    vectors : array-like of shape (n_words, n_dimensions)
        Finite numbers. A float array or memory map is neither copied nor converted, so do not
        write to it afterwards. Tensors, data frames and other libraries' models are taken too;
        see :ref:`vectors_in_memory`.
    words : sequence of str or int, optional
        A distinct label for each row. Without it, the words are those of the data frame or the
        model, or else the row numbers.
    counts : array-like of shape (n_words,) or mapping, optional
        How often each word occurs. Without it, the rows are taken to be in frequency order.
    ordered : bool, default=True
        Pass ``False`` when the order of the rows means nothing, as in a document store. A fixed
        sample then stands in for the most frequent words. An alphabetical vocabulary is noticed
        and treated the same way.
    subwords : dict, optional
        Another space's :attr:`subwords`. Those of gensim's fastText models are taken unasked.

    Examples
    --------
    >>> from skprocrustes import EmbeddingSpace
    >>> space = EmbeddingSpace([[1.0, 0.0], [0.0, 2.0]], ["the", "dog"])
    >>> space["dog"]
    array([0., 2.])
    >>> space.lookup(["dog", "cat"])
    array([ 1, -1])
    """

    def __init__(
        self,
        vectors: Any,
        words: Iterable[Any] | None = None,
        *,
        counts: ArrayLike | None = None,
        ordered: bool = True,
        subwords: Subwords | None = None,
    ) -> None:
        model, (vectors, own_words) = getattr(vectors, "wv", vectors), vectors_and_words(vectors)
        self._subwords = (
            subwords_of(model, own_words) if hasattr(model, "vectors_ngrams") else subwords
        )
        words = own_words if words is None else words
        self._vectors = _read_only(_check_vectors(vectors))
        self._ordered = ordered
        self._words = _read_only(np.arange(len(self)) if words is None else _label_array(words))
        check_same_length(vectors=self._vectors, words=self._words)
        if words is not None and len(self._row_of) < len(self):
            repeated = next(w for i, w in enumerate(self._words.tolist()) if self._row_of[w] != i)
            raise ValueError(f"words must be distinct, but {brief(repeated)} is repeated.")
        self._counts = None
        if counts is not None:
            if isinstance(counts, Mapping):
                counts = [counts.get(word, 0) for word in self]
            self._counts = _read_only(np.array(counts, dtype=np.float64).ravel())
            check_same_length(vectors=self._vectors, counts=self._counts)
            check_finite_rows(self._counts[:, None], "counts")

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        encoder: str | PathLike | Encoder | None = None,
        *,
        language: str | None = None,
        lowercase: bool = True,
        min_count: int = 5,
        max_words: int = 200_000,
        n_dimensions: int = 200,
        n_epochs: int = 10,
        random_state: int = 0,
        n_jobs: int = 1,
        verbose: bool = False,
    ) -> Self:
        """Count the words of running text, and train fastText on it or encode them.

        Parameters
        ----------
        texts : iterable of str
            Sentences or paragraphs, such as an open file. They are read once, and not kept.
        encoder : str, path-like or Encoder, optional
            As for :class:`BootstrapDictionaryInducer`. Without one, the extra ``fasttext`` trains
            skip-gram vectors with subwords, which takes a million words of text or more to do well.
        language : str, optional
            A code such as ``"ja"``, needed for a language that is written without spaces.
        lowercase : bool, default=True
            Whether to put the words in lower case.
        min_count, max_words : int, default=5 and 200000
            Keep the words that occur so often, and no more than so many.
        n_dimensions, n_epochs, random_state : int, default=200, 10 and 0
            For fastText: the width, the passes over the text, and the seed.
        n_jobs : int, default=1
            fastText's threads; -1 takes all cores. With more than one, no two runs are the same.
        verbose : bool, default=False
            Whether to show the encoder's progress on standard error.

        Returns
        -------
        EmbeddingSpace
            The words, most frequent first, with their counts.
        """
        sizes = {"min_count": min_count, "max_words": max_words, "n_dimensions": n_dimensions}
        for name, size in (sizes | {"n_epochs": n_epochs}).items():
            check_integer(size, name, 1)
        check_integer(random_state, "random_state", 0)
        check_encoder(encoder)
        lines = split_texts(texts, language, lowercase)
        if encoder is None:
            options = {"vector_size": n_dimensions, "epochs": n_epochs, "seed": random_state}
            model, counts = train_fasttext(
                lines, min_count, max_words, workers=count_threads(n_jobs), **options
            )
            vectors, subwords = model[list(counts)], subwords_of(model, list(counts))
        else:
            model, counts = load_encoder(encoder), frequent_words(lines, min_count, max_words)
            vectors, subwords = encode_vocabulary(model, list(counts), verbose).astype("f4"), None
        return cls(vectors, list(counts), counts=list(counts.values()), subwords=subwords)

    @property
    def subwords(self) -> Subwords | None:
        """The vectors of fastText's letter n-grams, if they came with those of the words."""
        return self._subwords

    @property
    def vectors(self) -> np.ndarray:
        """The read-only vectors, one row per word."""
        return self._vectors

    @property
    def words(self) -> np.ndarray:
        """The read-only labels of the rows."""
        return self._words

    @property
    def counts(self) -> np.ndarray | None:
        """The words' counts, if they were given."""
        return self._counts

    @property
    def has_spelling(self) -> bool:
        """Whether the words are strings rather than numbers."""
        return self._words.dtype == object

    @property
    def ordered(self) -> bool:
        """Whether the words' order of frequency is known."""
        return self._counts is not None or (self._ordered and not self._is_alphabetical)

    @property
    def ranks(self) -> np.ndarray:
        """Each row's place in :meth:`most_frequent`, from 0."""
        return self._ranks

    def most_frequent(self, n: int | None = None) -> np.ndarray:
        """Return the rows of the most frequent words, or a fixed sample if that is unknown.

        Parameters
        ----------
        n : int, optional
            How many. By default, all.

        Returns
        -------
        ndarray of shape (n,)
            The rows, most frequent first.
        """
        return self._order[:n]

    def lookup(
        self, words: Iterable[Any], exact: bool = False, *, cased: bool = True
    ) -> np.ndarray:
        """Find the rows of words; see :ref:`same_word`.

        Parameters
        ----------
        words : iterable of str or int
            The words. Where the space's words are strings, a list of integers is one of rows.
        exact : bool, default=False
            Whether a word must be written just as it is in the space. Otherwise a missing word
            is tried in another Unicode form, and then in any letter case.
        cased : bool, default=True
            Pass ``False`` for words that were all put in lower case. Each then finds its most
            frequent spelling, so that "hund" finds the common "Hund" and not a rare "hund".

        Returns
        -------
        ndarray of shape (n_words,)
            Each word's row, or -1.
        """
        words = as_list(words, "words")
        if self.has_spelling and all(isinstance(word, int | np.integer) for word in words):
            return np.array([row if 0 <= row < len(self) else -1 for row in words], dtype=np.intp)
        rows = [self._row_of.get(word, -1) for word in words]
        if self.has_spelling and not exact:
            ignore_case = not cased and self._has_capitals
            for at, word in enumerate(words):
                if ignore_case and isinstance(word, str) and not has_capitals([word]):
                    rows[at] = self._rows_by_fold.get(fold(word), [rows[at]])[0]
                if rows[at] < 0 and isinstance(word, str):
                    rows[at] = self._find(word)
        return np.array(rows, dtype=np.intp)

    def spellings(self, row: int) -> list[int]:
        """List the rows that hold one word in any letter case or Unicode form.

        Parameters
        ----------
        row : int
            One row of the word.

        Returns
        -------
        list of int
            All its rows, most frequent first.
        """
        return list(self._rows_by_fold[fold(self._words[row])]) if self._has_capitals else [row]

    def _find(self, word: str) -> int:
        """Find a word that is not in the space as it is written."""
        if rows := self._rows_by_fold.get(fold(word)):
            plain = normalize(word)
            return next((row for row in rows if normalize(self._words[row]) == plain), rows[0])
        # Only where capitals can be to blame: in lower case, "maße" is not "masse".
        for row in self._rows_by_capitals.get(fold_to_capitals(word), ()):
            both = word, self._words[row]
            if has_capitals(both) or len({in_form(w, "NFKC") for w in both}) == 1:
                return row
        return -1

    def _rows_by(self, key: Callable[[str], str]) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, word in zip(self._order.tolist(), self._words[self._order].tolist(), strict=True):
            rows.setdefault(key(word), []).append(row)
        return rows

    @cached_property
    def _rows_by_fold(self) -> dict[str, list[int]]:
        return self._rows_by(fold)

    @cached_property
    def _rows_by_capitals(self) -> dict[str, list[int]]:
        return self._rows_by(fold_to_capitals)

    @cached_property
    def _has_capitals(self) -> bool:
        return self.has_spelling and has_capitals(self._words.tolist())

    @cached_property
    def _row_of(self) -> dict[Any, int]:
        return {word: row for row, word in enumerate(self._words.tolist())}

    @cached_property
    def _is_alphabetical(self) -> bool:
        if not self.has_spelling:
            return False
        # Numbered labels such as "w0001" are sorted because they follow the rows.
        head = list(islice((fold(word) for word in self._words if word.isalpha()), HEAD_WORDS))
        if len(head) < FEWEST_SORTED:
            return False
        return sum(a <= b for a, b in pairwise(head)) >= SHARE_IN_ORDER * (len(head) - 1)

    @cached_property
    def _order(self) -> np.ndarray:
        if self._counts is not None:
            return _read_only(np.argsort(-self._counts, kind="stable"))
        if self.ordered:
            return _read_only(np.arange(len(self)))
        return _read_only(np.random.RandomState(0).permutation(len(self)))

    @cached_property
    def _ranks(self) -> np.ndarray:
        return _read_only(np.argsort(self._order))

    def __len__(self) -> int:
        return len(self._vectors)

    def __iter__(self) -> Any:
        return iter(self._words.tolist())

    def __contains__(self, word: Any) -> bool:
        return word in self._row_of

    def __getitem__(self, word: Any) -> np.ndarray:
        return self._vectors[self._row_of[word]]

    def __repr__(self) -> str:
        return f"EmbeddingSpace({len(self)} words, {self._vectors.shape[1]} dimensions)"

    def __deepcopy__(self, memo: dict) -> Self:
        return self  # immutable, so that `clone` need copy no vocabulary

    def __reduce__(self) -> tuple:
        rebuild = partial(
            EmbeddingSpace, counts=self._counts, ordered=self._ordered, subwords=self._subwords
        )
        return rebuild, (self._vectors, self._words)


def as_space(space: Any) -> EmbeddingSpace:
    """Accept a space, or anything that one can be made of."""
    return space if isinstance(space, EmbeddingSpace) else EmbeddingSpace(space)


def _check_vectors(vectors: ArrayLike) -> np.ndarray:
    is_model = not hasattr(vectors, "shape") and (callable(vectors) or hasattr(vectors, "encode"))
    if is_model and not isinstance(vectors, str):
        raise ValueError(
            f"A {type(vectors).__name__} has no table of word vectors that can be read. Compute "
            "the vectors of your words with it, and pass EmbeddingSpace(vectors, words)."
        )
    array = vectors if isinstance(vectors, np.memmap) else np.asarray(vectors)
    if array.ndim != 2 or 0 in array.shape or array.dtype.kind not in "fiub":
        raise ValueError(
            "vectors must be a non-empty 2-D array of real numbers, one row per word; got a "
            f"{type(vectors).__name__} of shape {array.shape} and dtype {array.dtype}. To load a "
            "file, use io.read_embeddings."
        )
    check_finite_rows(array, "vectors")
    return array if array.dtype.kind == "f" else array.astype(np.float32)


def _label_array(words: Iterable[Any]) -> np.ndarray:
    labels = words.to_pylist() if hasattr(words, "to_pylist") else as_list(words, "words")
    if all(isinstance(label, str) for label in labels):
        return np.array(labels, dtype=object)  # fixed-width strings would pad to the longest
    if all(isinstance(label, int | np.integer) for label in labels):
        return np.array(labels, dtype=np.int64)
    odd = next(label for label in labels if not isinstance(label, str))
    raise ValueError(f"words must be all strings or all integers, but one is {brief(odd)}.")


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
