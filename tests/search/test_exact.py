import os
import pickle
import shutil
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from scipy.special import logsumexp
from threadpoolctl import threadpool_info, threadpool_limits

import skprocrustes
from skprocrustes._utils.threads import count_threads, thread_map
from skprocrustes.search import ExactSearch, _exact, _paths
from skprocrustes.search._blocks import load_block
from skprocrustes.search._compiled_paths import compiled_paths
from skprocrustes.search._numpy_path import exact_products

PATHS = {"numpy": _paths.NUMPY, **compiled_paths()}


@pytest.fixture(params=PATHS)
def path(request, monkeypatch):
    """Force one path, with small blocks and threads even for small inputs."""
    forced = PATHS[request.param]
    monkeypatch.setattr(_paths, "choose_path", lambda *_: forced)
    monkeypatch.setattr(forced, "query_rows", 128)
    monkeypatch.setattr(forced, "candidate_rows", 192)
    monkeypatch.setattr(_exact, "WORTH_THREADS", 0)


def score_everything(Q, C, k, penalty):
    Q, C = (load_block(Z, slice(0, None), "").vectors for Z in (Q, C))
    scores = np.array([exact_products(q[None], C) for q in Q]) - penalty.astype("f4")
    order = np.argsort(-scores, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(scores, order, axis=1), order


@pytest.mark.parametrize("seed", range(40))
def test_screening_never_changes_the_answer(path, hard_case, seed):
    Q, C, k, penalty, query_penalty = hard_case(seed)
    expected = score_everything(Q, C, k, penalty), score_everything(C, Q, k, query_penalty)
    search = ExactSearch(n_jobs=1 + seed % 3)
    assert_equal(search.top_k_both(Q, C, k, penalty, query_penalty), expected)
    assert_equal(search.top_k(Q, search.prepare(C), k, penalty), expected[0])
    true = Q.astype("f8") @ C.T - penalty
    scale = np.linalg.norm(Q, axis=1).max() * np.linalg.norm(C, axis=1).max() + abs(penalty).max()
    assert_allclose(expected[0][0], -np.sort(-true)[:, :k], atol=1e-5 * scale)


@pytest.mark.parametrize(
    "sizes", [(1e-20, 1e-20), (1e-22, 1e-22), (1e-25, 1e10), (1e12, 1e-44), (1e17, 1e17)]
)
def test_screening_holds_at_the_ends_of_float32(path, sizes):
    random, no_penalty = np.random.default_rng(0), np.zeros(70)
    Q, C = ((size * random.normal(size=(70, 33))).astype("f4") for size in sizes)
    expected = score_everything(Q, C, 2, no_penalty), score_everything(C, Q, 2, no_penalty)
    assert_equal(ExactSearch().top_k_both(Q, C, 2), expected)


def test_a_gpu_without_pytorch_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ImportError, match=r"torch .*\[gpu\]"):
        ExactSearch(device="cuda").top_k(np.eye(2), np.eye(2), 1)


def test_real_vectors_match_brute_force(path, demo):
    Q, C = (space.vectors[:1500].astype("f8") for space in (demo.source, demo.target))
    Q, C = (Z / np.linalg.norm(Z, axis=1, keepdims=True) for Z in (Q, C))
    assert_allclose(ExactSearch().top_k(Q, C, 10)[0], -np.sort(-Q @ C.T)[:, :10], atol=1e-5)


def test_a_query_gets_the_same_answer_alone_and_its_first_duplicate_wins(path):
    C = np.random.default_rng(0).normal(size=(300, 70)).astype("f4")
    search, doubled = ExactSearch(), np.vstack([C, C])
    together = search.top_k(C, doubled, 2)
    assert_array_equal(together[1], np.arange(300)[:, None] + [0, 300])
    for i in range(0, 300, 23):
        assert_equal(search.top_k(C[[i]], doubled, 2), tuple(part[[i]] for part in together))


def test_awkward_arrays_are_read_and_left_alone(path):
    X = np.random.default_rng(0).normal(size=(200, 40)).astype("f2")
    plain = np.array(X[::2, ::2], dtype="f4")
    X.flags.writeable = False
    for awkward in X[::2, ::2], np.asfortranarray(plain, dtype="f8"):
        assert_equal(ExactSearch().top_k(awkward, awkward, 3), ExactSearch().top_k(plain, plain, 3))


