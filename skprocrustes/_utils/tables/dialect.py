"""Tell from a table's first lines what separates its cells, and whether it has comments."""

import re
from collections.abc import Callable
from itertools import pairwise

from ..validation import brief
from .cells import QUOTED_OR_TOKEN

_DECIMAL_COMMA_SCORE = re.compile(r" -?\d++,\d++$")
_CSV_QUOTED = re.compile(r'(?<![^\n,;])"(?:[^"\t]++|"")*+(?:"(?![^\r\n,;])|\Z)')
_COMMENT = re.compile(r"#++ ++[^\t,;]")  # unlike a hashtag, or the word "#"
_LETTER = re.compile(r"[^\W\d_]")


def find_delimiter(lines: list[str], choices: str) -> str:
    """Take the delimiter that most lines have. Spaces come last, since phrases hold them too."""
    if len(choices) == 1:
        return choices
    lines = [line for line in lines if not _COMMENT.match(line)] or lines
    unquoted = _CSV_QUOTED.sub("x", "".join(lines)).split("\n")
    filled = [_DECIMAL_COMMA_SCORE.sub("", line.strip(" \r")) for line in unquoted if line.strip()]
    n_lines_with = {mark: sum(mark in line for line in filled) for mark in choices.strip(" ")}
    best = max(n_lines_with, key=n_lines_with.__getitem__)
    if " " not in choices:
        return best
    spaced = [line for line in filled if " " in line and best not in line]
    titled = bool("".join(lines[:1]).strip()) and not "".join(lines[1:2]).strip()
    is_two_tokens = (len(QUOTED_OR_TOKEN.findall(line)) == 2 for line in filled)
    if best == "\t" and spaced[titled:] and all(is_two_tokens):
        return " "  # typed pairs of single words, now with a tab and now with a space
    return best if n_lines_with[best] >= max(len(spaced), 1) else " "


def comment_test(
    lines: list[str], delimiter: str, comments: bool | None, notes: list[str]
) -> Callable[[str], bool]:
    """Return what says whether a line that starts with "#" is a comment.

    "# of items<tab>nombre" may be a pair, so such a line is one only beside a sure comment.
    """
    if comments is not None:
        return lambda line: comments

    def is_sure(line: str) -> bool:
        if delimiter == " ":
            return len(line.split()) == 1 or bool(_COMMENT.match(line) and _LETTER.search(line))
        return sum(bool(cell.strip(" \r\n")) for cell in line.split(delimiter)) < 2

    is_above_csv = delimiter != "\t" and _COMMENT.match("".join(lines[:1]))
    has_comments = bool(is_above_csv) or any(
        is_sure(line) or (_COMMENT.match(line) and below.isspace())
        for line, below in pairwise([*lines, ""])
        if line.startswith("#")
    )
    noted = False

    def is_comment(line: str) -> bool:
        nonlocal noted
        if is_sure(line) or delimiter == " " or not _COMMENT.match(line):
            return is_sure(line)
        if not (has_comments or noted):
            noted = True
            notes.append(
                f"read lines such as {brief(line)} as words. Pass comments=True if they are "
                "comments, or comments=False if they are not."
            )
        return has_comments

    return is_comment
