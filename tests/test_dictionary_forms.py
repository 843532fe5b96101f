import numpy as np
import pandas as pd
import pytest

from skprocrustes import BootstrapDictionaryInducer, Support
from skprocrustes.io import read_dictionary, write_dictionary
from skprocrustes.metrics import evaluate
from skprocrustes.parallel import merge_dictionaries

FORMS = {
    "pairs": lambda a, b: list(zip(a, b, strict=True)),
    "set of pairs": lambda a, b: set(zip(a, b, strict=True)),
    "array": lambda a, b: np.column_stack([a, b]),
    "mapping": lambda a, b: {word: {other} for word, other in zip(a, b, strict=True)},
    "two lists": lambda a, b: (a, [[word] for word in b]),
    "two tuples": lambda a, b: (tuple(a), tuple(b)),
    "merged": lambda a, b: merge_dictionaries((a, b)),
    "Series": lambda a, b: pd.Series(b, index=a),
    "frame": lambda a, b: pd.DataFrame({"en": a, "fr": b}),
    "named columns": lambda a, b: pd.DataFrame({"target": b, "confidence": 1.0, "source": a}),
    "polars": lambda a, b: pytest.importorskip("polars").DataFrame({"en": a, "fr": b}),
}


@pytest.mark.parametrize("make", FORMS.values(), ids=FORMS)
def test_everything_takes_every_form(toy, make, tmp_path):
    form, expected = make(*toy.lexicon[:99, :2].T.tolist()), sorted(toy.lexicon[:99, :2].tolist())
    support = Support(toy.spaces[2], make(*toy.lexicon[:99, ::2].T.tolist()))
    model = BootstrapDictionaryInducer(toy.source, toy.target, support=[support], max_iter=0)
    assert sorted(model.set_params(support=()).fit(form).dictionary_.tolist()) == expected
    assert model.score(form) == evaluate(model, form).precision[1] == 1
    assert model.set_params(support=[support]).fit(form).score(toy.lexicon[:, ::2], target=2) > 0.9
    assert sorted(map(list, merge_dictionaries(form)[["source", "target"]].tolist())) == expected
    write_dictionary(tmp_path / "d.tsv", form)
    words, translations = read_dictionary(tmp_path / "d.tsv")
    assert sorted([a, *b] for a, b in zip(words, translations, strict=True)) == expected


def test_an_induced_dictionary_seeds_another_fit(toy):
    model = BootstrapDictionaryInducer(toy.source, toy.target)
    table = model.fit(toy.lexicon[:99, :2]).induce_dictionary()
    assert len(table) > 500 and model.fit(table).seed_coverage_ == 1


def test_two_pairs_in_a_tuple_are_pairs():
    assert merge_dictionaries((("a", "x"), ("b", "y")))["target"].tolist() == ["x", "y"]
