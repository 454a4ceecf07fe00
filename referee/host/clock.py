"""Match time: real time, scaled, that stands still while the match cannot go on."""

import math


class MatchClock:
    """Every method is told the real time, in monotonic seconds. Match time is in milliseconds."""

    def __init__(self, scale: float, now: float, at: int = 0) -> None:
        self._scale = scale
        self._since = now
        self._at: float = at
        self.running = True
        self.rate = scale  # match milliseconds to one real millisecond

    def read(self, now: float) -> int:
        return math.floor(self._exact(now))

    def set_running(self, running: bool, now: float) -> None:
        self._at, self._since = self._exact(now), now
        self.running, self.rate = running, self._scale if running else 0.0

    def when(self, at: int) -> float:
        """The real time at which the clock reads `at`: never, while it stands still."""
        return self._since + (at - self._at) / (1000 * self._scale) if self.running else math.inf

    def _exact(self, now: float) -> float:
        return self._at + (now - self._since) * 1000 * self.rate
