"""The estimator that aligns two vocabularies and translates between them."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from os import PathLike
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from .._aligners.adaptive import AdaptiveAligner
from .._aligners.base import check_paired
from .._aligners.generalized import GeneralizedProcrustesAligner
from .._aligners.procrustes import ProcrustesAligner
from .._core.dictionaries import PairTable, read_pairs
from .._core.encoders import Encoder, check_encoder, load_encoder
from .._core.normalizer import EmbeddingNormalizer
from .._core.pairs import extend, without_pairs
from .._core.spaces import EmbeddingSpace, as_space
from .._core.words import has_capitals
from .._utils.parameters import clone_sharing, make_part
from .._utils.threads import count_threads, own_threads
from .._utils.validation import check_integer, check_number, check_option
from ..retrieval import METRICS, Metric, MetricName
from ..search import SEARCHES, BaseSearch, ExactSearch, Search, SearchName, full_search
from ._diagnosis import diagnose, warn_if_failed
from ._directions import fit_directions
from ._encoding import seed_from_encoder
from ._finish import as_words, make_model, suspect_pairs
from ._given import first_state
from ._joint import learn_jointly
from ._narrowing import narrow
from ._queries import BaseTranslator
from ._refiner import ContrastiveRefiner, Refiner
from ._reranking.reranker import ShortlistReranker, feed_back
from ._schedule import StochasticSchedule
from ._seeds import SEEDS, SeedFinder, SeedName, SpellingSeedFinder, find_seed
from ._self_learning import self_learn
from ._starts import choose_start
from ._state import Step
from ._steps import carry_all, fit_once, fix_anchor, induce, refine
from ._support import Support, add_supports, check_supports, name_languages
from ._suspects import judge_given

Auto = Literal["auto"]
HISTORY = np.dtype([("criterion", np.float64), ("dictionary_size", np.int64)])
JOINT_EPOCHS, LATER_EPOCHS = 10, 5  # of MGPA, and then of MGPA+ without its support languages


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
    encoder : str, path-like or Encoder, optional
        A multilingual text encoder, such as ``"sentence-transformers/LaBSE"``: a name, which is
        downloaded, a folder, or any object with ``encode(texts)``. It supplies seed pairs and
        candidates, and counts as far as it proves to know the languages. See :ref:`encoder`.
    names : sequence of str, optional
        What else to call the source, the target and any support languages, such as
        ``["en", "fr"]``, in ``source=`` and ``target=``.
    handle_unknown : {"guess"}, optional
        Answer words and phrases that the vocabulary lacks too, in place of ``None``.
    seed : {"auto", "identical", "numerals", "cognates", "unsupervised"}, SeedFinder or None
        How to find pairs when ``fit`` gets none. ``"auto"``, the default, also adds cognates to a
        dictionary of under 3,000 words, and tries the next kind of seed when one fails.
    preprocessor : transformer, "auto" or None, default="auto"
        Fitted on each whole space. ``"auto"`` is :class:`EmbeddingNormalizer` with
        ``recenter=True``.
    n_axes : int, "auto" or None, default="auto"
        Fit in so many principal axes of each space, which is then the width of ``transform``.
        ``"auto"`` narrows spaces of over 384 dimensions to 256, 512 and so on, where 400 or more
        given words show that further axes add nothing. It leaves them whole for an ``anchor``,
        another ``aligner`` or ``max_iter=0``.
    aligner : aligner or "auto", default="auto"
        ``"auto"`` is :class:`AdaptiveAligner`.
    schedule : StochasticSchedule, "auto" or None, default="auto"
        The warm-up. ``"auto"`` skips it for a strong seed.
    refiner : Refiner, "auto" or None, default="auto"
        Tunes the maps, once. ``"auto"`` is :class:`ContrastiveRefiner`.
    reranker : ShortlistReranker, "auto" or None, default="auto"
        Reorders the translations between any two languages, and gives their probabilities.
    anchor : {"source", "target"}, optional
        A space whose vectors stay exactly as they are.
    metric : {"csls", "cosine", "inverted_softmax"} or Metric, default="csls"
        How candidates are ranked; see :mod:`skprocrustes.retrieval`.
    search : {"auto", "exact", "nndescent"} or Search, default="auto"
        How neighbours are found. ``"auto"`` is :class:`~skprocrustes.search.ExactSearch`.
    given_first : bool, default=True
        Whether a given word's own translations come first, whatever the alignment says.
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
    aligned_ : bool
        False if the alignment failed. ``fit`` then warns, and no probability is above 0.1.
    suspect_pairs_ : structured ndarray
        The given pairs, least plausible first: ``source``, ``target`` and ``plausibility``, from
        0 to 1. A pair at 0.5 looks as much like a shuffled one as like the others.
    model_ : TranslationModel
        What was learned. It answers every query.
    seed_finder_, refiner_, reranker_, metric_, search_ : object or None
        The parts that the fit used, as objects. The reranker is that from source to target.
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
    >>> inducer = BootstrapDictionaryInducer(demo.source, demo.target, max_iter=0)
    >>> inducer.fit(demo.train_words, demo.train_translations).predict(["horse", "window"])
    array(['cheval', 'fenêtre'], dtype=object)
    """

    _named_parts = {
        "metric": METRICS,
        "search": SEARCHES,
        "preprocessor": {"auto": partial(EmbeddingNormalizer, recenter=True)},
        "aligner": {
            "auto": AdaptiveAligner,
            "procrustes": partial(ProcrustesAligner, center=False),
        },
        "schedule": {"auto": partial(StochasticSchedule, optional=True)},
        "refiner": {"auto": partial(ContrastiveRefiner, optional=True)},
        "reranker": {"auto": partial(ShortlistReranker, optional=True)},
    }

    def __init__(
        self,
        source: Any = None,
        target: Any = None,
        *,
        support: Sequence[Any] = (),
        encoder: str | PathLike | Encoder | None = None,
        names: Sequence[str] | None = None,
        handle_unknown: Literal["guess"] | None = None,
        seed: SeedName | SeedFinder | None = "auto",
        preprocessor: Auto | BaseEstimator | None = "auto",
        n_axes: int | Auto | None = "auto",
        aligner: Literal["auto", "procrustes"] | BaseEstimator = "auto",
        schedule: Auto | StochasticSchedule | None = "auto",
        refiner: Auto | Refiner | None = "auto",
        reranker: Auto | ShortlistReranker | None = "auto",
        anchor: Literal["source", "target"] | None = None,
        metric: MetricName | Metric = "csls",
        search: SearchName | Search = "auto",
        given_first: bool = True,
        max_rank: int = 15000,
        max_iter: int = 100,
        n_iter_no_change: int = 5,
        tol: float = 0.01,
        device: str = "cpu",
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        verbose: bool | int = False,
    ) -> None:
        self.source = source
        self.target = target
        self.support = support
        self.encoder = encoder
        self.names = names
        self.handle_unknown = handle_unknown
        self.seed = seed
        self.preprocessor = preprocessor
        self.n_axes = n_axes
        self.aligner = aligner
        self.schedule = schedule
        self.refiner = refiner
        self.reranker = reranker
        self.anchor = anchor
        self.metric = metric
        self.search = search
        self.given_first = given_first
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
        cls,
        source: Any,
        target: Any,
        method: Literal["pa", "gpa", "mgpa", "mgpa+"] = "pa",
        support: Sequence[Any] = (),
        **params: Any,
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

        Returns
        -------
        BootstrapDictionaryInducer
            Not yet fitted.
        """
        check_option(method, "method", ["pa", "gpa", "mgpa", "mgpa+"])
        supports = [
            copy(item).set_params(joint_epochs=JOINT_EPOCHS) for item in check_supports(support)
        ]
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
            "max_iter": {"mgpa": JOINT_EPOCHS, "mgpa+": JOINT_EPOCHS + LATER_EPOCHS}.get(
                method, 100
            ),
            "tol": 0.0,
            "given_first": False,
            **dict.fromkeys(["schedule", "refiner", "reranker"]),
        }
        return cls(source, target, **recipe | params)

    def fit(self, X: Any = None, y: Any = None, *, rejected: Any = None) -> Self:
        """Align the spaces.

        Parameters
        ----------
        X : sequence of words, or dictionary, optional
            Source words, or their vectors. Without ``y``, a dictionary in any of the
            :ref:`forms <dictionary_forms>`. Without either, the inducer finds its own seed.
        y : sequence, optional
            For each word a translation or a collection of them, or the translation's vector.
        rejected : dictionary, optional
            Wrong pairs. They are never an answer, even if ``X`` has them, and the reranker learns
            from them.

        Returns
        -------
        self
        """
        from tqdm.auto import tqdm

        supports, parts = check_supports(self.support), self._make_parts()
        names, (spaces, table) = (
            name_languages(self.names, supports),
            self._read_input(X, y, supports),
        )
        rejected = None if rejected is None else read_pairs(rejected, name="rejected")
        parts["encoder"] = load_encoder(self.encoder, self.device)
        with own_threads(self.n_jobs), tqdm(disable=not self.verbose, unit=" passes") as progress:
            state, self.seed_coverage_ = first_state(
                spaces, table, rejected, supports, parts, self.max_rank, progress
            )
            for step in self._steps(parts, supports):
                state = step(state)
            self.model_ = make_model(
                state,
                given_first=self.given_first,
                names=names,
                search=parts["search"],
                is_paired=self.source is None,
                is_cased=table is None or not _is_lower_case(table.words),
            )

        found = state.induced if self.max_iter and self.source is not None else state.pairs
        self.dictionary_ = as_words(
            state, extend(state.given, without_pairs(found, state.rejected))
        )
        self.suspect_pairs_ = suspect_pairs(state)
        self.history_ = np.array(list(state.history), dtype=HISTORY)
        self.n_iter_ = 1 if self.source is None else len(self.history_) - 1
        self.termination_condition_ = state.termination
        self.seed_finder_, self.refiner_ = parts["seed"], parts["refiner"]
        return self

    def _steps(self, parts: dict[str, Any], supports: list[Support]) -> list[Step]:
        """List the steps that these parameters ask for, in order."""
        learn = partial(
            self_learn,
            n_words=self.max_rank,
            max_epochs=self.max_iter,
            patience=self.n_iter_no_change,
            tol=self.tol,
        )

        def start(seed: Any) -> list[Step]:
            return [
                partial(find_seed, seed=seed, iterates=self.max_iter > 0),
                *[seed_from_encoder] * (seed == "auto" and self.encoder is not None),
                partial(choose_start, schedule=parts["schedule"], is_auto=seed == "auto"),
            ]

        joint_epochs = supports[0].joint_epochs if supports else 0
        steps: list[Step] = [*start(self.seed), learn, diagnose]
        if self.source is None:
            steps = [fit_once]
        elif joint_epochs:
            epochs: dict[str, Any] = {"joint_epochs": joint_epochs, "max_epochs": self.max_iter}
            steps = [
                partial(learn_jointly, starts=start(self.seed), learn=learn, **epochs),
                diagnose,
            ]
        is_default = self.max_iter and isinstance(parts["aligner"], AdaptiveAligner)
        is_free = is_default and self.anchor is None and self.source is not None
        if self.n_axes is not None and (is_free or self.n_axes != "auto"):
            steps.insert(0, partial(narrow, n_axes=self.n_axes))
        if self.anchor is not None:
            steps.append(partial(fix_anchor, anchor=int(self.anchor == "target")))
        if supports and not joint_epochs:
            links: list[Step] = [*start("auto"), learn, diagnose]
            steps.append(partial(add_supports, supports=supports, steps=links))
        steps.append(judge_given)
        steps.append(partial(warn_if_failed, advice=self._advice(parts)))
        if parts["reranker"] is not None or parts["refiner"] is not None:
            steps.append(carry_all)
        if parts["reranker"] is not None and self.encoder is not None:
            steps.append(partial(feed_back, reranker=parts["reranker"]))
        if parts["refiner"] is not None:
            steps.append(partial(refine, refiner=parts["refiner"]))
        if parts["reranker"] is not None:
            steps.append(
                partial(fit_directions, reranker=parts["reranker"], refiner=parts["refiner"])
            )
        if (
            self.max_iter
            and self.source is not None
            and (parts["refiner"] or supports and not joint_epochs)
        ):
            steps.append(induce)
        return steps

    def _make_parts(self) -> dict[str, Any]:
        """Check every parameter, and return the parts as fresh objects, or None if they are off."""
        check_option(self.anchor, "anchor", ["source", "target", None])
        check_option(self.given_first, "given_first", [True, False])
        check_option(self.handle_unknown, "handle_unknown", ["guess", None])
        check_encoder(self.encoder)
        if not isinstance(self.n_axes, str | None):
            check_integer(self.n_axes, "n_axes", 1)
        else:
            check_option(self.n_axes, "n_axes", ["auto", None])
        check_number(self.tol, "tol", 0)
        for name, minimum in ("max_rank", 1), ("max_iter", 0), ("n_iter_no_change", 1):
            check_integer(getattr(self, name), name, minimum)
        count_threads(self.n_jobs)
        parts = {"random": check_random_state(self.random_state), "seed": None}
        for name, method in ("aligner", "fit"), ("metric", "penalty"), ("search", "top_k"):
            parts[name] = self._part(name, method)
        for name, *methods in (
            ("preprocessor", "fit", "transform"),
            ("schedule", "warm_up"),
            ("refiner", "refine"),
            ("reranker", "_rerank"),
        ):
            part = None if getattr(self, name) is None else self._part(name, *methods)
            is_idle = not self.max_iter or (name == "reranker" and self.source is None)
            parts[name] = None if is_idle and getattr(part, "optional", False) else part
        if not isinstance(self.seed, str | None):
            parts["seed"] = make_part(self.seed, "seed", dict.fromkeys(SEEDS, object), "find")
        elif self.seed in ("identical", "numerals"):
            parts["seed"] = SpellingSeedFinder(self.seed)  # type: ignore[arg-type]
        else:
            check_option(self.seed, "seed", [*SEEDS, None])
        if self.support and isinstance(parts["aligner"], ProcrustesAligner):
            raise ValueError("Support languages need an aligner that takes more than two spaces.")
        if self.device != "cpu":
            if not isinstance(parts["search"], ExactSearch):
                raise ValueError(f"device={self.device!r} needs the exact search.")
            parts["search"].set_params(device=self.device)
        if isinstance(parts["search"], BaseSearch):
            full_search(parts["search"]).top_k([[0]], [[0]], 1)  # tries its parameters and device
        return parts

    def _read_input(self, X: Any, y: Any, supports: list[Support]) -> tuple[list, PairTable | None]:
        if (self.source is None) != (self.target is None) or (supports and self.source is None):
            raise ValueError("Pass both source and target, or no spaces at all.")
        if self.source is None and self.encoder is not None:
            raise ValueError("An encoder needs words: pass source and target.")
        if self.source is None:
            spaces = [
                EmbeddingSpace(Z.copy(), ordered=False) for Z in check_paired(self, X, y, True)
            ]
            return spaces, read_pairs(spaces[0].words, spaces[1].words)
        if X is None and y is not None:
            raise ValueError("y was passed without X, the words that it translates.")
        spaces = [as_space(s) for s in (self.source, self.target, *(s.space for s in supports))]
        return spaces, None if X is None else read_pairs(X, y)

    def _advice(self, parts: dict[str, Any]) -> list[str]:
        ideas = {
            'seed="auto"': self.seed != "auto",
            "the default schedule and max_iter": parts["schedule"] is None,
            "the default preprocessor, which centres the vectors": self.preprocessor is None,
            "a multilingual encoder": self.encoder is None and self.source is not None,
            "the encoder's own vectors as the spaces": self.encoder is not None,
        }
        return [idea for idea, applies in ideas.items() if applies]

    def __sklearn_clone__(self) -> Self:
        return clone_sharing(self, "source", "target", "support", "encoder")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.source is None
        return tags


def _is_lower_case(words: Any) -> bool:
    return isinstance(words[0], str) and not has_capitals(words)
