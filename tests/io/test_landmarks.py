import gzip

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from skprocrustes.io import read_landmarks

WINGS = "LM=2\n10 20\n-1 -1\nIMAGE=a.jpg\nID=a\nSCALE=0.5\nLM=2\n1.5 2\n3 4\nIMAGE=b.jpg\nSCALE=2\n"
SCALED = [[[5, 10], [np.nan, np.nan]], [[3, 4], [6, 8]]]


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "wings.tps").write_bytes(text.encode())
        return read_landmarks(tmp_path / "wings.tps", **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        WINGS,
        "\ufeff" + WINGS.replace("\n", "\r\n\r\n"),
        WINGS.lower().replace("=", " = "),
        WINGS.replace(" ", "\t").replace(".5", ",5"),
        WINGS.replace("-1 -1", "NA NA"),
    ],
)
def test_reads_the_forms_that_tools_write(read, text):
    specimens, ids = read(text, return_ids=True)
    assert_array_equal(specimens, SCALED)
    assert ids == ["a", "b.jpg"]


def test_reads_a_compressed_file(tmp_path):
    (tmp_path / "wings.tps.gz").write_bytes(gzip.compress(WINGS.encode()))
    assert_array_equal(read_landmarks(tmp_path / "wings.tps.gz"), SCALED)


def test_curves_follow_the_landmarks_on_request_and_outlines_never(read):
    text = "LM3=1\n1 2 3\nCURVES=1\nPOINTS=1\n4 5 6\nOUTLINES=1\nPOINTS=1\n7 8 9\n"
    assert read(text).tolist() == [[[1, 2, 3]]]
    assert read(text, curves=True).tolist() == [[[1, 2, 3], [4, 5, 6]]]


def test_minus_one_among_negative_coordinates_is_in_doubt(read):
    text = "LM=3\n-1 -1\n-2 5\n1 1\n"
    with pytest.warns(UserWarning, match="missing=None"):
        assert np.isnan(read(text)).sum() == 2
    assert np.isnan(read(text, missing="negative")).sum() == 4
    assert read(text, missing=None)[0, 0].tolist() == [-1, -1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no specimens"),
        ("1 2\n", "starts with LM="),
        ("LM=3\n1 2\n3 4\nID=a\n", "declares 3 points, but 2 follow"),
        ("LM=1\n1 2\n3 4\n", "more points than it declares"),
        ("LM=1\n1 2 3\n", "LM3="),
        ("LM=1\n1 x\n", "line 2 has 'x'"),
        ("LM=1\n1 2\nSCALE=0\n", "above zero"),
        ("LM=1\n1 2\nLM=2\n1 2\n3 4\n", "line 3 has 2 points"),
        (WINGS.replace("SCALE=2\n", ""), "line 7 has no SCALE"),
    ],
)
def test_a_flawed_file_is_refused_with_its_cause(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)
