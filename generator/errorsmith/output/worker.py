"""Does two pieces of work at once, on two cores."""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile
from typing import IO, NoReturn, TypeVar

A = TypeVar("A")
B = TypeVar("B")


def both(here: Callable[[], A], elsewhere: Callable[[], B]) -> tuple[A, B]:
    """`elsewhere` runs in a copy of this process or, if that cannot be done, after `here`."""
    with ExitStack() as stack:
        child = None
        with suppress(OSError):
            shared = stack.enter_context(TemporaryFile())
            child = os.fork() if _can_fork() else None
        if child == 0:
            _work_and_exit(elsewhere, shared)
        try:
            first = here()
        finally:
            is_done = child is not None and _succeeds(child)
        if not is_done:
            return first, elsewhere()
        shared.seek(0)
        return first, pickle.load(shared)


def _succeeds(child: int) -> bool:
    try:
        return os.waitpid(child, 0)[1] == 0
    except ChildProcessError:  # Whatever started gen had it ignore SIGCHLD.
        return False


def _can_fork() -> bool:
    """That is safe only on Linux, with no other thread. A new process would have to load again."""
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    return is_safe and len(os.sched_getaffinity(0)) > 1


def _work_and_exit(work: Callable[[], object], result: IO[bytes]) -> NoReturn:
    """It says nothing of a failure, which the parent then meets for itself."""
    try:
        pickle.dump(work(), result)
        result.flush()
        os._exit(0)
    finally:
        os._exit(1)
