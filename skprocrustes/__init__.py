"""Align embedding spaces and induce bilingual dictionaries."""

from ._change import MeaningChangeDetector
from ._generalized import GeneralizedProcrustesAligner
from ._normalizer import EmbeddingNormalizer
from ._persistence import load_model, save_model
from ._procrustes import ProcrustesAligner
from ._space import EmbeddingSpace
from .induction import (
    BootstrapDictionaryInducer,
    ContrastiveRefiner,
    ShortlistReranker,
    StochasticSchedule,
    Support,
)

__version__ = "0.1.0"

__all__ = [
    "BootstrapDictionaryInducer",
    "ContrastiveRefiner",
    "EmbeddingNormalizer",
    "EmbeddingSpace",
    "GeneralizedProcrustesAligner",
    "MeaningChangeDetector",
    "ProcrustesAligner",
    "ShortlistReranker",
    "StochasticSchedule",
    "Support",
    "load_model",
    "save_model",
]
