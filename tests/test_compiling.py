import runpy
import shutil

import numba
import pytest

KERNEL = """
import numba
from skprocrustes._utils.compiling import jit, tolerant_caches

def double(x):
    return 2 * x

def triple(x):
    return 3 * x

ours = jit(double)
with tolerant_caches():
    theirs = numba.njit(triple, cache=True)
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Define the kernels anew, as another run of a program would."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "kernel.py").write_text(KERNEL)
    return lambda name: runpy.run_path(str(tmp_path / "kernel.py"), run_name=__name__)[name]


def zero_the_middle(data):
    return data[:500] + bytes(200) + data[700:]


@pytest.mark.parametrize(
    ("name", "pattern", "damage"),
    [
        ("ours", "*.nbi", lambda data: b""),
        ("ours", "*.nbc", lambda data: data[:100]),
        ("ours", "*.nbc", zero_the_middle),
        ("theirs", "*.nbi", lambda data: data[::-1]),
    ],
)
def test_a_damaged_cache_is_compiled_again_and_mended(load, tmp_path, name, pattern, damage):
    expected = load(name)(4)
    [file] = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    for n_hits in 0, 1:
        kernel = load(name)
        assert kernel(4) == expected
        assert len(kernel.stats.cache_hits) == n_hits


def test_a_cache_that_can_no_longer_be_written_is_no_error(load, tmp_path):
    kernel = load("ours")
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").touch()
    assert kernel(4) == 8
