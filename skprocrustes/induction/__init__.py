"""Dictionary induction: the inducer, its parts, and what a part of your own must offer."""

from .._core.encoders import AbsentEncoder as AbsentEncoder
from .._core.encoders import Encoder
from ._inducer import BootstrapDictionaryInducer
from ._model import TranslationModel
from ._refiner import ContrastiveRefiner, Refiner
from ._reranking.copies import CopyEvidence
from ._reranking.dictionary import DictionaryEvidence
from ._reranking.encoder import EncoderEvidence
from ._reranking.forms import FormEvidence
from ._reranking.frequency import FrequencyEvidence
from ._reranking.geometry import GeometryEvidence
from ._reranking.reranker import ShortlistReranker
from ._reranking.shortlists import Alignment, Evidence, Shortlists
from ._reranking.spelling import SpellingEvidence
from ._schedule import StochasticSchedule
from ._seeds import SEEDS, SeedFinder, SpellingSeedFinder
from ._state import FitState
from ._support import Support, check_supports

__all__ = [
    "Alignment",
    "BootstrapDictionaryInducer",
    "ContrastiveRefiner",
    "CopyEvidence",
    "DictionaryEvidence",
    "Encoder",
    "EncoderEvidence",
    "Evidence",
    "FitState",
    "FormEvidence",
    "FrequencyEvidence",
    "GeometryEvidence",
    "Refiner",
    "SeedFinder",
    "ShortlistReranker",
    "Shortlists",
    "SpellingEvidence",
    "SpellingSeedFinder",
    "StochasticSchedule",
    "Support",
    "TranslationModel",
]
