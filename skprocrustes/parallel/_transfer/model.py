"""What a translator has learned."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from ..._utils.memo import Memo
from .entries import Senses
from .patterns import Table
from .tree_patterns import TreeModel


class Vocabulary(TypedDict):
    words: list[str]
    forms: list[str]
    word_of: np.ndarray


@dataclass(eq=False, repr=False)
class TransferModel:
    """All that a :class:`TransferTranslator` has learned, as plain data: its ``transfer_``.

    Text is *masked*: ``%s`` or ``%d`` stands for each placeholder, path or option.

    Attributes
    ----------
    memory, templates : dict
        The commonest translation of each training sentence, as given and masked.
    senses : dict
        A term's translations, as ``(forms, origin)``, by its words.
    vocabularies : list of dict
        Each language's ``words``, its ``forms`` as written, and the ``word_of`` each form.
    tokens : dict or None
        The patterns over tokens. ``sources`` and ``targets`` have a row of form numbers for each,
        with -2 and -3 for slots and -1 after the end. A target has two spellings, for a source
        without a capital and with one, and a number past the forms capitalises one. Their
        ``counts``, ``shares`` and ``features`` follow.
    trees : dict or None
        Two such tables over Logical Forms: ``inflected``, and ``uninflected``, whose slot is one of
        the ``lemmas``. ``inflection`` and ``ordering`` are the tables of generation.
    ngrams : dict
        The hashed ``keys`` of the target's n-grams, and their ``scores``.
    spacing : dict
        No space goes before ``closing`` words or after ``opening`` ones, and one before ``spaced``.
    weights : dict
        Each feature's weight, where the n-gram model's is 1.
    listing : structured ndarray or None
        The ``patterns_`` of a file of format 1, whose table has only each source's first target.
    """

    memory: dict[str, str]
    templates: dict[str, str]
    senses: Senses
    vocabularies: list[Vocabulary]
    tokens: Table | None
    trees: TreeModel | None
    ngrams: dict[str, np.ndarray]
    spacing: dict[str, frozenset[str]]
    weights: dict[str, float]
    listing: np.ndarray | None = None

    def __post_init__(self) -> None:
        self._memo = Memo()
