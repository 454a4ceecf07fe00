"""Whether a room may be opened or entered. New work is refused before running matches suffer."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from referee.metrics import Metrics
from referee.protocol.room import RoomCreate
from referee.record.keys import Keyring
from referee.rooms.commits import Commits
from referee.rooms.directory import Directory, plain_code
from referee.rooms.player import LivePlayer
from referee.rooms.requests import Entering
from referee.rooms.room import Room
from referee.sessions.placement import Placement
from referee.sessions.throttle import Buckets
from referee.settings import Settings
from rules.refusal import Code, RefusedError, require
from storage.rooms import count_parked

LAG_SAMPLE_SECONDS = 0.1
LAG_SMOOTHING = 0.05  # so that one pause refuses nobody, and a few seconds of overload do
CPU_SMOOTHING = 0.01  # about ten seconds, which outlasts a burst of reconnections
# Wrong room codes: how many at once, and then how many a second.
PLAYER_GUESSES = 10, 0.1
ADDRESS_GUESSES = 60, 0.5


class Admission:
    def __init__(self, settings: Settings, directory: Directory, commits: Commits, keyring: Keyring) -> None:
        self.lag = 0.0  # of the event loop and the writer, in seconds, smoothed
        self.cores = 0.0  # that the process uses, smoothed
        self.draining = False
        self.stopping = False
        self._commits = commits
        self._keyring = keyring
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

    async def watch_lag(self, metrics: Metrics) -> None:
        """Waits as an intent does: for the event loop, and then for a commit."""
        while True:
            due, cpu = time.monotonic() + LAG_SAMPLE_SECONDS, time.process_time()
            await asyncio.sleep(LAG_SAMPLE_SECONDS)
            metrics.loop_lag.observe(max(0, time.monotonic() - due))
            await self._commits.settled()
            lag = max(0, time.monotonic() - due)
            self.lag += (min(lag, 5 * self._settings.max_lag) - self.lag) * LAG_SMOOTHING
            self.cores += (
                (time.process_time() - cpu) / (LAG_SAMPLE_SECONDS + lag) - self.cores
            ) * CPU_SMOOTHING

    def require_headroom(self) -> None:
        require(not self.draining, Code.BUSY, "this server is about to stop, and starts nothing new")
        require(not self.overloaded, Code.BUSY, "the server is at capacity; try again shortly")

    async def room_for(
        self, player: LivePlayer, request: Entering, address: str, placement: Placement
    ) -> Callable[[], Room]:
        """Reads what it needs from storage. Call the result in the turn that enters the room."""
        if player.room_code is not None:
            return partial(self._own_room, player, request)
        if isinstance(request, RoomCreate):
            creator = self._keyring.pseudonym(address)
            parked = await self._commits.read(partial(count_parked, creator=creator))
            return partial(self._open, request, creator, parked)
        if request.code is None:
            raise RefusedError(Code.NOT_IN_ROOM, "name the code of the room to watch")
        # Once throttled, even the right code is refused, or the answer would still give it away.
        now = time.monotonic()
        allowed = self._player_guesses.allows(player.id, now) and self._address_guesses.allows(address, now)
        require(allowed, Code.RATE, "too many wrong room codes; try again in a few seconds")
        if self._directory.find(request.code) is None:
            await placement.seek(plain_code(request.code))
        return partial(self._find, player, request.code, address)

    def _own_room(self, player: LivePlayer, request: Entering) -> Room:
        room = self._directory.room_of(player)
        if (
            room
            and not isinstance(request, RoomCreate)
            and plain_code(request.code or room.code) == room.code
        ):
            return room
        raise RefusedError(Code.ALREADY_IN_ROOM, "leave your room first")

    def _open(self, request: RoomCreate, creator: str, parked: int) -> Room:
        most, each = self._settings.max_rooms, self._settings.max_per_address
        opened = self._directory.created_by(creator) + parked
        require(opened < each, Code.LIMIT, f"one address may hold at most {each} rooms")
        require(self._directory.has_place(), Code.LIMIT, f"this server holds at most {most} rooms")
        self.require_headroom()
        return self._directory.open(request, creator)

    def _find(self, player: LivePlayer, code: str, address: str) -> Room:
        room, now = self._directory.find(code), time.monotonic()
        if room is None:
            self._player_guesses.take(player.id, now)
            self._address_guesses.take(address, now)
            raise RefusedError(Code.ROOM_NOT_FOUND, "no room has this code")
        return room
