"""The expectation step of word alignment: an HMM in each direction, and their agreement.

Each token of one sentence (a *step*) is explained by a token of the other (a *state*), or by
the null word, when the position stays where it was. Few cells of a sentence pair are plausible,
so the lattice has a *node* only for each of those, and its cost hardly grows with sentence length.
Position 0 is before the sentence, and state ``i`` is at position ``i + 1``.
"""

from typing import NamedTuple

import numpy as np

from ..._utils.compiling import jit
from .corpus import MAX_LENGTH
from .table import ABSENT

SIZE = MAX_LENGTH + 2  # positions, with one before and one after the sentence
LINK_THRESHOLD = 0.35  # least probability of a reported link
CERTAIN = 255  # a probability of 1, in the one byte that a link's strength has
_DIAGONAL = np.float32(2)  # pull towards the same relative place in the other sentence
_MIN_EMISSION = np.float32(5e-3)  # share of a step's best emission below which a cell gets no node
_BEAM = np.float32(5e-3)  # probability below which a node is no longer jumped from
_JUMP_SAMPLE = 8  # jumps are counted in one sentence pair of so many
_ZERO, _ONE, _HALF = np.float32(0), np.float32(1), np.float32(0.5)


class Lattice(NamedTuple):
    """Working memory for one direction. Node 0 is the start; the others are in order of step."""

    first: np.ndarray  # by step: its first node
    oldest: np.ndarray  # by step: the first node that it can be reached from
    empty: np.ndarray  # by step: the weight of being explained by the null word
    scale: np.ndarray  # by step: its best emission, then what normalises the forward pass
    cell: np.ndarray  # by node: its place in the list of plausible cells
    position: np.ndarray
    emit: np.ndarray
    alpha: np.ndarray
    mass: np.ndarray  # alpha, carried over the empty steps since, and ready to jump
    beta: np.ndarray

    @classmethod
    def allocate(cls) -> "Lattice":
        kinds = np.uint32, np.uint32, np.float32, np.float32, np.uint32, np.uint8, *[np.float32] * 4
        return cls(*(np.zeros(SIZE**2, kind) for kind in kinds))


@jit(fastmath=True, error_model="numpy")
def posteriors(
    n_steps: int,
    steps: np.ndarray,
    n_states: int,
    states: np.ndarray,
    values: np.ndarray,
    jumps: tuple,
    count_jumps: bool,
    lattice: Lattice,
) -> None:
    """Turn the cells' emission ``values`` into posterior probabilities, by forward-backward.

    A jump from position ``at`` to ``to`` has the probability ``jump[SIZE + to - at] * leave[at]``.
    ``jumps`` holds ``jump``, ``leave`` for each sentence length, and the counts by distance.
    """
    first, oldest, empty, scale, cell, position, emit, alpha, mass, beta = lattice
    jump, leave, jump_counts = jumps[0], jumps[1][n_states], jumps[2]

    # Sort the cells that matter by step. ``oldest`` serves as the cursor.
    for step in range(n_steps):
        scale[step], oldest[step] = 0, 0
    for at in range(len(values)):
        scale[steps[at]] = max(scale[steps[at]], values[at])
    for at in range(len(values)):
        oldest[steps[at]] += values[at] > _MIN_EMISSION * scale[steps[at]]
    first[0] = 1
    for step in range(n_steps):
        first[step + 1] = first[step] + oldest[step]
        oldest[step] = first[step]
    for at in range(len(values)):
        matters = values[at] > _MIN_EMISSION * scale[steps[at]]
        to = np.uint32(oldest[steps[at]] * matters)  # the rest land on node 0, sparing a branch
        cell[to], position[to], emit[to], values[at] = at, states[at] + 1, values[at], 0
        oldest[steps[at]] += matters

    position[0], mass[0], since = 0, leave[0], np.uint32(0)
    for step in range(n_steps):
        start, stop = first[step], first[step + 1]
        oldest[step], total = since, empty[step]
        for node in range(start, stop):
            flow = _ZERO
            for old in range(since, start):
                flow += mass[old] * jump[np.uint32(SIZE + position[node] - position[old])]
            alpha[node] = flow * emit[node]
            total += alpha[node]
        scale[step] = _ONE / total
        for old in range(since, start):
            mass[old] *= empty[step] * scale[step]
        for node in range(start, stop):
            alpha[node] *= scale[step]
            mass[node] = alpha[node] * leave[position[node]]
        while mass[since] < _BEAM * leave[position[since]] and since < start:
            since = np.uint32(since + 1)

    total = np.float32(1e-30)
    beta[: first[n_steps]] = 0
    for node in range(since, first[n_steps]):  # the last jump goes to the end of the sentence
        beta[node] = jump[SIZE + n_states + 1 - position[node]] / leave[position[node]]
        total += beta[node] * mass[node]
    for node in range(since, first[n_steps]):
        beta[node] /= total

    # Here beta is by unit of mass, so it lacks the factor ``leave``.
    for step in range(n_steps - 1, -1, -1):
        start, stop, stay = first[step], first[step + 1], empty[step] * scale[step]
        for old in range(oldest[step], start):
            beta[old] *= stay
            mass[old] /= stay
        for node in range(start, stop):
            rest = beta[node] * leave[position[node]]
            values[cell[node]] = alpha[node] * rest
            rest *= emit[node] * scale[step]
            for old in range(oldest[step], start):
                distance = np.uint32(SIZE + position[node] - position[old])
                beta[old] += rest * jump[distance]
                if count_jumps:
                    jump_counts[distance] += rest * jump[distance] * mass[old]


