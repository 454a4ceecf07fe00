"""A room's one timer."""

import asyncio
import math
import time
from collections.abc import Callable


class Alarm:
    """It may ring early: moving it on every turn would cost more."""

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

    def close(self) -> None:
        """It lets go of its room, which can then be freed at once."""
        self.cancel()
        self._ring = lambda: None

    def _rang(self) -> None:
        self._handle, self._at = None, math.inf
        self._ring()
