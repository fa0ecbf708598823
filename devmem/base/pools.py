"""Work that is shared among processes, which never outlive this one."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from multiprocessing import parent_process
from threading import Thread
from typing import TypeVar

from devmem.base.errors import DevmemError

T = TypeVar("T")
R = TypeVar("R")


def map_in_processes(job: Callable[[T], R], items: Iterable[T], processes: int) -> Iterator[R]:
    pool = ProcessPoolExecutor(processes, initializer=_follow_parent)
    try:
        yield from pool.map(job, items)
    except BrokenProcessPool:
        raise DevmemError("a reader crashed, or ran out of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Only the parent answers Ctrl-C. If it is killed, a pool's workers would wait for ever."""

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
