"""The estimator that aligns two vocabularies and translates between them."""

from copy import copy
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from .._aligners.base import check_paired
from .._aligners.generalized import GeneralizedProcrustesAligner
from .._aligners.procrustes import ProcrustesAligner
from .._core.normalizer import EmbeddingNormalizer
from .._core.spaces import EmbeddingSpace, as_space
from .._utils.parameters import clone_sharing, make_part
from .._utils.threads import own_threads
from .._utils.validation import check_integer, check_number, check_option
from ..retrieval import METRICS, make_metric
from ..search import ExactSearch, NNDescentSearch
from ._fitting import Recipe, fit_spaces
from ._given import given_pairs, support_pairs
from ._linking import SEEDS, Linker
from ._queries import BaseTranslator
from ._refiner import ContrastiveRefiner
from ._retriever import Retriever
from ._schedule import StochasticSchedule
from ._self_learning import Stage
from ._support import Support, check_supports
from ._toolkit import Toolkit, reweighting_aligner
from .reranking import ShortlistReranker

HISTORY = np.dtype([("criterion", np.float64), ("dictionary_size", np.int64)])


class BootstrapDictionaryInducer(BaseTranslator):
    """Align two vocabularies, and induce a dictionary between them.

    The two spaces are parameters, and a dictionary is the data: a sample is a source word with
    its translations. Fitting finds a seed, self-learns, adds the support languages, refines the
    maps and fits a reranker. ``None`` turns a step off.

    Parameters
    ----------
    source, target : EmbeddingSpace or array-like, optional
        The two spaces. Without them, ``X`` and ``y`` are paired vectors and nothing is induced.
    support : list of EmbeddingSpace or Support, default=()
        More languages, which help a weak target and can be queried too.
    seed : {"auto", "identical", "numerals", "cognates", "unsupervised"} or None, default="auto"
        How to find pairs when ``fit`` gets none. ``"auto"`` also adds cognates to a dictionary
        of under 3,000 words, and tries the next kind of seed when one fails.
    preprocessor : transformer, "auto" or None, default="auto"
        Fitted on each whole space. ``"auto"`` is :class:`EmbeddingNormalizer`.
    aligner : aligner or "auto", default="auto"
        ``"auto"`` is a re-weighting :class:`GeneralizedProcrustesAligner`, or plain Procrustes
        while there are fewer than four pairs for each dimension, or if both clouds are round.
    schedule : StochasticSchedule, "auto" or None, default="auto"
        The warm-up. ``"auto"`` skips it for a strong seed.
    refiner : ContrastiveRefiner, "auto" or None, default="auto"
        Tunes the maps, once.
    reranker : ShortlistReranker, "auto" or None, default="auto"
        Reorders the translations from source to target, and gives their probabilities.
    anchor : {"source", "target"}, optional
        A space whose vectors stay exactly as they are.
    metric : {"csls", "cosine", "inverted_softmax"} or object, default="csls"
        How candidates are ranked; see :mod:`skprocrustes.retrieval`.
    search : {"auto", "exact", "nndescent"} or object, default="auto"
        How neighbours are found. ``"auto"`` is :class:`~skprocrustes.search.ExactSearch`.
    max_rank : int, default=15000
        Pairs are induced among this many most frequent words of each language.
    max_iter : int, default=100
        The most epochs of self-learning. With 0, the aligner is fitted once on the seed, and
        the schedule, refiner and reranker are off where they are ``"auto"``.
    n_iter_no_change : int, default=5
        Stop when this many epochs have not raised the criterion by more than ``tol``. It is the
        mean cosine between the 10,000 most frequent source words and their translations.
    tol : float, default=0.01
        See ``n_iter_no_change``.
    device : str, default="cpu"
        ``"cuda"`` runs every exact search on a GPU, with the same results.
    random_state : int, RandomState or None, default=0
        Seeds the warm-up, the refiner and the reranker.
    n_jobs : int, optional
        The number of threads, which does not affect the result. ``None`` follows the limit in
        force: all cores, or joblib's limit inside one of its workers.
    verbose : bool, default=False
        Whether to show a progress bar on standard error.

    Attributes
    ----------
    maps_ : list of transformers
        Preprocessing and map, for the source, the target and each support language.
    dictionary_ : ndarray of shape (n_pairs, 2)
        The given pairs, then mutual neighbours for other source words.
    history_ : structured ndarray
        The ``criterion`` and ``dictionary_size`` of the fit on the seed and of each epoch.
        The best one is kept.
    n_iter_ : int
        The epochs run.
    termination_condition_ : {"max_iter", "no_change", "no_improvement"}
        Why self-learning stopped.
    seed_coverage_ : float
        The share of the given pairs that both vocabularies have; NaN if none were given.
    support_weights_ : ndarray of shape (n_support,)
        How much target words borrow from each support language.

    Examples
    --------
    >>> from skprocrustes import BootstrapDictionaryInducer
    >>> from skprocrustes.datasets import load_demo
    >>> demo = load_demo()
    >>> inducer = BootstrapDictionaryInducer(demo.source, demo.target)
    >>> inducer.fit(demo.train_words, demo.train_translations).predict(["horse", "window"])
    array(['cheval', 'fenêtre'], dtype=object)
    """

    _named_parts = {
        "metric": METRICS,
        "search": {"auto": ExactSearch, "exact": ExactSearch, "nndescent": NNDescentSearch},
        "preprocessor": {"auto": EmbeddingNormalizer},
        "aligner": {
            "auto": reweighting_aligner,
            "procrustes": partial(ProcrustesAligner, center=False),
        },
        "schedule": {"auto": StochasticSchedule},
        "refiner": {"auto": ContrastiveRefiner},
        "reranker": {"auto": ShortlistReranker},
    }

    def __init__(
        self,
        source: Any = None,
        target: Any = None,
        *,
        support: Any = (),
        seed: str | None = "auto",
        preprocessor: Any = "auto",
        aligner: Any = "auto",
        schedule: Any = "auto",
        refiner: Any = "auto",
        reranker: Any = "auto",
        anchor: str | None = None,
        metric: Any = "csls",
        search: Any = "auto",
        max_rank: int = 15000,
        max_iter: int = 100,
        n_iter_no_change: int = 5,
        tol: float = 0.01,
        device: str = "cpu",
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool | int = False,
    ) -> None:
        self.source = source
        self.target = target
        self.support = support
        self.seed = seed
        self.preprocessor = preprocessor
        self.aligner = aligner
        self.schedule = schedule
        self.refiner = refiner
        self.reranker = reranker
        self.anchor = anchor
        self.metric = metric
        self.search = search
        self.max_rank = max_rank
        self.max_iter = max_iter
        self.n_iter_no_change = n_iter_no_change
        self.tol = tol
        self.device = device
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    @classmethod
    def from_paper(
        cls, source: Any, target: Any, method: str = "pa", support: Any = (), **params: Any
    ) -> Self:
        """Return an inducer set to a recipe of Kementchedjhi et al. (2018).

        Parameters
        ----------
        source, target : EmbeddingSpace
            The two spaces. Identical strings are the seed unless ``fit`` gets a dictionary.
        method : {"pa", "gpa", "mgpa", "mgpa+"}, default="pa"
            Procrustes; Generalized Procrustes; ten epochs of it together with the support
            languages; or those and five more without them.
        support : list of EmbeddingSpace or Support, default=()
            Needed by the last two methods.
        **params
            Other parameters of the inducer, which override the recipe's.
        """
        check_option(method, "method", ["pa", "gpa", "mgpa", "mgpa+"])
        supports = [copy(item).set_params(joint_epochs=10) for item in check_supports(support)]
        if bool(supports) != method.startswith("m"):
            raise ValueError(
                f"method={method!r} takes {'no' if supports else 'a'} support language."
            )
        aligner = (
            ProcrustesAligner if method == "pa" else partial(GeneralizedProcrustesAligner, tol=1e-6)
        )
        recipe: dict[str, Any] = {
            "support": supports or (),
            "seed": "identical",
            "aligner": aligner(center=False),
            "max_iter": {"mgpa": 10, "mgpa+": 15}.get(method, 100),
            "tol": 0.0,
            **dict.fromkeys(["schedule", "refiner", "reranker"]),
        }
        return cls(source, target, **recipe | params)

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Align the spaces.

        Parameters
        ----------
        X : sequence of words, optional
            Source words, or their vectors. Without ``y``, a list of pairs or a mapping.
            Without either, the inducer finds its own seed.
        y : sequence, optional
            For each word a translation or a collection of them, or the translation's vector.
        """
        supports = check_supports(self.support)
        if (self.source is None) != (self.target is None) or (supports and self.source is None):
            raise ValueError("Pass both source and target, or no spaces at all.")
        induce = self.source is not None
        if induce:
            spaces = [as_space(s) for s in (self.source, self.target, *(s.space for s in supports))]
            pairs, self.seed_coverage_ = given_pairs(X, y, spaces[0], spaces[1])
        else:
            spaces = [
                EmbeddingSpace(Z.copy(), ordered=False) for Z in check_paired(self, X, y, True)
            ]
            pairs, self.seed_coverage_ = np.column_stack([spaces[0].words] * 2), 1.0
        given = {(0, 1): pairs}
        for i, item in enumerate(supports, start=2):
            given[0, i] = support_pairs(item.dictionary, spaces[0], spaces[i])
            given[1, i] = support_pairs(item.target_dictionary, spaces[1], spaces[i])

        from tqdm.auto import tqdm

        with own_threads(self.n_jobs), tqdm(disable=not self.verbose, unit=" passes") as progress:
            recipe = self._recipe(supports, induce, progress)
            result = fit_spaces(recipe, spaces, given, induce)

        kit, blends = recipe.linker.kit, result.alignment.blends
        self.maps_ = result.maps
        self.dictionary_ = np.column_stack(
            [spaces[s].words[result.dictionary[:, s]] for s in (0, 1)]
        )
        self.history_ = np.array(result.outcome.history, dtype=HISTORY)
        self.n_iter_ = len(self.history_) - 1 if induce else 1
        self.termination_condition_ = result.outcome.termination
        weights = {blend.language: blend.weight for blend in blends}
        self.support_weights_ = np.array([weights.get(i, 0.0) for i in range(2, len(spaces))])
        self._names = ["source", "target", *(item.name for item in supports)]
        self._given, self._is_paired = pairs, not induce
        self._retriever = Retriever(
            spaces, self.maps_, kit.metric, kit.search, blends, result.reranker
        )
        return self

    def _recipe(self, supports: list[Support], induce: bool, progress: Any) -> Recipe:
        check_option(self.seed, "seed", SEEDS)
        check_option(self.anchor, "anchor", ["source", "target", None])
        check_number(self.tol, "tol", 0)
        for name, minimum in ("max_rank", 1), ("max_iter", 0), ("n_iter_no_change", 1):
            check_integer(getattr(self, name), name, minimum)

        def part(name: str, method: str, by_default: Any = True) -> Any:
            value = getattr(self, name)
            if (
                value == "auto"
                and not by_default
                or value is None
                and name not in ("aligner", "search")
            ):
                return None
            return make_part(value, name, self._named_parts[name], method)

        aligner = part("aligner", "fit", by_default=False)
        if supports and isinstance(aligner, ProcrustesAligner):
            raise ValueError("Support languages need an aligner that takes more than two spaces.")
        random, search = check_random_state(self.random_state), part("search", "top_k")
        if self.device != "cpu":
            if not isinstance(search, ExactSearch):
                raise ValueError(f"device={self.device!r} needs the exact search.")
            search.set_params(device=self.device).top_k([[0]], [[0]], 1)  # fails early
        kit = Toolkit(aligner, make_metric(self.metric), search, random, progress)
        stage = Stage(self.max_rank, self.max_iter, self.n_iter_no_change, self.tol)
        schedule = part("schedule", "warm_up", self.max_iter)
        return Recipe(
            Linker(kit, self.seed, schedule, self.schedule != "auto", stage),
            part("preprocessor", "transform"),
            part("refiner", "refine", self.max_iter),
            part("reranker", "rerank", self.max_iter and induce),
            {"source": 0, "target": 1, None: None}[self.anchor],
            supports,
        )

    def __sklearn_clone__(self) -> Self:
        return clone_sharing(self, "source", "target", "support")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.source is None
        return tags
