"""Keep the training pairs, so that a sentence that was translated comes back as it was."""

from collections import Counter
from collections.abc import Iterable, Iterator

from .._reading.literals import printf_arguments
from .._reading.masked import Masked


def remember(source: Masked, target: Masked) -> tuple[dict[str, str], dict[str, str]]:
    """Return the pairs as they were given, and masked those that would look different."""
    pairs = zip(source.written, target.written, strict=True)
    return _commonest(pair for pair in pairs if _is_usable(*pair)), _commonest(
        _masked(source, target)
    )


def _masked(source: Masked, target: Masked) -> Iterator[tuple[str, str]]:
    for row, pair in enumerate(zip(source.texts, target.texts, strict=True)):
        literals = source.literals.get(row)
        is_new = literals or pair != (source.written[row], target.written[row])
        if is_new and all(pair) and literals == target.literals.get(row):
            yield pair


def _is_usable(source: str, target: str) -> bool:
    """A translation whose arguments differ would crash a program, or lose a part of its message."""
    if "%" in source + target and printf_arguments(source) != printf_arguments(target):
        return False
    return bool(source.strip() and target.strip())


def _commonest(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Of translations that are equally common, the first."""
    chosen: dict[str, str] = {}
    rivals: dict[str, Counter] = {}
    for source, target in pairs:
        if source in chosen:
            rivals.setdefault(source, Counter([chosen[source]]))[target] += 1
        else:
            chosen[source] = target
    chosen.update((source, counts.most_common(1)[0][0]) for source, counts in rivals.items())
    return chosen
