import random
import re

import pytest

from skprocrustes.parallel import TermExtractor, TransferTranslator, WordAssociationLearner

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def text():
    """600 pairs in two made-up languages that share no word, and translate word for word."""
    generator = random.Random(0)
    weights = [1 / rank for rank in range(1, 301)]
    sentences = [
        generator.choices(range(300), weights, k=generator.randint(2, 14)) for _ in range(600)
    ]
    return [[" ".join(f"{side}{word}" for word in words) for words in sentences] for side in "st"]


def shifted(targets, at, lines):
    """Lose some lines, or gain some if `lines` is positive."""
    if lines > 0:
        return (targets[:at] + ["t1 t2"] * lines + targets[at:])[: len(targets)]
    return targets[:at] + targets[at - lines :] + ["t1 t2"] * -lines


def warning_of(estimator, *sides):
    with pytest.warns(UserWarning, match="misaligned") as caught:
        estimator.fit(*sides)
    (warning,) = caught
    message = str(warning.message)
    return int(re.search(r"line (\d+)", message)[1]), message


@pytest.mark.parametrize("at", [0, 300])
@pytest.mark.parametrize("lines, way", [(-1, "earlier"), (1, "later"), (-4, "earlier")])
def test_a_shift_is_named_with_its_line_and_its_pair(text, at, lines, way):
    targets = shifted(text[1], at, lines)
    line, message = warning_of(WordAssociationLearner(), text[0], targets)
    assert abs(line - (at + 1)) <= abs(lines)
    assert f"to the end: each translation comes {abs(lines)} line(s) {way}" in message
    assert text[0][line - 1][:15] in message and targets[line - 1][:15] in message


def test_a_shift_that_recovers(text):
    targets = shifted(shifted(text[1], 200, -1), 240, 1)
    line, message = warning_of(WordAssociationLearner("moore"), text[0], targets)
    assert abs(line - 201) <= 1 and re.search("to line 24[01]:", message)


@pytest.mark.parametrize("at", [0, 300])
def test_sides_that_are_unrelated(text, at):
    targets = text[1][:at] + text[1][at:][::-1]
    line, message = warning_of(WordAssociationLearner(), text[0], targets)
    assert abs(line - (at + 1)) <= 3 and "do not translate each other" in message


@pytest.mark.parametrize("dictionary", [None, {"s1": "t1"}])
def test_the_translator_warns_once(text, dictionary):
    assert warning_of(TransferTranslator(dictionary), text[0], shifted(text[1], 0, -1))[0] <= 2


def test_the_extractor_warns(text):
    assert warning_of(TermExtractor(("fr", "en")), text[0], shifted(text[1], 0, -1))[0] <= 2


def test_sound_text_draws_no_warning(text, corpus):
    pairs = list(zip(*text, strict=True))
    by_length = sorted(pairs, key=lambda pair: len(pair[0]))
    word_list = [(f"s{word}", f"t{word * 7919 % 1009}") for word in range(600)]
    with_gaps = [(a, b if at % 3 else "") for at, (a, b) in enumerate(pairs)]
    for sound in pairs, pairs[:12], sorted(pairs), by_length, word_list, with_gaps, pairs[:1] * 99:
        assert len(WordAssociationLearner().fit(*zip(*sound, strict=True)).associations_)
