"""A client's socket at whichever node it reached: served here, or relayed to where its room is."""

import asyncio
import logging
import time
from collections import deque

from referee.cluster.cluster import Cluster
from referee.cluster.relay import Relay, UnreachableError
from referee.cluster.served import ServedClient
from referee.protocol.codec import Frame
from referee.protocol.errors import Close
from referee.record.keys import Keyring
from referee.rooms.player import Link
from referee.sessions.placement import ElsewhereError, Welcomed
from referee.sessions.throttle import Bucket
from storage.errors import StorageError

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.25
PATIENCE_LEASES = 2  # for which a frame waits for a silent node to answer or be evicted
MOVE_RATE, MOVE_BURST = 2, 20  # between nodes, of one client


class Gateway:
    def __init__(self, cluster: Cluster, keyring: Keyring, link: Link, address: str) -> None:
        self._cluster = cluster
        self._keyring = keyring
        self._link = link
        self._address = address
        self._welcomed: Welcomed | None = None  # as of the last move
        self._served: ServedClient | None = ServedClient(cluster.clients, link, address, None)
        self._relay: Relay | None = None
        self._listener: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()  # frames keep their order through a move
        self._moves = Bucket(MOVE_RATE, MOVE_BURST, time.monotonic())

    async def receive(self, frame: Frame) -> None:
        async with self._turn:
            if self._relay is not None:
                await self._relay.send(frame)
            else:
                await self._deliver(deque([frame]), None)

    def end(self) -> None:
        if self._served is not None:
            self._served.end()
        if self._listener is not None:
            self._listener.cancel()
        self._drop_relay()

    async def _deliver(self, frames: deque[Frame], node: str | None) -> None:
        """`node` is where the first frame belongs, if that is known."""
        give_up_at = time.monotonic() + PATIENCE_LEASES * self._cluster.clients.config.settings.lease_seconds
        while frames:
            try:
                if node is None or node == self._cluster.clients.config.directory.node_id:
                    await self._serve_here(frames)
                else:
                    await self._relay_to(node, frames)
            except ElsewhereError as elsewhere:
                node = elsewhere.node
            except (UnreachableError, StorageError) as error:
                if time.monotonic() > give_up_at:
                    log.warning("node unreachable", extra={"node": node, "cause": str(error)})
                    self._link.close(Close.TRY_LATER, "the room's server does not answer")
                    return
                node = None  # so that the database is asked again
                await asyncio.sleep(RETRY_SECONDS)

    async def _serve_here(self, frames: deque[Frame]) -> None:
        self._served = self._served or ServedClient(
            self._cluster.clients, self._link, self._address, self._welcomed
        )
        while frames:
            await self._served.receive(frames[0])
            frames.popleft()

    async def _relay_to(self, node: str, frames: deque[Frame]) -> None:
        cluster = self._cluster
        relay = await Relay.open(self._keyring, await cluster.peer(node), self._address)
        self._relay = relay
        cluster.relays.add(relay)
        if self._served is not None:
            self._welcomed = self._served.welcomed
            await self._served.leave()
            self._served = None
        if self._moves.take(time.monotonic()):
            await relay.introduce(self._welcomed)
            for frame in frames:
                await relay.send(frame)
        else:
            self._link.close(Close.TRY_LATER, "too many moves between servers")
        frames.clear()
        self._listener = asyncio.create_task(self._listen(relay))

    async def _listen(self, relay: Relay) -> None:
        try:
            if handback := await relay.pass_back(self._link):
                relay.cut()
                async with self._turn:
                    self._drop_relay()
                    self._welcomed = handback.welcomed
                    if frames := relay.after(handback.taken):
                        await self._deliver(deque(frames), handback.node)
                    else:
                        self._link.close(Close.RESTARTING, "your session has moved")
        except Exception:
            log.exception("relay failed")
            self._link.close(Close.INTERNAL, "the server failed at this request")

    def _drop_relay(self) -> None:
        if self._relay is not None:
            self._relay.cut()
            self._cluster.relays.discard(self._relay)
            self._relay = None
