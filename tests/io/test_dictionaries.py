import csv
import gzip
import tracemalloc

import numpy as np
import pytest

from skprocrustes._utils.tables import reader
from skprocrustes.io import read_dictionary, write_dictionary

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

EXPECTED = (["dog", "null"], [["chien", "cabot"], ["nan"]])


def table(layout, top=""):
    pairs = [("dog", "chien"), ("null", "nan"), ("dog", "cabot"), ("dog", "chien")]
    return top + "".join(layout.format(*pair) + "\n" for pair in pairs)


@pytest.mark.parametrize("delimiter", ["\t", " ", ",", ";", ", ", "   "])
@pytest.mark.parametrize(
    ("layout", "top"),
    [
        ("{}|{}", ""),
        ("{}|{}\r\n \r", "\ufeff"),
        ('"{}"|"{}"', '"Source"|"Target"\n'),
        ("{}|{}|0.5", ""),
        ("{}|{}|1e-3", "mot|traduction|poids\n"),
        ("{}|{}|", "English|Français|\n"),
        ("7|{}|{}", ""),
        ("{1}|noun|{0}", "target_word|pos|source_word\n"),
        ("x|{}|{}", "note|English|French\n"),
    ],
)
def test_layouts(saved, delimiter, layout, top):
    assert read_dictionary(saved(table(layout, top).replace("|", delimiter))) == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        table("{};{};0,5"),
        table("{} {} 0,5"),
        table("{},{}", "en_word,fr_word\n"),
        table("{};{}", "sep=;\n") + ";\n;\n",
        table("0,{},{}", ",source,target\n"),
        table('{},{},"two\nlines"', "word,translation,note\n"),
        "word,translation 1,translation 2\ndog,chien,cabot\nnull,nan,\n",
        "dog chien\nnull\tnan\ndog\tcabot\n",
        "dog chien\nnull\u3000nan\n\u00a0\ndog\u00a0cabot\n",
        "dog\tchien\rnull\tnan\ndog\tcabot\r\r\n",
        table("{}\r\t{}\r"),
        table("{}\t{}\tnoun", "English (US)\tFrench (FR)\tpart of speech\n"),
        table("{}\tnoun\t{}", "word\tpos\tmot\n"),
        table('{},{},"a; b"', 'word,translation,"a; b"\n'),
    ],
)
def test_spreadsheet_and_typing_habits(saved, content):
    assert read_dictionary(saved(content)) == EXPECTED


@pytest.mark.parametrize(
    ("content", "pair"),
    [
        ("ice cream\tglace, sorbet", ("ice cream", "glace, sorbet")),
        ('"yes, sir","oui ""chef"""', ("yes, sir", 'oui "chef"')),
        ('"ice cream" glace', ("ice cream", "glace")),
        ('"\t"', ('"', '"')),
        ("a\u00a0b c\u2028d", ("a\u00a0b", "c\u2028d")),
        ("english anglais", ("english", "anglais")),
        ("source source", ("source", "source")),
        ("3,5", ("3", "5")),
        ("3 5 0.5", ("3", "5")),
    ],
)
def test_first_line_is_a_pair(saved, content, pair):
    assert read_dictionary(saved(content)) == ([pair[0]], [[pair[1]]])


def test_punctuation_in_a_spaced_list_is_no_delimiter(saved):
    assert read_dictionary(saved(", ,\n; ;\ndog chien\ncat chat\n"))[0] == [",", ";", "dog", "cat"]


def test_unicode_forms_are_one_word(saved):
    path = saved("e\u0301te\u0301\tsummer\nété\tbeen\n")
    assert read_dictionary(path) == (["e\u0301te\u0301"], [["summer", "been"]])


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ("My words\n\n", "title above line 3"),
        ("en-US,fr-FR\n", "header=False"),
        ("My words,\nsource,target\n", "title above line 2"),
        ("Author,Me\nYear,2020\n\nsource,target\n", "title above line 4"),
        ("en,fr\n", "header=False"),
        ("cat,\n,chat\n", "2 row.* line 1"),
    ],
)
def test_what_is_skipped_is_reported(saved, top, message):
    with pytest.warns(UserWarning, match=message):
        assert read_dictionary(saved(table("{},{}", top))) == EXPECTED


