"""Learn a domain's dictionary from parallel text, and translate with it."""

from .._core.tokens import tokenize
from ._reading.files import holds_both_sides, list_files
from ._reading.read import read_parallel, read_text
from ._reading.segments import Reading
from ._terms.checking import check_terms
from ._terms.dictionaries import merge_dictionaries
from ._terms.extractor import TermExtractor
from ._terms.learner import WordAssociationLearner
from ._transfer.translator import TransferTranslator

__all__ = [
    "TermExtractor",
    "TransferTranslator",
    "WordAssociationLearner",
    "check_terms",
    "merge_dictionaries",
    "read_parallel",
    "tokenize",
]
