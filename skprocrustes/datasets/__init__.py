"""Spaces and dictionaries to try: synthetic, bundled and published."""

from ._demo import load_demo
from ._published import fetch_fasttext, fetch_muse_dictionary
from ._synthetic import make_aligned_spaces

__all__ = ["fetch_fasttext", "fetch_muse_dictionary", "load_demo", "make_aligned_spaces"]
