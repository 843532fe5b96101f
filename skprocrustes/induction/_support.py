"""Support languages: a third space that helps a weak target."""

import warnings
from functools import partial
from typing import Any, Literal

import numpy as np
from sklearn.base import BaseEstimator

from .._core.linalg import unit_rows
from .._core.pairs import (
    NO_PAIRS,
    compose,
    distinct,
    extend,
    hold_out,
    n_words,
    only,
    without,
)
from .._utils.parameters import clone_sharing
from .._utils.validation import check_integer, check_number
from ..retrieval import neighbourhood_overlap
from ._borrowing import Borrowing, find_partners, pinned
from ._seeds import FEW_WORDS, cognates_of, if_informative
from ._self_learning import with_induced
from ._state import FitState, Step, held_out_score, run_steps

WEIGHTS = 0.0, 0.4, 1.0, 1.6  # tried on held-out words; the score is flat between them
FEWEST_HELD_OUT = 200  # given words; cognates cannot stand in, as the links grew from them
HANDICAP = 0.015  # of reciprocal rank: the links have seen the held-out words
# Without held-out words: how well the support must match the source, relative to the target, to
# be used at all and to get an even share.
USABLE, SUPERIOR = 0.85, 1.5
N_COMPARED = 4000  # frequent words have the most reliable neighbours


class Support(BaseEstimator):
    """A support language, with its own dictionaries and options.

    Parameters
    ----------
    space : EmbeddingSpace
        The language's vectors.
    dictionary : optional
        Source words with their translations into this language, in any of the
        :ref:`forms <dictionary_forms>`.
    name : str, optional
        What to call the language in ``source=`` and ``target=``.
    target_dictionary : optional
        Target words with their translations into this language, in the same forms.
    weight : float or "auto", default="auto"
        How much a target word borrows from its partners in this language; 1 is an even share.
        ``"auto"`` chooses without test data, and drops a language that does not help.
    joint_epochs : int, default=0
        If positive, follow the 2018 paper instead: self-learn on whole tuples for this many
        of the inducer's ``max_iter`` epochs, then on the source and target alone. Nothing is
        checked or borrowed.

    Examples
    --------
    >>> from skprocrustes import Support
    >>> from skprocrustes.datasets import load_demo
    >>> spanish = Support(load_demo().spaces["es"], {"dog": "perro"}, name="es")
    """

    def __init__(
        self,
        space: Any,
        dictionary: Any = None,
        name: str | None = None,
        *,
        target_dictionary: Any = None,
        weight: float | Literal["auto"] = "auto",
        joint_epochs: int = 0,
    ) -> None:
        self.space = space
        self.dictionary = dictionary
        self.name = name
        self.target_dictionary = target_dictionary
        self.weight = weight
        self.joint_epochs = joint_epochs

    def __sklearn_clone__(self) -> "Support":
        return clone_sharing(self, "space")


def check_supports(support: Any) -> list[Support]:
    if not isinstance(support, list | tuple | None):
        raise ValueError("support must be a list of spaces: write support=[space].")
    supports = [item if isinstance(item, Support) else Support(item) for item in support or ()]
    for item in supports:
        check_integer(item.joint_epochs, "joint_epochs", 0)
        if item.weight != "auto":
            check_number(item.weight, "A support's weight", 0)
    if len({item.joint_epochs for item in supports}) > 1:
        raise ValueError("All support languages must have the same joint_epochs.")
    name_languages(None, supports)
    return supports


def name_languages(names: Any, supports: list[Support]) -> list[str | None]:
    own, size = ["source", "target", *(item.name for item in supports)], 2 + len(supports)
    if names is not None:
        is_list = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
        if not is_list or len(names) not in (2, size):
            raise ValueError(
                f"names must list a string for each of the {size} languages, got {names!r}."
            )
        own[: len(names)] = names
    taken = [
        *dict.fromkeys(["source", own[0]]),
        *dict.fromkeys(["target", own[1]]),
        *filter(None, own[2:]),
    ]
    if len(set(taken)) < len(taken):
        raise ValueError(f"Each language needs a name of its own, got {taken}.")
    return own


