"""Drives a host in virtual time, in one thread: for recordings and benchmarks."""

import math
from collections import deque
from collections.abc import Callable

from msgspec import Struct

from referee.host.events import NO_EFFECTS, Event, JobDone, Now, Wake
from referee.host.host import MatchHost
from storage.writes import Write


class VirtualDriver:
    """Jobs take no time, and `deliver` gets each frame at once, with its player's id."""

    def __init__(
        self, host: MatchHost, started: int, deliver: Callable[[str, Struct], None] = lambda *_: None
    ) -> None:
        self.host = host
        self.seconds = 0.0
        self.wake_at = 0.0
        self.writes: list[Write] = []
        self.sealed = False
        self._people = [seat.player_id for seat in host.match.setup.seats if not seat.is_bot]
        self._started = started
        self._deliver = deliver

    def tell(self, first: Event) -> None:
        events = deque([first])
        while events and not self.sealed:
            now = Now(self.seconds, self._started + round(1000 * self.seconds))
            effects = self.host.handle(now, events.popleft())
            if effects is NO_EFFECTS:
                continue
            self.writes += effects.writes
            self.wake_at, self.sealed = effects.wake_at, bool(effects.last_frames)
            for players, frame in (*effects.frames, *((self._people, each) for each in effects.last_frames)):
                for player in players:
                    self._deliver(player, frame)
            for job in (*effects.battle_jobs, *effects.bot_jobs):
                job.run()
                events.append(JobDone(job))

    def wake(self) -> None:
        """Lets time pass until the host has something to do."""
        if self.wake_at == math.inf:
            raise RuntimeError("the match waits for a player")
        self.seconds = max(self.seconds, self.wake_at + 1e-6)
        self.tell(Wake())
