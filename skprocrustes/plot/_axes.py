"""What the displays share."""

import re
from typing import Any

import numpy as np

# Words and names come from users, and "$5 or $6" must not be read as a formula.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}


class Display:
    ax_: Any
    figure_: Any

    def _take_axes(self, ax: Any, n_axes: int = 1, size: tuple | None = None) -> Any:
        """Set `ax_` and `figure_`, with a new figure if `ax` is None, and return `ax_`."""
        if ax is None:
            try:
                from matplotlib import pyplot
            except ImportError as error:
                raise ImportError(
                    f"{type(self).__name__} needs matplotlib: pip install matplotlib"
                ) from error
            ax = pyplot.subplots(1, n_axes, figsize=size, layout="constrained")[1]
        axes = np.ravel(ax)
        if len(axes) != n_axes:
            raise ValueError(f"ax must hold {n_axes} matplotlib axes, got {len(axes)}.")
        self.ax_, self.figure_ = axes if n_axes > 1 else axes[0], axes[0].figure
        return self.ax_


def draw_legend(ax: Any) -> None:
    """Name the lines that have a label, even one that starts with "_" as matplotlib's own do."""
    lines = [line for line in ax.lines if not re.fullmatch(r"_child\d+", line.get_label())]
    if lines:
        legend = ax.legend(lines, ["name"] * len(lines))
        for text, line in zip(legend.get_texts(), lines, strict=True):
            text.set(text=line.get_label(), **LITERAL)


def show_percent(axis: Any) -> None:
    axis.set_major_formatter("{x:.0%}")
