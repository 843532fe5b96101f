"""Plots, as scikit-learn ``Display`` classes. Drawing needs matplotlib."""

from ._alignment import AlignmentDisplay
from ._coverage import PrecisionCoverageDisplay
from ._fit import ProcrustesFitDisplay
from ._history import HistoryDisplay
from ._hubness import HubnessDisplay
from ._reliability import ReliabilityDisplay

__all__ = [
    "AlignmentDisplay",
    "HistoryDisplay",
    "HubnessDisplay",
    "PrecisionCoverageDisplay",
    "ProcrustesFitDisplay",
    "ReliabilityDisplay",
]
