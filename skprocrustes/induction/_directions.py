"""Fit a reranker for each direction between a model's languages."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.base import clone

from .._core.pairs import NO_PAIRS, NO_WORDS, without
from .._utils.threads import thread_map
from ._reranking.reranker import ShortlistReranker, fit_reranker
from ._self_learning import with_induced
from ._state import FitState, mutual_neighbours
from ._steps import carry_all, refine
from ._suspects import judge_given

PAIR_LISTS = "given", "rejected", "cognates", "induced", "pairs"


@dataclass(frozen=True, repr=False, eq=False)
class TurnedState(FitState):
    """A fit as seen from its target. The maps stay those of `forward`, in its order."""

    forward: Any = None

    def fit_maps(self, held_out: np.ndarray = NO_WORDS) -> list:
        return self.forward.replace(pairs=without(self.pairs, held_out)[:, ::-1]).fit_maps()

    def mapped(self, maps: list | None = None, n_words: int | None = None) -> list[np.ndarray]:
        return self.forward.mapped(maps or self.maps, n_words)[::-1]


def turned(state: FitState) -> FitState:
    changes = {name: getattr(state, name)[:, ::-1] for name in PAIR_LISTS}
    changes["vocabularies"] = state.vocabularies[1::-1]
    changes["carried"] = state.carried and state.carried.turned()
    return TurnedState(**vars(state) | changes, forward=state)


def fit_directions(state: FitState, reranker: ShortlistReranker, refiner: Any) -> FitState:
    """Rerank from source to target, and then in the other directions that are asked for."""
    tasks = {(0, 1): (state, reranker)}

    def add(key: tuple[int, int], fit: FitState, evidence: list) -> None:
        # With its own random numbers, a direction does not depend on when it is fitted.
        own = fit.replace(random=deepcopy(state.random))
        tasks[key] = own, clone(reranker).set_params(evidence=evidence)

    if reranker.directions == "all":
        own = [source.reverse() for source in reranker.evidence if hasattr(source, "reverse")]
        add((1, 0), turned(state), own)
        for (first, second), link in _support_links(
            state.replace(random=deepcopy(state.random)), refiner
        ):
            add((first, second), link, [])
            add((second, first), turned(link), [])
    fits = thread_map(lambda task: fit_reranker(*task), tasks.values())
    return state.replace(directions=dict(zip(tasks, fits, strict=True)))


def _support_links(state: FitState, refiner: Any) -> Iterator[tuple[tuple[int, int], FitState]]:
    """Yield a fit of each other two languages alone, since shared maps serve the target first."""
    failures = [state.failure * (i == 1) for i in range(len(state.vocabularies))]
    for first, second in list(combinations(range(len(failures)), 2))[1:]:
        link = state.links.get((first, second)) or state.between(first, second, NO_PAIRS)
        failures[second] = link.failure if first == 0 else failures[second]
        if not link.maps or link.failure:  # the shared space gives its pairs
            sides = [
                state.vocabularies[s].project(state.maps[s], state.max_rank)
                for s in (first, second)
            ]
            link = with_induced(link, mutual_neighbours(state, sides[0], sides[1])[0])
            link = link.replace(maps=link.fit_maps(), failure=failures[first] or failures[second])
        link = carry_all(link)
        if refiner is not None and len(link.given):
            link = refine(link, clone(refiner, safe=False))
        yield (first, second), judge_given(link)
