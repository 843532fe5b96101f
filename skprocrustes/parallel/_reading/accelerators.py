"""Drop the marks that underline a menu's shortcut letter: &File, Enre_gistrer, ~Save, 開く(&O)."""

import re

_APPENDED = re.compile(r" ?\([&_~][A-Za-z0-9]\)")
# Not part of an entity (&amp;), a path, an address, a file name, an option or a placeholder.
_MARKED_WORD = re.compile(r"(?<![\w/\\.$%{=@])([^\W_]*)([&_~])([^\W_]+)(?![\w;/\\}=@(]|\.\w|\)\w)")


def drop_accelerators(source: str, target: str, marks: str) -> tuple[str, str]:
    """Judge the two sides together: ``file_name`` and ``R&D`` are text, and stay."""
    for mark in marks:
        if mark not in source and mark not in target:
            continue
        texts = [_without_appended(text, mark) for text in (source, target)]
        found = [_marked_word(text, mark) for text in texts]
        evident = [source, target] != texts or any(
            word and _is_evident(word, other)
            for word, other in zip(found, reversed(texts), strict=True)
        )
        if evident:
            source, target = (
                text.replace(mark, "") if word else text
                for text, word in zip(texts, found, strict=True)
            )
    return source, target


def _without_appended(text: str, mark: str) -> str:
    return _APPENDED.sub(lambda match: "" if mark in match[0] else match[0], text)


def _marked_word(text: str, mark: str) -> re.Match | None:
    """A label has one accelerator at most."""
    if text.count(mark) != 1:
        return None
    return next((word for word in _MARKED_WORD.finditer(text) if word[2] == mark), None)


def _is_evident(word: re.Match, other_side: str) -> bool:
    before, mark, after = word.groups()
    if not before and not after[0].isdigit():
        return after[0].isupper() or word[0] not in other_side
    plain = before + after
    return plain.isalpha() and (plain.istitle() or (mark == "&" and plain.islower()))
