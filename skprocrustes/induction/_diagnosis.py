"""Tell, without test data, whether an alignment has taken.

Self-learning raises its own criterion on unrelated spaces too, so that proves nothing. The
thresholds separate real runs under 5 P@1 from those over 10; `benchmarks/weak_starts.py` checks.
"""

from dataclasses import replace

import numpy as np

from .._core.linalg import leading_coordinates, unit_rows
from .._core.maps import project
from .._core.pairs import hold_out, n_words, only, without
from ..retrieval import neighbourhood_overlap, split_half_recall
from ._matching import mutual_neighbours
from ._seeds import cognate_pairs, if_informative
from ._self_learning import Outcome, Seed, Stage, self_learn
from ._toolkit import Toolkit
from ._vocabulary import Vocabulary

N_WORDS = 4000
FEWEST_WORDS = 50  # a smaller vocabulary cannot be judged


def has_taken(
    kit: Toolkit, source: Vocabulary, target: Vocabulary, seed: Seed, outcome: Outcome
) -> bool:
    """Accept any one of three kinds of evidence."""
    spaces, n_given = [source.vectors, target.vectors], n_words(seed.given)
    if min(map(len, spaces)) < FEWEST_WORDS or is_self_evident(kit, spaces, outcome.maps):
        return True
    if n_given >= 6:
        # A short dictionary holds the most frequent words, which are the easiest. In a sparse
        # cloud, though, it is the only evidence to be had.
        bar = 0.65 if n_given < 50 else min(0.1 + 50 / n_given, 0.4)
        if _recall(kit, spaces, seed.given, seed.given) > (bar / 2 if is_sparse(spaces) else bar):
            return True
    if not (source.space.has_spelling and target.space.has_spelling):
        return False
    cognates = if_informative(cognate_pairs(source.spelling, target.spelling), *spaces)
    # Identical strings cluster in names and jargon, which can align while the rest does not.
    cognates = cognates[source.words[cognates[:, 0]] != target.words[cognates[:, 1]]]
    # Pairs induced with the cognates' help would remember those that are held out.
    fitted_on = seed.known if len(seed.hints) else outcome.fitted_on[0]
    return len(cognates) >= 150 and _recall(kit, spaces, fitted_on, cognates) > 0.09


def is_self_evident(kit: Toolkit, spaces: list[np.ndarray], maps: list) -> bool:
    """Say whether the maps' pairs are more consistent than those grown from a nonsense seed."""
    kit = replace(kit.orthogonal(), random=np.random.RandomState(0))
    X, Y = (unit_rows(leading_coordinates(space[:N_WORDS])) for space in spaces)
    found, _ = mutual_neighbours(kit, *(project(maps[s], spaces[s][:N_WORDS]) for s in (0, 1)))
    nonsense = np.column_stack([kit.random.randint(len(Z), size=100) for Z in (X, Y)])
    by_chance = self_learn(kit, [X, Y], [Seed(nonsense)], Stage(N_WORDS, 4, None, 0)).induced[0]
    (overlap, recall), (chance_overlap, chance_recall) = (
        (
            neighbourhood_overlap(X[pairs[:, 0]], Y[pairs[:, 1]], kit.search),
            split_half_recall(X, Y, pairs, kit.search),
        )
        for pairs in (found, by_chance)
    )
    return overlap > _well_above(chance_overlap, 0.3) and recall >= _well_above(chance_recall, 0.5)


def is_sparse(spaces: list[np.ndarray]) -> bool:
    """Say whether there are too few words for their arrangement to pin a map down."""
    return min(map(len, spaces)) < 8 * min(space.shape[1] for space in spaces)


def _well_above(chance: float, share_of_room: float) -> float:
    """In few dimensions chance itself is high, and only the room above it counts."""
    return min(1.45 * chance, chance + share_of_room * (1 - chance))


def _recall(
    kit: Toolkit, spaces: list[np.ndarray], pairs: np.ndarray, witnesses: np.ndarray
) -> float:
    """Return how well a third of the witnesses is ranked by maps fitted without them."""
    held_out = hold_out(witnesses, 1 / 3, np.random.RandomState(0))
    maps = kit.fit_maps(spaces, without(pairs, held_out))
    chance = 3 / len(spaces[1])
    return kit.reciprocal_rank(map(project, maps, spaces), only(witnesses, held_out)) - chance