def test_no_queries_give_no_rows():
    assert ExactSearch().top_k(np.empty((0, 3)), np.eye(3), 2)[1].shape == (0, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[np.nan, 0]], np.eye(2), 1), "queries has NaN"),
        ((np.eye(2), [[0, 1], [1e39, 0]], 1), "candidates .* in row 1"),
        ((np.eye(2), np.eye(3), 1), "widths differ"),
        ((np.eye(2), np.eye(2), 0), "k must be"),
        (([1, 0], np.eye(2), 1), "2-D"),
        ((np.eye(2), np.empty((0, 2)), 1), "no candidates"),
        ((np.eye(2), np.eye(2), 1, [0]), "one value for each"),
        ((np.eye(2), np.eye(2), 1, [0, np.inf]), "NaN or infinity"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        ExactSearch().top_k(*arguments)


def test_log_sum_exp_matches_scipy():
    Q, C = np.random.default_rng(0).normal(size=(2, 1300, 8))
    expected = logsumexp(30 * Q @ C.T, axis=1) / 30
    assert_allclose(ExactSearch().log_sum_exp(Q, C, 30), expected, rtol=1e-5)


def test_prepared_candidates_pickle_without_their_packed_copy():
    C = np.random.default_rng(0).normal(size=(500, 20))
    prepared = ExactSearch().prepare(C)
    found = ExactSearch().top_k(C, prepared, 2)
    assert len(pickle.dumps(prepared)) < 1.05 * C.nbytes
    assert_equal(ExactSearch().top_k(C, pickle.loads(pickle.dumps(prepared)), 2), found)


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_a_memory_map_is_searched_by_blocks(path, tmp_path, dtype):
    vectors = np.random.default_rng(0).normal(size=(40_000, 64)).astype(dtype)
    np.save(tmp_path / "vectors.npy", vectors)
    mapped = np.load(tmp_path / "vectors.npy", mmap_mode="r")
    expected = ExactSearch(2).top_k(vectors[:20], vectors, 5)
    tracemalloc.start()
    found = ExactSearch(2).top_k(vectors[:20], mapped, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_equal(found, expected)
    assert peak < vectors.nbytes / 2


def blas_threads(_=None):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_threads_follow_the_limit_and_give_blas_back():
    before = blas_threads()
    with threadpool_limits(1):
        assert count_threads(None) == 1
    assert thread_map(lambda _: min(blas_threads(), default=1), range(4), 2) == [1] * 4
    assert thread_map(lambda _: count_threads(None), range(4), 2) == [1] * 4
    X = np.random.default_rng(0).normal(size=(900, 50))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: ExactSearch(2).top_k(X, X, 3), range(8)))
    assert blas_threads() == before


def run_python(code, **options):
    subprocess.run([sys.executable, "-c", code], check=True, **options)


def test_small_jobs_load_nothing_heavy():
    run_python(
        "import sys, skprocrustes\n"
        "data = __import__('skprocrustes.datasets').datasets.make_aligned_spaces(500, 20)\n"
        "model = skprocrustes.BootstrapDictionaryInducer(data.source, data.target)\n"
        "model.fit(data.words[:300], data.translations[:300]).predict(data.words)\n"
        "assert not {'numba', 'pynndescent', 'matplotlib', 'torch'} & set(sys.modules)"
    )


def test_any_cpu_works_where_no_cache_can_be_written(tmp_path):
    package = tmp_path / "skprocrustes"
    ignored = shutil.ignore_patterns("__pycache__", "data")
    shutil.copytree(Path(skprocrustes.__file__).parent, package, ignore=ignored)
    blocked = package / "search" / "__pycache__"
    blocked.touch()  # a file in the folder's place stops even root
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    run_python(
        "import numpy as np\n"
        "from skprocrustes.search import ExactSearch, _paths, _compiled_paths\n"
        f"assert _paths.__file__.startswith({str(tmp_path)!r})\n"
        "assert list(_compiled_paths.compiled_paths()) == ['blas']\n"
        "X = np.random.default_rng(0).normal(size=(300, 21))\n"
        "expected = ExactSearch().top_k(X, X, 3)\n"
        "_paths.WORTH_COMPILING = 0\n"
        "np.testing.assert_equal(ExactSearch().top_k(X, X, 3), expected)",
        cwd=tmp_path,
        env=os.environ | nowhere | {"NUMBA_CPU_NAME": "generic"},
    )
