"""Align embedding spaces and induce bilingual dictionaries."""

from ._aligners.adapter.estimator import EmbeddingAdapter
from ._aligners.adapter.residual import ResidualMap
from ._aligners.adaptive import AdaptiveAligner
from ._aligners.change import MeaningChangeDetector
from ._aligners.generalized import GeneralizedProcrustesAligner
from ._aligners.procrustes import ProcrustesAligner
from ._aligners.shapes import ShapeAligner
from ._core.maps import AffineMap, ChainedMap
from ._core.normalizer import EmbeddingNormalizer
from ._core.spaces import EmbeddingSpace
from ._persistence import load_model, save_model
from .induction import (
    BootstrapDictionaryInducer,
    ContrastiveRefiner,
    ShortlistReranker,
    StochasticSchedule,
    Support,
)

__version__ = "0.1.0"

__all__ = [
    "AdaptiveAligner",
    "AffineMap",
    "BootstrapDictionaryInducer",
    "ChainedMap",
    "ContrastiveRefiner",
    "EmbeddingAdapter",
    "EmbeddingNormalizer",
    "EmbeddingSpace",
    "GeneralizedProcrustesAligner",
    "MeaningChangeDetector",
    "ProcrustesAligner",
    "ResidualMap",
    "ShapeAligner",
    "ShortlistReranker",
    "StochasticSchedule",
    "Support",
    "load_model",
    "save_model",
]