def test_options(saved):
    path = saved(table("{1}|x|{0}", "B|C|A\n").encode("utf-16"))
    options = {"delimiter": "|", "encoding": "utf-16"}
    assert read_dictionary(path, header=True, columns=("a", 0), **options) == EXPECTED
    assert read_dictionary(saved("it es"), header=False) == (["it"], [["es"]])
    with pytest.raises(ValueError, match="no column 5"):
        read_dictionary(saved("a b"), columns=(0, 5))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no pairs"),
        ("source,target\n", "no pairs"),
        ("dog\ncat\n", "line 1 .* not a pair"),
        ("dog chien\nice cream glace\n", "line 2.* with a tab"),
        ("source,target\ndog,chien\nyes, sir,oui\n", "line 3.* more than two"),
        ("hot dog\tsaucisse\nice cream\n", "line 2 .* not a pair"),
        ('dog,chien\n"cat,chat\nsun,soleil\n', "line 2 is not valid CSV"),
        ('dog,"chien\ncat",chat\nsun,soleil,', "line 1"),
        ("source,confidence\ndog,1\n", "translations is missing"),
        ("English\tnotes\ndog\ta pet\n", "translations is missing"),
        ("dog\t\t0.9\ncat\t\t1\n", "translations is missing"),
        ("English,French,notes\ndog,,a pet\n", "no pairs.* lack a word"),
        ("a,b\nc,d\nsource,target\n", "line 3.* looks like a header"),
        (b"dog chien\nsummer \xe9t\xe9\n", "line 2 is not utf-8.* encoding='cp1252'"),
    ],
)
def test_errors_name_the_cause(saved, content, message):
    with pytest.raises(ValueError, match=message):
        read_dictionary(saved(content))


@pytest.mark.parametrize("name", ["d.tsv", "d.csv", "d.csv.gz"])
@pytest.mark.parametrize("scored", [False, True])
def test_round_trip(tmp_path, name, scored):
    words = ["source", "=cmd", "'=x", "'tis", '"', '"a"', "a, b; c", "007", "nan", "été", "-"]
    words += ["mar1", "'mar1", "$5", "#N/A", "# of items", "#", "#love", "l'", "l’"]
    translations = [["target"], *([word, "x"] for word in words[1:])]
    write_dictionary(tmp_path / name, words, translations, [0.5] * len(words) if scored else None)
    assert read_dictionary(tmp_path / name) == (words, translations)


def test_first_word_keeps_a_leading_byte_order_mark(tmp_path):
    write_dictionary(tmp_path / "d.tsv", ["\ufeffa"], ["x"])
    assert read_dictionary(tmp_path / "d.tsv") == (["\ufeffa"], [["x"]])


