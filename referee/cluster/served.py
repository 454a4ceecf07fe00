"""A client's stay at the node that serves it, whether it came by its own socket or through a relay."""

from typing import TYPE_CHECKING

import msgspec

from referee.cluster.relay import Handback
from referee.protocol.codec import Frame
from referee.protocol.errors import Close
from referee.rooms.player import Link
from referee.sessions.placement import ElsewhereError, Greeted, Placement
from referee.sessions.session import Session
from rules.refusal import Code, RefusedError, require

if TYPE_CHECKING:
    from referee.cluster.cluster import Cluster


class ServedClient(Placement):
    def __init__(self, cluster: "Cluster", link: Link, address: str, greeted: Greeted | None) -> None:
        self.link = link
        self._cluster = cluster
        self._locator = cluster.locator
        self._session = Session(cluster.node, link, address, self)
        self._arriving = greeted  # until the session has carried on from it
        self._player: str | None = None
        self._muted = False
        cluster.visits.add(self)

    @property
    def greeted(self) -> Greeted | None:
        return self._arriving or self._session.greeted

    @property
    def has_player(self) -> bool:
        return self._player is not None

    def mute(self) -> None:
        """Its socket is about to be closed. The client will ask again what it asks meanwhile."""
        self._muted = True

    async def receive(self, frame: Frame) -> None:
        """Raises `ElsewhereError`."""
        if self._muted:
            return
        if self._arriving is not None:
            if not await self._session.carry_on(self._arriving):
                return
            self._arriving = None
        await self._session.receive(frame)

    async def leave(self) -> None:
        """Returns when every answer has gone out, and another node is free to claim the player."""
        self._session.end()
        self._hold(None)
        await self._cluster.node.ledger.settled()
        self._cluster.visits.discard(self)

    def end(self) -> None:
        self._session.end()
        self._hold(None)
        self._cluster.visits.discard(self)

    def admit_newcomer(self) -> None:
        self._require_lease()
        self._locator.pass_on(self._cluster.lease.peers.values())

    def registered(self, player: str) -> None:
        self._hold(player)
        self._locator.keep(player)

    async def claim(self, player: str) -> None:
        self._require_lease()
        self._hold(player)
        await self._locator.claim(player)
        known = self._cluster.node.directory.known_player(player)
        if self._arriving is not None and known is not None and known.holder is not None:
            # Another client said hello while this one was between nodes, and the later hello wins.
            self.link.close(Close.REPLACED, "your token is in use on another connection")
            raise RefusedError(Code.BUSY, "your token is in use on another connection")

    async def seek(self, code: str) -> None:
        await self._locator.find_room(code)

    def _require_lease(self) -> None:
        require(not self._cluster.evicted, Code.BUSY, "this server is rejoining its cluster")

    def _hold(self, player: str | None) -> None:
        if player is not None:
            self._locator.hold(player)
        if self._player is not None:
            self._locator.release(self._player)
        self._player = player


class Relayed:
    """The far end of a relay. It never relays in its turn, so a client depends on two nodes at most."""

    def __init__(self, cluster: "Cluster", link: Link, address: str) -> None:
        self._cluster = cluster
        self._link = link
        self._address = address
        self._visit: ServedClient | None = None
        self._taken = 0

    async def receive(self, frame: Frame) -> None:
        if self._visit is None:
            greeted: Greeted | None = msgspec.json.decode(frame, type=Greeted | None)
            self._visit = ServedClient(self._cluster, self._link, self._address, greeted)
            return
        try:
            await self._visit.receive(frame)
        except ElsewhereError as elsewhere:
            await self._visit.leave()
            handback = Handback(node=elsewhere.node, taken=self._taken, greeted=self._visit.greeted)
            self._link.send(handback.to_frame())
            self._link.close(Close.RESTARTING, "")
        self._taken += 1

    def end(self) -> None:
        if self._visit is not None:
            self._visit.end()
