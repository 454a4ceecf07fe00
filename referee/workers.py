"""Worker processes, for commands that use every core."""

import multiprocessing
import os
import signal
from concurrent.futures import Executor, ProcessPoolExecutor


def local_pool(workers: int) -> Executor:
    # A forked child would share its parent's database connections.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _leave_interrupts_to_parent)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
