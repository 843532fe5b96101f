"""Find known titles in a sentence."""

from collections.abc import Iterable, Iterator

from ..._core.tokens import fold, is_capital

Words = tuple[str, ...]


class TitleFinder:
    """A title counts only where it has its capital."""

    def __init__(self, titles: Iterable[Words]) -> None:
        self._titles = set(titles)
        self._sizes: dict[str, set[int]] = {}  # by first word
        for title in self._titles:
            self._sizes.setdefault(title[0], set()).add(len(title))

    def find(self, forms: list[str]) -> Iterator[tuple[int, int]]:
        """Yield the start and stop of the longest titles, from left to right."""
        reach = 0
        for start, form in enumerate(forms if self._titles else ()):
            if start < reach or not is_capital(form):
                continue
            for size in sorted(self._sizes.get(fold(form), ()), reverse=True):
                stop = start + size
                # A sentence's first capital proves nothing if the phrase runs on.
                runs_on = start == 0 and "".join(forms[stop : stop + 1]).strip().islower()
                is_title = (
                    stop <= len(forms) and tuple(map(fold, forms[start:stop])) in self._titles
                )
                if is_title and not runs_on:
                    yield start, (reach := stop)
                    break
