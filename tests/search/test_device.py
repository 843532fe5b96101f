"""The GPU path. Without a GPU it runs on CPU tensors, and Triton under its interpreter."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_equal

from skprocrustes import BootstrapDictionaryInducer
from skprocrustes.search import ExactSearch, _paths

torch = pytest.importorskip("torch")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@pytest.fixture(params=["torch", "triton"])
def path(request, monkeypatch):
    from skprocrustes.search._torch_path import TorchPath, TorchScreen

    screen = TorchScreen()
    if request.param == "triton":
        if DEVICE == "cpu":
            os.environ["TRITON_INTERPRET"] = "1"
        pytest.importorskip("triton")
        from skprocrustes.search._triton_screen import TritonScreen

        screen = TritonScreen()
    forced = TorchPath(DEVICE, screen)
    monkeypatch.setattr(_paths, "device_path", lambda _: forced)
    return forced


@pytest.mark.parametrize("seed", range(10))
def test_results_are_the_cpus(path, hard_case, seed):
    path.query_rows, path.candidate_rows = 192, 320
    case = hard_case(seed)
    assert_equal(ExactSearch(device="cuda").top_k_both(*case), ExactSearch().top_k_both(*case))


@pytest.mark.parametrize("sizes", [(1e-20, 1e-20), (1e-25, 1e10)])
def test_tiny_vectors_give_the_cpus_results(path, sizes):
    Q, C = np.random.default_rng(0).normal(size=(2, 70, 33)) * np.reshape(sizes, (2, 1, 1))
    assert_equal(ExactSearch(device="cuda").top_k_both(Q, C, 2), ExactSearch().top_k_both(Q, C, 2))


@pytest.mark.parametrize("k", [3, 40])  # under and over the number of tiles
def test_few_pairs_survive_the_screen(path, monkeypatch, k):
    Q, C = np.random.default_rng(0).normal(size=(2, 2000, 40)).astype("f4")
    counts, survivors = [], path.screen.survivors

    def count(*arguments):
        pairs = survivors(*arguments)
        counts.append(len(pairs))
        return pairs

    monkeypatch.setattr(path.screen, "survivors", count)
    assert_equal(
        ExactSearch(device="cuda").top_k(Q[:100], C, k), ExactSearch().top_k(Q[:100], C, k)
    )
    assert 100 * k <= sum(counts) < 160 * k


def test_one_row_of_a_reversed_view(path):
    X = np.random.default_rng(0).normal(size=(9, 20)).astype("f4")[::-1]
    case = X[:1], X[1:2], 1, X[:1, 0], X[:1, 1]
    assert_equal(ExactSearch(device="cuda").top_k_both(*case), ExactSearch().top_k_both(*case))


@pytest.mark.parametrize("path", ["triton"], indirect=True)
def test_triton_is_used_only_where_a_trial_launch_works(path, monkeypatch):
    from skprocrustes.search import _torch_path, _triton_screen

    def fail(*_):
        raise RuntimeError("Failed to find C compiler.")

    assert type(_torch_path.triton_path(DEVICE).screen) is type(path.screen)
    monkeypatch.setattr(_triton_screen, "_launch", fail)
    assert _torch_path.triton_path(DEVICE) is None
    monkeypatch.setattr(_triton_screen, "_launch", lambda *_: None)  # it runs, and finds nothing
    assert _torch_path.triton_path(DEVICE) is None


def test_an_old_gpu_does_without_triton(monkeypatch):
    from skprocrustes.search import _torch_path

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (7, 5))
    monkeypatch.setattr(_torch_path, "triton_path", lambda _: pytest.fail("Triton was tried"))
    assert type(_torch_path.cuda_path.__wrapped__("cuda").screen) is _torch_path.TorchScreen


def test_too_many_ties_are_taken_in_parts(path, monkeypatch):
    monkeypatch.setattr("skprocrustes.search._torch_path.MOST_SURVIVORS", 1000)
    X = np.ones((60, 20))
    assert_equal(ExactSearch(device="cuda").top_k_both(X, X, 2), ExactSearch().top_k_both(X, X, 2))


@pytest.mark.parametrize("path", ["torch"], indirect=True)
def test_the_inducer_gives_the_cpus_results(path, toy):
    fitted = [
        BootstrapDictionaryInducer(toy.source, toy.target, device=device).fit(toy.lexicon[:150, :2])
        for device in ("cpu", "cuda")
    ]
    assert_equal(*(model.kneighbors(toy.words) for model in fitted))


COMPILE = """
import triton
from triton.backends.compiler import GPUTarget
from skprocrustes.search._triton_screen import survivors_kernel, tile_maxima_kernel

types = dict.fromkeys(["n", "m", "room"], "i32") | dict.fromkeys(["WIDTH", "TILE"], "constexpr")
types |= {"q": "*fp16", "c": "*fp16", "slack": "fp32", "found": "*i32", "count": "*i64"}
for kernel in tile_maxima_kernel, survivors_kernel:
    signature = {name: types.get(name, "*fp32") for name in kernel.arg_names}
    source = triton.compiler.ASTSource(kernel, signature, {"WIDTH": 320, "TILE": 128})
    compiled = triton.compile(source, GPUTarget("cuda", 90, 32), {"num_warps": 8})
    assert "wgmma" in compiled.asm["ptx"]  # it uses the tensor cores
"""


def test_the_kernels_compile_for_a_real_gpu(tmp_path):
    pytest.importorskip("triton")
    settings = {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", COMPILE], env=os.environ | settings, check=True)
