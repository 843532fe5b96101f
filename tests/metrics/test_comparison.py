import pytest

from skprocrustes import BootstrapDictionaryInducer
from skprocrustes.metrics import compare_dictionaries

GOLD = {f"w{i}": [f"t{i}", f"u{i}"] for i in range(20)}


def test_only_words_that_one_gets_right_count():
    first = {f"w{i}": f"U{i}" for i in range(19)}
    second = [(f"w{i}", t) for i in range(20) for t in ("x", f"t{i}")[i >= 9 :]]
    result = compare_dictionaries(first, second, GOLD)
    assert (result.precision, result.difference) == ((0.95, 0.55), 0.4)
    assert (len(result.only_first), result.only_second) == (9, ["w19"])
    assert result.p_value == pytest.approx(2 * 11 / 2**10)
    assert compare_dictionaries(first, second, GOLD, k=2).precision == (0.95, 1)


def test_a_model_equals_its_own_answers(toy):
    model = BootstrapDictionaryInducer(toy.source, toy.target, max_iter=0).fit(toy.lexicon[:40, :2])
    answers = dict(zip(toy.words, model.predict(toy.words), strict=True))
    result = compare_dictionaries(model, answers, toy.lexicon[:, :2])
    assert result.p_value == 1 and result.precision == (model.score(toy.lexicon[:, :2]),) * 2


def test_swapped_columns_are_named():
    with pytest.raises(ValueError, match="second has none.*swapped"):
        compare_dictionaries(GOLD, {"t0": "w0"}, GOLD)
