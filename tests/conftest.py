import os
from pathlib import Path

import pytest

from skprocrustes.datasets import load_demo, make_aligned_spaces
from skprocrustes.io import read_dictionary, read_embeddings

DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_addoption(parser):
    parser.addoption("--pynndescent", action="store_true", help="compile it, which takes minutes")


def pytest_configure():
    os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.fixture(scope="session", autouse=True)
def scratch_cache(tmp_path_factory):
    """Keep encoded vocabularies out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCIKIT_LEARN_DATA", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def toy():
    """Three small synthetic spaces, which any method aligns."""
    return make_aligned_spaces(600, 24, n_spaces=3, noise=0.2, random_state=0)


@pytest.fixture(scope="session")
def demo():
    return load_demo()


@pytest.fixture(scope="session")
def real():
    """Load a real space by language, or a list by its name, such as "fr.train"."""
    if not DATA.exists():
        pytest.skip("needs the real vectors and gold lists, which do not ship")

    def load(name, folder="trained"):
        if "." in name:
            return read_dictionary(DATA / folder / f"en-{name}.txt")
        return read_embeddings(DATA / folder / f"{name}.npz")

    return load
