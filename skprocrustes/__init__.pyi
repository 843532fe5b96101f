from . import datasets, induction, io, metrics, retrieval, search
from ._aligners.adapter.estimator import EmbeddingAdapter as EmbeddingAdapter
from ._aligners.adapter.residual import ResidualMap as ResidualMap
from ._aligners.adaptive import AdaptiveAligner as AdaptiveAligner
from ._aligners.change import MeaningChangeDetector as MeaningChangeDetector
from ._aligners.generalized import GeneralizedProcrustesAligner as GeneralizedProcrustesAligner
from ._aligners.procrustes import ProcrustesAligner as ProcrustesAligner
from ._aligners.shapes import ShapeAligner as ShapeAligner
from ._core.maps import AffineMap as AffineMap
from ._core.maps import ChainedMap as ChainedMap
from ._core.normalizer import EmbeddingNormalizer as EmbeddingNormalizer
from ._core.spaces import EmbeddingSpace as EmbeddingSpace
from ._persistence import load_model as load_model
from ._persistence import save_model as save_model
from .induction import BootstrapDictionaryInducer as BootstrapDictionaryInducer
from .induction import ContrastiveRefiner as ContrastiveRefiner
from .induction import ShortlistReranker as ShortlistReranker
from .induction import StochasticSchedule as StochasticSchedule
from .induction import Support as Support

__version__: str
