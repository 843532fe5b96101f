"""Whether the probabilities can be taken at their word."""

from typing import Any, Self

import numpy as np

from .._utils.validation import check_integer
from ..metrics import best_answers
from ._axes import Display, draw_legend, show_percent


class ReliabilityDisplay(Display):
    """How often the best translation is right, against the probability that it was given.

    A curve under the diagonal belongs to a model that is too sure of itself.

    Parameters
    ----------
    probability, precision, n_words : ndarray of shape (n_bins,)
        For each band of probability that has words: their mean probability, P@1 and number.
    name : str, optional
        The name in the legend.

    Attributes
    ----------
    calibration_error : float
        The gap between probability and precision, averaged over the words.
    ax_ : matplotlib Axes
        The plot.
    figure_ : matplotlib Figure
        The figure that holds it.

    Examples
    --------
    >>> from skprocrustes.plot import ReliabilityDisplay
    >>> display = ReliabilityDisplay(probability=[0.25, 1], precision=[0.25, 0.5], n_words=[3, 1])
    >>> display.plot().calibration_error
    0.125
    """

    def __init__(
        self, *, probability: Any, precision: Any, n_words: Any, name: str | None = None
    ) -> None:
        self.probability, self.precision, self.n_words = probability, precision, n_words
        gaps = abs(np.subtract(probability, precision))
        self.name, self.calibration_error = name, float(np.average(gaps, weights=n_words))

    @classmethod
    def from_estimator(
        cls,
        inducer: Any,
        X: Any,
        y: Any = None,
        *,
        n_bins: int = 10,
        name: str | None = None,
        ax: Any = None,
    ) -> Self:
        """Score an inducer on a test dictionary, and draw the curve.

        Parameters
        ----------
        inducer : fitted BootstrapDictionaryInducer
            It must have a reranker, or its scores are no probabilities.
        X, y : sequence
            The test words and their translations. Words that get no answer are left out.
        n_bins : int, default=10
            The number of equal bands of probability.
        name : str, optional
            The name in the legend.
        ax : matplotlib Axes, optional
            Where to draw. Pass another display's ``ax_`` to compare models.

        Returns
        -------
        display
            The display, drawn.
        """
        check_integer(n_bins, "n_bins", 1)
        if not getattr(inducer, "reranks_", False):
            raise ValueError("This model has no reranker, so its scores are no probabilities.")
        chances, right, _ = best_answers(inducer, X, y)
        _, bins = np.unique((n_bins * chances).astype(int).clip(0, n_bins - 1), return_inverse=True)
        sizes = np.bincount(bins)
        probability, precision = (np.bincount(bins, values) / sizes for values in (chances, right))
        return cls(probability=probability, precision=precision, n_words=sizes, name=name).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw the display. A point's area shows its number of words.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default, a new figure.

        Returns
        -------
        self
        """
        ax = self._take_axes(ax)
        ax.plot([0, 1], [0, 1], color="0.85", zorder=0)
        color = ax.plot(self.probability, self.precision, label=self.name)[0].get_color()
        areas = 10 + 400 * np.divide(self.n_words, np.sum(self.n_words))
        ax.scatter(self.probability, self.precision, areas, color=color)
        ax.set(xlim=(0, 1.02), xlabel="Probability of the best translation")
        ax.set(ylim=(0, 1.04), ylabel="P@1 of those words")
        show_percent(ax.xaxis)
        show_percent(ax.yaxis)
        draw_legend(ax)
        return self
