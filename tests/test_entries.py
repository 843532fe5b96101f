import numpy as np
import pytest

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace
from skprocrustes._core.dictionaries import read_pairs
from skprocrustes._core.entries import plain_pairs, plain_words, resolve_entries


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("chien {m} [zool.]", ["chien"]),
        ("(to) run <ran, run>", ["run"]),
        ("ami(e)\u00a0", ["ami"]),
        ("chien, n.m.; cabot m # rare", ["chien", "cabot"]),
        ("ice cream / sorbet|gelato", ["ice cream", "sorbet", "gelato"]),
        ("chien/cabot", ["chien", "cabot"]),
        ("犬、狗（口语）", ["犬", "狗"]),
        *((word, [word]) for word in ["1,000", "km/h", ",", "{0}", "m", "C#"]),
    ],
)
def test_plain_words(entry, words):
    assert plain_words(entry) == words


@pytest.mark.parametrize(
    ("entry", "pairs"),
    [
        ("dog=chien {m}, cabot", "dog=chien & dog=cabot"),
        ("Hund {m}=chien {m}", "Hund {m}=chien {m} & Hund=chien"),
        ("a, b=x, y", "a, b=x, y & a=x & b=y & a=y & b=x"),
        *((same, same) for same in ["I/O=entrée/sortie", "{0} of {1}={0} de {1}", "a b=c d"]),
    ],
)
def test_plain_pairs(entry, pairs):
    assert " & ".join(map("=".join, plain_pairs(*entry.split("=")))) == pairs


def test_the_vocabularies_say_what_is_a_list_and_what_is_a_name():
    source = EmbeddingSpace(np.eye(4), ["dog", "town", "yes", "sir"])
    target = EmbeddingSpace(
        np.eye(6), ["chien", "cabot", "Paris", "Paris, Texas", "oui", "monsieur"]
    )
    entries = {
        "dog [zool.]": "chien {m}, toutou, cabot",
        "town": "Paris, Texas",
        "yes, sir": "oui, monsieur",
        "cat (pet)": "chat, minet",
    }
    table = resolve_entries(read_pairs(entries), source, target)
    assert list(zip(table.per_pair(table.words), table.translations, strict=True)) == [
        ("dog", "chien"),
        ("dog", "cabot"),
        ("town", "Paris, Texas"),
        ("yes", "oui"),
        ("cat (pet)", "chat, minet"),
    ]


def test_marked_entries_seed_and_score(toy):
    words = [f"{word} {{m}}" for word in toy.words]
    lists = [f"unknown [fam.], {word}" for word in toy.translations]
    model = BootstrapDictionaryInducer(toy.source, toy.target, max_iter=0)
    assert model.fit(words[:200], lists[:200]).seed_coverage_ == 1
    assert model.score(words, lists) == model.score(toy.words, toy.translations) > 0.9
