"""Top-k inner-product search, through which all neighbour work goes."""

from ._approximate import NNDescentSearch
from ._base import BaseSearch
from ._carried import Carried, carry, top_k_among, top_k_both
from ._cluster import ClusterSearch
from ._exact import ExactSearch
from ._keys import best_listed
from ._protocol import SEARCHES, Search, SearchName, full_search

__all__ = ["ClusterSearch", "ExactSearch", "NNDescentSearch", "Search"]
