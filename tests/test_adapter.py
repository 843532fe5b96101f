"""EmbeddingAdapter on synthetic stores, and its maths against independent results."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import log_softmax, softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import normalize

from skprocrustes import EmbeddingAdapter, ProcrustesAligner, ResidualMap, load_model, save_model
from skprocrustes._aligners.adapter import neighbor_loss, selection
from skprocrustes._aligners.adapter.held_out import HeldOut
from skprocrustes._aligners.adapter.pairs import standardise
from skprocrustes._aligners.adapter.selection import PROCRUSTES, Setting
from skprocrustes.metrics import neighbor_recall

N_PAIRS = 1500


def two_models(n_rows=6000, seed=0, noise=0.2):
    """Embed clustered texts twice. The second model bends them, and has a large common mean."""
    rng = np.random.default_rng(seed)
    texts = rng.normal(size=(40, 16))[rng.integers(40, size=n_rows)]
    texts = texts + 0.7 * rng.normal(size=texts.shape)
    old = texts @ rng.normal(size=(16, 24)) / 4 + noise * rng.normal(size=(n_rows, 24))
    new = (texts + 0.5 * abs(texts)) @ rng.normal(size=(16, 20)) / 4
    new += noise * rng.normal(size=new.shape) + 2
    return normalize(old).astype(np.float32), normalize(new).astype(np.float32)


OLD, NEW = two_models()
PAIRS, STORE, QUERIES = slice(N_PAIRS), slice(N_PAIRS, -500), slice(-500, None)


def recall(store, queries=NEW[QUERIES]):
    return neighbor_recall(NEW[STORE], store, queries=NEW[QUERIES], mapped_queries=queries)


@pytest.fixture(scope="module")
def adapter():
    return EmbeddingAdapter(n_stored=4000).fit(OLD[PAIRS], NEW[PAIRS])


@pytest.fixture
def few_splits(monkeypatch):
    monkeypatch.setattr(selection, "ROWS_TO_CHOOSE", 180)
    monkeypatch.setattr(selection, "ROWS_TO_ESTIMATE", 180)


def test_a_moved_store_beats_ridge_and_has_unit_vectors(adapter):
    moved = adapter.transform(OLD[STORE])
    ridge = Ridge(0.1).fit(OLD[PAIRS], NEW[PAIRS]).predict(OLD[STORE])
    assert recall(moved) > recall(ridge) + 0.01
    assert_allclose(np.linalg.norm(moved, axis=1), 1, rtol=1e-5)
    assert adapter.aligned_ and moved.dtype == np.float32
    with pytest.raises(AttributeError, match="linear=True"):
        _ = adapter.coef_


def test_mapped_and_re_embedded_vectors_compete_fairly(adapter):
    store = NEW[STORE].copy()
    store[::2] = adapter.transform(OLD[STORE][::2])
    top = np.argpartition(NEW[QUERIES] @ store.T, -10)[:, -10:]
    assert 0.4 < np.mean(top % 2 == 0) < 0.6


def test_the_estimate_allows_for_the_size_of_the_store(adapter):
    measured = recall(adapter.transform(OLD[STORE]))
    overstated = adapter.score(OLD[-200:], NEW[-200:]) - measured
    assert abs(adapter.estimate_recall(4000) - measured) < overstated / 3
    small = neighbor_recall(NEW[-500:], adapter.transform(OLD[-500:]))
    assert adapter.estimate_recall(500) == pytest.approx(small, abs=0.03)
    estimates = [adapter.estimate_recall(size) for size in (10, 15, 100, 600, 601, 10**4, 10**8)]
    assert estimates == sorted(estimates, reverse=True)
    assert estimates[0] == 1 and estimates[-1] > 0
    by_k = [adapter.estimate_recall(10**5, k) for k in (1, 10, 500)]
    assert by_k == sorted(by_k)


def test_moved_queries_beat_ridge_by_a_linear_map(few_splits):
    adapter = EmbeddingAdapter("queries").fit(NEW[PAIRS], OLD[PAIRS])
    ridge = Ridge(0.1).fit(NEW[PAIRS], OLD[PAIRS]).predict(NEW[QUERIES])
    moved = NEW[QUERIES] @ adapter.coef_.T + adapter.intercept_
    assert_allclose(adapter.transform(NEW[QUERIES]), moved, atol=1e-5)
    assert recall(OLD[STORE], moved) > recall(OLD[STORE], ridge)


def test_length_and_offset_do_not_matter(few_splits):
    def fitted(X, Y):
        return recall(EmbeddingAdapter().fit(X[:900], Y[:900]).transform(X[STORE]))

    lengths = np.random.default_rng(0).lognormal(size=(2, len(OLD), 1))
    expected = fitted(OLD, NEW)
    assert fitted(1e20 * (OLD + 50), 1e-20 * NEW) == pytest.approx(expected, abs=0.01)
    assert fitted(lengths[0] * OLD, lengths[1] * NEW) == pytest.approx(expected, abs=0.01)


def test_recovers_any_exact_affine_map(few_splits):
    rng = np.random.default_rng(0)
    X, matrix = rng.normal(size=(700, 12)) + 3, rng.normal(size=(12, 8))
    adapter = EmbeddingAdapter().fit(X, X @ matrix - 2)
    assert_allclose(adapter.coef_, matrix.T, atol=1e-4)
    assert_allclose(adapter.intercept_, -2, atol=1e-3)


@pytest.mark.parametrize("model", [EmbeddingAdapter(linear=True), ProcrustesAligner()], ids=repr)
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_a_linear_map_comes_out_in_the_dtype_of_the_input(model, dtype):
    X, Y = OLD[:60].astype(dtype), NEW[:60]
    model.fit(X, Y)
    assert model.coef_.dtype == model.intercept_.dtype == np.promote_types(dtype, np.float32)
    assert_allclose(X @ model.coef_.T + model.intercept_, model.predict(X), atol=1e-5)


def test_cross_val_predict_takes_an_aligner():
    assert_allclose(
        cross_val_predict(ProcrustesAligner(), OLD[:99], -OLD[:99]), -OLD[:99], atol=1e-4
    )


def test_is_saved_whole(adapter, tmp_path):
    assert adapter.maps_[0].layers is not None
    save_model(adapter, tmp_path / "adapter.model")
    loaded = load_model(tmp_path / "adapter.model")
    assert_array_equal(loaded.transform(OLD), adapter.transform(OLD))
    assert loaded.estimate_recall(10**6) == adapter.estimate_recall(10**6)


def test_the_closed_forms_hold_ridge_and_procrustes():
    pairs, _ = standardise(OLD[:200], NEW[:200], "store")
    for setting, model in [
        (Setting(2.0, 1.0), Ridge(2.0)),
        (Setting(PROCRUSTES, 0.0), ProcrustesAligner()),
    ]:
        ours, theirs = setting.fit(pairs).matrix, model.fit(pairs.X, pairs.Y).coef_.T
        assert_allclose(ours / np.linalg.norm(ours), theirs / np.linalg.norm(theirs), atol=1e-3)


def test_no_held_out_score_comes_from_a_map_that_saw_its_rows():
    rng = np.random.default_rng(0)
    pairs, _ = standardise(*rng.normal(size=(2, 60, 80)), "store")  # any map can memorise these
    held_out = HeldOut(pairs, 60)
    maps = map(Setting(1e-4, 1.0).fit, held_out.training_pairs())
    scores = held_out.scores(map(ResidualMap.transform, maps, held_out.inputs()))
    assert held_out.recalls(scores).mean() < 0.15  # chance is 5 in 59


@pytest.mark.parametrize("move", ["store", "queries"])
def test_the_gradient_is_that_of_the_loss(move):
    rng = np.random.default_rng(0)
    X, Y, truth = (normalize(rng.normal(size=(12, width))) for width in (5, 4, 3))
    batch = standardise(X, Y, move)[0]._replace(X=X, Y=Y, truth=truth)
    weights = [rng.normal(size=shape) for shape in ((5, 4), 4, (5, 6), 6, (6, 4))]
    steps = [1e-6 * rng.normal(size=w.shape) for w in weights]
    others = ~np.eye(12, dtype=bool)

    def make(matrix, offset, *layers):
        return ResidualMap(matrix, np.zeros(5), offset, 0.7, list(layers), False, True, 1.0)

    def loss(sign):
        mapped = make(*(w + sign * s for w, s in zip(weights, steps, strict=True))).transform(X)
        true, found = (
            Z[others].reshape(12, -1) for Z in (truth @ truth.T, batch.scores(Y, mapped))
        )
        entropy = -(softmax(3 * true, axis=1) * log_softmax(2 * found, axis=1)).sum()
        return (entropy + 0.5 * np.square(mapped - Y).sum()) / 12

    gradients = neighbor_loss.gradients(make(*weights), batch, (3, 2), 0.5)
    assert sum(map(np.vdot, gradients, steps)) == pytest.approx((loss(1) - loss(-1)) / 2, rel=1e-4)


def topics(seed, n_rows=1200):
    """Draw texts from topics of unequal sizes, which the seed sets."""
    rng = np.random.default_rng(seed)
    centres, sizes = rng.normal(size=(20, 16)), rng.dirichlet(np.full(20, 3))
    return centres[rng.choice(20, n_rows, p=sizes)] + 0.3 * rng.normal(size=(n_rows, 16))


@pytest.mark.parametrize("move", ["store", "queries"])
def test_two_samples_need_no_pairs(move):
    X = topics(0)
    Y = X @ np.linalg.qr(np.random.default_rng(1).normal(size=(24, 16)))[0].T
    adapter = EmbeddingAdapter(move, paired=False).fit(X[:500], Y[500:])
    assert adapter.aligned_
    assert adapter.score(X[:300], Y[:300]) > 0.7
    with pytest.raises(ValueError, match="at least 40 pairs"):
        adapter.estimate_recall(1000)


@pytest.mark.parametrize("kind", ["topics", "noise"])
def test_says_that_unrelated_samples_failed(kind):
    noise = np.random.default_rng(0).normal(size=(2, 300, 16))
    X, Y = noise if kind == "noise" else (topics(0, 300), topics(1, 300))
    with pytest.warns(ConvergenceWarning, match="alignment failed"):
        assert not EmbeddingAdapter(paired=False).fit(X, Y).aligned_


def test_says_that_rows_are_out_of_step():
    with pytest.warns(ConvergenceWarning, match="out of step"):
        assert not EmbeddingAdapter().fit(OLD[:60], NEW[1:61]).aligned_


def test_rows_of_zeros_are_left_out():
    X, Y = np.vstack([OLD[:30], 0 * OLD[:5]]), NEW[:35]
    expected = EmbeddingAdapter().fit(X[:30], Y[:30]).transform(OLD[:5])
    assert_array_equal(EmbeddingAdapter().fit(X, Y).transform(OLD[:5]), expected)


@pytest.mark.parametrize(
    ("params", "X", "message"),
    [
        ({"move": "both"}, OLD[:50], "move must be"),
        ({"n_stored": 0}, OLD[:50], "n_stored must be"),
        ({}, OLD[:60], "paired=False"),
        ({}, 0 * OLD[:50], "row of zeros"),
        ({"paired": False}, np.tile(OLD[:9], (40, 1)), "200 distinct rows.* X has 9"),
        ({"paired": False}, OLD[:300, :3], "X varies in 3"),
    ],
)
def test_refuses_bad_input(params, X, message):
    with pytest.raises(ValueError, match=message):
        EmbeddingAdapter(**params).fit(X, NEW[:50])
