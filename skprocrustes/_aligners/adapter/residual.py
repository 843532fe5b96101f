"""The map that the adapter fits: a matrix, a small residual network, and the right lengths."""

from typing import Any

import numpy as np

from ..._core.linalg import unit_rows
from ..._core.maps import FittedMap


class ResidualMap(FittedMap):
    """A linear map with the corrections that :class:`EmbeddingAdapter` found to help.

    With ``z = X - origin``, the deviation is ``z @ matrix + relu(z @ hidden + bias) @ output``,
    and the result is ``offset + gain * deviation``.

    Parameters
    ----------
    matrix : ndarray of shape (n_features_in, n_features_out)
        The linear part.
    origin : ndarray of shape (n_features_in,)
        What is subtracted first.
    offset : ndarray of shape (n_features_out,)
        What is added last.
    gain : float
        The deviation's weight against the offset.
    layers : list of three ndarrays, optional
        ``hidden``, ``bias`` and ``output``, if there is a network.
    unit_input : bool, default=False
        Whether each row of ``X`` is first scaled to length one.
    unit_deviation : bool, default=False
        Whether each deviation is. Least squares shrinks an uncertain vector towards the mean,
        where it is a neighbour of every query.
    length : float, optional
        What each result is scaled to.
    """

    def __init__(
        self,
        matrix: np.ndarray,
        origin: np.ndarray,
        offset: np.ndarray,
        gain: float,
        layers: list[np.ndarray] | None = None,
        unit_input: bool = False,
        unit_deviation: bool = False,
        length: float | None = None,
    ) -> None:
        self.matrix = matrix
        self.origin = origin
        self.offset = offset
        self.gain = gain
        self.layers = layers
        self.unit_input = unit_input
        self.unit_deviation = unit_deviation
        self.length = length
        self.n_features_in_, self.n_features_out_ = matrix.shape

    def _transform_rows(self, rows: np.ndarray) -> np.ndarray:
        mapped = self.offset.astype(rows.dtype) + self.gain * deviations(self, rows)
        return mapped if self.length is None else self.length * unit_rows(mapped)

    def __repr__(self) -> str:
        return f"ResidualMap({self.n_features_in_} -> {self.n_features_out_} dimensions)"


def replace(its_map: ResidualMap, **changes: Any) -> ResidualMap:
    parameters = {name: value for name, value in vars(its_map).items() if not name.endswith("_")}
    return ResidualMap(**parameters | changes)


def forward(its_map: ResidualMap, centred: np.ndarray) -> tuple[np.ndarray, Any]:
    """Return the deviations before any scaling, and the activations of the hidden layer."""
    result = centred @ its_map.matrix.astype(centred.dtype, copy=False)
    if its_map.layers is None:
        return result, None
    hidden, bias, output = (layer.astype(centred.dtype, copy=False) for layer in its_map.layers)
    active = np.maximum(centred @ hidden + bias, 0)
    return result + active @ output, active


def deviations(its_map: ResidualMap, rows: np.ndarray) -> np.ndarray:
    rows = unit_rows(rows) if its_map.unit_input else rows
    result = forward(its_map, rows - its_map.origin.astype(rows.dtype))[0]
    return unit_rows(result) if its_map.unit_deviation else result
