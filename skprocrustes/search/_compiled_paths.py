"""The compiled searches: integer tiles for x86, and BLAS products for every other CPU."""

from functools import cache, lru_cache
from typing import Any

import numba
import numpy as np
from llvmlite import binding

from ._blocks import Block, TopK, product_slack
from ._kernels import quantise, sweep
from ._tiles import ROWS, SHAPES


class IntegerPath:
    """Screen with products of vectors rounded to 8 bits (AVX-512 VNNI) or 16 (AVX2)."""

    query_rows, candidate_rows = 512, 16384  # packed, the queries fit a core's own cache

    def __init__(self, dtype: str) -> None:
        self.dtype, self.panel = np.dtype(dtype), SHAPES[dtype].lanes * SHAPES[dtype].vectors

    def pack(self, block: Block, as_queries: bool) -> Block:
        n_rows, width = block.vectors.shape
        group, per_lane = ROWS if as_queries else self.panel, 4 // self.dtype.itemsize
        size = _round_up(n_rows, group)
        rounded = np.zeros((size, _round_up(width, per_lane)), self.dtype)
        margin, scale = np.zeros(size, np.int32), np.zeros(size, np.float32)
        levels = min(np.iinfo(self.dtype).max, int(np.sqrt(2**30 / width)))  # sums fit 32 bits
        # Only 8 bits are coarse enough for an outlier dimension to matter.
        spread = block.vectors @ _rotation(width) if per_lane == 4 else block.vectors
        quantise(spread, levels, rounded, margin, scale)
        scale[:n_rows][block.norms == 0] = 0  # such a row's products are exact, and all tie
        if per_lane == 4:  # the instruction wants unsigned candidates, so they are raised by 128
            if as_queries:
                margin -= 128 * rounded.sum(axis=1, dtype=np.int32)
            else:
                rounded ^= -128
        return block._replace(packed=(_interleave(rounded, group), margin, scale))

    def sweep(self, queries: Block, candidates: Block, forward: TopK, backward: TopK) -> None:
        sweep(_side(queries, forward), _side(candidates, backward), self.panel)


class BlasPath:
    """Screen a BLAS product while it is still in cache."""

    query_rows, candidate_rows = 1024, 1024  # their product stays in cache
    panel = SHAPES["float32"].lanes * SHAPES["float32"].vectors

    def pack(self, block: Block, as_queries: bool) -> Block:
        n_rows, width = block.vectors.shape
        scale = np.zeros(_round_up(n_rows, ROWS if as_queries else self.panel), np.float32)
        scale[:n_rows] = block.norms * (product_slack(width) if as_queries else 1)
        return block._replace(packed=(np.empty((0, 0), np.float32), np.empty(0, np.int32), scale))

    def sweep(self, queries: Block, candidates: Block, forward: TopK, backward: TopK) -> None:
        # The padding may hold anything: its penalty is infinite.
        product = np.empty((len(queries.packed[2]), len(candidates.packed[2])), np.float32)
        filled = product[: len(queries.vectors), : len(candidates.vectors)]
        np.matmul(queries.vectors, candidates.vectors.T, out=filled)
        queries = queries._replace(packed=(product, *queries.packed[1:]))
        sweep(_side(queries, forward), _side(candidates, backward), self.panel)


@cache
def compiled_paths() -> dict[str, Any]:
    """Name the paths that numba's target CPU can run, fastest first."""
    features = numba.config.CPU_FEATURES  # type: ignore[attr-defined]
    if features is None and numba.config.ENABLE_AVX:  # type: ignore[attr-defined]
        features = binding.get_host_cpu_features().flatten()
    present = set((features or "").split(","))
    paths: dict[str, Any] = {}
    if {"+avx512vnni", "+avx512bw"} <= present:
        paths["vnni"] = IntegerPath("int8")
    if "+avx2" in present:
        paths["avx2"] = IntegerPath("int16")
    return paths | {"blas": BlasPath()}


def _side(block: Block, top: TopK) -> tuple:
    return block.start, block.vectors, *block.packed, *top


def _round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


@lru_cache(maxsize=4)
def _rotation(width: int) -> np.ndarray:
    """A fixed rotation, which spreads outlier dimensions and changes no product."""
    return np.linalg.qr(np.random.default_rng(0).normal(size=(width, width)))[0].astype(np.float32)


def _interleave(rounded: np.ndarray, group: int) -> np.ndarray:
    """Lay rows out as [tile][32-bit step][row of the tile], starting on a cache line."""
    steps = rounded.view(np.int32).reshape(len(rounded) // group, group, -1).transpose(0, 2, 1)
    memory = np.empty(steps.size + 16, np.int32)
    aligned = memory[-memory.ctypes.data % 64 // 4 :][: steps.size].reshape(steps.shape)
    aligned[...] = steps
    return aligned.view(rounded.dtype)
