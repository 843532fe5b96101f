"""The search on a GPU: screen in half precision, then rescore in float32.

A first pass takes the best lower bound in each tile of a row, and the k-th best of those is a
threshold that the row's true top k must reach. A second pass lists the pairs whose upper bound
reaches it. Where k is near the number of tiles, the first pass takes the k best bounds themselves.
"""

from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch

from ._blocks import Block, TopK, load_block
from ._keys import LAST_INDEX, NO_NEIGHBOUR, index_of, score_of
from ._numpy_path import exact_products

TILE = 128  # a square that one GPU program holds in its registers
RESCORED_VALUES = 2**27  # at once: 512 MB of device memory for each side
TILES_PER_NEIGHBOUR = 2  # with fewer, a row's best share tiles and its threshold is too low
OLDEST_FOR_TRITON = 8, 0  # CUDA's compute capability; Triton supports no older GPU's tensor cores
MOST_SURVIVORS = 2**24  # more than this at once means many ties, so the block is halved


class Side(NamedTuple):
    """One side of a screening pass, on the device."""

    directions: Any  # half-precision unit rows, padded to a multiple of 64 columns
    norms: Any
    penalty: Any

    def rows(self, block: slice) -> "Side":
        return Side(*(array[block] for array in self))


def half_slack(width: int) -> float:
    """Bound the error of a cosine: rounding both rows, flushing tiny values, and summing."""
    return 1.01 * 2.0**-10 + width**0.5 * 2.0**-23 + (width + 8) * 2.0**-21


class TorchScreen:
    """The two passes in plain PyTorch, a strip of the similarity matrix at a time."""

    def tile_maxima(self, queries: Side, candidates: Side, slack: float) -> tuple[Any, Any]:
        forward, backward = [], []
        for strip, bound in self._strips(queries, candidates, -slack):
            forward.append(_maxima(bound - candidates.penalty))
            backward.append(_maxima(bound.T - queries.penalty[strip]))
        return torch.cat(forward), torch.cat(backward, dim=1)

    def best_bounds(self, queries: Side, candidates: Side, slack: float, k: int) -> Any:
        strips, k = self._strips(queries, candidates, -slack), min(k, len(candidates.norms))
        return torch.cat([(bound - candidates.penalty).topk(k).values for _, bound in strips])

    def survivors(self, queries: Side, candidates: Side, slack: float, thresholds: list) -> Any:
        found, count = [], 0
        for strip, bound in self._strips(queries, candidates, slack):
            for_row = bound - candidates.penalty >= thresholds[0][strip, None]
            pairs = (for_row | (bound - queries.penalty[strip, None] >= thresholds[1])).nonzero()
            pairs[:, 0] += strip.start
            found.append(pairs)
            if (count := count + len(pairs)) > MOST_SURVIVORS:
                return None
        return torch.cat(found)

    def _strips(self, queries: Side, candidates: Side, slack: float) -> Any:
        # A half-precision product may also be summed in half precision, which the slack omits.
        theirs = candidates.directions.float().T
        for start in range(0, len(queries.norms), 8 * TILE):
            strip = slice(start, start + 8 * TILE)
            with torch.autocast(theirs.device.type, enabled=False):
                cosines = queries.directions[strip].float() @ theirs
            yield strip, (cosines + slack) * queries.norms[strip, None] * candidates.norms


