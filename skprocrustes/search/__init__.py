"""Top-k inner-product search, through which all neighbour work goes."""

from ._approximate import NNDescentSearch
from ._cluster import ClusterSearch
from ._exact import ExactSearch
from ._keys import best_listed

__all__ = ["ClusterSearch", "ExactSearch", "NNDescentSearch"]
