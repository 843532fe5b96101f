"""How evenly each metric spreads the neighbours."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from .._core.maps import project
from .._utils.validation import as_list, check_integer
from ..metrics import occurrences
from ..retrieval import Ranker, make_metric
from ..search import ExactSearch
from ._axes import Display, draw_legend


class HubnessDisplay(Display):
    """How many target words are the neighbour of many source words, under each metric.

    A curve that reaches far to the right has hubs: words that are offered for everything.

    Parameters
    ----------
    occurrences : dict of ndarray
        For each metric's name, the number of neighbour lists that each target word is in.

    Attributes
    ----------
    ax_ : matplotlib Axes
        The plot.
    figure_ : matplotlib Figure
        The figure that holds it.

    Examples
    --------
    >>> from skprocrustes.plot import HubnessDisplay
    >>> display = HubnessDisplay(occurrences={"cosine": [0, 0, 1, 7], "csls": [1, 2, 2, 3]})
    >>> len(display.plot().ax_.lines)
    2
    """

    def __init__(self, *, occurrences: Mapping[str, Any]) -> None:
        self.occurrences = occurrences

    @classmethod
    def from_estimator(
        cls,
        inducer: Any,
        *,
        metrics: Sequence[Any] = ("cosine", "csls", "inverted_softmax"),
        n_neighbors: int = 10,
        max_words: int = 20_000,
        ax: Any = None,
    ) -> Self:
        """Find the source words' neighbours under each metric, by the maps alone, and draw them.

        Parameters
        ----------
        inducer : fitted BootstrapDictionaryInducer
            What maps the two vocabularies.
        metrics : list of str or metric objects, default=("cosine", "csls", "inverted_softmax")
            What to compare.
        n_neighbors : int, default=10
            The length of each source word's list.
        max_words : int, default=20000
            Use only this many most frequent words of each language.
        ax : matplotlib Axes, optional
            Where to draw. By default, a new figure.

        Returns
        -------
        display
            The display, drawn.
        """
        check_integer(n_neighbors, "n_neighbors", 1)
        check_integer(max_words, "max_words", 1)
        made = {str(metric): make_metric(metric) for metric in as_list(metrics, "metrics")}
        spaces = inducer.space("source"), inducer.space("target")
        queries, candidates = (
            project(its_map, space.vectors[space.most_frequent(max_words)])
            for its_map, space in zip(inducer.maps_[:2], spaces, strict=True)
        )
        counts = {}
        for name, metric in made.items():
            ranker = Ranker(queries, candidates, metric, ExactSearch(inducer.n_jobs))
            counts[name] = occurrences(ranker.top_k(queries, n_neighbors)[1], len(candidates))
        return cls(occurrences=counts).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw the display.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default, a new figure.

        Returns
        -------
        self
        """
        ax = self._take_axes(ax)
        for name, counts in self.occurrences.items():
            at_least = np.bincount(counts)[::-1].cumsum()[::-1]
            ax.plot(np.arange(1, len(at_least)), at_least[1:], label=name)
        ax.set(xlabel="Neighbour lists, n", ylabel="Target words in at least n lists", yscale="log")
        draw_legend(ax)
        return self
