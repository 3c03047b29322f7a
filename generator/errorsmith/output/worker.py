"""Does one piece of work on a second core."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def meanwhile(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start `work` in a copy of this process, and give a function that waits for its result.

    Where there can be no copy, or the copy fails, that function does the work itself.
    """
    # A fork is safe only on Linux, and with no other thread. Any other start would load again.
    if sys.platform != "linux" or threading.active_count() > 1 or len(os.sched_getaffinity(0)) < 2:
        yield work
        return
    import multiprocessing

    receiver, sender = multiprocessing.Pipe(duplex=False)

    def send() -> None:
        receiver.close()  # So that sending fails, and does not wait, if gen has been killed.
        with suppress(BaseException):
            sender.send(work())

    def result() -> T:
        try:
            done: T = receiver.recv()
        except (EOFError, OSError):
            return work()
        return done

    worker = multiprocessing.get_context("fork").Process(target=send)
    with sender, suppress(OSError):
        worker.start()
    try:
        yield result
    finally:
        receiver.close()
        if worker.pid:
            worker.kill()
            worker.join()
