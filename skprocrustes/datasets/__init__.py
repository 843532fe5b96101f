"""Spaces and dictionaries to try: synthetic, bundled and published."""

from ._demo import load_demo
from ._synthetic import make_aligned_spaces

__all__ = ["load_demo", "make_aligned_spaces"]
