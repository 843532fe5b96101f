"""The one self-learning loop: fit, induce a dictionary, and fit again."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .._core.maps import project
from .._core.pairs import NO_PAIRS, distinct, extend, join
from ._matching import mutual_neighbours
from ._toolkit import Toolkit


class Seed(NamedTuple):
    """The known pairs between the source and one other language."""

    start: np.ndarray  # what the first maps are fitted on
    given: np.ndarray = NO_PAIRS  # the user's: always kept, and never overruled
    hints: np.ndarray = NO_PAIRS  # cognates: always fitted on, beside what is induced

    @property
    def known(self) -> np.ndarray:
        return extend(self.given, self.hints)

    def complete(self, induced: np.ndarray) -> np.ndarray:
        """Return the pairs to fit on."""
        return extend(self.given, np.vstack([induced, self.hints]))


class Stage(NamedTuple):
    """How the loop runs for a while."""

    n_words: int
    max_epochs: int
    patience: int | None
    tol: float
    match: Callable = mutual_neighbours


@dataclass
class Outcome:
    """The best epoch of a run, and how the run went. The lists have an item per other language."""

    maps: list
    fitted_on: list[np.ndarray]
    induced: list[np.ndarray]
    criterion: float
    history: list[tuple[float, int]] = field(default_factory=list)
    termination: str = "max_iter"


def self_learn(kit: Toolkit, spaces: list[np.ndarray], seeds: list[Seed], stage: Stage) -> Outcome:
    """Run the loop on a source and the other spaces, judged by the first of those."""
    links = [seed.start for seed in seeds]
    best = Outcome([], [], [], -np.inf)
    history: list[tuple[float, int]] = []
    termination = "max_iter"
    for _ in range(stage.max_epochs + 1):
        tuples = join(links, partial=False)
        maps = kit.fit_maps(spaces, tuples)
        source, *others = (
            project(m, s[: stage.n_words]) for m, s in zip(maps, spaces, strict=True)
        )
        matches = [stage.match(kit, source, other) for other in others]
        induced, criterion = [pairs for pairs, _ in matches], matches[0][1]
        history.append((criterion, len(tuples)))
        kit.progress.set_postfix(criterion=f"{criterion:.4f}", pairs=len(tuples), refresh=False)
        kit.progress.update()
        if criterion > best.criterion:
            best = Outcome(maps, links, induced, criterion)
        before = links
        links = [seed.complete(pairs) for seed, pairs in zip(seeds, induced, strict=True)]
        if len(history) > stage.max_epochs:
            break
        if not len(join(links, partial=False)) or all(map(_same_pairs, before, links)):
            termination = "no_change"
            break
        earlier = history[: -stage.patience] if stage.patience else []
        if earlier and best.criterion <= max(earlier)[0] + stage.tol:
            termination = "no_improvement"
            break
    best.history, best.termination = history, termination
    return best


def _same_pairs(before: np.ndarray, after: np.ndarray) -> bool:
    return len(before) == len(after) and len(distinct(before, after)) == len(distinct(before))
