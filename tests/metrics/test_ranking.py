import numpy as np
import pytest

from skprocrustes import metrics

TRUE = [{"a", "b"}, "c", ["d"], "e"]
RANKED = [["b", "x"], ["x", "c"], ["x", "y"], [None, None]]


def test_precision_and_reciprocal_rank():
    assert [metrics.precision_at_k(TRUE, RANKED, k) for k in (1, 2, 9)] == [0.25, 0.5, 0.5]
    assert metrics.precision_at_k(TRUE, RANKED, 2, unknown="ignore") == pytest.approx(2 / 3)
    assert metrics.precision_at_k(TRUE, ["a", "c", "x", None]) == 0.5
    assert metrics.mean_reciprocal_rank(TRUE, RANKED) == 1.5 / 4


def test_the_interval_is_wilsons():
    interval = metrics.precision_interval([0] * 100, [0] * 40 + [1] * 60)
    assert interval == pytest.approx((0.3094, 0.4980), abs=1e-4)


def test_frequency_bands():
    table = metrics.precision_by_frequency(TRUE, RANKED, [0, 9, 25, -1], edges=[10, 20, 99])
    assert table.tolist() == [(0, 10, 2, 0.5), (20, 26, 1, 0.0)]


def test_hubness_is_zero_when_even_and_grows_with_a_hub():
    assert metrics.hubness(np.arange(100)[:, None], 100) == 0
    assert metrics.hubness(np.zeros((100, 1), int), 100) == pytest.approx(98 / 99**0.5)


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="lengths differ"):
        metrics.precision_at_k(TRUE, RANKED[1:])
    with pytest.raises(ValueError, match="no words"):
        metrics.precision_at_k(["a"], [None], unknown="ignore")
