import copy
import multiprocessing
import os
import pickle
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest

from skprocrustes import EmbeddingSpace
from skprocrustes._core import spaces
from skprocrustes._utils import threads
from skprocrustes._utils.imports import importing
from skprocrustes._utils.threads import ForkSafeLock, own_threads

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


def succeeds_in_child(job):
    child = multiprocessing.get_context("fork").Process(target=job)
    child.start()
    child.join(10)
    child.kill()
    return child.exitcode == 0


@contextmanager
def another_thread(job):
    """Run `job(pause)`, and keep it inside `pause` until the block ends."""
    paused, resume = threading.Event(), threading.Event()
    thread = threading.Thread(target=job, args=(lambda: (paused.set(), resume.wait()),))
    thread.start()
    try:
        assert paused.wait(10)
        yield
    finally:
        resume.set()
        thread.join()


def inside(context, action=lambda: None):
    with context:
        action()


def test_a_child_finds_the_lock_free_and_so_do_copies():
    lock = ForkSafeLock()
    with another_thread(lambda pause: inside(lock, pause)):
        assert succeeds_in_child(lambda: inside(lock))
        inside(copy.deepcopy(lock))
        inside(pickle.loads(pickle.dumps(lock)))
    with lock, lock:
        assert succeeds_in_child(lambda: lock.__exit__())  # the forking thread still holds it


def test_a_child_is_not_left_with_another_threads_limit_on_blas():
    def check():
        assert threads._holders == 0

    with another_thread(lambda pause: inside(own_threads(), pause)):
        assert succeeds_in_child(check)


def test_a_child_looks_up_words_while_another_thread_indexes_them(monkeypatch):
    space, fold = EmbeddingSpace(np.eye(2), ["a", "b"]), spaces.fold

    def index(pause):
        me = threading.current_thread()
        monkeypatch.setattr(
            spaces,
            "fold",
            lambda word: (threading.current_thread() is me and pause(), fold(word))[1],
        )
        space.most_frequent()

    with another_thread(index):
        assert succeeds_in_child(space.most_frequent)


def test_a_fork_waits_for_imports_compiling_and_pynndescent():
    from skprocrustes._utils.compiling import global_compiler_lock
    from skprocrustes.search._approximate import _kernels

    for lock in importing, _kernels, global_compiler_lock:
        entered, done = threading.Event(), []

        def work(entered=entered, done=done):
            entered.set()
            time.sleep(0.05)
            done.append(True)

        threading.Thread(target=inside, args=(lock, work)).start()
        entered.wait()
        assert succeeds_in_child(lambda lock=lock, done=done: inside(lock, done.pop))
