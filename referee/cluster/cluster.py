"""A node's life among others: joining, taking over from the dead, draining, and coming back from eviction."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from functools import partial

from referee.admin.expulsion import expel
from referee.cluster.lease import NodeLease
from referee.cluster.locator import Locator
from referee.cluster.relay import Relay, UnreachableError
from referee.cluster.served import ServedClients
from referee.protocol.errors import Close
from referee.record.content import Content
from referee.record.keys import Keyring
from referee.sessions.session import SessionConfig
from storage import nodes
from storage.clock import now_ms
from storage.errors import StorageError
from storage.nodes import NodeRow
from storage.rooms import count_rooms

log = logging.getLogger(__name__)

BEATS_PER_LEASE = 10


class Cluster:
    def __init__(self, sessions: SessionConfig, content: Content, keyring: Keyring, url: str) -> None:
        self._settings, self._commits = sessions.settings, sessions.commits
        self._directory, self._admission = sessions.directory, sessions.admission
        self.lease = NodeLease(
            self._settings, self._commits, self._directory, self._admission, content, keyring, url
        )
        self.locator = Locator(self._commits, self._directory, self._admission, self.lease)
        self.clients = ServedClients(sessions, self.lease, self.locator)
        self.relays: set[Relay] = set()
        self._handing_over = False  # rooms have stopped here, and the database does not say so yet
        self._chores: list[asyncio.Task[None]] = []
        sessions.metrics.relays.set_function(lambda: len(self.relays))
        sessions.metrics.nodes.set_function(lambda: len(self.lease.peers))

    async def start(self) -> None:
        await self.lease.take(first=True)
        await self.lease.renew()
        for chore in (self._renew, self._sweep, self._enforce_bans):
            self._repeat(chore)

    async def leave(self) -> None:
        """Once the rooms are stored. The others need not wait for the lease to run out."""
        self._stop_chores()
        await self.lease.give_back()

    async def close(self) -> None:
        self._stop_chores()
        await asyncio.to_thread(self.lease.close)

    def _stop_chores(self) -> None:
        for chore in self._chores:
            chore.cancel()

    async def peer(self, node: str) -> NodeRow:
        known = self.lease.peers
        if node not in known:
            known = {each.id: each for each in await self._commits.read(nodes.list_nodes)}
        if node not in known:
            raise UnreachableError("it has left the cluster")
        return known[node]

    async def hand_over(self) -> int:
        """Gives every room and player to the other nodes, if they have the space. Returns how many rooms."""
        await self.lease.renew()  # so that they send nothing back here
        space = self._settings.max_rooms * sum(each.adopts for each in self.lease.peers.values())
        if not space or await self._commits.read(count_rooms) > space or self.lease.row.adopts:
            return 0
        rooms = [room for room in self._directory.rooms.values() if not room.closed]
        clients = list(self.clients.all)
        for room in rooms:
            room.turn(room.suspend)
        for client in clients:
            client.mute()
        try:
            self._handing_over = True
            await self._commits.write(partial(nodes.give_up_rooms, node=self._directory.node_id))
            self._handing_over = False
        finally:
            for client in clients:
                client.link.close(Close.RESTARTING, "this server is draining")
        return len(rooms)

    def _repeat(self, chore: Callable[[], Awaitable[None]]) -> None:
        async def repeat() -> None:
            failure = None
            while True:
                try:
                    await chore()
                    failure = None
                except StorageError as error:
                    if str(error) != failure:
                        log.error("cluster upkeep failed", extra={"cause": str(error)})
                    failure = str(error)
                except Exception:
                    log.exception("cluster upkeep failed")
                await asyncio.sleep(self._settings.lease_seconds / BEATS_PER_LEASE)

        self._chores.append(asyncio.create_task(repeat()))

    async def _renew(self) -> None:
        relays = list(self.relays)  # a later one may lead to a node that the renewal did not see
        if self.lease.evicted or not await self.lease.renew():
            await self._rejoin()
            return
        for relay in relays:
            if relay.node not in self.lease.peers:
                relay.cut()

    async def _rejoin(self) -> None:
        """As a new node that owns nothing. All that the old one queued must be refused first."""
        if not self.lease.evicted:
            log.error("this node was evicted", extra={"node": self._directory.node_id})
        self.lease.evicted = True
        for room in list(self._directory.rooms.values()):
            self._directory.drop(room.lease)
        for client in list(self.clients.all):
            client.mute()
            client.link.close(Close.RESTARTING, "this server was cut off from its cluster")
        if (
            any(client.has_player for client in self.clients.all)
            or self._commits.durable < self._commits.submitted
        ):
            return
        self._directory.node_id = secrets.token_hex(8)
        await self.lease.take(first=False)
        self.lease.evicted = not await self.lease.renew()
        log.info("rejoined the cluster", extra={"node": self._directory.node_id})

    async def _sweep(self) -> None:
        if self.lease.evicted:
            return
        if not self._admission.draining:
            await self.locator.sweep()
        elif self._directory.rooms or self._handing_over:
            await self.hand_over()

    async def _enforce_bans(self) -> None:
        """Whichever node or command made them."""
        for ban in await self._commits.read(
            partial(nodes.bans_at, node=self._directory.node_id, now=now_ms())
        ):
            expel(self._directory, self._commits, ban)
