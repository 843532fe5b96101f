"""How well spaces can be aligned, against how well they were."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from ..metrics import evaluate, procrustes_fit
from ._axes import LITERAL, Display, draw_legend, show_percent


class ProcrustesFitDisplay(Display):
    """The Procrustes fit beside the P@1 of several models, as in the paper's Figure 3.

    The fit is that of an orthogonal map which has seen the test dictionary; see
    :func:`~skprocrustes.metrics.procrustes_fit`. Both leave out words that are not covered.

    Parameters
    ----------
    names : list of str
        The models, which are usually language pairs.
    fit, precision : array-like of shape (n_models,)
        Each one's Procrustes fit and P@1.

    Attributes
    ----------
    ax_ : matplotlib Axes
        The plot.
    figure_ : matplotlib Figure
        The figure that holds it.

    Examples
    --------
    >>> from skprocrustes.plot import ProcrustesFitDisplay
    >>> display = ProcrustesFitDisplay(names=["a", "b"], fit=[0.9, 0.8], precision=[0.8, 0.3])
    >>> display.plot().ax_.get_ylabel()
    'P@1'
    """

    def __init__(self, *, names: list, fit: Any, precision: Any) -> None:
        self.names, self.fit, self.precision = names, fit, precision

    @classmethod
    def from_estimators(
        cls, models: Mapping[str, Any], tests: Mapping[str, tuple], *, ax: Any = None
    ) -> Self:
        """Score and draw several models.

        Parameters
        ----------
        models : dict
            Fitted inducers, by name.
        tests : dict
            Under the same names, each one's test dictionary as ``(words, translations)``.
        ax : matplotlib Axes, optional
            Where to draw. By default, a new figure.

        Returns
        -------
        display
            The display, drawn.
        """
        if not (isinstance(models, Mapping) and isinstance(tests, Mapping) and models):
            raise ValueError("models and tests must be dicts by name, with at least one model.")
        if missing := [name for name in models if name not in tests]:
            raise ValueError(f"tests has no dictionary for the model {missing[0]!r}.")
        fit, precision = [], []
        for name, model in models.items():
            fit.append(procrustes_fit(model.space("source"), model.space("target"), *tests[name]))
            precision.append(evaluate(model, *tests[name], k=[1], unknown="ignore").precision[1])
        return cls(names=list(models), fit=np.array(fit), precision=np.array(precision)).plot(ax)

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
        ax, places = self._take_axes(ax), np.arange(len(self.names))
        ax.vlines(places, self.precision, self.fit, color="0.85")
        ax.plot(places, self.fit, "o", fillstyle="none", markersize=9, label="Procrustes fit")
        ax.plot(places, self.precision, "x", markersize=9, label="Model")
        ax.set_xticks(places, list(map(str, self.names)), **LITERAL)
        ax.set(xlim=(-0.5, len(places) - 0.5), ylim=(0, 1.04), ylabel="P@1")
        show_percent(ax.yaxis)
        draw_legend(ax)
        return self
