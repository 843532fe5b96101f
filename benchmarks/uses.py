"""Benchmark the uses beyond dictionaries, and the speed of the aligners."""

import common  # isort: skip

import argparse
from pathlib import Path

from uses_change import change
from uses_models import models, no_pairs
from uses_speed import fit_speed, shapes, wide
from uses_text import text

PARTS = {part.__name__: part for part in (text, models, no_pairs, change, shapes, wide, fit_speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds trained/, pretrained/ and parallel/")
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"any of {list(PARTS)}")
    parser.add_argument("--cache", type=Path, help="where to keep vectors that are slow to compute")
    parser.add_argument("--catalogues", type=Path, help="the folder of the French .mo files")
    arguments = parser.parse_intermixed_args()
    needs = {"text": "catalogues", **dict.fromkeys(["models", "no_pairs", "change"], "cache")}
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"the parts are {list(PARTS)}")
        if part in needs and getattr(arguments, needs[part]) is None:
            parser.error(f"{part} needs --{needs[part]}")
    common.load_kernels()
    for part in arguments.parts:
        print(f"\n== {part}", flush=True)
        PARTS[part](arguments)
