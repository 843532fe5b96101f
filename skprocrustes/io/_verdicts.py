"""Separate the rows of a dictionary that a reviewer accepted from those that were rejected."""

from .._utils.tables.cells import Row
from .._utils.tables.reader import Table
from .._utils.validation import brief

VERDICT = "verdict"  # the column that `skprocrustes induce --review` adds
# Reviewers add columns of their own too. These count if all that they hold is verdicts.
_OWN_NAMES = "ok", "correct", "right", "valid", "keep", "accept", "accepted", "approved", "review"
_YES = "yes y true 1 ok right correct keep accept accepted approved ✓ ✔"
_NO = "no n false 0 wrong incorrect reject rejected ✗ ✘"
_IS_RIGHT = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


def by_verdict(table: Table, notes: list[str]) -> tuple[Table, Table]:
    """Return the right rows and the wrong ones. In a table without verdicts, all are right."""
    names = [name.strip(" ?").lower() for name in table.names]
    known = (VERDICT, *_OWN_NAMES) if len(names) > 2 else ()  # a pair needs two other columns
    named = [at for at, name in enumerate(names) if name in known]
    if named:
        table = table._replace(rows=iter(rows := list(table.rows)))
    for at in sorted(named, key=lambda at: names[at] != VERDICT):
        marks = ["".join(row.cells[at : at + 1]).strip().lower() for row in rows]
        if names[at] == VERDICT or (any(marks) and set(marks) <= {"", *_IS_RIGHT}):
            _check_marks(marks, rows, table.names[at])
            if n_blank := marks.count(""):
                notes.append(f"left out {n_blank} row(s) with nothing under {table.names[at]!r}.")
            right, wrong = (
                [
                    row
                    for row, mark in zip(rows, marks, strict=True)
                    if _IS_RIGHT.get(mark) is wanted
                ]
                for wanted in (True, False)
            )
            return table._replace(rows=iter(right)), table._replace(rows=iter(wrong))
    return table, table._replace(rows=iter(()))


def _check_marks(marks: list[str], rows: list[Row], name: str) -> None:
    for mark, row in zip(marks, rows, strict=True):
        if mark and mark not in _IS_RIGHT:
            raise ValueError(
                f"line {row.line} has {brief(mark)} under {name!r}. Write yes or no, or leave it "
                "empty. A better translation goes in the target's cell, with a yes."
            )
    if not any(marks):
        raise ValueError(
            f"no row has a yes or a no under {name!r}. Review some, or delete that column to take "
            "all the pairs."
        )
