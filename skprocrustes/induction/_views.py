"""Put every view of a word that is a vector side by side."""

import numpy as np

from .._core.linalg import unit_rows
from .._core.maps import project
from ._model import TranslationModel
from ._reranking.encoder import EncoderEvidence
from ._reranking.spelling import SpellingEvidence

# Lengths beside the mapped vector's 1.
LETTERS, TRANSLITERATED = 0.5, 0.3
ENCODER, FULL_AGREEMENT = 1.3, 0.5  # an encoder that agrees less with the maps counts for less


def side_by_side(model: TranslationModel, language: int, other: int) -> np.ndarray:
    """Both languages take their views from one direction, so that their vectors compare."""
    both, side = sorted([language, other]), int(language > other)
    alignment, reranker = model._alignment(*both), model._direction(*both)["reranker"]
    views = [alignment.vectors[side]]
    for source in reranker.evidence_ if reranker else ():
        if isinstance(source, SpellingEvidence):
            letters, latin = source._views(side, alignment._spelling(side))
            views += [LETTERS * letters, TRANSLITERATED * latin]
        elif isinstance(source, EncoderEvidence):
            length = ENCODER * min(1, source.agreement_ / FULL_AGREEMENT)
            views.append(length * project(source.maps_[side], alignment.encoded[side]))
    return unit_rows(np.hstack(views, dtype=np.float32))
