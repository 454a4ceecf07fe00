"""Listing and closing rooms, and draining a server, on this node or another."""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import chain

from referee.admin.context import AdminContext
from referee.admin.live import Drained, RoomSummary
from referee.admin.operator import Operation
from referee.admin.peers import ask, other_nodes
from referee.record.errors import UnreadableError
from referee.rooms.directory import plain_code
from referee.rooms.lobby import Lobby
from referee.rooms.state import StoredState
from rules.refusal import Code, RefusedError, require
from storage.ids import plain_id
from storage.nodes import NodeRow
from storage.rooms import find_room, list_rooms

LISTING_SECONDS = 3


class ListOwnRooms(Operation[list[RoomSummary]], frozen=True):
    async def run(self, context: AdminContext) -> list[RoomSummary]:
        return context.live.room_summaries() if context.live else []


class ListRooms(Operation[list[RoomSummary]], frozen=True):
    """A room whose server does not answer is listed as it is stored."""

    async def run(self, context: AdminContext) -> list[RoomSummary]:
        async def rooms_of(peer: NodeRow) -> list[RoomSummary]:
            with suppress(RefusedError, UnreadableError):
                return await ask(context.keyring, peer, ListOwnRooms(), LISTING_SECONDS)
            return []

        found = await asyncio.gather(ListOwnRooms().run(context), *map(rooms_of, await other_nodes(context)))
        live = {each.room.code: each for each in chain.from_iterable(found)}
        return [
            live.get(each.code)
            or RoomSummary(room=Lobby(StoredState.from_bytes(each.state)).view(each.code, ()))
            for each in await context.read(list_rooms)
        ]


class CloseRoom(Operation[bool], frozen=True):
    code: str

    async def run(self, context: AdminContext) -> bool:
        node = context.live
        if node and await node.close_room(self.code):
            return True
        stored, peers = (
            await context.read(partial(find_room, code=plain_code(self.code))),
            await other_nodes(context),
        )
        for peer in peers:
            if stored is not None and peer.id == stored.owner:
                return await ask(context.keyring, peer, self)
        require(
            node or peers, Code.WRONG_PHASE, "no server is running on this home, and only it can close a room"
        )
        raise RefusedError(Code.NOT_FOUND, f"the server has no room {self.code!r}")


class Drain(Operation[Drained], frozen=True):
    on: bool = True
    node: str | None = None

    async def run(self, context: AdminContext) -> Drained:
        node, wanted = context.live, self.node and plain_id(self.node)
        if node and wanted in (None, node.id):
            return await node.drain(self.on)
        require(self.node, Code.WRONG_PHASE, "no server is running on this home; --node names another")
        for peer in await other_nodes(context):
            if peer.id == wanted:
                return await ask(context.keyring, peer, self)
        raise RefusedError(Code.NOT_FOUND, f"no node has the id {self.node!r}; `referee nodes` lists them")
