"""`--jobs`: worker processes that end when the command does."""

import atexit
import signal
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import active_children, get_context

from minicomm.cli.console import show_warnings_plainly


@contextmanager
def processes(workers: int) -> Iterator[Executor | None]:
    """A pool, if more than one worker is wanted. After Ctrl-C or a closed pipe, its work is dropped at once."""
    if workers == 1:
        yield None
        return
    others, pool = set(active_children()), ProcessPoolExecutor(workers, get_context("spawn"), start_worker)
    try:
        yield pool
    except BaseException:
        # In Python 3.11 a pool hangs if it breaks while it holds a cancelled job. It drops those only while it lives.
        atexit.register(pool.shutdown)
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in set(active_children()) - others:
            worker.terminate()
        raise
    pool.shutdown()


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to answer
    show_warnings_plainly()
