"""A node's life among others: joining, taking over from the dead, draining, and coming back from eviction."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from referee.cluster.lease import NodeLease
from referee.cluster.locator import Locator
from referee.cluster.relay import Relay, UnreachableError
from referee.cluster.served import ServedClient
from referee.protocol.errors import Close
from referee.server.node import LAST_COMMIT_SECONDS, Node
from storage import nodes
from storage.clock import now_ms
from storage.errors import StorageError
from storage.nodes import NodeRow
from storage.rooms import count_rooms

log = logging.getLogger(__name__)

BEATS_PER_LEASE = 10


class Cluster:
    def __init__(self, node: Node, url: str) -> None:
        self.node = node
        self.lease = NodeLease(node, url)
        self.locator = Locator(node, self.lease)
        self.visits: set[ServedClient] = set()
        self.relays: set[Relay] = set()
        self.evicted = False
        self._handing_over = False  # rooms have stopped here, and the database does not say so yet
        self._chores: list[asyncio.Task[None]] = []
        node.metrics.relays.set_function(lambda: len(self.relays))
        node.metrics.nodes.set_function(lambda: len(self.lease.peers))

    async def start(self) -> None:
        await self.lease.take(first=True)
        await self.lease.renew()
        self._repeat(self._renew)
        await self.locator.sweep(reachable=False)
        self._repeat(self._sweep)
        self._repeat(self._enforce_bans)

    async def leave(self) -> None:
        """Once the rooms are stored. The others need not wait for the lease to run out."""
        for chore in self._chores:
            chore.cancel()
        with suppress(StorageError, TimeoutError):
            await asyncio.wait_for(self.lease.give_back(), LAST_COMMIT_SECONDS)

    async def peer(self, node: str) -> NodeRow:
        known = self.lease.peers
        if node not in known:
            known = {each.id: each for each in await self.node.ledger.read(nodes.list_nodes)}
        if node not in known:
            raise UnreachableError("it has left the cluster")
        return known[node]

    async def hand_over(self) -> int:
        """Gives every room and player to the other nodes, if they have the space. Returns how many rooms."""
        node = self.node
        await self.lease.renew()  # so that they send nothing back here
        space = node.settings.max_rooms * sum(each.adopts for each in self.lease.peers.values())
        if not space or await node.ledger.read(count_rooms) > space or self.lease.row.adopts:
            return 0
        rooms = [room for room in node.directory.rooms.values() if not room.closed]
        visits = list(self.visits)
        for room in rooms:
            node.directory.release(room)
        for visit in visits:
            visit.mute()
        try:
            self._handing_over = True
            await node.ledger.write(partial(nodes.give_up_rooms, node=node.id))
            self._handing_over = False
        finally:
            for visit in visits:
                visit.link.close(Close.RESTARTING, "this server is draining")
        return len(rooms)

    def _repeat(self, chore: Callable[[], Awaitable[None]]) -> None:
        async def repeat() -> None:
            failure = None
            while True:
                await asyncio.sleep(self.node.settings.lease_seconds / BEATS_PER_LEASE)
                try:
                    await chore()
                    failure = None
                except StorageError as error:
                    if str(error) != failure:
                        log.error("cluster upkeep failed", extra={"cause": str(error)})
                    failure = str(error)
                except Exception:
                    log.exception("cluster upkeep failed")

        self._chores.append(self.node.spawn(repeat()))

    async def _renew(self) -> None:
        relays = list(self.relays)  # a later one may lead to a node that the renewal did not see
        if self.evicted or not await self.lease.renew():
            await self._rejoin()
            return
        for relay in relays:
            if relay.node not in self.lease.peers:
                relay.cut()

    async def _rejoin(self) -> None:
        """As a new node that owns nothing. All that the old one queued must be refused first."""
        node = self.node
        if not self.evicted:
            log.error("this node was evicted", extra={"node": node.id})
        self.evicted = True
        for room in list(node.directory.rooms.values()):
            node.directory.drop(room.lease)
        for visit in list(self.visits):
            visit.mute()
            visit.link.close(Close.RESTARTING, "this server was cut off from its cluster")
        if any(visit.has_player for visit in self.visits) or node.ledger.durable < node.ledger.submitted:
            return
        node.id = node.directory.node_id = secrets.token_hex(8)
        await self.lease.take(first=False)
        self.evicted = not await self.lease.renew()
        log.info("rejoined the cluster", extra={"node": node.id})

    async def _sweep(self) -> None:
        if self.evicted:
            return
        if not self.node.admission.draining:
            await self.locator.sweep()
        elif self.node.directory.rooms or self._handing_over:
            await self.hand_over()

    async def _enforce_bans(self) -> None:
        """Whichever node or command made them."""
        for ban in await self.node.ledger.read(partial(nodes.bans_at, node=self.node.id, now=now_ms())):
            self.node.expel(ban)
