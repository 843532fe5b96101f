"""One large search, spread over joblib's workers."""

from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from ._base import BaseSearch, Neighbours, Request
from ._blocks import cut
from ._exact import ExactSearch
from ._keys import NO_NEIGHBOUR, encode, index_of, score_of

BLOCKS_PER_WORKER = 4  # so that a slow or lost worker holds little up


class ClusterSearch(BaseSearch):
    """Run the blocks of an exact search as joblib tasks, with :class:`ExactSearch`'s results.

    Inside :func:`skprocrustes.cluster.on_cluster` the tasks go to a Dask cluster.

    Parameters
    ----------
    n_jobs : int, default=-1
        The number of joblib workers; -1 is all of them.
    device : str, default="cpu"
        What each worker searches on.
    min_pairs : int, default=1_000_000_000
        A search of fewer pairs than this stays in the calling process.

    Examples
    --------
    >>> from skprocrustes import BootstrapDictionaryInducer
    >>> from skprocrustes.search import ClusterSearch
    >>> inducer = BootstrapDictionaryInducer(search=ClusterSearch())
    """

    def __init__(
        self, n_jobs: int | None = -1, device: str = "cpu", min_pairs: int = 10**9
    ) -> None:
        self.n_jobs = n_jobs
        self.device = device
        self.min_pairs = min_pairs

    def _search(self, request: Request) -> tuple[Neighbours, Neighbours]:
        search, n_queries = ExactSearch(device=self.device), len(request.queries)
        if n_queries * len(request.candidates) < max(self.min_pairs, 1):
            return search._search(request)
        blocks = cut(n_queries, n_queries, BLOCKS_PER_WORKER * effective_n_jobs(self.n_jobs))
        shared = request._replace(prepared=None)
        answers = Parallel(self.n_jobs, return_as="generator")(
            delayed(_search_block)(search, shared, rows) for rows in blocks
        )
        k = min(request.k, n_queries) * request.both
        forward, backward = [], np.full((len(request.candidates), k), NO_NEIGHBOUR)
        for ahead, behind in answers:
            forward.append(ahead)
            backward = np.sort(np.hstack([backward, behind]), axis=1)[:, ::-1][:, :k]
        keys = np.vstack(forward)
        return (score_of(keys), index_of(keys)), (score_of(backward), index_of(backward))


def _search_block(search: ExactSearch, request: Request, rows: slice) -> tuple[Any, Any]:
    block = request._replace(
        queries=request.queries[rows],
        penalty=request.penalty.copy(),  # joblib hands large arrays over read-only
        query_penalty=request.query_penalty[rows].copy(),
    )
    ahead, (scores, indices) = search._search(block)
    return encode(*ahead), encode(scores, indices + rows.start)
