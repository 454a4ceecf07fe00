"""The rooms that this server runs, and the players whom it holds."""

import logging
import secrets
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

from msgspec.structs import replace

from referee.protocol.room import RoomCreate
from referee.record.recovery import Recovery
from referee.rooms import recovery
from referee.rooms.erasure import stored_without_name
from referee.rooms.player import LivePlayer
from referee.rooms.room import Room, RoomConfig
from referee.rooms.state import StoredState
from rules.match.intents import Loadout
from rules.refusal import Code, require
from storage.erasure import ERASED_NAME
from storage.rooms import Lease, StoredRoom
from storage.writes import OpenRoom

log = logging.getLogger(__name__)

CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that looks like another
CODE_LENGTH = 6


class Directory:
    def __init__(self, config: RoomConfig) -> None:
        self.node_id = secrets.token_hex(8)  # the rooms' owner
        self.rooms: dict[str, Room] = {}
        self.unloaded: dict[str, StoredRoom] = {}  # claimed at the start, and still to be adopted
        self._config = config
        self._stopped = False
        self._recovery = Recovery(config.hosts.content, config.hosts.keyring)
        self._creators: dict[str, str] = {}  # by room code
        self._created: Counter[str] = Counter()
        # A player is in memory for as long as a session or a room has them.
        self._players: WeakValueDictionary[str, LivePlayer] = WeakValueDictionary()

    @property
    def running_matches(self) -> int:
        return sum(room.host is not None for room in self.rooms.values())

    @property
    def size(self) -> int:
        return len(self.rooms.keys() | self.unloaded.keys()) if self.unloaded else len(self.rooms)

    def has_place(self) -> bool:
        """Whether one more room may run. Abandoned solo runs give up their places for it."""
        most = self._config.settings.max_rooms - len(self.unloaded)
        if len(self.rooms) < most:
            return True
        self.park(0)
        return sum(not room.closed for room in self.rooms.values()) < most

    def created_by(self, creator: str) -> int:
        """Not counting parked rooms."""
        running = self._created[creator]
        return running + sum(each.creator == creator for each in self.unloaded.values())

    def player(self, player_id: str, name: str) -> LivePlayer:
        return self._players.setdefault(player_id, LivePlayer(player_id, name))

    def known_player(self, player_id: str) -> LivePlayer | None:
        return self._players.get(player_id)

    def room_of(self, player: LivePlayer) -> Room | None:
        return self.rooms[player.room_code] if player.room_code else None

    def find(self, code: str) -> Room | None:
        room = self.rooms.get(plain_code(code))
        return None if room is None or room.closed else room

    def open(self, request: RoomCreate, creator: str) -> Room:
        """The caller seats its host in its first turn. `creator` stands for the address that asked."""
        codes = iter(_new_code, None)
        code = next(each for each in codes if each not in self.rooms and each not in self.unloaded)
        state = StoredState(mode=request.mode, difficulty=request.difficulty)
        room = self._add(Lease(code, self.node_id), state, creator)
        room.outbox.store(OpenRoom(code, self.node_id, state.to_bytes(), creator=creator))
        return room

    async def adopt(self, stored: StoredRoom) -> Room:
        """Brings back a room that this server has claimed, from what the database holds."""
        loaded = await self._config.commits.read(partial(recovery.load, self._recovery, stored))
        require(not self._stopped, Code.BUSY, "this server is stopping")
        room = self._add(stored.lease, loaded.state, stored.creator)
        for row in loaded.players:
            player = room.players[row.id] = self.player(row.id, row.name)
            player.room_code = room.code
        room.turn(partial(recovery.restore, room, loaded.match, stored.parked_until))
        return room

    def drop(self, lease: Lease) -> bool:
        room = self.rooms.get(lease.code)
        if room is None or room.lease != lease:
            return False
        room.drop()
        self._forget(room)
        return True

    def park(self, away_seconds: float) -> None:
        """Stops the solo runs whose players have been away for this long. Each is then only a row."""
        left_by = time.monotonic() - away_seconds
        for room in list(self.rooms.values()):
            if room.can_park and room.presence.last_left <= left_by:
                room.turn(partial(room.suspend, parked=True))

    def erase(self, player_id: str) -> None:
        """Takes a player's name out of all that is in memory and may be stored again."""
        self.each_room(partial(Room.erase, player_id=player_id))
        for code, stored in self.unloaded.items():
            if player_id.encode() in stored.state:
                self.unloaded[code] = replace(stored, state=stored_without_name(stored.state, player_id))
        if player := self.known_player(player_id):
            player.name, player.loadout = ERASED_NAME, Loadout()

    def stop(self) -> None:
        """Stores every room as it stands, and takes on no more."""
        self._stopped = True
        self.each_room(Room.suspend)

    def each_room(self, work: Callable[[Room], object]) -> None:
        for room in list(self.rooms.values()):
            room.turn(partial(work, room))

    def _add(self, lease: Lease, state: StoredState, creator: str | None) -> Room:
        if (earlier := self.rooms.get(lease.code)) is not None:
            self._forget(earlier)
        room = self.rooms[lease.code] = Room(self._config, lease, state, self._room_closed)
        if creator is not None:
            self._creators[lease.code] = creator
            self._created[creator] += 1
        return room

    def _room_closed(self, room: Room) -> None:
        """It stays listed until its last commit, which may yet be refused."""
        commits = self._config.commits
        commits.after(commits.submitted, partial(self._forget, room))

    def _forget(self, room: Room) -> None:
        if self.rooms.get(room.code) is room:
            del self.rooms[room.code]
            if (creator := self._creators.pop(room.code, None)) is not None:
                self._created[creator] -= 1
                if not self._created[creator]:
                    del self._created[creator]


def plain_code(typed: str) -> str:
    return typed.strip().upper()


def _new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
