"""What is gained by keeping only the surest translations."""

from typing import Any, Self

import numpy as np

from ..metrics import best_answers
from ._axes import Display, draw_legend, show_percent


class PrecisionCoverageDisplay(Display):
    """P@1 among the words whose best translation reaches a score, against their share.

    Parameters
    ----------
    coverage, precision, thresholds : ndarray of shape (n_thresholds,)
        For each score, from the highest: the share of all test words that reach it, and the P@1
        of those. Under a reranker, a threshold is a ``min_confidence``.
    name : str, optional
        The name in the legend.

    Attributes
    ----------
    ax_ : matplotlib Axes
        The plot.
    figure_ : matplotlib Figure
        The figure that holds it.

    Examples
    --------
    >>> from skprocrustes import EmbeddingSpace
    >>> from skprocrustes.metrics import AlignedSpaces
    >>> from skprocrustes.plot import PrecisionCoverageDisplay
    >>> en = EmbeddingSpace([[1, 0], [1, 0.9]], ["dog", "cat"])
    >>> fr = EmbeddingSpace([[1, 0], [0, 1]], ["chien", "chat"])
    >>> model = AlignedSpaces(en, fr, metric="cosine")
    >>> PrecisionCoverageDisplay.from_estimator(model, ["dog", "cat"], ["chien", "chat"]).precision
    array([1. , 0.5])
    """

    def __init__(
        self, *, coverage: Any, precision: Any, thresholds: Any, name: str | None = None
    ) -> None:
        self.coverage, self.precision, self.thresholds = coverage, precision, thresholds
        self.name = name

    @classmethod
    def from_estimator(
        cls, model: Any, X: Any, y: Any, *, name: str | None = None, ax: Any = None
    ) -> Self:
        """Score a model on a test dictionary, and draw the curve.

        Parameters
        ----------
        model : fitted BootstrapDictionaryInducer or AlignedSpaces
            What translates.
        X, y : sequence
            The test words and their translations. An unknown word gets no answer, so the curve
            then ends before 100%.
        name : str, optional
            The name in the legend.
        ax : matplotlib Axes, optional
            Where to draw. Pass another display's ``ax_`` to compare models.

        Returns
        -------
        display
            The display, drawn.
        """
        scores, right, n_words = best_answers(model, X, y)
        # No threshold can separate equal scores, so they make one point.
        negated, level = np.unique(-scores, return_inverse=True)
        n_kept = np.bincount(level).cumsum()
        return cls(
            coverage=n_kept / n_words,
            precision=np.bincount(level, right).cumsum() / n_kept,
            thresholds=-negated,
            name=name,
        ).plot(ax)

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
        ax.plot(self.coverage, self.precision, marker=".", markevery=[-1], label=self.name)
        ax.set(xlim=(0, 1.02), xlabel="Coverage: words answered, surest first")
        ax.set(ylim=(0, 1.04), ylabel="P@1 of those words")
        show_percent(ax.xaxis)
        show_percent(ax.yaxis)
        draw_legend(ax)
        return self
