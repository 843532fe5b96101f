"""Spaces and dictionaries to try: synthetic, bundled and published."""

from ._synthetic import make_aligned_spaces

__all__ = ["make_aligned_spaces"]
