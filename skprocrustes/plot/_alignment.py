"""Word pairs in a plane, before and after alignment."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.decomposition import PCA

from .._core.dictionaries import read_pairs
from .._core.linalg import unit_rows
from .._core.maps import project
from .._core.pairs import is_listed
from .._utils.validation import check_integer, widened
from ._axes import LITERAL, Display, draw_legend

_SIDES = ("source", "C0", "o"), ("target", "C1", "s")
_LINES: dict[str, dict] = {
    "found": {"color": "0.7"},
    "missed": {"color": "C3", "linestyle": "--"},
    "predicted, unchecked": {"color": "0.7", "linestyle": ":"},
}


class AlignmentDisplay(Display):
    """Words and their translations, before and after alignment.

    Each panel shows the first two principal components of its own unit-length vectors. A line
    joins each pair. Points that lie close prove nothing, since a prediction lies close to its word
    even if it is wrong. So the line says whether the model finds a known translation.

    Parameters
    ----------
    before, after : ndarray of shape (n_pairs, 2, 2)
        For each pair, the source word's point and the target word's.
    pairs : ndarray of shape (n_pairs, 2)
        The words.
    found : ndarray of bool of shape (n_pairs,), optional
        Whether the model's best translation of each word is right. Without it, the pairs are
        drawn as unchecked predictions.

    Attributes
    ----------
    ax_ : ndarray of two matplotlib Axes
        Before and after.
    figure_ : matplotlib Figure
        The figure that holds them.

    Examples
    --------
    >>> from skprocrustes import BootstrapDictionaryInducer
    >>> from skprocrustes.datasets import make_aligned_spaces
    >>> from skprocrustes.plot import AlignmentDisplay
    >>> data = make_aligned_spaces(200, 10, random_state=0)
    >>> inducer = BootstrapDictionaryInducer(data.source, data.target, max_iter=0)
    >>> inducer = inducer.fit(data.words, data.translations)
    >>> AlignmentDisplay.from_estimator(inducer, data.words[:8]).after.shape
    (8, 2, 2)
    """

    def __init__(
        self, *, before: np.ndarray, after: np.ndarray, pairs: np.ndarray, found: Any = None
    ) -> None:
        self.before, self.after, self.pairs, self.found = before, after, pairs, found

    @classmethod
    def from_estimator(
        cls, inducer: Any, X: Any, y: Any = None, *, max_pairs: int = 20, ax: Any = None
    ) -> Self:
        """Draw words with their translations.

        Parameters
        ----------
        inducer : fitted BootstrapDictionaryInducer
            What maps the words.
        X : sequence of words
            Source words. Those that a vocabulary lacks are left out.
        y : sequence, optional
            Their translations, of which each word's first is drawn. By default, the predictions.
        max_pairs : int, default=20
            Draw only the first so many words, so that they stay legible.
        ax : two matplotlib Axes, optional
            Where to draw. By default, a new figure.

        Returns
        -------
        display
            The display, drawn.
        """
        check_integer(max_pairs, "max_pairs", 2)
        spaces = inducer.space("source"), inducer.space("target")
        rows = read_pairs(X, inducer.predict(X) if y is None else y).look_up(*spaces)
        rows = known = rows[(rows >= 0).all(axis=1)]
        rows = rows[np.sort(np.unique(rows[:, 0], return_index=True)[1])][:max_pairs]
        if len(rows) < 2:
            raise ValueError(f"The vocabularies have {len(rows)} of the pairs; a plot needs two.")
        raw = [widened(space.vectors[rows[:, s]]) for s, space in enumerate(spaces)]
        if y is None and getattr(inducer, "aligned_", None) is False:
            warnings.warn(
                "The alignment failed, so most of these predictions are wrong.", stacklevel=2
            )
        words = rows[:, 0] if spaces[0].has_spelling else spaces[0].words[rows[:, 0]]
        best = spaces[1].lookup(inducer.predict(words), exact=True)
        return cls(
            found=None if y is None else is_listed(rows[:, 0], best[:, None], known)[:, 0],
            before=_flatten([unit_rows(vectors) for vectors in raw]),
            after=_flatten(list(map(project, inducer.maps_, raw))),
            pairs=np.column_stack([space.words[rows[:, s]] for s, space in enumerate(spaces)]),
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
        kinds: dict[str, Any] = {"predicted, unchecked": slice(None)}
        if self.found is not None:
            kinds = {"found": np.asarray(self.found), "missed": ~np.asarray(self.found)}
        panels = {"Before alignment": self.before, "After alignment": self.after}
        for axes, (title, points) in zip(
            self._take_axes(ax, 2, (11, 5)), panels.items(), strict=True
        ):
            for label, chosen in kinds.items():
                lines = axes.plot(*points[chosen].T, linewidth=0.8, **_LINES[label])
                for line in lines[:1]:
                    line.set_label(label)
            for s, (side, color, marker) in enumerate(_SIDES):
                axes.plot(*points[:, s].T, marker, color=color, markersize=4, label=side)
            axes.set(title=title, xticks=[], yticks=[])
            axes.margins(0.15)
            _label(axes, points, self.pairs)
        draw_legend(self.ax_[0])
        return self


def _flatten(sides: list[np.ndarray]) -> np.ndarray:
    width = max(2, *(side.shape[1] for side in sides))
    points = np.stack([np.pad(side, ((0, 0), (0, width - side.shape[1]))) for side in sides], 1)
    plane = PCA(2, svd_solver="full").set_output(transform="default")
    return plane.fit_transform(points.reshape(-1, width)).reshape(-1, 2, 2)


def _label(ax: Any, points: np.ndarray, pairs: np.ndarray) -> None:
    """Write each word beside its point, on the side where it covers the least."""
    from matplotlib.transforms import Bbox

    ax.autoscale_view()
    taken = [
        Bbox([xy - (1, 3), xy + (1, 3)]) for xy in ax.transData.transform(points.reshape(-1, 2))
    ]
    places = [
        {"position": (4 * across, up), "ha": "left" if across > 0 else "right"}
        for up in (0, 7, -7, 14, -14)
        for across in (1, -1)
    ]
    for (pair, side), word in np.ndenumerate(pairs):
        text = ax.annotate(str(word), points[pair, side], (0, 0), textcoords="offset points")
        text.set(color=_SIDES[side][1], fontsize=9, va="center", in_layout=False, **LITERAL)
        boxes = []
        for place in places:
            text.set(**place)
            boxes.append(text.get_window_extent().padded(3, 0))
        best = int(np.argmin([box.count_overlaps(taken) for box in boxes]))
        text.set(**places[best])
        taken.append(boxes[best])
