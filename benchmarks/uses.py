"""Benchmark the uses beyond dictionaries, and the speed of the aligners."""

import common  # isort: skip

import argparse
from pathlib import Path

from uses_change import change
from uses_migrate import migrate
from uses_models import half_moved, models, no_pairs
from uses_shapes import against_r, missing_landmarks
from uses_speed import fit_speed, shapes, wide
from uses_text import text

STORES = models, half_moved, no_pairs, migrate
SHAPES = against_r, missing_landmarks, shapes, wide
PARTS = {part.__name__: part for part in (text, *STORES, change, *SHAPES, fit_speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds trained/, pretrained/ and parallel/")
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"any of {list(PARTS)}")
    parser.add_argument("--cache", type=Path, help="where to keep vectors that are slow to compute")
    parser.add_argument("--catalogues", type=Path, help="the folder of the French .mo files")
    parser.add_argument("--mini-vec2vec", type=Path, help="a checkout of guy-dar/mini-vec2vec")
    parser.add_argument("--rscript", default="Rscript", help="that of an R with the package shapes")
    arguments = parser.parse_intermixed_args()
    needs = {"text": "catalogues", "change": "cache"} | {p.__name__: "cache" for p in STORES}
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"the parts are {list(PARTS)}")
        if part in needs and getattr(arguments, needs[part]) is None:
            parser.error(f"{part} needs --{needs[part]}")
    common.load_kernels()
    for part in arguments.parts:
        print(f"\n== {part}", flush=True)
        PARTS[part](arguments)
