import os
import stat

import pytest

from skprocrustes._utils.atomic import all_or_none, atomic_write

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and pipes")


def test_old_file_is_whole_until_the_end(saved):
    path = saved("old")
    with atomic_write(path, "w", encoding="utf-8") as file:
        file.write("new")
        file.flush()
        assert path.read_text() == "old"
    assert [file.read_text() for file in path.parent.iterdir()] == ["new"]


def test_interrupt_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "new") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError) as caught, atomic_write(tmp_path / "no" / "file"):
        pass
    assert caught.value.filename == str(tmp_path / "no" / "file")


@posix_only
def test_link_and_permissions_are_kept(saved, tmp_path):
    path, link = saved("old"), tmp_path / "link"
    path.chmod(0o600)
    link.symlink_to(path)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink() and path.read_text() == "new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@posix_only
def test_pipe_is_written_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with atomic_write(tmp_path / "pipe") as file:
            file.write(b"new")
        assert reader.read() == b"new"


def write_both(first, second):
    for path in first, second:
        with atomic_write(path) as file:
            file.write(b"new")


def test_files_written_together_wait_for_each_other(saved, tmp_path):
    first = saved("old")
    with pytest.raises(KeyboardInterrupt), all_or_none():
        write_both(first, tmp_path / "second")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    with all_or_none():
        write_both(first, tmp_path / "second")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new", "new"]


@pytest.mark.parametrize("existed", [False, True])
def test_the_first_file_is_put_back_if_the_second_cannot_be_replaced(saved, tmp_path, existed):
    first = saved("old") if existed else tmp_path / "first"
    with pytest.raises(OSError), all_or_none():
        write_both(first, tmp_path / "second")
        (tmp_path / "second").mkdir()
    assert [file.read_text() for file in tmp_path.iterdir() if file.is_file()] == ["old"] * existed
