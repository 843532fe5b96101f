"""The classes that a model file may hold, and how each is taken apart and put together."""

import dataclasses
import inspect
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

# The names on the left are in users' files and never change. The places on the right may.
OWN_CLASSES = {
    "AffineMap": "_core.maps:AffineMap",
    "BestPartnerModel": "parallel._alignment.moore:BestPartnerModel",
    "Blend": "induction._blend:Blend",
    "BootstrapDictionaryInducer": "induction:BootstrapDictionaryInducer",
    "CSLS": "retrieval._penalties:CSLS",
    "ChainedMap": "_core.maps:ChainedMap",
    "ClusterSearch": "search:ClusterSearch",
    "ContrastiveRefiner": "induction:ContrastiveRefiner",
    "Cosine": "retrieval._penalties:Cosine",
    "EmbeddingNormalizer": "_core.normalizer:EmbeddingNormalizer",
    "EmbeddingVectorizer": "text:EmbeddingVectorizer",
    "ExactSearch": "search:ExactSearch",
    "GeneralizedProcrustesAligner": "_aligners.generalized:GeneralizedProcrustesAligner",
    "InvertedSoftmax": "retrieval._penalties:InvertedSoftmax",
    "LetterMap": "induction.reranking._correspondences:LetterMap",
    "MeaningChangeDetector": "_aligners.change:MeaningChangeDetector",
    "Moments": "_aligners.moments:Moments",
    "NNDescentSearch": "search:NNDescentSearch",
    "ProcrustesAligner": "_aligners.procrustes:ProcrustesAligner",
    "RerankerLore": "induction.reranking._shortlists:Lore",
    "RerankerModel": "induction.reranking._model:Model",
    "RerankerNetwork": "induction.reranking._model:Network",
    "Retriever": "induction._retriever:Retriever",
    "Sense": "parallel._transfer.lexicon:Sense",
    "ShortlistReranker": "induction:ShortlistReranker",
    "Spacing": "parallel._transfer.writing:Spacing",
    "StochasticSchedule": "induction:StochasticSchedule",
    "Support": "induction:Support",
    "TransferDecoder": "parallel._transfer.decoder:Decoder",
    "TransferTranslator": "parallel:TransferTranslator",
    "TwoWayModel": "parallel._alignment.em:TwoWayModel",
    "WordAssociationLearner": "parallel:WordAssociationLearner",
}
# Each of these answers from its parameters and documented attributes, which are plain data.
SKLEARN_CLASSES = {
    "sklearn.FrozenEstimator": "sklearn.frozen:FrozenEstimator",
    "sklearn.LogisticRegression": "sklearn.linear_model:LogisticRegression",
    "sklearn.Normalizer": "sklearn.preprocessing:Normalizer",
    "sklearn.PCA": "sklearn.decomposition:PCA",
    "sklearn.Pipeline": "sklearn.pipeline:Pipeline",
    "sklearn.StandardScaler": "sklearn.preprocessing:StandardScaler",
    "sklearn.TruncatedSVD": "sklearn.decomposition:TruncatedSVD",
}
_PLACES = {name: f"skprocrustes.{place}" for name, place in OWN_CLASSES.items()} | SKLEARN_CLASSES

# Whenever a stored class's state changes, append a function that takes a class's stored name and
# its state, and edits the state in place. Item i brings format i + 1 up to format i + 2.
MIGRATIONS: list[Callable[[str, dict[str, Any]], None]] = []


def current_format() -> int:
    return len(MIGRATIONS) + 1


def stored_name(kind: type) -> str | None:
    """Return None for any class that is not listed, even a subclass of one that is."""
    for name, place in _PLACES.items():
        # Comparing names first imports only the modules that the model already uses.
        if place.endswith(f":{kind.__name__}") and resolve_name(place) is kind:
            return name
    return None


def state_of(part: Any) -> dict[str, Any]:
    if isinstance(part, tuple):
        return part._asdict()  # type: ignore[attr-defined]
    if dataclasses.is_dataclass(part):
        return {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}
    state = dict(vars(part))
    state.pop("_metadata_request", None)  # scikit-learn's own, and private
    return state


def build(name: str, state: dict[str, Any], version: int) -> Any:
    """Make an object from the state that a file of format `version` holds."""
    if name not in _PLACES:
        raise ValueError(f"{name!r} is not a class that a model may hold")
    for migrate in MIGRATIONS[version - 1 :]:
        migrate(name, state)
    kind = resolve_name(_PLACES[name])
    if issubclass(kind, tuple) or dataclasses.is_dataclass(kind):
        return kind(**state)
    part = object.__new__(kind)
    if name in SKLEARN_CLASSES:  # its version here may have more parameters
        parameters = inspect.signature(kind).parameters.values()
        vars(part).update({p.name: p.default for p in parameters if p.default is not p.empty})
    vars(part).update(state)
    return part