@jit(fastmath=True, error_model="numpy")
def expect(
    text: tuple,
    cells: np.ndarray,
    model: tuple,
    counts: tuple,
    lattice: Lattice,
    forward: np.ndarray,
    backward: np.ndarray,
    strength: np.ndarray,
    target_strength: np.ndarray,
) -> None:
    """Add the expected links of some sentence pairs to ``counts``, and note each token's best.

    A link's probability is the product of its posteriors in the two directions, which makes each
    correct the other (Liang, Taskar and Klein, 2006). Index 0 of the jump arrays is the direction
    that explains the target sentence. ``target_strength`` may be empty, if it is not wanted.
    """
    source, source_starts, target, target_starts = text
    weights, source_scale, target_scale, source_empty, target_empty, jumps, leave = model
    links, jump_counts = counts
    jumps_ahead = jumps[0], leave[0], jump_counts[0]
    jumps_behind = jumps[1], leave[1], jump_counts[1]
    rows, columns = np.empty(SIZE**2, np.uint8), np.empty(SIZE**2, np.uint8)
    entries = np.empty(SIZE**2, np.uint32)
    ahead, behind = np.empty(SIZE**2, np.float32), np.empty(SIZE**2, np.float32)
    row_best, column_best = np.empty(SIZE, np.float32), np.empty(SIZE, np.float32)
    cell = np.uint64(0)
    for sentence in range(len(source_starts) - 1):
        i0, j0 = source_starts[sentence], target_starts[sentence]
        n, m = (
            np.int64(source_starts[sentence + 1] - i0),
            np.int64(target_starts[sentence + 1] - j0),
        )
        size = np.uint64(0)
        for i in range(n):
            for j in range(m):
                rows[size], columns[size], entries[size] = i, j, cells[cell]
                size += np.uint64(cells[cell] != ABSENT)
                cell += np.uint64(1)
        row_step, column_step = _ONE / np.float32(n), _ONE / np.float32(m)
        for at in range(size):
            offset = (rows[at] + _HALF) * row_step - (columns[at] + _HALF) * column_step
            weight = weights[entries[at]] / (_ONE + _DIAGONAL * abs(offset))
            ahead[at] = weight * source_scale[source[i0 + rows[at]]]
            behind[at] = weight * target_scale[target[j0 + columns[at]]]

        sampled = sentence % _JUMP_SAMPLE == 0
        for j in range(m):
            lattice.empty[j], column_best[j] = target_empty[target[j0 + j]], LINK_THRESHOLD
        posteriors(m, columns, n, rows, ahead[:size], jumps_ahead, sampled, lattice)
        for i in range(n):
            lattice.empty[i], row_best[i] = source_empty[source[i0 + i]], 0
        posteriors(n, rows, m, columns, behind[:size], jumps_behind, sampled, lattice)

        for at in range(size):
            both, row, column = ahead[at] * behind[at], rows[at], columns[at]
            # The power 3/4: the plain product would make early winners too sure.
            links[entries[at]] += np.sqrt(both * np.sqrt(both))
            if both > row_best[row]:
                row_best[row], forward[i0 + row] = both, column
            if both > column_best[column]:
                column_best[column], backward[j0 + column] = both, row
        for i in range(n):
            strength[i0 + i] = min(row_best[i], _ONE) * CERTAIN + _HALF
        for j in range(m if len(target_strength) else 0):
            target_strength[j0 + j] = min(column_best[j], _ONE) * CERTAIN + _HALF
