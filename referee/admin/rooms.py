"""Listing and closing rooms, and draining a server, on this node or another."""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import chain

from referee.admin.acts import Act, written
from referee.admin.context import AdminContext
from referee.admin.live import Drained, RoomSummary
from referee.admin.operator import Operation
from referee.admin.peers import ask, other_nodes
from referee.record.errors import UnreadableError
from referee.rooms.directory import plain_code
from referee.rooms.lobby import Lobby
from referee.rooms.state import StoredState
from rules.refusal import Code, RefusedError, require
from sim.model import Model
from storage.ids import plain_id
from storage.nodes import NodeRow
from storage.rooms import find_room, list_rooms

LISTING_SECONDS = 3


class ListOwnRooms(Operation[list[RoomSummary]], frozen=True):
    async def run(self, context: AdminContext) -> list[RoomSummary]:
        return context.live.room_summaries() if context.live else []


class ListRooms(Operation[list[RoomSummary]], frozen=True):
    """A room whose server does not answer is listed as it is stored."""

    offset: int = 0
    limit: int | None = None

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
            for each in (await context.read(list_rooms))[self.offset :][: self.limit]
        ]


class CloseOwnRoom(Operation[bool], frozen=True):
    code: str

    async def run(self, context: AdminContext) -> bool:
        return context.live is not None and await context.live.close_room(self.code)


class CloseRoom(Operation[bool], frozen=True):
    code: str
    reason: str = "by the operator"

    async def run(self, context: AdminContext) -> bool:
        reason = written(self.reason)
        if not await self._close(context):
            raise RefusedError(Code.NOT_FOUND, f"the server has no room {self.code!r}")
        await context.record(Act.ROOM_CLOSE, subject=plain_code(self.code), reason=reason)
        return True

    async def _close(self, context: AdminContext) -> bool:
        order = CloseOwnRoom(self.code)
        if await order.run(context):
            return True
        stored = await context.read(partial(find_room, code=plain_code(self.code)))
        peers = await other_nodes(context)
        for peer in peers:
            if stored is not None and peer.id == stored.owner:
                return await ask(context.keyring, peer, order)
        running = context.live or peers
        require(running, Code.WRONG_PHASE, "no server is running on this home, and only it can close a room")
        return False


class DrainOwn(Operation[tuple[Drained, bool]], frozen=True):
    """Also tells whether the order is new to this server."""

    on: bool

    async def run(self, context: AdminContext) -> tuple[Drained, bool]:
        assert context.live is not None
        changed = context.live.draining != self.on
        return await context.live.drain(self.on), changed


class Drain(Operation[Drained], frozen=True):
    on: bool = True
    node: str | None = None
    reason: str = "by the operator"

    async def run(self, context: AdminContext) -> Drained:
        reason, own = written(self.reason), context.live.id if context.live else None
        node = plain_id(self.node) if self.node else own
        require(node, Code.WRONG_PHASE, "no server is running on this home; --node names another")
        if node == own:
            state, changed = await DrainOwn(self.on).run(context)
        elif peer := next((each for each in await other_nodes(context) if each.id == node), None):
            state, changed = await ask(context.keyring, peer, DrainOwn(self.on))
        else:
            raise RefusedError(
                Code.NOT_FOUND, f"no node has the id {self.node!r}; `referee nodes` lists them"
            )
        if changed:
            await context.record(Act.DRAIN if self.on else Act.UNDRAIN, subject=node, reason=reason)
        return state


class NodeLine(Model, frozen=True, kw_only=True):
    id: str
    url: str | None  # none for the server that answers
    draining: bool


async def node_lines(context: AdminContext) -> list[NodeLine]:
    own = [NodeLine(id=live.id, url=None, draining=live.draining)] if (live := context.live) else []
    return own + [
        NodeLine(id=each.id, url=each.url, draining=not each.adopts) for each in await other_nodes(context)
    ]
