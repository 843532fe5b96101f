import numpy as np
import pytest

from skprocrustes.parallel import merge_dictionaries

PAIRS = [("journal", "log"), ("journal", "diary"), ("chat", "cat")]


def test_precedence_origins_and_conflicts():
    merged = merge_dictionaries(
        general={"journal": ["newspaper", "log", "diary"], "chat": "cat"},
        learned=[("journal", "log"), ("journal", "journal")],
        approved={"Journal": "ledger"},
        induced=[("chat", "kitten")],
        reversed_general=[("magazine", "journal"), ("CAT", "chat")],
    )
    assert merged.tolist() == [
        ("Journal", "ledger", "approved", ""),
        ("journal", "log", "learned", "ledger"),
        ("journal", "journal", "learned", ""),
        ("journal", "newspaper", "general", "ledger"),
        ("journal", "diary", "general", ""),
        ("journal", "magazine", "reversed_general", "ledger"),
        ("chat", "cat", "general", ""),
        ("chat", "kitten", "induced", ""),
    ]


def test_agreement_with_an_approved_term_is_no_conflict():
    merged = merge_dictionaries(learned=PAIRS, approved={"journal": ["record", "LOG"]})
    assert not any(merged["conflicts_with"])


@pytest.mark.parametrize(
    "dictionary",
    [
        PAIRS,
        np.array(PAIRS),
        {"journal": ("log", "diary"), "chat": {"cat"}},
        (["journal", "chat"], [["log", "diary"], ["cat"]]),
        np.array([(*p, 1) for p in PAIRS], [("source", "U9"), ("target", "U9"), ("n", int)]),
    ],
)
def test_shapes_of_a_dictionary(dictionary):
    assert merge_dictionaries(dictionary)[["source", "target"]].tolist() == PAIRS


def test_data_frames():
    pandas = pytest.importorskip("pandas")
    for columns in (["source", "target"], ["fr", "en"]):
        merged = merge_dictionaries(pandas.DataFrame(PAIRS, columns=columns))
        assert merged[["source", "target"]].tolist() == PAIRS


@pytest.mark.parametrize("bad", ["fr-en.txt", ["ab", "cd"], [("a", None)], [("a", "b", "c")], 3])
def test_bad_dictionary_is_named(bad):
    with pytest.raises(ValueError, match="approved must"):
        merge_dictionaries(PAIRS, approved=bad)
