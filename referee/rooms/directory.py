"""The rooms that this server owns. They come and go one at a time: opened, adopted, closed or dropped."""

import logging
import secrets
from collections import Counter
from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

from referee.protocol.room import RoomCreate
from referee.rooms import recovery
from referee.rooms.player import Player
from referee.rooms.room import Room
from referee.rooms.services import Services
from referee.rooms.state import StoredState
from storage.rooms import Lease, StoredRoom
from storage.writes import OpenRoom

log = logging.getLogger(__name__)

CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that looks like another
CODE_LENGTH = 6


class Directory:
    def __init__(self, services: Services, node_id: str) -> None:
        self.rooms: dict[str, Room] = {}
        self.opened_from: Counter[str] = Counter()  # by address
        self.node_id = node_id
        self._services = services
        self._addresses: dict[str, str] = {}  # by room code
        # A player is in memory for as long as a session or a room has them.
        self._players: WeakValueDictionary[str, Player] = WeakValueDictionary()

    def player(self, player_id: str, name: str) -> Player:
        return self._players.setdefault(player_id, Player(player_id, name))

    def known_player(self, player_id: str) -> Player | None:
        return self._players.get(player_id)

    def find(self, code: str) -> Room | None:
        room = self.rooms.get(plain_code(code))
        return None if room is None or room.closed else room

    def open(self, request: RoomCreate, address: str) -> Room:
        """The caller seats its host in its first turn."""
        code = next(each for each in iter(_new_code, None) if each not in self.rooms)
        state = StoredState(mode=request.mode, difficulty=request.difficulty)
        room = self.rooms[code] = Room(self._services, self, Lease(code, self.node_id), state)
        room.outbox.store(OpenRoom(code, self.node_id, state.to_bytes()))
        self._addresses[code] = address
        self.opened_from[address] += 1
        return room

    async def adopt(self, stored: StoredRoom, *, reachable: bool = True) -> Room:
        """Brings back a room that this server has claimed, from what the database holds."""
        found = await self._services.ledger.read(partial(recovery.load, self._services, stored))
        room = self.rooms[stored.code] = Room(self._services, self, stored.lease, found.state)
        for row in found.players:
            player = room.players[row.id] = self.player(row.id, row.name)
            player.room = room
        room.turn(partial(recovery.restore, room, found))
        if reachable:
            room.turn(partial(recovery.expect_players, room))
        return room

    def drop(self, lease: Lease) -> bool:
        room = self.rooms.get(lease.code)
        if room is None or room.lease != lease:
            return False
        room.drop()
        self._forget(room)
        return True

    def release(self, room: Room) -> None:
        """Stops running a room, in good order, so that another server or a later one can adopt it."""
        room.suspend()
        self.room_closed(room)

    def each_room(self, work: Callable[[Room], object]) -> None:
        for room in list(self.rooms.values()):
            room.turn(partial(work, room))

    def room_closed(self, room: Room) -> None:
        """It stays listed until its last commit, which may yet be refused."""
        ledger = self._services.ledger
        ledger.after(ledger.submitted, partial(self._forget, room))

    def _forget(self, room: Room) -> None:
        if self.rooms.get(room.code) is room:
            del self.rooms[room.code]
            if (address := self._addresses.pop(room.code, None)) is not None:
                self.opened_from[address] -= 1
                if not self.opened_from[address]:
                    del self.opened_from[address]


def plain_code(typed: str) -> str:
    return typed.strip().upper()


def _new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
