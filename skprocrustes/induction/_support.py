"""Support languages: a third space that helps a weak target."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator

from .._core.linalg import unit_rows
from .._core.maps import project
from .._core.pairs import (
    NO_PAIRS,
    Given,
    distinct,
    extend,
    first_per_word,
    hold_out,
    join,
    n_words,
    only,
    without,
)
from .._utils.parameters import clone_sharing
from .._utils.validation import check_integer, check_number
from ..retrieval import Ranker, neighbourhood_overlap
from ._alignment import Alignment
from ._blend import Blend
from ._diagnosis import has_taken
from ._linking import Link, Linker
from ._self_learning import self_learn
from ._vocabulary import Vocabulary

WEIGHTS = 0.0, 0.4, 1.0, 1.6
FEWEST_JUDGES = 200  # given words; cognates cannot stand in, as the links grew from them
N_PARTNERS, TEMPERATURE = 5, 0.04


class Support(BaseEstimator):
    """A support language, with its own dictionaries and options.

    Parameters
    ----------
    space : EmbeddingSpace
        The language's vectors.
    dictionary : optional
        Source words with their translations into this language: the result of
        :func:`~skprocrustes.io.read_dictionary`, a list of pairs, or a mapping.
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
        weight: float | str = "auto",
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
    return supports


def learn_jointly(
    linker: Linker,
    vocabularies: list[Vocabulary],
    given: Given,
    n_epochs: int,
) -> tuple[Link, dict[int, list]]:
    """Run MGPA, then two-way epochs (MGPA+) if any are left.

    Also returns two-way maps for the support languages if the best epoch left them out.
    """
    kit, stage, source = linker.kit, linker.stage, vocabularies[0]
    spaces = [vocabulary.vectors for vocabulary in vocabularies]
    seeds = [linker.first_seed(source, vocabularies[1], given[0, 1])]
    for i in range(2, len(spaces)):
        try:
            seeds.append(linker.first_seed(source, vocabularies[i], given[0, i]))
        except ValueError as error:
            raise ValueError(
                f"Support language {i} needs Support(dictionary=...): {error}"
            ) from None
    if not len(join([seed.start for seed in seeds], partial=False)):
        raise ValueError("No source word has a seed translation in every language.")
    joint_stage = stage._replace(max_epochs=min(n_epochs, stage.max_epochs), patience=None)
    best = joint = self_learn(kit, spaces, seeds, joint_stage)
    bystanders = {}
    if stage.max_epochs > n_epochs:
        seed = seeds[0]._replace(start=seeds[0].complete(joint.induced[0]))
        rest = stage._replace(max_epochs=stage.max_epochs - n_epochs - 1)
        two_way = self_learn(kit, spaces[:2], [seed], rest)
        if two_way.criterion > joint.criterion:
            best, bystanders = (
                two_way,
                {i: [joint.maps[0], joint.maps[i]] for i in range(2, len(spaces))},
            )
        best = replace(
            best, history=joint.history + two_way.history, termination=two_way.termination
        )
    return Link(seeds[0], best, has_taken(kit, source, vocabularies[1], seeds[0], best)), bystanders


