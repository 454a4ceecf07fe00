"""Stops an audit that takes too long. Fuel bounds an export's kernel, and this what its pack can cost."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

CPU_SECONDS = 120  # for one match; a usual one needs a thousandth of that


class OutOfTime(BaseException):
    """No `Exception`, so that the rules' own error isolation cannot swallow it."""


@contextmanager
def cpu_limit() -> Iterator[None]:
    """It holds only on a process's main thread, and not on Windows."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> NoReturn:
        raise OutOfTime(f"the audit was stopped after {CPU_SECONDS} s of CPU time")

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
