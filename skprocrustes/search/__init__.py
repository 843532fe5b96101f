"""Top-k inner-product search, through which all neighbour work goes."""

from ._exact import ExactSearch

__all__ = ["ExactSearch"]
