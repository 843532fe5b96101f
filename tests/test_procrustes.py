"""ProcrustesAligner against independent implementations, and its contracts."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import fractional_matrix_power, orthogonal_procrustes
from scipy.spatial import procrustes
from scipy.spatial.transform import Rotation
from scipy.stats import ortho_group
from sklearn import config_context
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from skprocrustes import ProcrustesAligner

SETTINGS = [
    {},
    {"center": False},
    {"scale": True},
    {"constraint": "rotation"},
    {"constraint": None},
    {"whiten": True, "reweight": 0.25, "scale": True},
]


def make_pairs(n_rows=200, x_width=8, y_width=8, noise=0.1):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, x_width)) + 1
    turn = ortho_group.rvs(max(x_width, y_width), random_state=0)[:x_width, :y_width]
    return X, X @ turn + noise * rng.normal(size=(n_rows, y_width)) - 2


def matrix_of(X, Y, **params):
    return ProcrustesAligner(**params).fit(X, Y).maps_[0].matrix


@pytest.mark.parametrize("magnitude", [1, 1e-90, 1e90])
def test_equals_scipy_without_centring(magnitude):
    X, Y = make_pairs()
    found = matrix_of(magnitude * X, magnitude * Y, center=False)
    assert_allclose(found, orthogonal_procrustes(X, Y)[0], atol=1e-10)


@pytest.mark.parametrize("digits", [2, 4, 5, 8])
def test_weak_axes_are_solved_as_accurately_as_by_scipy(digits):
    left, right = ortho_group.rvs(40, 2, random_state=0)
    Y = left * np.logspace(0, -digits, 40) @ right
    assert_allclose(matrix_of(np.eye(40), Y, center=False), left @ right, atol=1e-8)


@pytest.mark.parametrize(
    "shape", [(1, 20, 20), (5, 20, 20), (17, 20, 20), (9, 12, 30), (50, 30, 9)]
)
def test_is_orthogonal_and_optimal_at_any_rank(shape):
    X, Y = make_pairs(*shape)
    matrix = matrix_of(X, Y, center=False)
    assert_allclose(np.linalg.svd(matrix, compute_uv=False), 1, atol=1e-9)
    assert np.vdot(X @ matrix, Y) == pytest.approx(np.linalg.norm(X.T @ Y, "nuc"), rel=1e-9)


@pytest.mark.parametrize("n_rows", [90, 110, 1000])
def test_is_orthogonal_in_single_precision(n_rows):
    X, Y = (np.float32(Z - Z.mean()) for Z in make_pairs(n_rows, 100, 100, noise=1))
    matrix = matrix_of(X, Y)
    assert_allclose(matrix @ matrix.T, np.eye(100), atol=5e-5)


def test_constant_rows_map_to_the_mean():
    Y = make_pairs()[1]
    for params in SETTINGS[2:]:
        mapped = ProcrustesAligner(**params).fit_transform(np.zeros_like(Y), Y)
        assert_allclose(mapped, np.tile(Y.mean(axis=0), (len(Y), 1)))


def test_equals_scipy_on_two_shapes():
    first, second = make_pairs(30, 3, 3)
    standard, expected, _ = procrustes(first, second)
    assert_allclose(ProcrustesAligner(scale=True).fit_transform(second, standard), expected)


def test_rotation_equals_kabsch_on_a_mirror_image():
    X = make_pairs(30, 3, 3)[0]
    Y = X * [1, 1, -1]
    expected = Rotation.align_vectors(Y, X)[0].as_matrix().T
    assert_allclose(matrix_of(X, Y, center=False, constraint="rotation"), expected, atol=1e-10)
    assert_allclose(ProcrustesAligner().fit_transform(X, Y), Y)


@pytest.mark.parametrize("center", [True, False])
def test_unconstrained_equals_ridge(center):
    X, Y = make_pairs(y_width=5)
    weights = np.linspace(0, 2, len(X))
    ours = ProcrustesAligner(center, constraint=None, alpha=3).fit(X, Y, weights)
    assert_allclose(ours.transform(X), Ridge(3, fit_intercept=center).fit(X, Y, weights).predict(X))


def test_whitening_equals_scipy_on_whitened_rows():
    X, Y = make_pairs()
    roots = [fractional_matrix_power(Z.T @ Z + 5 * np.eye(8), 0.5) for Z in (X, Y)]
    turn = orthogonal_procrustes(X @ np.linalg.inv(roots[0]), Y @ np.linalg.inv(roots[1]))[0]
    expected = np.linalg.solve(roots[0], turn @ roots[1])
    assert_allclose(matrix_of(X, Y, center=False, whiten=True, alpha=5), expected, atol=1e-9)


def test_full_reweighting_is_ridge():
    X, Y = make_pairs(y_width=5)
    assert_allclose(matrix_of(X, Y, whiten=True, reweight=1), Ridge().fit(X, Y).coef_.T)


def test_whitening_ignores_directions_that_no_pair_shows():
    X, Y = make_pairs(4)
    unseen = np.linalg.svd(X)[2][4:]
    assert_allclose(unseen @ matrix_of(X, Y, center=False, whiten=True), 0, atol=1e-9)


@pytest.mark.parametrize("widths", [(8, 8), (5, 8), (8, 5)])
def test_lands_in_the_coordinates_of_y_and_comes_back(widths):
    X, Y = make_pairs(200, *widths, noise=0)
    aligner = ProcrustesAligner(scale=True).fit(X, 3 * Y)
    residual = aligner.transform(X) - 3 * Y
    assert np.vdot(residual, aligner.transform(X)) == pytest.approx(0, abs=1e-6)  # least squares
    assert_allclose(aligner.transform(X).mean(axis=0), 3 * Y.mean(axis=0))
    assert_array_equal(aligner.maps_[1].transform(Y), Y)
    if widths[0] <= widths[1]:
        assert aligner.scale_ == pytest.approx(3)
        assert_allclose(aligner.transform(X), 3 * Y)
        assert_allclose(aligner.inverse_transform(3 * Y), X)


@pytest.mark.parametrize("params", SETTINGS)
def test_weights_act_as_repeats(params):
    X, Y = make_pairs()
    repeats = np.arange(len(X)) % 3
    weighted = ProcrustesAligner(**params).fit(X, Y, repeats)
    repeated = ProcrustesAligner(**params).fit(X.repeat(repeats, 0), Y.repeat(repeats, 0))
    assert_allclose(weighted.transform(X), repeated.transform(X), atol=1e-8)


@pytest.mark.parametrize("params", SETTINGS)
def test_partial_fit_matches_fit(params):
    X, Y = make_pairs(17_000)  # more than one block
    if params.get("center", True):
        X += 1e6  # raw sums would cancel
    streamed = ProcrustesAligner(**params)
    for batch in np.split(np.arange(len(X)), [1, 50]):
        streamed = pickle.loads(pickle.dumps(streamed.partial_fit(X[batch], Y[batch])))
    assert_allclose(
        streamed.transform(X), ProcrustesAligner(**params).fit_transform(X, Y), atol=1e-6
    )


def test_partial_fit_refuses_a_changed_problem():
    X, Y = make_pairs()
    aligner = ProcrustesAligner().partial_fit(X, Y)
    with pytest.raises(ValueError, match="y has 4 columns"):
        aligner.partial_fit(X, Y[:, :4])
    with pytest.raises(ValueError, match="X has 4 features"):
        aligner.partial_fit(X[:, :4], Y)
    with pytest.raises(ValueError, match="cannot change"):
        aligner.set_params(whiten=True).partial_fit(X, Y)


@pytest.mark.parametrize("params", SETTINGS)
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_keeps_single_precision_and_its_input(params, dtype):
    X, Y = (Z.astype(dtype) for Z in make_pairs())
    X.flags.writeable = Y.flags.writeable = False
    mapped = ProcrustesAligner(**params).fit_transform(X, Y)
    assert mapped.dtype == np.float32
    assert_allclose(
        mapped, ProcrustesAligner(**params).fit_transform(X.tolist(), Y.tolist()), atol=1e-4
    )


def test_transforms_between_memory_maps(tmp_path):
    X, Y = make_pairs()
    np.save(tmp_path / "x.npy", X)
    out = np.lib.format.open_memmap(tmp_path / "out.npy", "w+", X.dtype, Y.shape)
    aligner = ProcrustesAligner().fit(X, Y)
    aligner.transform(np.load(tmp_path / "x.npy", mmap_mode="r"), out=out)
    assert_allclose(out, aligner.transform(X))


def test_score_is_precision_among_distinct_rows():
    X, Y = make_pairs(noise=0)
    aligner = ProcrustesAligner(metric="cosine").fit(X, Y)
    Y[[0, 1]] = Y[[1, 0]]
    rows = [*range(10), 5, 5, 5]
    assert aligner.score(X[rows], Y[rows]) == pytest.approx(0.8)


def test_grid_search_finds_the_better_setting():
    grid = {"center": [False, True], "metric__n_neighbors": [3]}
    assert GridSearchCV(ProcrustesAligner(), grid).fit(*make_pairs()).best_params_["center"]


def test_feature_names_follow_the_last_fit():
    X, Y = make_pairs(y_width=2)
    with config_context(transform_output="pandas"):
        aligner = ProcrustesAligner()
        frame = aligner.fit_transform(pd.DataFrame(X, columns=list("abcdefgh")), Y)
    assert list(frame) == ["aligned0", "aligned1"]
    assert not hasattr(aligner.fit(X, Y), "feature_names_in_")


def test_labels_point_to_freezing_which_works():
    X, Y = make_pairs()
    labels = (Y[:, 0] > Y[:, 0].mean()).astype(int)
    with pytest.warns(UserWarning, match="FrozenEstimator"):
        ProcrustesAligner().fit(X, labels)
    frozen = FrozenEstimator(ProcrustesAligner().fit(X, Y))
    assert make_pipeline(frozen, LogisticRegression()).fit(X, labels)[-1].score(Y, labels) > 0.9


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (np.inf, "infinity")])
def test_names_a_bad_value_even_at_zero_weight(center, side, value, word):
    pairs = make_pairs()
    pairs[side][0, 3], pairs[1 - side][0] = value, 0
    with pytest.raises(ValueError, match=f"{'Xy'[side]} contains {word}"):
        ProcrustesAligner(center).fit(*pairs, np.arange(200))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"constraint": "rotation"}, "equal widths"),
        ({"constraint": "affine"}, "constraint must be"),
        ({"constraint": None, "whiten": True}, "does not go with"),
        ({"reweight": 0.5}, "needs whiten"),
        ({"alpha": -1}, "alpha must be"),
        ({"metric": "l2"}, "metric must be"),
    ],
)
def test_refuses_bad_parameters(params, message):
    with pytest.raises(ValueError, match=message):
        ProcrustesAligner(**params).fit(*make_pairs(y_width=5))


def test_refuses_bad_data():
    X, Y = make_pairs()
    wide = np.ones((3, 50_000))
    for data, message in [
        ((X, Y[1:]), "lengths differ"),
        ((X, Y, 0), "sample_weight is zero"),
        ((wide, wide), "GeneralizedProcrustesAligner"),
    ]:
        with pytest.raises(ValueError, match=message):
            ProcrustesAligner().fit(*data)
