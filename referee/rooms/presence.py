"""Who is connected to a room, and for how long the others' places are kept."""

import math
import time

from referee.rooms.state import StoredState
from referee.settings import Settings
from rules.match.views import GameMode


class Presence:
    """Times are monotonic seconds. A restart begins every window anew, so downtime costs nobody a seat."""

    def __init__(self, settings: Settings, state: StoredState) -> None:
        self.connected: dict[str, None] = {}  # a set that keeps its order
        self._settings = settings
        self._state = state
        self._frozen = False
        self._active = time.monotonic()
        self._away = {each.id: self._active for each in state.members.values() if not each.is_bot}

    def arrived(self, player_id: str) -> None:
        self._away.pop(player_id, None)
        self.connected[player_id] = None

    def dropped(self, player_id: str) -> None:
        self.connected.pop(player_id, None)
        self._away[player_id] = time.monotonic()

    def forget(self, player_id: str) -> None:
        self.connected.pop(player_id, None)
        self._away.pop(player_id, None)

    def stirred(self) -> None:
        self._active = time.monotonic()

    def set_frozen(self, frozen: bool) -> None:
        """Nobody can resume during a storage outage, so the windows begin anew after it."""
        self._frozen = frozen
        self._active = time.monotonic()
        self._away = dict.fromkeys(self._away, self._active)

    @property
    def wake_at(self) -> float:
        if self._frozen:
            return math.inf
        if not self._away:
            return self._idle_at
        return min(self._idle_at, self._host_passes_at, min(self._away.values()) + self._window)

    @property
    def abandoned(self) -> bool:
        """A solo room that nobody is connected to."""
        return self._state.mode is GameMode.SOLO and bool(self._away) and not (self.connected or self._frozen)

    @property
    def last_left(self) -> float:
        return max(self._away.values())

    @property
    def seconds_left(self) -> float:
        """Of the place that is kept longest."""
        return self.last_left + self._window - time.monotonic()

    def expired(self, now: float) -> list[str]:
        return [player_id for player_id, since in self._away.items() if now >= since + self._window]

    def host_overdue(self, now: float) -> bool:
        return now >= self._host_passes_at

    def idle(self, now: float) -> bool:
        return now >= self._idle_at

    @property
    def _window(self) -> float:
        state = self._state
        solo_run = state.mode is GameMode.SOLO and (state.match or state.ending)
        return self._settings.solo_resume_seconds if solo_run else self._settings.resume_seconds

    @property
    def _idle_at(self) -> float:
        """A match may be untimed, and a result may wait for its player, so they get the longest window."""
        settings, state = self._settings, self._state
        if state.match or (state.ending and state.mode is GameMode.SOLO):
            last = max(self._active, *self._away.values()) if self._away else self._active
            return last + settings.solo_resume_seconds + 1
        return self._active + settings.idle_seconds

    @property
    def _host_passes_at(self) -> float:
        state = self._state
        if state.host not in self._away or all(state.members[each].seat is None for each in self.connected):
            return math.inf
        return self._away[state.host] + self._settings.host_away_seconds
