"""Dictionary induction: the inducer, and its steps."""

from ._inducer import BootstrapDictionaryInducer
from ._refiner import ContrastiveRefiner
from ._schedule import StochasticSchedule
from ._support import Support
from .reranking import ShortlistReranker

__all__ = [
    "BootstrapDictionaryInducer",
    "ContrastiveRefiner",
    "ShortlistReranker",
    "StochasticSchedule",
    "Support",
]
