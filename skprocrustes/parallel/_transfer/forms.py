"""Number the forms that the translations of a batch may hold."""

import numpy as np

from ..._core.tokens import fold
from .ngrams import UNKNOWN
from .writing import capitalize


class Forms:
    """The model's target forms, then the same with a capital, then those that a batch adds."""

    def __init__(self, forms: list[str], numbers: dict[str, int], word_of: np.ndarray) -> None:
        self._forms, self._numbers, self._word_of = forms, numbers, word_of
        self._added: dict[str, int] = {}
        self._list: list[str] = []

    def number(self, form: str) -> int:
        if form not in self._added:
            self._added[form] = 2 * len(self._forms) + len(self._list)
            self._list.append(form)
        return self._added[form]

    def __getitem__(self, number: int) -> str:
        kind, at = divmod(number, len(self._forms)) if self._forms else (2, 0)
        if kind > 1:
            return self._list[number - 2 * len(self._forms)]
        return capitalize((self._forms[at],))[0] if kind else self._forms[at]

    def words(self) -> np.ndarray:
        """Each form's number in the n-gram model."""
        added = np.array([self._numbers.get(fold(form), UNKNOWN) for form in self._list], np.int32)
        return np.concatenate([self._word_of, self._word_of, added])
