"""End a fit. Only here do its numbers become rows, and the whole spaces come back."""

from typing import Any

import numpy as np

from .._core.maps import ChainedMap, shifted
from ._borrowing import find_partners
from ._directions import TurnedState, turned
from ._model import Direction, TranslationModel
from ._reranking.encoder import EncoderEvidence
from ._state import FitState
from ._suspects import is_mostly_wrong

DOUBT = 0.1  # the highest probability where the alignment failed, as P@1 is then under 15%
SUSPECTS = np.dtype([("source", object), ("target", object), ("plausibility", np.float32)])


def make_model(state: FitState, given_first: bool, **settings: Any) -> TranslationModel:
    spaces, borrowing = [vocabulary.space for vocabulary in state.vocabularies], []
    for own in state.borrowing:
        language = own["language"]
        target, support = state.vocabularies[1], state.vocabularies[language]
        whole = find_partners(state.links[1, language], [spaces[1], spaces[language]], language)
        is_pinned = (own["partners"] == own["partners"][:, :1]).all(axis=1)
        whole["partners"][target.rows[is_pinned]] = support.rows[own["partners"][is_pinned, :1]]
        borrowing.append(whole | {"weight": own["weight"]})
    maps = state.maps
    if state.anchor is not None and state.origin is not None:  # back to the anchor's coordinates
        maps = shifted(maps, -state.origin)
        maps[state.anchor] = ChainedMap([], len(state.origin))
    fits = {(0, 1): state, (1, 0): turned(state)} | state.directions
    evidence = [
        source for fit in fits.values() if fit.reranker for source in fit.reranker.evidence_
    ]
    is_encoded = any(isinstance(source, EncoderEvidence) for source in evidence)
    model = TranslationModel(
        spaces,
        maps,
        origin=state.origin,
        metric=state.metric,
        borrowing=borrowing,
        encodings=[vocabulary.encoding for vocabulary in state.vocabularies if is_encoded],
        directions=[_direction(a, b, fit, given_first) for (a, b), fit in fits.items()],
        aligned=not state.failure,
        **settings,
    )
    model._find_nearest()
    return model


def _direction(source: int, target: int, state: FitState, given_first: bool) -> Direction:
    ceiling = DOUBT if state.failure else 1.0
    sure = max(DOUBT, 1 - state.wrong_share) if is_mostly_wrong(state) else 1.0
    maps = state.maps[::-1] if isinstance(state, TurnedState) else state.maps
    return Direction(
        source=source,
        target=target,
        maps=None if {source, target} == {0, 1} else maps,
        reranker=state.reranker,
        given=as_rows(state, state.given),
        rejected=as_rows(state, state.rejected),
        pairs=as_rows(state, state.pairs),
        trusted=as_rows(state, state.trusted),
        ceiling=ceiling,
        given_probability=min(sure, ceiling) if given_first else None,
        nearest=None,
    )


def as_rows(state: FitState, pairs: np.ndarray) -> np.ndarray:
    return np.column_stack([state.vocabularies[s].rows[pairs[:, s]] for s in (0, 1)])


def as_words(state: FitState, pairs: np.ndarray) -> np.ndarray:
    return np.column_stack([state.vocabularies[s].words[pairs[:, s]] for s in (0, 1)])


def suspect_pairs(state: FitState) -> np.ndarray:
    table = np.empty(len(state.given), SUSPECTS)
    table["source"], table["target"] = (
        state.vocabularies[s].words[state.given[:, s]] for s in (0, 1)
    )
    table["plausibility"] = state.plausibility
    return table[np.argsort(state.plausibility, kind="stable")]
