"""What `referee players`, `rooms` and `drain` do, on a live server or beside a stopped one."""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import ClassVar

from sqlalchemy import Connection

from referee.api.office import Office
from referee.api.operator import Operation
from referee.cluster.peers import ask
from referee.protocol.errors import Code, RefusalError, require
from referee.protocol.room import Departure, RoomState
from referee.record.errors import UnreadableError
from referee.rooms.directory import plain_code
from referee.rooms.lobby import Lobby
from referee.rooms.state import StoredState
from referee.server.bans import expiry
from referee.server.node import Node
from sim.model import Model
from storage import players
from storage.clock import now_ms
from storage.nodes import NodeRow, unexpired_nodes
from storage.rooms import find_room, list_rooms

LISTING_SECONDS = 3


def require_player(db: Connection, player: str) -> players.Player:
    found = players.player_by_id(db, player)
    if found is None:
        raise RefusalError(Code.NOT_FOUND, f"no player has the id {player!r}; `referee players` lists them")
    return found


class BanPlayer(Operation[players.Ban], frozen=True):
    player: str
    reason: str
    seconds: float | None = None

    async def run(self, office: Office) -> players.Ban:
        def write(db: Connection) -> players.Ban:
            require_player(db, self.player)
            return players.ban(db, self.player, self.reason, now_ms(), expiry(self.seconds))

        ban = await office.write(write)
        if isinstance(office.live, Node):
            office.live.expel(ban)
        return ban


class UnbanPlayer(Operation[bool], frozen=True):
    player: str

    async def run(self, office: Office) -> bool:
        return await office.write(lambda db: players.unban(db, require_player(db, self.player).id, now_ms()))


class NewInvite(Model, frozen=True, kw_only=True):
    invite: players.Invite
    code: str


class CreateInvite(Operation[NewInvite], frozen=True):
    creates_database: ClassVar[bool] = True

    note: str
    uses: int
    seconds: float | None = None

    async def run(self, office: Office) -> NewInvite:
        invite, code = await office.write(
            lambda db: players.create_invite(
                db, self.note, now_ms(), uses=self.uses, expires=expiry(self.seconds)
            )
        )
        return NewInvite(invite=invite, code=code)


class RevokeInvite(Operation[bool], frozen=True):
    invite: str

    async def run(self, office: Office) -> bool:
        revoked = await office.write(lambda db: players.revoke_invite(db, self.invite))
        require(revoked, Code.NOT_FOUND, f"no invite has the id {self.invite!r}")
        return revoked


class RoomSummary(Model, frozen=True, kw_only=True):
    """Phase and round are known only to the server that runs the match."""

    room: RoomState
    phase: str | None = None
    round: int | None = None
    node: str | None = None  # in a cluster


class ListOwnRooms(Operation[list[RoomSummary]], frozen=True):
    async def run(self, office: Office) -> list[RoomSummary]:
        node = office.live
        if not isinstance(node, Node):
            return []
        return [
            RoomSummary(
                room=room.lobby.view(room.code, room.presence.connected),
                phase=room.game.match.phase if room.game else None,
                round=room.game.match.round if room.game else None,
                node=node.id if node.cluster else None,
            )
            for room in node.directory.rooms.values()
        ]


class ListRooms(Operation[list[RoomSummary]], frozen=True):
    """A room whose server does not answer is listed as it is stored."""

    async def run(self, office: Office) -> list[RoomSummary]:
        async def rooms_of(peer: NodeRow) -> list[RoomSummary]:
            with suppress(RefusalError, UnreadableError):
                return await ask(office.keyring, peer, ListOwnRooms(), LISTING_SECONDS)
            return []

        found = await asyncio.gather(ListOwnRooms().run(office), *map(rooms_of, await _peers(office)))
        live = {each.room.code: each for each in chain.from_iterable(found)}
        return [
            live.get(each.code)
            or RoomSummary(room=Lobby(StoredState.from_bytes(each.state)).view(each.code, ()))
            for each in await office.read(list_rooms)
        ]


class CloseRoom(Operation[bool], frozen=True):
    code: str

    async def run(self, office: Office) -> bool:
        node = office.live
        if isinstance(node, Node) and (room := node.directory.find(self.code)):
            room.turn(partial(room.close, Departure.OPERATOR))
            await node.ledger.settled()
            return True
        stored, peers = (
            await office.read(partial(find_room, code=plain_code(self.code))),
            await _peers(office),
        )
        for peer in peers:
            if stored is not None and peer.id == stored.owner:
                return await ask(office.keyring, peer, self)
        require(
            node or peers, Code.WRONG_PHASE, "no server is running on this home, and only it can close a room"
        )
        raise RefusalError(Code.NOT_FOUND, f"the server has no room {self.code!r}")


class Drained(Model, frozen=True, kw_only=True):
    draining: bool
    moved: int  # rooms that were given up to other nodes
    matches: int  # still running on this one


class Drain(Operation[Drained], frozen=True):
    on: bool = True
    node: str | None = None

    async def run(self, office: Office) -> Drained:
        node = office.live
        if isinstance(node, Node) and self.node in (None, node.id):
            node.admission.draining = self.on
            moved = await node.cluster.hand_over() if node.cluster else 0
            return Drained(draining=self.on, moved=moved, matches=node.running_matches)
        require(self.node, Code.WRONG_PHASE, "no server is running on this home; --node names another")
        for peer in await _peers(office):
            if peer.id == self.node:
                return await ask(office.keyring, peer, self)
        raise RefusalError(Code.NOT_FOUND, f"no node has the id {self.node!r}; `referee nodes` lists them")


async def _peers(office: Office) -> list[NodeRow]:
    own = office.live.id if isinstance(office.live, Node) else None
    return [each for each in await office.read(unexpired_nodes) if each.id != own]


OPERATIONS = (BanPlayer, UnbanPlayer, CreateInvite, RevokeInvite, ListRooms, CloseRoom, Drain)
