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


def test_few_pairs_survive_the_screen(path, monkeypatch):
    Q, C = np.random.default_rng(0).normal(size=(2, 2000, 40)).astype("f4")
    counts, survivors = [], path.screen.survivors

    def count(*arguments):
        pairs = survivors(*arguments)
        counts.append(len(pairs))
        return pairs

    monkeypatch.setattr(path.screen, "survivors", count)
    assert_equal(
        ExactSearch(device="cuda").top_k(Q[:100], C, 3), ExactSearch().top_k(Q[:100], C, 3)
    )
    assert 300 <= sum(counts) < 500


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
