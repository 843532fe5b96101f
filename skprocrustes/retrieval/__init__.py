"""Metrics that rank candidates by cosine minus a penalty.

A :class:`Metric` may also offer ``penalty_bound(candidates, queries, search)``, a cheap lower
bound. For large vocabularies ``penalty`` is then called only on the candidates that could win, so
a candidate's penalty must not depend on the other candidates.
"""

from ._accuracy import first_right, precision_at, query_weights, reciprocal_rank, retrieval_ranks
from ._consistency import beats_chance, neighbourhood_overlap, split_half
from ._mutual import best_partners, mutual_pairs
from ._penalties import CSLS, METRICS, Cosine, InvertedSoftmax, Metric, MetricName, half_mean
from ._ranker import WORTH_BOUNDING, Ranker, make_metric, nearest_depth

# The other names above serve the rest of this package, and are not public.
__all__ = ["CSLS", "Cosine", "InvertedSoftmax", "Metric"]
