"""Fit the reranker on words that the maps have not seen."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator

from ..._core.pairs import extend, first_per_word, is_listed, n_words, only, without
from ..._core.spelling import Spelling
from ..._utils.threads import thread_map
from ..._utils.validation import check_integer
from ...retrieval import Ranker
from .._alignment import Alignment
from .._seeds import beats_chance
from .._vocabulary import Vocabulary
from ._correspondences import embed_latin, fit_letter_maps
from ._geometry import GEOMETRY
from ._model import Model, fit_model, prior_scores
from ._shortlists import Features, Lore, Shortlister, stack

FEWEST_PAIRS = 200  # known and induced together
FEWEST_EXAMPLES, MOST_EXAMPLES = 100, 6000
N_FOLDS = 2
N_SURVEYED = 5000


class ShortlistReranker(BaseEstimator):
    """Reorder each word's shortlist with a small model, and give calibrated probabilities.

    The model sees geometry (cosine, hubness, the margin to the best rival, the neighbours'
    translations, frequency) and, where it proves informative, spelling and how letters, endings
    and stems correspond. It learns those correspondences from the known pairs and from confident
    induced ones. It learns its weights from known words that the maps were refitted without;
    with under 100 of them it keeps the built-in weights. With under 200 known and induced words
    in all, the inducer does not rerank.

    Parameters
    ----------
    n_candidates : int, default=30
        The candidates taken in the metric's order.
    n_lookalikes : int, default=10
        Further candidates, found by spelling and meaning together.
    n_hidden : int, default=32
        The size of the model's hidden layer; 0 makes it linear.
    spelling : bool, default=True
        Whether to look at the words' letters at all.

    Examples
    --------
    >>> from skprocrustes import BootstrapDictionaryInducer, ShortlistReranker
    >>> inducer = BootstrapDictionaryInducer(reranker=ShortlistReranker(spelling=False))
    """

    def __init__(
        self,
        n_candidates: int = 30,
        n_lookalikes: int = 10,
        n_hidden: int = 32,
        spelling: bool = True,
    ) -> None:
        self.n_candidates = n_candidates
        self.n_lookalikes = n_lookalikes
        self.n_hidden = n_hidden
        self.spelling = spelling

    def learn(self, alignment: Alignment, maps: list, given: np.ndarray) -> Self | None:
        """Fit on a finished alignment and the user's pairs; return None if they are too few."""
        check_integer(self.n_candidates, "n_candidates", 1)
        check_integer(self.n_lookalikes, "n_lookalikes", 0)
        check_integer(self.n_hidden, "n_hidden", 0)
        kit, pairs, (source, target) = alignment.kit, alignment.links[1], alignment.vocabularies[:2]
        if n_words(pairs) < FEWEST_PAIRS:
            return None
        kit.progress.set_description("reranking")
        spelled = self.spelling and _spelling_matters(source, target, pairs)
        spellings = [source.spelling, target.spelling] if spelled else None
        frequency_matters = _frequency_matters(source, target, pairs)

        def lore_of(pairs: np.ndarray, lexicon: np.ndarray) -> Lore:
            letters = fit_letter_maps(spellings, lexicon) if spellings else None
            return Lore(pairs, lexicon, letters, frequency_matters)

        def shortlister_of(maps: list, lore: Lore) -> Shortlister:
            A, B = alignment.project(maps)
            kit.progress.update()
            ranker = Ranker(A, B, kit.metric, kit.search)
            return self._shortlister(A, ranker, [source.ranks, target.ranks], spellings, lore)

        lexicon = examples = given
        if spellings:
            lexicon = extend(
                given, _confident_pairs(shortlister_of(maps, lore_of(pairs, pairs)), given)
            )
            examples = _balance_copies(given, lexicon, source, target, kit.random)
        words = kit.random.permutation(np.unique(examples[:, 0]))[:MOST_EXAMPLES]

        def lesson(fold: np.ndarray) -> tuple[Features, np.ndarray]:
            unseen = alignment.unseen(fold)
            shortlister = shortlister_of(
                unseen.maps(), lore_of(unseen.links[1], without(lexicon, fold))
            )
            candidates, features = shortlister.shortlist(shortlister.geometry.source[fold], fold)
            return features, is_listed(fold, candidates, examples)

        self.word_model_ = self.vector_model_ = Model()
        if len(words) >= FEWEST_EXAMPLES:
            parts, rights = zip(*thread_map(lesson, np.array_split(words, N_FOLDS)), strict=True)
            self._fit_models(stack(parts), np.vstack(rights), kit.random)
        lore = lore_of(pairs, lexicon)
        self.lore_ = lore._replace(
            pairs=alignment.as_rows(pairs), lexicon=alignment.as_rows(lexicon)
        )
        return self

    def open(self, source: np.ndarray, ranker: Ranker, spaces: list) -> Shortlister:
        """Prepare to answer queries on two whole mapped vocabularies."""
        spellings = [Spelling(space.words) for space in spaces] if self.lore_.letters else None
        return self._shortlister(
            source, ranker, [space.ranks for space in spaces], spellings, self.lore_
        )

    def rerank(
        self, shortlister: Shortlister, queries: np.ndarray, words: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the probabilities and rows of each query's shortlist, best first."""
        candidates, features = shortlister.shortlist(queries, words)
        chances = (self.vector_model_ if words is None else self.word_model_).probabilities(
            features
        )
        order = np.argsort(-chances, axis=1, kind="stable")
        return np.take_along_axis(chances, order, 1), np.take_along_axis(candidates, order, 1)

    def _fit_models(self, features: Features, right: np.ndarray, random: Any) -> None:
        """Fit one model for words, and one on geometry alone for vectors."""
        first = slice(self.n_candidates)
        geometry = {name: features[name][:, first] for name in GEOMETRY}
        seeds = random.randint(2**31, size=2)
        tasks = (features, right, seeds[0]), (geometry, right[:, first], seeds[1])
        self.word_model_, self.vector_model_ = thread_map(
            lambda task: fit_model(task[0], task[1], self.n_hidden, np.random.RandomState(task[2])),
            tasks,
        )

    def _shortlister(self, *arguments: Any) -> Shortlister:
        return Shortlister(*arguments, self.n_candidates, self.n_lookalikes)  # type: ignore[call-arg]


def _spelling_matters(source: Vocabulary, target: Vocabulary, pairs: np.ndarray) -> bool:
    """Say whether paired words look alike, as written or once the letters are mapped."""
    if not (source.space.has_spelling and target.space.has_spelling):
        return False
    spellings = [source.spelling, target.spelling]
    if beats_chance(
        *(embed_latin(s.latin_grams[w]) for s, w in zip(spellings, pairs.T, strict=True))
    ):
        return True
    once = first_per_word(first_per_word(pairs), side=1)
    letters = fit_letter_maps(spellings, once[::2])
    return beats_chance(*(letters[s].embed(spellings[s].grams[once[1::2, s]]) for s in (0, 1)))


def _frequency_matters(source: Vocabulary, target: Vocabulary, pairs: np.ndarray) -> bool:
    if not (source.space.ordered and target.space.ordered):
        return False
    left, right = np.log1p(source.ranks[pairs[:, :1]]), np.log1p(target.ranks[pairs[:, 1:]])
    return beats_chance(left, right)


def _confident_pairs(shortlister: Shortlister, given: np.ndarray) -> np.ndarray:
    """Return the surer half of the prior's translations of frequent words."""
    words = np.setdiff1d(np.arange(len(shortlister.geometry.source)), given[:, 0])[:N_SURVEYED]
    if not len(words):
        return given
    candidates, features = shortlister.shortlist(shortlister.geometry.source[words], words)
    shares = softmax(prior_scores(features), axis=1)
    pairs = np.column_stack([words, candidates[np.arange(len(words)), shares.argmax(axis=1)]])
    return pairs[shares.max(axis=1) >= np.median(shares.max(axis=1))]


def _balance_copies(
    given: np.ndarray, lexicon: np.ndarray, source: Vocabulary, target: Vocabulary, random: Any
) -> np.ndarray:
    """Return examples in which neither copying a word nor refusing to is the rule.

    A list of identical strings would teach the model to copy always, and one without names
    never to. So copies are cut to at most half of the words, and confident induced copies
    are added up to a tenth.
    """
    is_copy = source.words[lexicon[:, 0]] == target.words[lexicon[:, 1]]
    copies, words = np.unique(lexicon[is_copy, 0]), np.unique(given[:, 0])
    own, induced = np.intersect1d(copies, words), np.setdiff1d(copies, words)
    n_others = len(words) - len(own)
    surplus = random.permutation(own)[n_others:]
    added = random.permutation(induced)[: max(0, n_others // 9 - len(own))]
    return np.vstack([without(given, surplus), only(lexicon, added)])
