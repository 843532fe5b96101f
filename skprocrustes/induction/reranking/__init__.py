"""Reorder each word's shortlist, and put a probability on every translation."""

from ._reranker import ShortlistReranker

__all__ = ["ShortlistReranker"]
