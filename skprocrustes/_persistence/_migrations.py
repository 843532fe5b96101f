"""Bring the records of an older file up to the current format, before any object is built.

A migration takes the model's record, which leads to all others, and returns its successor. It
imports no class and no constant, since those move on while old files do not.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ._document import Record, replace_records

# Format 1 left these weights, and the order of the calibration's terms, to the source code.
_RANKING = {
    "score": 13.0,
    "margin": 10.0,
    "rank_gap": -0.5,
    "rank_distance": -0.5,
    "neighbours": 1.0,
    "cognate": 6.0,
    "shared_margin": 1.3,
    "identical": 1.5,
    "letters": 4.7,
    "endings": 0.27,
    "stems": 0.65,
    "kin_score": 2.0,
    "length_gap": -0.9,
}
_STANDING = "log_share", "log_odds", "is_first", "one"
_OF_FIRST = {"margin": 10, "contrast": 10, "cognate": 5, "identical": 1, "rank": 1}  # scales
_USUAL_RANK = 8  # was subtracted from the feature "rank"
_GEOMETRY = {"score", "margin", "neighbours", "contrast"}
_FREQUENCY = {"rank", "rank_gap", "rank_distance"}
_SPELLING = set(_RANKING) - _GEOMETRY - _FREQUENCY
# Private classes of format 1 whose fields become plain data.
_DICTS = {"BestPartnerModel", "Blend", "LetterMap", "Moments", "Retriever", "Spacing"}
_DICTS |= {"RerankerLore", "RerankerModel", "RerankerNetwork", "TransferDecoder", "TwoWayModel"}
_RENAMED = {"_moments": "moments_", "_dtype": "dtype_", "_model": "link_model_"}


def _from_format_1(model: Record) -> Record:
    """Format 1 held every attribute of every object, under "state"."""

    @cache
    def convert(record: Record) -> Any:
        name, state = record.name, replace_records(record.fields["state"], convert)
        if name in _DICTS:
            return state
        if name == "Sense":
            return state["words"], state["forms"], state["origin"]
        fields = {"output": state.pop("_sklearn_output_config", None)}
        if name in ("AffineMap", "ChainedMap"):
            state = {key: value for key, value in state.items() if not key.endswith("_")}
        state = {_RENAMED.get(key, key): value for key, value in state.items()}
        for key, change in _CHANGES.items():
            if key in state:
                change(state)
        public = {key: value for key, value in state.items() if not key.startswith("_")}
        fields["learned"] = {key: public.pop(key) for key in list(public) if key.endswith("_")}
        return Record(name, fields | {"parameters": public})

    return convert(model)


def _inducer(state: dict) -> None:
    retriever, no_pairs = state["_retriever"], np.empty((0, 2), np.intp)
    lore = retriever["reranker"].fields["learned"].pop("lore_") if retriever["reranker"] else {}
    forward = {"source": 0, "target": 1, "maps": None, "reranker": retriever["reranker"]}
    forward |= {"given": state["_given"], "rejected": no_pairs, "given_probability": None}
    forward |= {"pairs": lore.get("pairs", no_pairs), "trusted": lore.get("lexicon", no_pairs)}
    model = {key: retriever[key] for key in ("spaces", "maps", "metric", "search")}
    model |= {"names": state["_names"], "borrowing": list(retriever["blends"]), "encodings": []}
    model |= {
        "directions": [forward | {"ceiling": 1.0, "nearest": None}],
        "origin": None,
        "aligned": None,
    }
    model |= {"is_paired": state["_is_paired"], "is_cased": True}
    state["suspect_pairs_"], state["given_first"] = None, False
    del state["maps_"], state["support_weights_"]
    state |= {"model_": _record("TranslationModel", model), "seed_finder_": None, "refiner_": None}


def _reranker(state: dict) -> None:
    lore = state["lore_"]  # its pairs go on to the inducer's model
    evidence, features = [_record("GeometryEvidence", {})], set(_GEOMETRY)
    if lore["frequency_matters"]:
        evidence.append(_record("FrequencyEvidence", {}))
        features |= _FREQUENCY
    if lore["letters"]:
        parameters = {"n_lookalikes": state["n_lookalikes"]}
        evidence.append(_record("SpellingEvidence", parameters, letter_maps_=lore["letters"]))
        features |= _SPELLING
    state["evidence_"] = evidence
    state["word_weights_"] = _weights(state.pop("word_model_"), features)
    state["vector_weights_"] = _weights(state.pop("vector_model_"), _GEOMETRY)


def _weights(model: dict, features: set[str]) -> dict:
    networks, size = [], len(model["networks"])  # their mean was added
    for network in model["networks"]:
        hidden, bias, output, direct = network["weights"]
        layers = {"hidden": hidden, "bias": bias, "output": output / size, "direct": direct / size}
        scales = {"mean": network["mean"], "spread": network["spread"]}
        networks.append({"features": network["names"]} | scales | layers)
    values = model["calibration"].tolist()
    calibration = dict(zip(_STANDING, values, strict=False))
    for (name, scale), value in zip(_OF_FIRST.items(), values[len(_STANDING) :], strict=True):
        if name in features:
            calibration[f"first {name}"] = scale * value
    calibration["one"] -= _USUAL_RANK * calibration.get("first rank", 0)
    linear = {name: weight for name, weight in _RANKING.items() if name in features}
    return {
        "ranking": {"linear": linear, "networks": networks},
        "calibration": {"linear": calibration, "networks": []},
        "fit": {},
    }


def _normalizer(state: dict) -> None:
    state["offset_"] = None


def _learner(state: dict) -> None:
    state["words_"] = tuple(_refolded(words, set(words)) for words in state["_words"])
    for side in "source", "target":
        column = state["associations_"][side]
        column[:] = _refolded(column.tolist())


def _translator(state: dict) -> None:
    """Format 1 had no memory and no n-gram model, and chose the cover with the fewest pieces."""
    old = state["_decoder"]
    rules, senses = (
        {tuple(_refolded(term)): old[name][term] for term in old[name]} | old[name]
        for name in ("rules", "senses")
    )
    model = {"memory": {}, "templates": {}, "trees": None, "listing": state.pop("patterns_")}
    model |= {"senses": {term: _senses(listed) for term, listed in senses.items()}}
    model |= _pattern_table(rules) | {"spacing": old["spacing"] | {"spaced": frozenset()}}
    model |= {"ngrams": {"keys": np.zeros(0, np.uint64), "scores": np.zeros(0, np.float32)}}
    weights = {"forward": 1.0, "pattern": -1.0, "entry": -3.3, "copy": -3.3, "joined filler": -99.0}
    model["weights"] = weights
    state["transfer_"] = _record("TransferModel", model)


def _senses(listed: tuple) -> list[tuple]:
    """A placeholder now has a mask."""
    return [
        (tuple(re.sub(r"[%$\{]\S.*", "%s", form) for form in forms), origin)
        for _, forms, origin in dict.fromkeys(filter(None, listed))
    ]


def _pattern_table(rules: dict) -> dict:
    numbers: list[dict[str, int]] = [{}, {}]

    def symbols(rows: list, side: int) -> np.ndarray:
        table = np.full((len(rows), max(map(len, rows), default=1)), -1, np.int32)
        for row, forms in zip(table, rows, strict=True):
            own = numbers[side]
            row[: len(forms)] = [own.setdefault(form, len(own)) if form else -2 for form in forms]
        return table

    def in_case(by_case: dict, has_capital: bool) -> tuple:
        if has_capital in by_case:
            return by_case[has_capital]
        first, *rest = forms = by_case[not has_capital]
        if has_capital:
            return first.title() if first.strip().isalpha() and first.islower() else first, *rest
        return tuple(form.lower() if form.istitle() else form for form in forms)

    targets = symbols(
        [in_case(forms, case) for _, forms in rules.values() for case in (False, True)], 1
    )
    table = {"sources": symbols(list(rules), 0), "lemmas": np.zeros((len(rules), 0), np.int32)}
    table["targets"] = targets.reshape(len(rules), 2, targets.shape[1])
    scores = np.array([score for score, _ in rules.values()], np.float32)
    table |= {"counts": np.zeros(len(rules), np.int32), "shares": np.exp(scores)}
    vocabularies = [
        {"words": list(own), "forms": list(own), "word_of": np.arange(len(own), dtype=np.int32)}
        for own in numbers
    ]
    return {"tokens": table | {"features": {"forward": scores}}, "vocabularies": vocabularies}


def _refolded(words: Any, taken: set[str] | None = None) -> list[str]:
    """Words are now folded without the extra dot of a Turkish İ, and with one apostrophe."""
    folded = []
    for word in words:
        new = word.replace("i\u0307", "i").replace("ʼ", "'") if len(word) > 1 else word
        folded.append(word if taken and new in taken else new)  # a vocabulary has no repeats
        if taken:
            taken.add(new)
    return folded


def _record(name: str, parameters: dict, **learned: Any) -> Record:
    return Record(name, {"parameters": parameters, "learned": learned})


# By the attribute that only a fitted object of that class had.
_CHANGES = {
    "means_": _normalizer,
    "_retriever": _inducer,
    "lore_": _reranker,
    "_words": _learner,
    "_decoder": _translator,
}

# Item i brings format i + 1 up to format i + 2.
MIGRATIONS: list[Callable[[Record], Record]] = [_from_format_1]


def current_format() -> int:
    return len(MIGRATIONS) + 1
