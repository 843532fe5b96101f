"""The small real data set that ships with the package."""

from pathlib import Path
from typing import Literal
from zlib import crc32

import numpy as np
from sklearn.utils import Bunch

from .._core.spaces import EmbeddingSpace
from .._utils.validation import check_option
from ..io import read_dictionary

_DATA = Path(__file__).with_name("data")
_ONE_TESTED_IN = 4  # words, which leaves over 200 to test on and 700 to train on


def load_demo(target: Literal["fr", "es"] = "fr") -> Bunch:
    """Load real English, French and Spanish vectors, with a word list to train and test on.

    Each space has 8,000 words in 200 dimensions and was trained on its own. The word lists are
    model-labelled, and a quarter of each is held out. Nothing is downloaded.

    Parameters
    ----------
    target : {"fr", "es"}, default="fr"
        The language that English is translated into.

    Returns
    -------
    data : :class:`~sklearn.utils.Bunch`
        source, target : EmbeddingSpace
            English and the chosen language.
        spaces : dict of EmbeddingSpace
            All three, under ``"en"``, ``"fr"`` and ``"es"``.
        train_words, test_words : list of str
            English words, most frequent first. No word that is tested in one language is a
            training word in either.
        train_translations, test_translations : list of list of str
            Each word's translations.
        DESCR : str
            How the data was made, with credit to the source texts.

    Examples
    --------
    >>> from skprocrustes.datasets import load_demo
    >>> demo = load_demo()
    >>> demo.target
    EmbeddingSpace(8000 words, 200 dimensions)
    >>> demo.train_words[0], demo.train_translations[0]
    ('and', ['et'])
    """
    check_option(target, "target", ("fr", "es"))
    spaces = {language: _load_space(language) for language in ("en", "fr", "es")}
    data = Bunch(source=spaces["en"], target=spaces[target], spaces=spaces)
    data.update(train_words=[], train_translations=[], test_words=[], test_translations=[])
    for word, translations in zip(*read_dictionary(_DATA / f"en-{target}.tsv"), strict=True):
        # Splitting by spelling keeps one language's test words out of the other's seed.
        split = "train" if crc32(word.encode()) % _ONE_TESTED_IN else "test"
        data[f"{split}_words"].append(word)
        data[f"{split}_translations"].append(translations)
    data.DESCR = (_DATA / "README.rst").read_text(encoding="utf-8")
    return data


def _load_space(language: str) -> EmbeddingSpace:
    with np.load(_DATA / f"{language}.npz") as stored:
        return EmbeddingSpace(stored["codes"] * stored["scales"], stored["words"])
