"""Cut the vectors behind ``load_demo`` from full-size ones.

Usage: python tools/cut_demo.py FOLDER

FOLDER holds en.npz, fr.npz and es.npz, each with ``words`` and ``vectors``, most frequent first.
"""

import sys
from pathlib import Path

import numpy as np

N_WORDS = 8000  # as many as fit in 5 MB
DATA = Path(__file__).parents[1] / "skprocrustes" / "datasets" / "data"


def cut(source: Path, destination: Path) -> None:
    with np.load(source) as full:
        words, vectors = full["words"][:N_WORDS], full["vectors"][:N_WORDS].astype(np.float32)
    scales = np.abs(vectors).max(axis=1, keepdims=True) / 127
    codes = np.rint(vectors / scales).astype(np.int8)
    np.savez_compressed(destination, words=words, codes=codes, scales=scales)


if __name__ == "__main__":
    for language in ("en", "fr", "es"):
        cut(Path(sys.argv[1]) / f"{language}.npz", DATA / f"{language}.npz")
