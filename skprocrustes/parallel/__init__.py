"""Learn a domain's dictionary from parallel text, and translate with it."""

from .._core.tokens import tokenize
from ._reading.conllu import read_conllu
from ._reading.files import holds_both_sides, list_files, read_files
from ._reading.jobs import open_job
from ._reading.read import read_parallel, read_text
from ._reading.segments import Reading
from ._terms.checking import check_terms
from ._terms.dictionaries import merge_dictionaries
from ._terms.extractor import TermExtractor
from ._terms.learner import WordAssociationLearner
from ._transfer.model import TransferModel
from ._transfer.pretranslation import draft_blanks, pretranslate, write_drafts
from ._transfer.translator import TransferTranslator

__all__ = [
    "TermExtractor",
    "TransferModel",
    "TransferTranslator",
    "WordAssociationLearner",
    "check_terms",
    "merge_dictionaries",
    "pretranslate",
    "read_conllu",
    "read_parallel",
    "tokenize",
]
