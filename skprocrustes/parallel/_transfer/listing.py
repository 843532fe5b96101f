"""Lay a model's patterns out for people to read."""

import numpy as np

from .model import TransferModel
from .patterns import Table
from .spans import FIRST_SLOT, PADDING, translate_symbols
from .writing import capitalize

_FIELDS = [
    ("source", object),
    ("target", object),
    ("score", np.float64),
    ("count", np.int64),
    ("kind", object),
]
_MARKS = " [Y]", " [X]", ""  # for the negative symbols


def list_patterns(model: TransferModel) -> np.ndarray:
    if model.listing is not None:
        return model.listing
    forms = [vocabulary["forms"] for vocabulary in model.vocabularies]
    forms[1] = forms[1] + [capitalize((form,))[0] for form in forms[1]]
    parts = [_rows(model.tokens, forms, "tokens")] if model.tokens else []
    if trees := model.trees:
        parts.append(_rows(trees["inflected"], forms, "logical_forms"))
        parts.append(_rows(trees["uninflected"], forms, "logical_forms", trees["lemmas"]))
    rows = np.concatenate(parts)
    return rows[np.argsort(-rows["count"], kind="stable")]


def _rows(
    table: Table, forms: list[list[str]], kind: str, lemmas: list[list[str]] | None = None
) -> np.ndarray:
    rows = np.empty(len(table["counts"]), _FIELDS)
    rows["score"], rows["count"], rows["kind"] = table["shares"], table["counts"], kind
    has_capital = np.array([form != form.lower() for form in forms[0]], bool)
    cases = translate_symbols(table["sources"], has_capital).max(axis=1, initial=0)
    sides = table["sources"], table["targets"][np.arange(len(rows)), cases]
    for at, (name, symbols) in enumerate(zip(("source", "target"), sides, strict=True)):
        texts = np.array([*forms[at], *_MARKS], object)[
            symbols[:, (symbols != PADDING).any(axis=0)]
        ]
        if lemmas:
            words = np.array([f" <{lemma}>" for lemma in lemmas[at]], object)
            texts[np.nonzero(symbols == FIRST_SLOT)] = words[table["lemmas"][:, at]]
        rows[name] = ["".join(row).strip() for row in zip(*texts.T.tolist(), strict=True)] or ""
    return rows
