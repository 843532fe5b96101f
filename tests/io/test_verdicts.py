import pytest

from skprocrustes.io import read_dictionary


def read(tmp_path, text):
    (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    return read_dictionary(tmp_path / "sheet.csv", return_rejected=True)


@pytest.mark.parametrize("name", ["verdict", "OK?", "Correct"])
@pytest.mark.parametrize(("yes", "no"), [("yes", "no"), ("TRUE", "FALSE"), (1, 0), ("✓ ", "✗")])
def test_verdicts_separate_the_pairs(tmp_path, name, yes, no):
    text = f"source;target;confidence;{name}\ndog;chien;0,9;{yes}\ncat;rat;0,5;{no}\ncow;veau;0,1\n"
    with pytest.warns(UserWarning, match="left out 1 row"):
        assert read(tmp_path, text) == (["dog"], [["chien"]], [("cat", "rat")])


def test_the_verdict_may_come_first_and_is_never_a_translation(tmp_path):
    text = "verdict,target,source\nyes,chien,dog\nno,rat,cat\n"
    assert read(tmp_path, text) == (["dog"], [["chien"]], [("cat", "rat")])
    with pytest.raises(ValueError, match="column of translations is missing"):
        read(tmp_path, "target,confidence,verdict\nchien,0.9,yes\n")


def test_all_may_be_rejected(tmp_path):
    assert read(tmp_path, "source,target,verdict\ncat,rat,no\n") == ([], [], [("cat", "rat")])


def test_a_column_of_remarks_is_no_verdict(tmp_path):
    text = "source,target,review\ndog,chien,see above\ncat,chat,no\n"
    assert read(tmp_path, text) == (["dog", "cat"], [["chien"], ["chat"]], [])


@pytest.mark.parametrize(("mark", "message"), [("x", "line 2 has 'x'"), ("", "no row has a yes")])
def test_unclear_verdicts_are_named(tmp_path, mark, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, f"source,target,verdict\ndog,chien,{mark}\n")
