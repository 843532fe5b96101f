"""Take the capital from a word that has it only because it begins a sentence."""

from dataclasses import replace

import numpy as np

from .._alignment.corpus import Side
from .._alignment.groups import group


def word_of_forms(side: Side) -> np.ndarray:
    sizes = np.diff(np.append(side.first_form, len(side.forms)))
    return np.repeat(np.arange(len(side.words), dtype=np.int32), sizes)


def first_tokens(side: Side) -> np.ndarray:
    return side.starts[:-1][np.diff(side.starts) > 0]


def _commonest_forms(side: Side) -> np.ndarray:
    """For each form, its word's commonest inside a sentence."""
    inner = np.delete(side.form_ids(), first_tokens(side))
    is_lower = np.array([not form.istitle() for form in side.forms], bool)
    best, groups = group(
        word_of_forms(side), np.bincount(inner, minlength=len(side.forms)) + is_lower / 2
    )
    return best[groups]


def commonest_spellings(side: Side) -> dict[str, str]:
    forms = _commonest_forms(side)[side.first_form].tolist()
    return {word: side.forms[at].strip() for word, at in zip(side.words, forms, strict=True)}


def usual_forms(side: Side) -> np.ndarray:
    """Each form, or if it has a capital, its word's commonest."""
    is_title = np.array([form.istitle() for form in side.forms], bool)
    return np.where(is_title, _commonest_forms(side), np.arange(len(side.forms))).astype(np.int32)


def truecased(side: Side) -> Side:
    first, variants = first_tokens(side), side.variants.copy()
    variants[first] = usual_forms(side)[side.form_ids(first)] - side.first_form[side.ids[first]]
    return replace(side, variants=variants)


def inner_capitals(side: Side) -> np.ndarray:
    """Whether each token has a capital that its place does not explain."""
    is_capital = side.capitals()[side.form_ids()]
    is_capital[first_tokens(side)] = False
    return is_capital
