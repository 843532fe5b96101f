import numpy as np
import pytest
from numpy.testing import assert_array_equal

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace, MeaningChangeDetector
from skprocrustes._core.spelling import Spelling
from skprocrustes._core.tokens import fold
from skprocrustes.metrics import AlignedSpaces, coverage, evaluate

WORDS = [
    *["masse", "maße", "straße", "aujourd'hui", "l’eau", "new york", "istanbul", "ışık", "sik"],
    *["οδός", "file", "м'ясо", "e\u0301te\u0301"],
]


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ("Maße", "maße"),
        ("MASSE", "masse"),
        ("STRASSE", "straße"),
        ("aujourd’hui", "aujourd'hui"),
        ("L'eau", "l’eau"),
        ("мʼясо", "м'ясо"),
        (" New\u00a0 York\u200b", "new york"),
        ("İstanbul", "istanbul"),
        ("IŞIK", "ışık"),
        ("Işık", "ışık"),
        ("ΟΔΟΣ", "οδός"),
        ("ﬁle", "file"),
        ("Été", "e\u0301te\u0301"),
        ("sık", None),
        ("ete", None),
        ("ETE", None),
    ],
)
def test_look_up(asked, found):
    [row] = EmbeddingSpace(np.eye(len(WORDS)), WORDS).lookup([asked])
    assert (WORDS[row] if row >= 0 else None) == found


def test_the_tokeniser_folds_alike():
    assert [fold(form) for form in (" İstanbul", "L’", "Maße", "%S")] == [
        "istanbul",
        "l'",
        "maße",
        "%S",
    ]


def with_twins(space):
    """Capitalise every word, and add a rare lower-case twin with a useless vector."""
    noise = np.random.default_rng(0).normal(size=space.vectors.shape)
    return EmbeddingSpace(np.vstack([space.vectors, noise]), [*map(str.title, space), *space])


def test_a_lower_case_list_works_on_cased_vectors(toy):
    spaces, test = list(map(with_twins, toy.spaces[:2])), toy.lexicon[200:, :2]
    model = BootstrapDictionaryInducer(*spaces, max_iter=0).fit(toy.lexicon[:200, :2])
    assert model.score(test) == evaluate(model, test).precision[1] > 0.9
    assert (model.predict(test[:, 0]) == [word.title() for word in test[:, 1]]).mean() > 0.9
    assert evaluate(model, test, unknown="ignore").precision[1] < 0.05  # as published: exact


def test_a_cased_list_keeps_its_distinctions():
    german = EmbeddingSpace(np.eye(3), ["Essen", "essen", "Hund"])
    english = EmbeddingSpace(np.eye(3), ["food", "eat", "dog"])
    pairs = list(zip(german, english, strict=True))
    model = BootstrapDictionaryInducer(german, english, max_iter=0).fit(pairs)
    assert model.predict(["essen", "Essen"]).tolist() == ["eat", "food"]
    backwards = AlignedSpaces(english, german)
    assert evaluate(backwards, {"eat": "Essen", "dog": "Hund"}).precision[1] == 0.5
    assert coverage(["hund"], ["DOG"], german, english) == 1


def test_identical_strings_and_meaning_change_ignore_case(toy):
    shouted = EmbeddingSpace(toy.source.vectors[:, ::-1], [word.upper() for word in toy.source])
    model = BootstrapDictionaryInducer(toy.source, shouted, seed="identical", max_iter=0).fit()
    assert_array_equal(model.predict(toy.source.words), shouted.words)
    detector = MeaningChangeDetector().fit(toy.source, with_twins(toy.source))
    assert len(detector.words_) == 600 and np.median(detector.distances_) < 0.2


@pytest.mark.parametrize("size", [1, 3, 99, -1, -2])
def test_words_share_a_number_only_if_they_share_the_affix(size):
    words = ["", "a", "aa", "ab", "Abc", "abcd", "b", "ba", "\0a", "дом", "дома", "家", "𐐨a"]
    parts = np.array([w.lower()[:size] if size > 0 else w.lower()[size:] for w in words], object)
    numbers = (spelling := Spelling(words)).affix(size)
    assert ((numbers[:, None] == numbers) == (parts[:, None] == parts)).all()
    assert spelling.affix_of(Spelling(["ДОМ", "zzz"]), size).tolist() == [numbers[9], -1]
