"""Align embedding spaces and induce bilingual dictionaries."""

from ._space import EmbeddingSpace

__version__ = "0.1.0"

__all__ = ["EmbeddingSpace"]
