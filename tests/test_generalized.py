"""GeneralizedProcrustesAligner against independent implementations, and its contracts."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import fractional_matrix_power, orthogonal_procrustes
from scipy.spatial import procrustes
from scipy.stats import special_ortho_group
from sklearn.exceptions import ConvergenceWarning

from skprocrustes import GeneralizedProcrustesAligner, ProcrustesAligner

REWEIGHTING = {"whiten": True, "reweight": 0.5}


def make_specimens(n_specimens=4, n_rows=30, width=3, noise=0.1):
    rng = np.random.default_rng(0)
    shapes = rng.normal(size=(n_rows, width)) + noise * rng.normal(
        size=(n_specimens, n_rows, width)
    )
    turns = special_ortho_group.rvs(width, n_specimens, random_state=0)
    return shapes @ turns + rng.normal(size=(n_specimens, 1, width))


def make_subjects(n_subjects, n_rows, width):
    """Return narrow spaces, and the same rows laid in a wide space each."""
    narrow = make_specimens(n_subjects, n_rows, 6)
    bases = np.linalg.qr(np.random.default_rng(1).normal(size=(n_subjects, width, 6)))[0]
    return narrow, narrow @ bases.swapaxes(1, 2)


def fit(specimens, sample_weight=None, **params):
    aligner = GeneralizedProcrustesAligner(**{"tol": 1e-14} | params)
    return aligner.fit(specimens[0], np.stack(specimens[1:], axis=1), sample_weight)


def mapped(aligner, specimens):
    return np.stack([m.transform(s) for m, s in zip(aligner.maps_, specimens, strict=True)])


def products(aligner, specimens):
    """What does not depend on the latent axes."""
    rows = np.vstack(mapped(aligner, specimens))
    return rows @ rows.T


def gower(specimens):
    """Turn each specimen to the mean, again and again."""
    aligned = specimens - specimens.mean(axis=1, keepdims=True)
    mean = aligned[0]
    for _ in range(15):
        aligned = np.stack([shape @ orthogonal_procrustes(shape, mean)[0] for shape in aligned])
        mean = aligned.mean(axis=0)
    return aligned


@pytest.mark.parametrize(("n_specimens", "n_rows"), [(2, 30), (3, 5000), (5, 8), (17, 30), (99, 9)])
def test_equals_gowers_algorithm(n_specimens, n_rows):
    specimens = make_specimens(n_specimens, n_rows, noise=0.2)
    aligner, expected = fit(specimens), gower(specimens)
    mean = expected.mean(axis=0)
    turn = orthogonal_procrustes(mean, aligner.consensus_)[0]
    assert_allclose(mapped(aligner, specimens), expected @ turn, atol=1e-6)
    assert_allclose(aligner.consensus_, mean @ turn, atol=1e-6)
    assert_allclose(aligner.distances_, np.linalg.norm(expected - mean, axis=(1, 2)), atol=1e-6)


def test_two_spaces_give_the_procrustes_map():
    X, Y = make_specimens(2)
    aligner = GeneralizedProcrustesAligner().fit(X, Y)
    in_y = aligner.maps_[1].inverse_transform(aligner.transform(X))
    assert_allclose(in_y, ProcrustesAligner().fit_transform(X, Y))
    assert aligner.n_iter_ == 1


def test_two_scaled_shapes_give_scipys_disparity():
    X, Y = make_specimens(2, noise=0.5)
    gap = fit([X, 7 * Y], scale=True).distances_.sum()
    assert 1 - (1 - gap**2 / 2) ** 2 == pytest.approx(procrustes(X, Y)[2])


def test_reweighting_follows_artetxe():
    X, Y = make_specimens(2, 100, 5, noise=0.7)
    roots = [fractional_matrix_power(Z.T @ Z, 0.5) for Z in (X, Y)]
    white = [Z @ np.linalg.inv(root) for Z, root in zip((X, Y), roots, strict=True)]
    U, s, Vt = np.linalg.svd(white[0].T @ white[1])
    weights = np.sqrt(s / s[0])
    sides = zip(white, (U, Vt.T), roots, strict=True)
    rows = np.vstack([Z @ W * weights @ W.T @ root @ W for Z, W, root in sides])
    aligner = fit([X, Y], center=False, shrinkage=0, **REWEIGHTING)
    assert_allclose(products(aligner, [X, Y]), rows @ rows.T, atol=1e-6)


def test_whitening_survives_fewer_rows_than_columns():
    specimens = make_specimens(3, 5, 20)
    assert (
        fit(specimens, tol=1e-8, **REWEIGHTING).score(specimens[0], specimens[1:].swapaxes(0, 1))
        == 1
    )


@pytest.mark.parametrize("n_specimens", [5, 40])
@pytest.mark.parametrize("mirrored", [0, 3])
def test_a_mirror_image_is_matched_only_if_allowed(n_specimens, mirrored):
    specimens = make_specimens(n_specimens, noise=0.01)
    specimens[mirrored] *= [1, 1, -1]
    assert fit(specimens, scale=True).distances_.max() < 0.02
    aligner = fit(specimens, scale=True, constraint="rotation")
    assert aligner.distances_.argmax() == mirrored
    assert aligner.distances_[mirrored] > 0.5
    assert all(np.linalg.det(its_map.matrix) > 0 for its_map in aligner.maps_)


def test_scale_removes_size():
    specimens = make_specimens(20)
    resized = specimens * np.logspace(-3, 3, 20)[:, None, None]
    aligner = fit(resized, scale=True)
    assert_allclose(np.linalg.norm(mapped(aligner, resized), axis=(1, 2)), 1)
    assert_allclose(aligner.distances_, fit(specimens, scale=True).distances_)


def test_aligns_a_new_specimen_and_moves_nothing():
    specimens = make_specimens(30, noise=0.01)
    aligner = fit(specimens[1:], scale=True, constraint="rotation")
    consensus, new = aligner.consensus_.copy(), 5 * specimens[0]
    assert np.linalg.norm(aligner.align(new) - consensus) < 0.02
    assert np.linalg.norm(aligner.align(-new) - consensus) > 0.5
    assert_allclose(aligner.map_for(new).inverse_transform(aligner.align(new)), new)
    assert_array_equal(aligner.consensus_, consensus)
    with pytest.raises(ValueError, match="lengths differ"):
        aligner.align(new[1:])
    with pytest.raises(ValueError, match="equal widths"):
        aligner.align(new[:, :2])


@pytest.mark.parametrize("weights", [None, np.arange(30) % 3])
def test_aligning_a_fitted_specimen_repeats_its_map(weights):
    specimens = make_specimens()
    aligner = fit(specimens, weights, scale=True)
    assert_allclose(aligner.align(specimens[2], weights), mapped(aligner, specimens)[2], atol=1e-6)


@pytest.mark.parametrize("params", [{}, {"scale": True}, REWEIGHTING])
def test_weights_act_as_repeats(params):
    specimens, repeats = make_specimens(), np.arange(30) % 3
    weighted, repeated = (
        fit(specimens, repeats, **params),
        fit(specimens.repeat(repeats, 1), **params),
    )
    assert_allclose(mapped(weighted, specimens), mapped(repeated, specimens), atol=1e-6)
    assert_allclose(weighted.distances_, repeated.distances_, atol=1e-6)


def test_unknown_rows_are_left_out():
    whole = make_specimens(3, noise=0)
    whole -= whole.mean(axis=1, keepdims=True)
    holed = whole.copy()
    holed[1, :15] = holed[2, 15:] = np.nan
    aligner = fit(holed, center=False)
    assert_allclose(mapped(aligner, whole), [aligner.consensus_] * 3, atol=1e-6)
    assert aligner.score(holed[0], holed[1:].swapaxes(0, 1)) > 0.9


def test_a_padded_space_is_taken_with_or_without_padding():
    X, Y, Z = make_specimens(3, width=5)
    Z[:, 3:] = 0
    its_map = fit([X, Y, Z]).maps_[2]
    assert_allclose(its_map.transform(Z[:, :3]), its_map.transform(Z))
    with pytest.raises(ValueError, match="2 features"):
        its_map.transform(Z[:, :2])


@pytest.mark.parametrize("widths", [(3, 5), (5, 3)])
@pytest.mark.parametrize(("params", "latent"), [({}, 5), (REWEIGHTING, 3)])
def test_unequal_widths(widths, params, latent):
    spaces = [
        space[:, :width] for space, width in zip(make_specimens(2, 30, 5), widths, strict=True)
    ]
    aligner = fit(spaces, **params)
    assert mapped(aligner, spaces).shape == (2, 30, latent)
    assert_allclose(mapped(aligner, spaces).mean(axis=0), aligner.consensus_, atol=1e-10)


@pytest.mark.parametrize("params", [{}, REWEIGHTING])
def test_row_order_and_precision_change_no_sign(params):
    specimens = make_specimens()
    single = specimens[:, ::-1].astype(np.float32)
    single.flags.writeable = False
    found = mapped(fit(single, **params), single)
    assert found.dtype == np.float32
    assert_allclose(found[:, ::-1], mapped(fit(specimens, **params), specimens), atol=1e-4)


@pytest.mark.parametrize("params", [{}, {"scale": True}, {"center": False}])
def test_wide_data_gives_the_narrow_result(params):
    narrow, wide = make_subjects(4, 20, 2000)
    aligner, expected = fit(wide[:3], **params), fit(narrow[:3], **params)
    assert aligner.consensus_.shape == (20, 20)
    assert_allclose(aligner.distances_, expected.distances_, atol=1e-6)
    assert_allclose(products(aligner, wide[:3]), products(expected, narrow[:3]), atol=1e-5)
    found, wanted = aligner.align(wide[3]), expected.align(narrow[3])
    assert_allclose(found @ aligner.consensus_.T, wanted @ expected.consensus_.T, atol=1e-5)


def test_wide_rows_can_be_rotated_into_any_mirror_image():
    subject = np.random.default_rng(0).normal(size=(5, 2000))
    subjects = [subject, -subject, subject[:, ::-1]]
    assert_allclose(fit(subjects, center=False, constraint="rotation").distances_, 0, atol=1e-6)


def test_wide_data_needs_little_more_memory_than_its_maps():
    subjects = make_subjects(10, 20, 50_000)[1].swapaxes(0, 1)
    tracemalloc.start()
    GeneralizedProcrustesAligner().fit(subjects[:, 0], subjects[:, 1:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * subjects.nbytes


def test_warns_when_the_sweeps_run_out():
    with pytest.warns(ConvergenceWarning, match="max_iter=1"):
        fit(make_specimens(), max_iter=1)


@pytest.mark.parametrize("name", ["max_iter", "tol", "reweight", "scale", "constraint", "metric"])
def test_refuses_bad_parameters(name):
    with pytest.raises(ValueError, match=f"{name} must be"):
        fit(make_specimens(), **{name: -1})


def test_refuses_bad_data():
    specimens = make_specimens()
    for X, y in (specimens, None), (specimens[0], specimens[1:]):
        with pytest.raises(ValueError, match="stack of specimens"):
            GeneralizedProcrustesAligner().fit(X, y)
    specimens[2, 0, 0] = np.nan
    with pytest.raises(ValueError, match="part of a row"):
        fit(specimens)
    specimens[2] = np.nan
    with pytest.raises(ValueError, match="Space 2 has no row"):
        fit(specimens)
