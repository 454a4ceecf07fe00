"""Whether a room may be opened or entered. New work is refused before running matches suffer."""

import asyncio
import time

from referee.metrics import Metrics
from referee.protocol.room import RoomCreate, RoomJoin, RoomSpectate
from referee.rooms.commits import Commits
from referee.rooms.directory import Directory
from referee.rooms.player import Player
from referee.rooms.room import Room
from referee.sessions.throttle import Buckets
from referee.settings import Settings
from rules.refusal import Code, RefusedError, require

LAG_SAMPLE_SECONDS = 0.1
LAG_SMOOTHING = 0.05  # so that one pause refuses nobody, and a few seconds of overload do
CPU_SMOOTHING = 0.01  # about ten seconds, which outlasts a burst of reconnections
# Wrong room codes: how many at once, and then how many a second.
PLAYER_GUESSES = 10, 0.1
ADDRESS_GUESSES = 60, 0.5


class Admission:
    def __init__(self, settings: Settings, directory: Directory) -> None:
        self.lag = 0.0  # of the event loop and the writer, in seconds, smoothed
        self.cores = 0.0  # that the process uses, smoothed
        self.draining = False
        self._settings = settings
        self._directory = directory
        self._player_guesses = Buckets(burst=PLAYER_GUESSES[0], rate=PLAYER_GUESSES[1])
        self._address_guesses = Buckets(burst=ADDRESS_GUESSES[0], rate=ADDRESS_GUESSES[1])

    @property
    def overloaded(self) -> bool:
        """CPU use warns before answers are late. With few rooms, refusing one more would cure neither."""
        settings = self._settings
        strained = self.cores > settings.max_cores or self.lag > settings.max_lag
        return strained and len(self._directory.rooms) >= settings.assured_rooms

    @property
    def full(self) -> bool:
        return len(self._directory.rooms) >= self._settings.max_rooms

    async def watch_lag(self, metrics: Metrics, ledger: Commits) -> None:
        """Waits as an intent does: for the event loop, and then for a commit."""
        while True:
            due, cpu = time.monotonic() + LAG_SAMPLE_SECONDS, time.process_time()
            await asyncio.sleep(LAG_SAMPLE_SECONDS)
            metrics.loop_lag.observe(max(0, time.monotonic() - due))
            await ledger.settled()
            lag = max(0, time.monotonic() - due)
            self.lag += (min(lag, 5 * self._settings.max_lag) - self.lag) * LAG_SMOOTHING
            self.cores += (
                (time.process_time() - cpu) / (LAG_SAMPLE_SECONDS + lag) - self.cores
            ) * CPU_SMOOTHING

    def require_headroom(self) -> None:
        require(not self.draining, Code.BUSY, "this server is about to stop, and starts nothing new")
        require(not self.overloaded, Code.BUSY, "the server is at capacity; try again shortly")

    def room_for(self, player: Player, request: RoomCreate | RoomJoin | RoomSpectate, address: str) -> Room:
        if player.room is not None:
            here = not isinstance(request, RoomCreate) and (
                request.code is None or self._directory.find(request.code) is player.room
            )
            require(here, Code.ALREADY_IN_ROOM, "leave your room first")
            return player.room
        if isinstance(request, RoomCreate):
            return self._open(request, address)
        if request.code is None:
            raise RefusedError(Code.NOT_IN_ROOM, "name the code of the room to watch")
        return self._find(player, request.code, address)

    def _open(self, request: RoomCreate, address: str) -> Room:
        most, each = self._settings.max_rooms, self._settings.max_per_address
        require(not self.full, Code.LIMIT, f"this server holds at most {most} rooms")
        opened = self._directory.opened_from[address]
        require(opened < each, Code.LIMIT, f"one address may hold at most {each} rooms")
        self.require_headroom()
        return self._directory.open(request, address)

    def require_guess(self, player: Player, address: str) -> None:
        """Once throttled, even the right code is refused, or the answer would still give it away."""
        now = time.monotonic()
        allowed = self._player_guesses.allows(player.id, now) and self._address_guesses.allows(address, now)
        require(allowed, Code.RATE, "too many wrong room codes; try again in a few seconds")

    def _find(self, player: Player, code: str, address: str) -> Room:
        self.require_guess(player, address)
        room, now = self._directory.find(code), time.monotonic()
        if room is None:
            self._player_guesses.take(player.id, now)
            self._address_guesses.take(address, now)
            raise RefusedError(Code.ROOM_NOT_FOUND, "no room has this code")
        return room
