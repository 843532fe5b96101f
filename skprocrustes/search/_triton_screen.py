"""The two screening passes of `_torch_path`, fused with the product so that it is never stored."""

from typing import Any

import torch
import triton
import triton.language as tl

from . import _torch_path
from ._torch_path import TILE, Side


@triton.jit
def _bounds(
    q: tl.tensor,
    q_norms: tl.tensor,
    c: tl.tensor,
    c_norms: tl.tensor,
    n: tl.tensor,
    m: tl.tensor,
    slack: tl.tensor,
    WIDTH: tl.constexpr,
    TILE: tl.constexpr,
) -> tuple:
    """Return this program's rows and columns, and their products moved by the slack."""
    rows = tl.program_id(1) * TILE + tl.arange(0, TILE)
    columns = tl.program_id(0) * TILE + tl.arange(0, TILE)
    i, j = rows % n, columns % m  # past the edge, read rows that exist
    cosines = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, WIDTH, 64):
        along = start + tl.arange(0, 64)
        left = tl.load(q + i.to(tl.int64)[:, None] * WIDTH + along[None, :])
        right = tl.load(c + j.to(tl.int64)[None, :] * WIDTH + along[:, None])
        cosines = tl.dot(left, right, cosines)
    bounds = (cosines + slack) * tl.load(q_norms + i)[:, None] * tl.load(c_norms + j)[None, :]
    return rows, columns, bounds


@triton.jit
def tile_maxima_kernel(
    q: tl.tensor,
    q_norms: tl.tensor,
    q_penalty: tl.tensor,
    c: tl.tensor,
    c_norms: tl.tensor,
    c_penalty: tl.tensor,
    n: tl.tensor,
    m: tl.tensor,
    slack: tl.tensor,
    forward: tl.tensor,
    backward: tl.tensor,
    WIDTH: tl.constexpr,
    TILE: tl.constexpr,
) -> None:
    rows, columns, bounds = _bounds(q, q_norms, c, c_norms, n, m, -slack, WIDTH, TILE)
    own = tl.load(q_penalty + rows, rows < n, other=float("inf"))
    theirs = tl.load(c_penalty + columns, columns < m, other=float("inf"))
    tl.store(forward + tl.program_id(0) * n + rows, tl.max(bounds - theirs[None, :], 1), rows < n)
    tl.store(
        backward + tl.program_id(1) * m + columns, tl.max(bounds - own[:, None], 0), columns < m
    )


@triton.jit
def survivors_kernel(
    q: tl.tensor,
    q_norms: tl.tensor,
    q_penalty: tl.tensor,
    c: tl.tensor,
    c_norms: tl.tensor,
    c_penalty: tl.tensor,
    n: tl.tensor,
    m: tl.tensor,
    slack: tl.tensor,
    q_threshold: tl.tensor,
    c_threshold: tl.tensor,
    found: tl.tensor,
    count: tl.tensor,
    room: tl.tensor,
    WIDTH: tl.constexpr,
    TILE: tl.constexpr,
) -> None:
    rows, columns, bounds = _bounds(q, q_norms, c, c_norms, n, m, slack, WIDTH, TILE)
    i, j = rows % n, columns % m
    for_row = bounds - tl.load(c_penalty + j)[None, :] >= tl.load(q_threshold + i)[:, None]
    for_column = bounds - tl.load(q_penalty + i)[:, None] >= tl.load(c_threshold + j)[None, :]
    alive = (for_row | for_column) & (rows < n)[:, None] & (columns < m)[None, :]
    # Few rows have a survivor and fewer have two, so list each row's last one until none is left.
    left = tl.where(alive, columns[None, :], -1)
    last = tl.max(left, 1)
    while tl.max(last, 0) >= 0:
        place = tl.atomic_add(count + tl.zeros((TILE,), tl.int32), 1, last >= 0, sem="relaxed")
        fits = (last >= 0) & (place < room)
        tl.store(found + 2 * place, rows, fits)
        tl.store(found + 2 * place + 1, last, fits)
        left = tl.where(left < last[:, None], left, -1)
        last = tl.max(left, 1)


class TritonScreen:
    def tile_maxima(self, queries: Side, candidates: Side, slack: float) -> tuple[Any, Any]:
        n, m = len(queries.norms), len(candidates.norms)
        forward = queries.norms.new_empty((triton.cdiv(m, TILE), n))
        backward = queries.norms.new_empty((triton.cdiv(n, TILE), m))
        _launch(tile_maxima_kernel, queries, candidates, slack, forward, backward)
        return forward.T, backward.T

    def survivors(self, queries: Side, candidates: Side, slack: float, thresholds: list) -> Any:
        room = min(_torch_path.MOST_SURVIVORS, len(queries.norms) * len(candidates.norms))
        found = queries.norms.new_empty((room, 2), dtype=torch.int32)
        count = queries.norms.new_zeros(1, dtype=torch.int64)
        _launch(survivors_kernel, queries, candidates, slack, *thresholds, found, count, room)
        n_found = int(count)
        return found[:n_found].long() if n_found <= room else None


def _launch(kernel: Any, queries: Side, candidates: Side, *rest: Any) -> None:
    (n, width), m = queries.directions.shape, len(candidates.norms)
    grid = triton.cdiv(m, TILE), triton.cdiv(n, TILE)
    with torch.cuda.device_of(queries.norms):  # Triton launches on the current device
        kernel[grid](*queries, *candidates, n, m, *rest, WIDTH=width, TILE=TILE, num_warps=8)
