"""How self-learning went."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..induction import check_supports
from ._axes import Display, draw_legend


class HistoryDisplay(Display):
    """The dictionary's size and the criterion in each epoch, as in the paper's Figure 2.

    Epoch 0 is the first fit. A ring marks the best epoch, which is the one kept.

    Parameters
    ----------
    dictionary_size, criterion : ndarray of shape (n_epochs + 1,)
        As in the inducer's ``history_``.
    last_joint_epoch : int, optional
        Where MGPA+ drops its support languages, which a dotted line marks.
    name : str, optional
        The name in the legend.

    Attributes
    ----------
    ax_ : ndarray of two matplotlib Axes
        The size and the criterion.
    figure_ : matplotlib Figure
        The figure that holds them.

    Examples
    --------
    >>> from skprocrustes.plot import HistoryDisplay
    >>> display = HistoryDisplay(dictionary_size=[25, 900, 1400], criterion=[0.4, 0.6, 0.7]).plot()
    >>> display.ax_[0].get_xlabel()
    'Epoch'
    """

    def __init__(
        self,
        *,
        dictionary_size: Any,
        criterion: Any,
        last_joint_epoch: int | None = None,
        name: str | None = None,
    ) -> None:
        self.dictionary_size, self.criterion = dictionary_size, criterion
        self.last_joint_epoch, self.name = last_joint_epoch, name

    @classmethod
    def from_estimator(cls, inducer: Any, *, name: str | None = None, ax: Any = None) -> Self:
        """Draw an inducer's history.

        Parameters
        ----------
        inducer : fitted BootstrapDictionaryInducer
            Whose ``history_`` to draw.
        name : str, optional
            The name in the legend.
        ax : two matplotlib Axes, optional
            Where to draw. Pass another display's ``ax_`` to compare fits.

        Returns
        -------
        display
            The display, drawn.
        """
        check_is_fitted(inducer, "history_")
        history = inducer.history_
        if np.isnan(history["criterion"]).all():
            raise ValueError("An inducer without spaces runs no epochs, so it has no history.")
        joint = max((item.joint_epochs for item in check_supports(inducer.support)), default=0)
        return cls(
            dictionary_size=history["dictionary_size"],
            criterion=history["criterion"],
            last_joint_epoch=joint if 0 < joint < inducer.n_iter_ else None,
            name=name,
        ).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw the display.

        Parameters
        ----------
        ax : two matplotlib Axes, optional
            Where to draw. By default, a new figure.

        Returns
        -------
        self
        """
        panels = {
            "Dictionary size": self.dictionary_size,
            "Criterion (mean cosine)": self.criterion,
        }
        best = np.argmax(self.criterion)
        for axes, (label, values) in zip(
            self._take_axes(ax, 2, (10, 4)), panels.items(), strict=True
        ):
            color = axes.plot(values, marker=".", label=self.name)[0].get_color()
            axes.scatter(best, values[best], 90, facecolors="none", edgecolors=color)
            if self.last_joint_epoch is not None:
                axes.axvline(self.last_joint_epoch + 0.5, color=color, linestyle=":")
            axes.set(xlabel="Epoch", ylabel=label)
            axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        draw_legend(self.ax_[0])
        return self
