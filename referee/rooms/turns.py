"""A room does one thing at a time, in turns on the event loop, so nothing inside it needs a lock."""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress

Turn = Callable[[Callable[[], object]], None]


class Alarm:
    """A room's one timer. It may ring early: moving it on every turn would cost more."""

    def __init__(self, ring: Callable[[], None]) -> None:
        self._ring = ring
        self._loop = asyncio.get_running_loop()
        self._handle: asyncio.TimerHandle | None = None
        self._at = math.inf

    def ring_by(self, at: float) -> None:
        """`at` is in monotonic seconds."""
        if at < self._at:
            self.cancel()
            self._at = at
            # uvloop rounds to milliseconds, and would otherwise ring over and over just before the time.
            delay = math.ceil(max(0, at - time.monotonic()) * 1000) / 1000
            self._handle = self._loop.call_later(delay, self._rang)

    def cancel(self) -> None:
        if self._handle is not None:
            self._handle.cancel()
        self._handle, self._at = None, math.inf

    def _rang(self) -> None:
        self._handle, self._at = None, math.inf
        self._ring()


def off_loop(
    pool: Executor, work: Callable[[], object], turn: Turn, then: Callable[[BaseException | None], object]
) -> None:
    """Does the work in a thread, then gives `then` a turn, with the exception if there was one."""
    loop = asyncio.get_running_loop()

    def finished(future: Future[object]) -> None:
        if not future.cancelled():
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(turn, lambda: then(future.exception()))

    pool.submit(work).add_done_callback(finished)
