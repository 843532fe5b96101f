"""Write a file, or several, whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

_NEW_FILE = os.O_RDWR | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_NAME_KEPT = 40  # characters of the target's name in its draft's, which must fit in 255 bytes
_DISK_FAULTS = errno.ENOSPC, errno.EFBIG  # these come without the name of a file

_finished: ContextVar[dict[Path, Path] | None] = ContextVar("finished", default=None)


@contextmanager
def atomic_write(path: str | os.PathLike, mode: str = "wb", **options: Any) -> Iterator[IO[Any]]:
    """Open a file that takes the place of ``path`` only if the block ends without an error.

    ``mode`` and ``options`` are those of ``open``. Links are followed and permissions kept.
    """
    path = Path(path).expanduser()
    if path.exists() and not path.is_file():  # a pipe or device must not be replaced
        with open(path, mode, **options) as file:
            yield file
        return
    target = path.resolve()
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = _hidden_beside(target)
    with all_or_none() as drafts:
        try:
            # Opened by number, so that gzip does not record the draft's name.
            with open(os.open(draft, _NEW_FILE, 0o666), mode, **options) as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            drafts[draft] = target
        except OSError as error:
            if error.errno in _DISK_FAULTS or error.filename in (draft, str(draft)):
                raise OSError(error.errno, error.strerror, str(path)) from None
            raise
        finally:
            if draft not in drafts and draft.exists():
                draft.unlink()


@contextmanager
def all_or_none() -> Iterator[dict[Path, Path]]:
    """Hold back every `atomic_write` of this block, and replace the files together at its end.

    Yields the finished drafts, each with the file that it is to replace.
    """
    if (drafts := _finished.get()) is not None:
        yield drafts
        return
    drafts = {}
    token = _finished.set(drafts)
    try:
        yield drafts
        _replace(list(drafts.items()))
    finally:
        _finished.reset(token)
        for draft in drafts:
            draft.unlink(missing_ok=True)


def _replace(moves: list[tuple[Path, Path]]) -> None:
    """Rename the first draft and then the rest, and undo the first if the rest fail."""
    if len(moves) < 2:
        for draft, target in moves:
            os.replace(draft, target)
        return
    draft, target = moves[0]
    old, existed = _hidden_beside(target), target.exists()
    try:
        if existed:
            _second_name(target, old)
        os.replace(draft, target)
        _replace(moves[1:])
    except BaseException:
        if not draft.exists() and moves[-1][0].exists():
            if existed:
                os.replace(old, target)  # should this fail too, the old file is at least kept
            else:
                target.unlink()
        old.unlink(missing_ok=True)
        raise
    old.unlink(missing_ok=True)


def _second_name(path: Path, name: Path) -> None:
    try:
        os.link(path, name)
    except OSError:  # the file system has no hard links
        shutil.copy2(path, name)


def _hidden_beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:_NAME_KEPT]}.{uuid4().hex[:12]}.part")
