"""The steps of an inducer's fit, in order."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from .._core.pairs import Given, extend, n_words
from .._core.spaces import EmbeddingSpace
from ._alignment import Alignment
from ._linking import Link, Linker
from ._matching import mutual_neighbours
from ._seeds import identical_pairs, numeral_pairs
from ._self_learning import Outcome, Seed
from ._support import Support, add_supports, learn_jointly
from ._vocabulary import Vocabulary, fit_preprocessor

WORKING_WORDS = 20_000  # the steps after self-learning see this many, or max_rank if more


@dataclass(frozen=True)
class Recipe:
    """An inducer's steps, resolved into objects; `None` where a step is off."""

    linker: Linker
    preprocessor: Any
    refiner: Any
    reranker: Any
    anchor: int | None
    supports: list[Support]


@dataclass(frozen=True)
class Result:
    alignment: Alignment
    maps: list
    reranker: Any
    dictionary: np.ndarray  # rows of the two spaces
    outcome: Outcome


def fit_spaces(recipe: Recipe, spaces: list[EmbeddingSpace], given: Given, induce: bool) -> Result:
    """Align the spaces. Unless `induce`, they are paired row by row and nothing is added."""
    vocabularies, given = _working_vocabularies(recipe, spaces, given)
    main, alignment = _align(recipe, vocabularies, given, induce)
    if not (main.has_taken or alignment.blends):
        warnings.warn(_advice(main.seed, recipe), ConvergenceWarning, stacklevel=3)

    maps, reranker = alignment.maps(), recipe.reranker
    if recipe.refiner is not None:
        maps = recipe.refiner.refine(alignment, maps, main.seed.known)
    if reranker is not None:
        reranker = reranker.learn(alignment, maps, given[0, 1])

    if not (induce and recipe.linker.stage.max_epochs):
        pairs = main.seed.start
    elif recipe.refiner is None and not alignment.blends:
        pairs = main.outcome.induced[0]
    else:
        A, B = (vectors[: alignment.max_rank] for vectors in alignment.project(maps))
        pairs, _ = mutual_neighbours(alignment.kit, A, B)
    return Result(
        alignment, maps, reranker, alignment.as_rows(extend(given[0, 1], pairs)), main.outcome
    )


def _align(
    recipe: Recipe, vocabularies: list[Vocabulary], given: Given, induce: bool
) -> tuple[Link, Alignment]:
    linker, pairs = recipe.linker, given[0, 1]
    joint_epochs = recipe.supports[0].joint_epochs if recipe.supports else 0
    bystanders: dict[int, list] = {}
    if not induce:
        outcome = Outcome([], [pairs], [], np.nan, [(np.nan, len(pairs))])
        main = Link(Seed(pairs, pairs), outcome, has_taken=True)
    elif joint_epochs:
        main, bystanders = learn_jointly(linker, vocabularies, given, joint_epochs)
    else:
        main = linker.link(vocabularies[0], vocabularies[1], pairs)
    links = dict(enumerate(main.outcome.fitted_on, start=1))
    alignment = Alignment(
        linker.kit, vocabularies, links, linker.stage.n_words, main.seed.hints, bystanders
    )
    if recipe.anchor is not None:
        alignment = alignment.anchored(recipe.anchor, main.seed.known)
    if recipe.supports and not joint_epochs:
        alignment = add_supports(alignment, linker, main, recipe.supports, given)
    return main, alignment


def _working_vocabularies(
    recipe: Recipe, spaces: list[EmbeddingSpace], given: Given
) -> tuple[list[Vocabulary], Given]:
    """Return the vocabularies, and the given pairs as places in them."""
    size = max(WORKING_WORDS, recipe.linker.stage.n_words)
    seeded, vocabularies = dict(given), []
    if find := {"identical": identical_pairs, "numerals": numeral_pairs}.get(
        recipe.linker.method or ""
    ):
        # As in the paper, these seeds come from the whole vocabularies.
        for (a, b), pairs in given.items():
            if not len(pairs) and spaces[a].has_spelling and spaces[b].has_spelling:
                seeded[a, b] = find(spaces[a].words, spaces[b].words)
    for language, space in enumerate(spaces):
        needed = [pairs[:, key.index(language)] for key, pairs in seeded.items() if language in key]
        preprocessor = fit_preprocessor(recipe.preprocessor, space)
        vocabularies.append(Vocabulary(space, preprocessor, size, np.concatenate(needed)))
    return vocabularies, {
        key: np.column_stack([vocabularies[key[s]].place_of(pairs[:, s]) for s in (0, 1)])
        for key, pairs in given.items()
    }


def _advice(seed: Seed, recipe: Recipe) -> str:
    ideas = [
        f"a larger dictionary than these {n_words(seed.given)} words"
        if len(seed.given)
        else "a dictionary"
    ]
    if recipe.linker.method != "auto":
        ideas.append('seed="auto"')
    if recipe.linker.schedule is None:
        ideas.append("the default schedule and max_iter")
    if recipe.preprocessor is None:
        ideas.append("the default preprocessor, which centres the vectors")
    ideas.append("a related language as support, or vectors trained on more or more similar text")
    return (
        "The alignment does not seem to have taken: the induced pairs are little more consistent "
        f"than chance, so most translations will be wrong. Try {'; '.join(ideas)}."
    )