def add_supports(
    alignment: Alignment,
    linker: Linker,
    main: Link,
    supports: list[Support],
    given: Given,
) -> Alignment:
    """Link each support language to both others, and keep it where that helps."""
    vocabularies, linker = alignment.vocabularies, replace(linker, method="auto")
    to_source = {
        language: linker.link(vocabularies[0], vocabularies[language], given[0, language])
        for language in range(2, len(vocabularies))
    }
    alignment = replace(
        alignment, bystanders={i: link.outcome.maps for i, link in to_source.items()}
    )
    for (language, link), support in zip(to_source.items(), supports, strict=True):
        pair = vocabularies[1], vocabularies[language]
        listed = given[1, language]
        implied = join([given[0, 1], given[0, language]], partial=False)[:, 1:]
        to_target = (
            linker.link(*pair, distinct(extend(listed, implied))) if link.has_taken else link
        )
        if not to_target.has_taken:
            warnings.warn(
                f"Support language {support.name or language!r} is not used, as it could not be "
                f"aligned with the {'target' if link.has_taken else 'source'}. Try a longer "
                f"Support({'target_' * link.has_taken}dictionary=...).",
                stacklevel=4,
            )
            continue
        # Source to target by way of the support, which often knows better than the direct link.
        legs = [each.seed.complete(each.outcome.induced[0])[:, ::-1] for each in (link, to_target)]
        indirect = distinct(join(legs, partial=False)[:, 1:])
        direct = alignment.links[1] if main.has_taken or alignment.blends else NO_PAIRS
        pairs = main.seed.complete(distinct(direct, indirect))
        joined = replace(
            alignment,
            partial=True,
            links=alignment.links | {1: pairs, language: legs[0][:, ::-1]},
            bystanders={i: maps for i, maps in alignment.bystanders.items() if i != language},
        )
        blend = _pinned(
            _find_partners(linker, *pair, to_target, language), pair, to_target.cognates
        )
        weight: Any = support.weight
        if weight == "auto" and n_words(main.seed.given) < FEWEST_JUDGES:
            weight = _weight_by_quality(alignment, main, link, language)
        alignment = _weigh(alignment, joined, blend, listed, weight, main.seed.given)
    return alignment


def _find_partners(
    linker: Linker, target: Vocabulary, support: Vocabulary, link: Link, language: int
) -> Blend:
    words, partners = (
        project(vocabulary.preprocessor.then(its_map), vocabulary.space.vectors)
        for vocabulary, its_map in zip((target, support), link.outcome.maps, strict=True)
    )
    ranker = Ranker(words, partners, linker.kit.metric, linker.kit.search)
    scores, rows = ranker.top_k(words, N_PARTNERS)
    return Blend(language, rows, softmax(scores / TEMPERATURE, axis=1), 0.0)


def _pinned(blend: Blend, pair: Sequence[Vocabulary], known: np.ndarray) -> Blend:
    """Make its first known translation a target word's only partner."""
    known, partners = first_per_word(known), blend.partners.copy()
    partners[pair[0].rows[known[:, 0]]] = pair[1].rows[known[:, 1], None]
    return blend._replace(partners=partners)


def _weight_by_quality(alignment: Alignment, main: Link, link: Link, language: int) -> float | None:
    """Borrow more, the better the support matches the source than the target does."""

    def quality(pairs: np.ndarray, other: int) -> float:
        pairs = pairs[(pairs < 4000).all(axis=1)]
        x, y = (
            unit_rows(alignment.vocabularies[i].vectors[rows])
            for i, rows in zip((0, other), pairs.T, strict=True)
        )
        return neighbourhood_overlap(x, y, alignment.kit.search)

    own = quality(main.outcome.induced[0], 1) if main.has_taken else 0
    theirs = quality(link.outcome.induced[0], language)
    return None if theirs < 0.85 * own else WEIGHTS[1] if theirs < 1.5 * own else WEIGHTS[2]


def _weigh(
    alone: Alignment,
    joined: Alignment,
    blend: Blend,
    listed: np.ndarray,
    weight: Any,
    known: np.ndarray,
) -> Alignment:
    """Choose how much to borrow, if at all. `listed` are the user's target-support pairs."""
    pair = alone.vocabularies[1], alone.vocabularies[blend.language]

    def weighted(value: float | None, listed: np.ndarray) -> Alignment:
        if value is None:
            return alone
        pinned = _pinned(blend, pair, listed)._replace(weight=value)
        return replace(joined, blends=(*joined.blends, pinned))

    if weight != "auto":
        return weighted(weight, listed)
    kit = alone.kit
    held_out = hold_out(known, 1 / 3, kit.random)
    tested = only(known, held_out)
    unseen = without(listed, tested[:, 1])  # lists often cover the same words
    maps_alone, maps_joined = alone.maps(held_out), joined.maps(held_out)

    def merit(value: float | None) -> float:
        # The links have seen the held-out words, which flatters the support a little.
        maps, handicap = (maps_alone, 0) if value is None else (maps_joined, 0.015)
        return kit.reciprocal_rank(weighted(value, unseen).project(maps), tested) - handicap

    return weighted(max([None, *WEIGHTS], key=merit), listed)
