import csv

import numpy as np
import pytest
from scipy import stats

from skprocrustes.metrics import (
    make_blind_sheets,
    paired_t_test,
    preference_score,
    projected_preference_score,
    read_blind_sheet,
    unblind,
    write_blind_sheet,
)


def judgments_with_mean(mean):
    """250 sentences by 7 raters, as in the paper."""
    values = np.zeros(1750)
    values[:300], values[300 : 600 + round(mean * 1750)] = -1, 1
    return values.reshape(250, 7)


@pytest.mark.parametrize(
    "score, n_differing, size, projected",
    [(0.233, 1307, 567, 0.103), (0.267, 1170, 634, 0.105), (0.063, 280, 2647, 0.006)],
)
def test_projection_reproduces_the_paper(score, n_differing, size, projected):
    judgments = judgments_with_mean(score)
    assert round(preference_score(judgments).score, 3) == score
    result = projected_preference_score(judgments, n_differing=n_differing, n_total=2965)
    assert (result.n_sentences, round(result.score, 3)) == (size, projected)


def test_t_test_reproduces_the_paper():
    """Over 250 sentences, its t of 1.6334 has p = .051825."""
    differences = np.tile([1.0, -1.0], 125)
    differences = 0.3 * (differences + 1.6334 * stats.sem(differences))
    assert paired_t_test(differences, np.zeros(250)) == pytest.approx((1.6334, 0.051825), abs=1e-5)


def test_t_test_pairs_sentence_means():
    first, second = np.random.default_rng(0).integers(-1, 2, (2, 40, 7))
    expected = stats.ttest_rel(first.mean(axis=1), second.mean(axis=1), alternative="greater")
    assert paired_t_test(first, second) == pytest.approx(tuple(expected))
    assert paired_t_test(first, first) == (0, 0.5)


def test_one_rater_gives_students_interval():
    judgments = np.random.default_rng(0).integers(-1, 2, 50)
    result, expected = preference_score(judgments, confidence=0.9), stats.ttest_1samp(judgments, 0)
    assert result.score + result.margin == pytest.approx(expected.confidence_interval(0.9).high)
    assert result.p_value == pytest.approx(stats.t.sf(expected.statistic, 49))


@pytest.mark.parametrize("sentence_spread, rater_spread", [(1, 0), (0, 0.5), (1, 0.5)])
def test_interval_covers_when_sentences_or_raters_vary(sentence_spread, rater_spread):
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        leaning = random.normal(0, sentence_spread, (60, 1)) + random.normal(0, rater_spread, 7)
        result = preference_score(np.clip(np.round(random.normal(leaning)), -1, 1))
        covered.append(abs(result.score) <= result.margin)
    assert 0.92 < np.mean(covered) < 0.99


def test_unanimous_judgments():
    assert preference_score(np.ones((5, 3))) == (1, 0, 0, 5)
    assert preference_score(np.zeros((5, 3))) == (0, 0, 1, 5)


def test_sheets_are_blind_and_the_key_undoes_it(tmp_path):
    references = [f"sentence {at}" for at in range(100)]
    first = [f"good {at}" if at % 2 else "same" for at in range(100)]
    second = [f"bad {at}" if at % 2 else "same" for at in range(100)]
    sheets, key = make_blind_sheets(references, first, second, n_sentences=40, random_state=0)
    assert sheets.shape == (7, 40) and (key["sentence"] % 2).all()
    assert len({frozenset(row) for row in key["sentence"]}) == 1
    assert len({tuple(row) for row in key["sentence"]}) == 7
    assert 0.4 < np.mean([text.startswith("good") for text in sheets["a"].flat]) < 0.6

    choices, path = [], tmp_path / "sheet.csv"
    for sheet in sheets:
        write_blind_sheet(path, sheet)
        header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
        for row in rows:  # only the sentences from 50 on are told apart
            row[4] = "Neither" if int(row[1].split()[1]) < 50 else "A" if "good" in row[2] else "b "
        with open(path, "w", newline="") as file:
            csv.writer(file, delimiter=";").writerows([header, *sorted(rows, key=lambda r: r[1])])
        choices.append(read_blind_sheet(path))
    expected = np.sort(key["sentence"][0]) >= 50
    np.testing.assert_array_equal(unblind(choices, key), np.tile(expected[:, None], 7))


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    sheets, _ = make_blind_sheets(["=SUM(A1)\nmore"], ["@home"], ["-x"], n_raters=1)
    write_blind_sheet(tmp_path / "sheet.csv", sheets[0])
    _, row = csv.reader((tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines())
    assert sorted(row[1:4]) == ["'-x", "'=SUM(A1) more", "'@home"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("item,better\n1,a\n2,\n", "line 3 must have the choice"),
        ("item,better\n1,a\n1,b\n", "line 3 needs an item number"),
        ("item,better\n1,a\n3,b\n", "item 2 is missing"),
        ("1,a\n", "no header"),
    ],
)
def test_bad_sheets_name_the_cause(tmp_path, text, message):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_blind_sheet(tmp_path / "sheet.csv")


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: preference_score([1, 2]), "between -1 and 1"),
        (lambda: preference_score([1, np.nan]), "none missing"),
        (lambda: preference_score([1]), "at least 2 sentences"),
        (lambda: projected_preference_score([1, 0, 1], n_differing=2, n_total=9), "n_differing"),
        (lambda: projected_preference_score([1, 0], n_differing=5, n_total=4), "n_total"),
        (lambda: paired_t_test([1, 0], [1, 0, 1]), "first has 2 and second has 3"),
        (lambda: make_blind_sheets(["a"], ["b"], ["b"]), "differ on no sentence"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
