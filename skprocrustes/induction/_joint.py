"""The 2018 paper's use of support languages: MGPA and MGPA+ (its section 3.2)."""

from collections.abc import Callable

from ._self_learning import self_learn, with_induced
from ._state import FitState, Step, joint_tuples, run_steps


def learn_jointly(
    state: FitState, starts: list[Step], learn: Callable, joint_epochs: int, max_epochs: int
) -> FitState:
    """Self-learn on whole tuples, then on the source and target alone if any epochs are left."""
    supports, links = tuple(range(2, len(state.vocabularies))), dict(state.links)
    state = run_steps(starts, state)
    for language in supports:
        try:
            links[0, language] = run_steps(starts, links[0, language])
        except ValueError as error:
            raise ValueError(
                f"Support language {language} needs Support(dictionary=...): {error}"
            ) from None
    state = state.replace(links=links, joint=supports)
    if not len(joint_tuples(state)):
        raise ValueError("No seed links a source word to every language.")
    best = joint = self_learn(state, state.max_rank, min(joint_epochs, max_epochs))
    if max_epochs > joint_epochs:
        alone = with_induced(joint).replace(joint=())
        two_way = learn(alone, max_epochs=max_epochs - joint_epochs - 1)
        if two_way.criterion > joint.criterion:
            links |= {
                (0, i): links[0, i].replace(maps=[joint.maps[0], joint.maps[i]]) for i in supports
            }
            best = two_way.replace(links=links)
        best = best.replace(
            history=joint.history + two_way.history, termination=two_way.termination
        )
    return best.replace(maps=best.fit_maps())
