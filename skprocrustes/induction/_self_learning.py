"""The one self-learning loop: fit, induce a dictionary, and fit again."""

import numpy as np

from .._core.pairs import distinct, extend, without_pairs
from ._state import FitState, carrying, joint_tuples, mutual_neighbours


def self_learn(
    state: FitState,
    n_words: int,
    max_epochs: int,
    patience: int | None = None,
    tol: float = 0.0,
) -> FitState:
    """Return the state of the best epoch, with the history of all (the 2018 paper's section 2).

    Pairs are induced among the `n_words` most frequent words. Support languages that are
    fitted jointly induce theirs too, but the target's alone are judged.
    """
    history: list[tuple[float, int]] = []
    best, termination = state, "max_iter"
    while True:
        state = state.replace(maps=state.fit_maps())
        A, B = state.mapped(n_words=n_words)
        state = carrying(state, A, B)
        induced, criterion = mutual_neighbours(state, A, B, state.carried)
        links = dict(state.links)
        for language in state.joint:
            C = state.vocabularies[language].project(state.maps[language], n_words)
            for side, words in enumerate([A, B]):
                found = mutual_neighbours(state, words, C)[0]
                links[side, language] = links[side, language].replace(induced=found)
        state = state.replace(induced=induced, links=links)
        if not history or criterion > max(history)[0]:
            best = state
        history.append((criterion, len(tuples := joint_tuples(state))))
        state.progress.set_postfix(criterion=f"{criterion:.4f}", pairs=len(tuples), refresh=False)
        state.progress.update()
        if len(history) > max_epochs:
            break
        before, state = state, with_induced(state)
        if not len(joint_tuples(state)) or all(map(_same, _lists(before), _lists(state))):
            termination = "no_change"
            break
        earlier = history[:-patience] if patience else []
        if earlier and max(history)[0] <= max(earlier)[0] + tol:
            termination = "no_improvement"
            break
    return best.replace(history=tuple(history), termination=termination)


def with_induced(state: FitState, induced: np.ndarray | None = None) -> FitState:
    """Make the induced pairs those to fit on. Cognates stay, and given pairs overrule both."""
    links = state.links | {
        key: with_induced(link) for key, link in state.links.items() if key[1] in state.joint
    }
    others = np.vstack([state.induced if induced is None else induced, state.cognates])
    return state.replace(
        pairs=extend(state.given, without_pairs(others, state.rejected)), links=links
    )


def _lists(state: FitState) -> list[np.ndarray]:
    return [state.pairs, *(state.links[0, language].pairs for language in state.joint)]


def _same(before: np.ndarray, after: np.ndarray) -> bool:
    return len(before) == len(after) and len(distinct(before, after)) == len(distinct(before))
