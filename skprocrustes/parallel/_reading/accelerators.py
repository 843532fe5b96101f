"""Drop the marks that underline a menu's shortcut letter: &File, Enre_gistrer, ~Save, 開く(&O)."""

import re
from collections.abc import Container

from ..._core.tokens import is_unsegmented

_APPENDED = re.compile(r" ?\([&_~][A-Za-z0-9]\)")
# Not part of an entity (&amp;), a path, an address, a file name, an option or a placeholder.
_MARKED_WORD = re.compile(r"(?<![\w/\\.$%{=@])([^\W_]*)([&_~])([^\W_]+)(?![\w;/\\}=@(]|\.\w|\)\w)")
_MARKABLE = re.compile(r"(?<!%)[^\W\d_]")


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


def take_accelerator(text: str, words: Container[str]) -> tuple[str, str]:
    """Return a label without its mark, and the mark with its letter, which is empty if none.

    With no translation to go by, ``words`` that are known tell ``co_lor`` from ``file_name``.
    """
    if appended := _APPENDED.search(text):
        return text.replace(appended[0], "", 1), appended[0][-3:-1]
    for mark in "&_~":
        if word := _marked_word(text, mark):
            before, after = word[1].lower(), word[3].lower()
            are_words = min(len(before), len(after)) > 2 and before in words and after in words
            is_word = before + after in words and not word[0].isupper() and not are_words
            if is_word or (_is_evident(word, "") and not are_words):
                return text.replace(mark, ""), mark + word[3][0]
    return text, ""


def put_accelerator(text: str, accelerator: str) -> str:
    """Mark the same letter if a masked label has it, and else its first."""
    mark, letter = accelerator[0], accelerator[1]
    places = [found.start() for found in _MARKABLE.finditer(text)]
    if not places or is_unsegmented(text):  # its own letters are not on the keyboard
        end = len(text.rstrip(".…:： "))
        return f"{text[:end]}({mark}{letter.upper()}){text[end:]}"
    at = min(
        places,
        key=lambda at: (
            text[at].lower() != letter.lower(),
            not text[at].isascii(),
            text[at - 1 : at].isalpha(),
        ),
    )
    return text[:at] + mark + text[at:]