def add_supports(state: FitState, supports: list[Support], steps: list[Step]) -> FitState:
    """Align each support with both other languages by these steps, and keep it if it helps."""
    align = partial(run_steps, steps)
    links = state.links | {(0, i): align(state.links[0, i]) for i in range(2, len(supports) + 2)}
    state = state.replace(links=links)
    for language, support in enumerate(supports, start=2):
        link, listed = links[0, language], links[1, language].given
        implied = compose(state.given[:, ::-1], link.given)
        to_target = state.between(1, language, distinct(extend(listed, implied)))
        if link.failure or (to_target := align(to_target)).failure:
            warnings.warn(
                f"Support language {support.name or language!r} is not used, as it could not be "
                f"aligned with the {'source' if link.failure else 'target'}. Try a longer "
                f"Support({'' if link.failure else 'target_'}dictionary=...).",
                stacklevel=3,
            )
            continue
        # Source to target by way of the support, which often knows better than the direct link.
        indirect = compose(with_induced(link).pairs, with_induced(to_target).pairs[:, ::-1])
        direct = NO_PAIRS if state.failure else state.pairs
        pairs = with_induced(state, distinct(direct, indirect)).pairs
        joined = state.replace(
            pairs=pairs,
            failure="",  # both links are sound
            joint=(*state.joint, language),
            links=state.links | {(0, language): with_induced(link), (1, language): to_target},
        )
        borrowing = find_partners(to_target, to_target.vocabularies, language)
        if n_words(to_target.given) < FEW_WORDS:
            borrowing = pinned(borrowing, if_informative(to_target, cognates_of(to_target)), 0)
        weight: Any = support.weight
        if weight == "auto" and n_words(state.given) < FEWEST_HELD_OUT:
            weight = _weight_by_overlap(state, link)
        elif weight == "auto":
            weight = _weight_by_score(state, joined, borrowing, listed)
        if weight is not None:
            state = _borrowing(joined, pinned(borrowing, listed, weight))
    return state.replace(maps=state.fit_maps())


def _borrowing(state: FitState, borrowing: Borrowing) -> FitState:
    return state.replace(borrowing=(*state.borrowing, borrowing))


def _weight_by_overlap(state: FitState, link: FitState) -> float | None:
    """Borrow more, the better the support matches the source than the target does."""

    def overlap(fit: FitState) -> float:
        pairs = fit.induced[(fit.induced < N_COMPARED).all(axis=1)]
        x, y = (unit_rows(fit.vocabularies[s].preprocessed[pairs[:, s]]) for s in (0, 1))
        return neighbourhood_overlap(x, y, state.search)

    own, theirs = 0 if state.failure else overlap(state), overlap(link)
    return None if theirs < USABLE * own else WEIGHTS[1] if theirs < SUPERIOR * own else WEIGHTS[2]


def _weight_by_score(
    alone: FitState, joined: FitState, borrowing: Borrowing, listed: np.ndarray
) -> float | None:
    """Choose on held-out words, or None. `listed` are the user's target-support pairs."""
    held_out = hold_out(alone.given, 1 / 3, alone.random)
    tested = only(alone.given, held_out)
    unseen = without(listed, tested[:, 1])  # lists often cover the same words
    scores: dict[Any, float] = {
        None: held_out_score(alone, alone.mapped(alone.fit_maps(held_out)), tested) + HANDICAP
    }
    maps = _borrowing(joined, borrowing).fit_maps(held_out)
    for weight in WEIGHTS:
        mapped = _borrowing(joined, pinned(borrowing, unseen, weight)).mapped(maps)
        scores[weight] = held_out_score(alone, mapped, tested)
    return max(scores, key=scores.__getitem__)