def test_csv_keeps_words_text(tmp_path):
    risky = ["=cmd", "+1", "-x", "@a", "007", "1/2", "1e5", "TRUE", "mar1", "2-Sep", "May 5"]
    risky += ["$5", "5 €", "(5)", "#N/A", "#DIV/0!", "1 1/2", "5 pm", "＝A1"]
    write_dictionary(tmp_path / "d.csv", [*risky, "12"], [*risky, "été"], [-0.5] * 20)
    with open(tmp_path / "d.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[1:] == [[f"'{w}", f"'{w}", "-0.5"] for w in risky] + [["12", "été", "-0.5"]]


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ((["a", "b", "c"], ["x", None, {"z", "y"}]), "a\tx\nc\ty\nc\tz\n"),
        ((["a"], np.array([["x", "y"]]), np.array([[0.5, 0.25]])), "a\tx\t0.5\na\ty\t0.25\n"),
        ((np.array([[1, 2], [3, 4]]),), "1\t2\n3\t4\n"),
        (
            (np.rec.fromrecords([("a", "x", 0.5)], names="source,target,confidence"),),
            "a\tx\t0.5\n",
        ),
    ],
)
def test_ways_to_give_pairs(tmp_path, arguments, text):
    write_dictionary(tmp_path / "d.tsv", *arguments)
    assert (tmp_path / "d.tsv").read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "b"], ["x"]), "lengths differ"),
        ((["a"], [["x"]], [[1, 2]]), "lengths differ"),
        ((["a", "b"],), "must be a list of .word, translation. pairs"),
        (("a", "x"), "must be a list"),
        ((["a"], ["x\ty"]), "cannot be written"),
        ((["a"], [np.nan]), "cannot be written"),
        ((["a"], ["x"], [np.nan]), "finite"),
    ],
)
def test_refusal_leaves_the_old_file(saved, arguments, message):
    path = saved("old")
    with pytest.raises(ValueError, match=message):
        write_dictionary(path, *arguments)
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    "content",
    [
        table("{}\t{}", "# Words\tfrom a site\n# Date\t2020-01-01\n\n"),
        table("{},{}", '# Made on Monday, by "me\nsource,target\n'),
        table("{} {}", "# animals\n") + "## more of them\n#end\n",
        "dog\tchien\n# pets, mostly; some wild\nnull\tnan\n# cat\tchat\ndog\tcabot\n",
        table("{};{}", "source;target\n# pets;\n"),
    ],
)
def test_comments_are_skipped(saved, content):
    assert read_dictionary(saved(content)) == EXPECTED


def test_a_hash_may_start_a_word(saved):
    assert read_dictionary(saved("# #\n#love #amour\n"))[0] == ["#", "#love"]
    path = saved("# of items\tnombre\n#\tnuméro\ndog\tchien\n")
    with pytest.warns(UserWarning, match="comments=True"):
        assert read_dictionary(path)[0] == ["# of items", "#", "dog"]
    assert read_dictionary(path, comments=False)[0] == ["# of items", "#", "dog"]
    assert read_dictionary(path, comments=True)[0] == ["dog"]


def test_a_score_does_not_stand_in_for_a_missing_translation(saved):
    with pytest.warns(UserWarning, match="1 row.* line 1"):
        assert read_dictionary(saved(table("{}\t{}\t0.5", "cat\t0.9\n"))) == EXPECTED


def test_marks_and_lists_are_kept_unless_split(saved):
    path = saved("big, large\tgrand\ndog [zool.]\tchien {m}; cabot (fam.)\n")
    whole = ["big, large", "dog [zool.]"], [["grand"], ["chien {m}; cabot (fam.)"]]
    with pytest.warns(UserWarning, match="3 entries.* split=True"):
        assert read_dictionary(path) == whole
    assert read_dictionary(path, split=False) == whole
    plain = ["big", "large", "dog"], [["grand"], ["grand"], ["chien", "cabot"]]
    assert read_dictionary(path, split=True) == plain


def test_a_csv_file_of_the_first_release_keeps_its_words_own_apostrophes(saved):
    path = saved("\ufeffsource,target\r\n'mar1,$5\r\n'=x,''007\r\n")
    with pytest.warns(UserWarning, match="kept the apostrophe"):
        assert read_dictionary(path) == (["'mar1", "=x"], [["$5"], ["'007"]])


def test_rows_past_the_head_are_checked_and_not_held(saved, monkeypatch):
    monkeypatch.setattr(reader, "HEAD_CHARACTERS", 100)
    rows = "dog\tchien\n" * 20_000
    with pytest.raises(ValueError, match="line 101.* more than two"):
        read_dictionary(saved(rows[:1000] + "yes\tsir\toui\n"))
    path = saved(gzip.compress(rows.encode()), "d.gz")
    tracemalloc.start()
    assert read_dictionary(path) == (["dog"], [["chien"]])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6


@pytest.mark.parametrize(
    "row", ["word " * 10_000, "w" * 10_000, "a " + "b" * 10_000 + " c"], ids=len
)
def test_messages_are_short(saved, row):
    with pytest.raises(ValueError) as caught:
        read_dictionary(saved(f"a b\n{row}\n"))
    assert len(str(caught.value)) < 500
