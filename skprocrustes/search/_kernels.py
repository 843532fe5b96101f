"""The compiled loops: round vectors to integers, and sweep tiles over two blocks."""

import numpy as np

from .._utils.compiling import jit
from . import _keys
from ._blocks import ROUNDING, SMALLEST_SCALE
from ._keys import LAST_INDEX
from ._tiles import ROWS, exact_product, lowest_bit, screen_tile

encode = jit(_keys.encode)
score_of = jit(_keys.score_of)

QUEUE = 48  # survivors are rescored in batches, so that their memory reads overlap
ERROR_ALLOWANCE = 1.03  # over the mean rounding error, so that most rows need no wider margin


@jit(fastmath={"reassoc", "contract", "nnan", "nsz"}, error_model="numpy")
def quantise(
    vectors: np.ndarray, levels: int, rounded: np.ndarray, margin: np.ndarray, scale: np.ndarray
) -> None:
    """Round each row to integers within `levels`, and bound what that does to a product.

    In units of its own scale, let a row have length N and rounding error E. By Cauchy-Schwarz
    the product of two rows moves by at most E N' + E' N + E E'. Nearly every E is close to
    one typical value, which splits that bound into one term for each row: its margin.
    """
    width = vectors.shape[1]
    typical_error, longest = ERROR_ALLOWANCE * np.sqrt(width / 12), levels * np.sqrt(width)
    float_error = (width + 8) * (np.sqrt(width) + 1) * ROUNDING  # of rotating and rescoring
    bits = vectors.view(np.int32)
    for i in range(len(vectors)):
        largest = np.int32(0)
        for t in range(width):  # magnitudes order as their bits do, and this vectorises
            largest = max(largest, np.int32(bits[i, t] & 0x7FFFFFFF))
        peak = np.int32(largest).view(np.float32)
        scale[i] = max(peak / levels, SMALLEST_SCALE)
        inverse = np.float32(1 / scale[i])
        length = error = np.float32(0)
        for t in range(width):
            value = vectors[i, t] * inverse
            nearest = np.rint(value)
            rounded[i, t] = np.int32(nearest)
            length += value * value
            error += (value - nearest) * (value - nearest)
        excess = max(np.sqrt(error) - typical_error, 0)
        margin[i] = 1 + np.ceil(
            typical_error * np.sqrt(length) + excess * longest + error / 2 + float_error * length
        )


@jit
def _threshold(worst: int, next_index: int) -> np.float32:
    """The score to exceed. A tie is enough while lower indices than the worst's are to come."""
    return score_of(worst - (LAST_INDEX - next_index))


@jit
def _open_side(keys: np.ndarray, penalty: np.ndarray, size: int, first_index: int) -> tuple:
    """Pad the penalties and thresholds with infinity, which no bound passes."""
    padded, threshold = np.empty(size, np.float32), np.empty(size, np.float32)
    for i in range(size):
        padded[i] = penalty[i] if i < len(keys) else np.inf
        threshold[i] = (
            _threshold(keys[i, 0], first_index) if i < len(keys) and keys.size else np.inf
        )
    return padded, threshold


@jit(inline="always")
def _offer(
    keys: np.ndarray, threshold: np.ndarray, row: int, score: np.float32, index: int
) -> None:
    if score > threshold[row]:
        key, last = encode(score, index), keys.shape[1] - 1
        for place in range(last):  # a sorted insertion without a branch to mispredict
            keys[row, place] = min(max(keys[row, place], key), keys[row, place + 1])
        keys[row, last] = max(keys[row, last], key)
        threshold[row] = _threshold(keys[row, 0], index)


@jit
def sweep(queries: tuple, candidates: tuple, panel: int) -> None:
    """Update both sides' best neighbours. One panel stays in cache while all queries pass it."""
    q_start, q_vectors, q_numbers, q_margin, q_scale, q_keys, q_penalty = queries
    c_start, c_vectors, c_numbers, c_margin, c_scale, c_keys, c_penalty = candidates
    q_padded, q_threshold = _open_side(q_keys, q_penalty, len(q_scale), c_start)
    c_padded, c_threshold = _open_side(c_keys, c_penalty, len(c_scale), q_start)
    rows = q_numbers, q_margin, q_scale, q_padded, q_threshold
    columns = c_numbers, c_margin, c_scale, c_padded, c_threshold
    masks = np.empty(ROWS, np.int64)
    queue = np.empty((QUEUE + ROWS * panel, 2), np.uint32)
    products = np.empty(len(queue), np.float32)
    n_queued = 0
    for j0 in range(0, len(c_scale), panel):
        for i0 in range(0, len(q_scale), ROWS):
            busy_rows = screen_tile(rows, columns, i0, j0, masks)
            while busy_rows:
                r = lowest_bit(busy_rows)
                mask = masks[r]
                queue[n_queued, 0], queue[n_queued, 1] = i0 + r, j0 + lowest_bit(mask)
                n_queued += 1
                masks[r] = mask & (mask - 1)
                busy_rows ^= np.int64(masks[r] == 0) << r
            if n_queued < QUEUE and i0 + ROWS < len(q_scale):
                continue
            for s in range(n_queued):
                products[s] = exact_product(q_vectors, queue[s, 0], c_vectors, queue[s, 1])
            for s in range(n_queued):
                i, j = queue[s, 0], queue[s, 1]
                _offer(q_keys, q_threshold, i, products[s] - c_padded[j], c_start + j)
                _offer(c_keys, c_threshold, j, products[s] - q_padded[i], q_start + i)
            n_queued = 0


@jit
def rescore(
    queries: np.ndarray, candidates: np.ndarray, listed: np.ndarray, keys: np.ndarray
) -> None:
    """Score each query's listed candidates. Rows beyond the candidates are passed over."""
    for i in range(len(queries)):
        for place in range(listed.shape[1]):
            j = np.int64(listed[i, place])
            if j < len(candidates):
                keys[i, place] = encode(exact_product(queries, i, candidates, j), j)
