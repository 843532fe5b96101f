"""Learn a domain's dictionary from parallel text, and translate with it."""

from ._dictionaries import merge_dictionaries
from ._learner import WordAssociationLearner
from ._read import read_parallel
from ._tokens import tokenize
from ._translator import TransferTranslator

__all__ = [
    "TransferTranslator",
    "WordAssociationLearner",
    "merge_dictionaries",
    "read_parallel",
    "tokenize",
]
