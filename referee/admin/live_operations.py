"""What `referee players`, `rooms` and `drain` do, on a live server or beside a stopped one."""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import ClassVar

from sqlalchemy import Connection

from referee.admin.bans import expiry
from referee.admin.context import AdminContext
from referee.admin.live import Drained, RoomSummary
from referee.admin.operator import Operation
from referee.admin.peers import ask
from referee.record.errors import UnreadableError
from referee.rooms.directory import plain_code
from referee.rooms.lobby import Lobby
from referee.rooms.state import StoredState
from rules.refusal import Code, RefusedError, require
from sim.model import Model
from storage import players
from storage.clock import now_ms
from storage.nodes import NodeRow, unexpired_nodes
from storage.rooms import find_room, list_rooms

LISTING_SECONDS = 3


def require_player(db: Connection, player: str) -> players.Player:
    found = players.player_by_id(db, player)
    if found is None:
        raise RefusedError(Code.NOT_FOUND, f"no player has the id {player!r}; `referee players` lists them")
    return found


class BanPlayer(Operation[players.Ban], frozen=True):
    player: str
    reason: str
    seconds: float | None = None

    async def run(self, office: AdminContext) -> players.Ban:
        def write(db: Connection) -> players.Ban:
            require_player(db, self.player)
            return players.ban(db, self.player, self.reason, now_ms(), expiry(self.seconds))

        ban = await office.write(write)
        if office.live:
            office.live.expel(ban)
        return ban


class UnbanPlayer(Operation[bool], frozen=True):
    player: str

    async def run(self, office: AdminContext) -> bool:
        return await office.write(lambda db: players.unban(db, require_player(db, self.player).id, now_ms()))


class NewInvite(Model, frozen=True, kw_only=True):
    invite: players.Invite
    code: str


class CreateInvite(Operation[NewInvite], frozen=True):
    creates_database: ClassVar[bool] = True

    note: str
    uses: int
    seconds: float | None = None

    async def run(self, office: AdminContext) -> NewInvite:
        invite, code = await office.write(
            lambda db: players.create_invite(
                db, self.note, now_ms(), uses=self.uses, expires=expiry(self.seconds)
            )
        )
        return NewInvite(invite=invite, code=code)


class RevokeInvite(Operation[bool], frozen=True):
    invite: str

    async def run(self, office: AdminContext) -> bool:
        revoked = await office.write(lambda db: players.revoke_invite(db, self.invite))
        require(revoked, Code.NOT_FOUND, f"no invite has the id {self.invite!r}")
        return revoked


class ListOwnRooms(Operation[list[RoomSummary]], frozen=True):
    async def run(self, office: AdminContext) -> list[RoomSummary]:
        return office.live.room_summaries() if office.live else []


class ListRooms(Operation[list[RoomSummary]], frozen=True):
    """A room whose server does not answer is listed as it is stored."""

    async def run(self, office: AdminContext) -> list[RoomSummary]:
        async def rooms_of(peer: NodeRow) -> list[RoomSummary]:
            with suppress(RefusedError, UnreadableError):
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

    async def run(self, office: AdminContext) -> bool:
        node = office.live
        if node and await node.close_room(self.code):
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
        raise RefusedError(Code.NOT_FOUND, f"the server has no room {self.code!r}")


class Drain(Operation[Drained], frozen=True):
    on: bool = True
    node: str | None = None

    async def run(self, office: AdminContext) -> Drained:
        node = office.live
        if node and self.node in (None, node.id):
            return await node.drain(self.on)
        require(self.node, Code.WRONG_PHASE, "no server is running on this home; --node names another")
        for peer in await _peers(office):
            if peer.id == self.node:
                return await ask(office.keyring, peer, self)
        raise RefusedError(Code.NOT_FOUND, f"no node has the id {self.node!r}; `referee nodes` lists them")


async def _peers(office: AdminContext) -> list[NodeRow]:
    own = office.live.id if office.live else None
    return [each for each in await office.read(unexpired_nodes) if each.id != own]


OPERATIONS = (BanPlayer, UnbanPlayer, CreateInvite, RevokeInvite, ListRooms, CloseRoom, Drain)
