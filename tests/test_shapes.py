"""ShapeAligner against closed forms, and missing landmarks in both aligners."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import special_ortho_group
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from skprocrustes import AdaptiveAligner, GeneralizedProcrustesAligner, ShapeAligner


def placed(shapes):
    """Give each shape a random angle, size and position."""
    rng, (n, _, width) = np.random.default_rng(1), shapes.shape
    turned = shapes @ special_ortho_group.rvs(width, n, random_state=0)
    return turned * rng.uniform(1, 3, (n, 1, 1)) + rng.normal(scale=5, size=(n, 1, width))


def make_shapes(n_specimens=20, n_landmarks=8, width=2, noise=0.1):
    rng = np.random.default_rng(0)
    mean = rng.normal(size=(n_landmarks, width))
    return mean + noise * rng.normal(size=(n_specimens, n_landmarks, width))


def generalized(specimens, **params):
    aligner = GeneralizedProcrustesAligner(scale=True, constraint="rotation", **params)
    return aligner.fit(specimens[0], specimens[1:].swapaxes(0, 1))


def test_planar_distances_are_those_from_kents_eigenvector():
    specimens = placed(make_shapes())
    points = specimens @ [1, 1j]
    points -= points.mean(axis=1, keepdims=True)
    sizes = np.linalg.norm(points, axis=1)
    points /= sizes[:, None]
    mean = np.linalg.eigh(points.T @ points.conj())[1][:, -1]
    aligner = ShapeAligner().fit(specimens)
    assert_allclose(aligner.distances_, np.arccos(abs(points @ mean.conj())), atol=1e-6)
    assert_allclose(aligner.centroid_sizes_, sizes)


@pytest.mark.parametrize("scaling", ["full", "partial", None])
def test_each_scaling_gives_its_size(scaling):
    specimens = placed(make_shapes(width=3))
    aligner = ShapeAligner(scaling).fit(specimens)
    expected = {"full": np.cos(aligner.distances_), "partial": 1, None: aligner.centroid_sizes_}
    assert_allclose(np.linalg.norm(aligner.transform(specimens), axis=1), expected[scaling])
    assert_allclose(aligner.align(specimens).mean(axis=0), aligner.consensus_, atol=1e-5)


def test_tangent_coordinates_lose_the_similarities_degrees_of_freedom():
    aligner = ShapeAligner("partial", tangent=True)
    tangent = aligner.fit_transform(placed(make_shapes(40)))
    assert_allclose(np.linalg.norm(tangent, axis=1), np.sin(aligner.distances_))
    assert np.linalg.matrix_rank(tangent, tol=1e-6) == 2 * 8 - 4


def test_a_mirror_image_stays_apart_unless_allowed():
    specimens = placed(make_shapes(noise=0.01))
    specimens[5] *= [1, -1]
    assert ShapeAligner().fit(specimens).distances_[5] > 0.5
    assert ShapeAligner(constraint="orthogonal").fit(specimens).distances_[5] < 0.05


def test_a_specimen_is_fitted_alone_and_left_as_it_was():
    specimens = placed(make_shapes()).astype(np.float32)
    specimens[3, 2] = np.nan
    before, aligner = specimens.copy(), ShapeAligner().fit(specimens)
    rows = aligner.transform(specimens)
    assert rows.dtype == np.float32
    assert_array_equal(aligner.transform(specimens[3:4]), rows[3:4])
    assert_array_equal(specimens, before)
    frame = aligner.set_output(transform="pandas").transform(specimens)
    assert list(frame.columns[:3]) == ["x0", "y0", "x1"]


def test_a_pipeline_finds_a_real_difference():
    shapes, groups = make_shapes(60), np.arange(60) % 2
    shapes[groups == 1, 0] += 0.5
    model = make_pipeline(ShapeAligner(tangent=True), PCA(5), LinearDiscriminantAnalysis())
    assert cross_val_score(model, placed(shapes), groups).mean() > 0.9


@pytest.mark.parametrize("scaling", ["full", "partial"])
def test_copies_coincide_whatever_they_lack(scaling):
    whole = placed(make_shapes(6, 10, 3, noise=0))
    specimens = whole.copy()
    for at in range(6):
        specimens[at, [at, at + 3]] = np.nan
    aligner = ShapeAligner(scaling).fit(specimens)
    assert aligner.distances_.max() < 1e-6
    assert_allclose(aligner.centroid_sizes_, aligner.centroid_sizes(whole), rtol=1e-6)
    assert_allclose(aligner.transform(specimens), aligner.transform(whole), atol=1e-6)
    marked = aligner.set_params(missing="nan").align(specimens)
    assert_array_equal(np.isnan(marked), np.isnan(specimens))

    general = generalized(specimens)
    assert general.distances_.max() < 1e-6
    assert_allclose(general.align(specimens[2])[:2], general.consensus_[:2], atol=1e-6)


@pytest.mark.parametrize("kind", ["shapes", "generalized"])
def test_missing_landmarks_do_not_tell_random_groups_apart(kind):
    specimens, groups = placed(make_shapes(200, 24, noise=0.02)), np.arange(200) % 2
    specimens[groups == 1, :2] = np.nan
    if kind == "shapes":
        aligned = ShapeAligner().fit(specimens).align(specimens)[:, 2:]
    else:
        maps = generalized(specimens).maps_
        aligned = np.array([m.transform(s[2:]) for m, s in zip(maps, specimens, strict=True)])
    accuracy = cross_val_score(LinearDiscriminantAnalysis(), aligned.reshape(200, -1), groups)
    assert accuracy.mean() < 0.6


@pytest.mark.parametrize("kind", [GeneralizedProcrustesAligner, AdaptiveAligner])
def test_subjects_of_unequal_widths_need_no_padding(kind):
    rng = np.random.default_rng(0)
    response = rng.normal(size=(40, 5))
    subjects = [response @ np.linalg.qr(rng.normal(size=(n, 5)))[0].T for n in (20, 12, 30)]
    aligner = kind().fit(subjects[0], subjects[1:])
    for its_map, subject in zip(aligner.maps_, subjects, strict=True):
        assert_allclose(its_map.transform(subject), aligner.transform(subjects[0]), atol=1e-6)
    assert aligner.score(subjects[0], subjects[1:]) == 1


def test_warns_when_the_sweeps_run_out():
    with pytest.warns(ConvergenceWarning, match="max_iter=1"):
        ShapeAligner(max_iter=1).fit(make_shapes())


def test_refuses_bad_input():
    specimens = make_shapes()
    lost, lone = specimens.copy(), specimens.copy()
    lost[:, 4], lone[2, 1:] = np.nan, np.nan
    for X, message in [
        (specimens[0], r"\[specimen\]"),
        ([specimens[0], specimens[1, :5]], "same landmarks"),
        (lost, "Landmark 4 is missing in every specimen"),
        (lone, "Specimen 2 cannot be oriented"),
    ]:
        with pytest.raises(ValueError, match=message):
            ShapeAligner().fit(X)
    with pytest.raises(ValueError, match="5 landmarks in 2 dimensions"):
        ShapeAligner().fit(specimens).transform(specimens[:, :5])
    with pytest.raises(ValueError, match="scaling must be"):
        ShapeAligner(True).fit(specimens)
    with pytest.raises(ValueError, match="use ShapeAligner"):
        GeneralizedProcrustesAligner().fit(specimens[0], specimens[1:])