class TorchPath:
    query_rows = candidate_rows = 65536  # enough to fill a GPU

    def __init__(self, device: str, screen: Any) -> None:
        self.device, self.screen = device, screen

    def pack(self, block: Block, as_queries: bool) -> Block:
        vectors, norms = self._sent(block.vectors), self._sent(block.norms)
        directions = (vectors / torch.where(norms > 0, norms, 1)[:, None]).half()
        padded = torch.nn.functional.pad(directions, (0, -vectors.shape[1] % 64))
        return block._replace(packed=(vectors, padded.contiguous(), norms))

    def sweep(self, queries: Block, candidates: Block, forward: TopK, backward: TopK) -> None:
        blocks, tops = (queries, candidates), (forward, backward)
        sides = [Side(*blocks[s].packed[1:], self._sent(tops[s].penalty)) for s in (0, 1)]  # type: ignore[call-arg]
        slack = half_slack(queries.vectors.shape[1])
        bounds = list(self.screen.tile_maxima(*sides, slack))
        for own, k in enumerate(top.keys.shape[1] for top in tops):
            if TILES_PER_NEIGHBOUR * k > bounds[own].shape[1]:
                bounds[own] = TorchScreen().best_bounds(sides[own], sides[1 - own], slack, k)
        thresholds = list(map(self._threshold, tops, bounds))
        keys = [self._sent(top.keys) for top in tops]
        pending = [slice(0, len(queries.norms))]
        while pending:
            rows = pending.pop()
            pairs = self.screen.survivors(
                sides[0].rows(rows), sides[1], slack, [thresholds[0][rows], thresholds[1]]
            )
            if pairs is None:
                middle = (rows.start + rows.stop) // 2
                pending += [slice(rows.start, middle), slice(middle, rows.stop)]
            elif len(pairs):
                pairs[:, 0] += rows.start
                products = torch.cat(
                    [
                        exact_products(
                            queries.packed[0][batch[:, 0]], candidates.packed[0][batch[:, 1]]
                        )
                        for batch in pairs.split(
                            max(1, RESCORED_VALUES // queries.vectors.shape[1])
                        )
                    ]
                )
                for own, other in (0, 1), (1, 0):
                    if keys[own].numel():
                        scores = products - sides[other].penalty[pairs[:, other]]
                        offers = _encode(scores, pairs[:, other] + blocks[other].start)
                        keys[own] = _merge(keys[own], pairs[:, own], offers)
        for top, best in zip(tops, keys, strict=True):
            top.keys[:] = best.cpu().numpy()

    def _sent(self, array: np.ndarray) -> Any:
        # NumPy calls one row of a reversed view contiguous, but PyTorch refuses its strides.
        return torch.from_numpy(array.copy()).to(self.device)

    def _threshold(self, top: TopK, maxima: Any) -> Any:
        k = top.keys.shape[1]
        if not k:
            return torch.full_like(maxima[:, 0], torch.inf)
        so_far = self._sent(score_of(top.keys))
        return torch.cat([so_far, maxima], dim=1).topk(k, dim=1).values[:, -1].contiguous()


@cache
def cuda_path(device: str) -> TorchPath:
    if (torch.device(device).index or 0) >= torch.cuda.device_count():
        raise ValueError(
            f"device={device!r} was asked for, but PyTorch finds {torch.cuda.device_count()} CUDA "
            'devices. Use device="cpu", or a build of PyTorch with CUDA on a machine with a GPU.'
        )
    is_recent = torch.cuda.get_device_capability(device) >= OLDEST_FOR_TRITON
    return (is_recent and triton_path(device)) or TorchPath(device, TorchScreen())


def triton_path(device: str) -> TorchPath | None:
    """Return the faster path, if a trial launch of both kernels gives the right answer.

    Triton is not built for Windows, and a launch needs a C compiler and a driver that it knows.
    """
    with suppress(Exception):  # each of those fails in its own way
        from ._triton_screen import TritonScreen

        path, size = TorchPath(device, TritonScreen()), TILES_PER_NEIGHBOUR * TILE
        block = path.pack(load_block(np.eye(size), slice(0, size), "the trial"), True)
        tops = [TopK(np.full((size, 1), NO_NEIGHBOUR), np.zeros(size, np.float32)) for _ in (0, 1)]
        path.sweep(block, block, *tops)
        if all((index_of(top.keys[:, 0]) == np.arange(size)).all() for top in tops):
            return path
    return None


def _maxima(bounds: Any) -> Any:
    padded = torch.nn.functional.pad(bounds, (0, -bounds.shape[1] % TILE), value=-torch.inf)
    return padded.reshape(len(bounds), -1, TILE).amax(dim=2)


def _encode(scores: Any, indices: Any) -> Any:
    """`_keys.encode` for tensors."""
    magnitude = scores.abs().view(torch.int32).long()
    return torch.where(scores < 0, -magnitude, magnitude) * 2**32 + (LAST_INDEX - indices)


def _merge(keys: Any, rows: Any, offers: Any) -> Any:
    """Return each row's best keys, worst first, among its own and those offered to it."""
    k = keys.shape[1]
    offers, by_merit = offers.sort(descending=True)
    rows, by_row = rows[by_merit].sort(stable=True)
    places = torch.arange(len(rows), device=rows.device) - torch.searchsorted(rows, rows)
    kept = places < k
    best = torch.full_like(keys, int(NO_NEIGHBOUR))
    best[rows[kept], places[kept]] = offers[by_row][kept]
    return torch.cat([keys, best], dim=1).sort(dim=1).values[:, k:]
