"""A client at the node that serves it, whether it came by its own socket or through a relay."""

import msgspec

from referee.cluster.lease import NodeLease
from referee.cluster.locator import Locator
from referee.cluster.relay import Handback
from referee.protocol.codec import Frame
from referee.protocol.errors import Close
from referee.rooms.player import Link
from referee.sessions.placement import ElsewhereError, Placement, Welcomed
from referee.sessions.session import Session, SessionConfig
from rules.refusal import Code, RefusedError, require
from storage.players import PlayerRow


class ServedClients:
    """The clients whose sessions run at this node."""

    def __init__(self, config: SessionConfig, lease: NodeLease, locator: Locator) -> None:
        self.config = config
        self.lease = lease
        self.locator = locator
        self.all: set[ServedClient] = set()


class ServedClient(Placement):
    def __init__(self, clients: ServedClients, link: Link, address: str, welcomed: Welcomed | None) -> None:
        self.link = link
        self._clients = clients
        self._locator = clients.locator
        self._session = Session(clients.config, self, link, address)
        self._arriving = welcomed  # until the session has carried on from it
        self._player: str | None = None
        self._muted = False
        clients.all.add(self)

    @property
    def welcomed(self) -> Welcomed | None:
        return self._arriving or self._session.welcomed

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
        if waiting := self._session.receive(frame):
            await waiting

    async def leave(self) -> None:
        """Returns when every answer has gone out, and another node is free to claim the player."""
        self._session.end()
        self._hold(None)
        await self._clients.config.commits.settled()
        self._clients.all.discard(self)

    def end(self) -> None:
        self._session.end()
        self._hold(None)
        self._clients.all.discard(self)

    def admit_newcomer(self) -> None:
        self._require_lease()
        self._locator.pass_on(self._clients.lease.peers.values())

    def registered(self, player: str) -> None:
        self._hold(player)
        self._locator.keep(player)

    async def claim(self, player: PlayerRow) -> None:
        self._require_lease()
        self._hold(player.id)
        await self._locator.claim(player.id)
        known = self._clients.config.directory.known_player(player.id)
        if self._arriving is not None and known is not None and known.holder is not None:
            # Another client said hello while this one was between nodes, and the later hello wins.
            self.link.close(Close.REPLACED, "your token is in use on another connection")
            raise RefusedError(Code.BUSY, "your token is in use on another connection")

    async def seek(self, code: str) -> None:
        await self._locator.find_room(code)

    def _require_lease(self) -> None:
        require(not self._clients.lease.evicted, Code.BUSY, "this server is rejoining its cluster")

    def _hold(self, player: str | None) -> None:
        if player is not None:
            self._locator.hold(player)
        if self._player is not None:
            self._locator.release(self._player)
        self._player = player


class Relayed:
    """The far end of a relay. It never relays in its turn, so a client depends on two nodes at most."""

    def __init__(self, clients: ServedClients, link: Link, address: str) -> None:
        self._clients = clients
        self._link = link
        self._address = address
        self._served: ServedClient | None = None
        self._taken = 0

    async def receive(self, frame: Frame) -> None:
        if self._served is None:
            welcomed: Welcomed | None = msgspec.json.decode(frame, type=Welcomed | None)
            self._served = ServedClient(self._clients, self._link, self._address, welcomed)
            return
        try:
            await self._served.receive(frame)
        except ElsewhereError as elsewhere:
            await self._served.leave()
            handback = Handback(node=elsewhere.node, taken=self._taken, welcomed=self._served.welcomed)
            self._link.send(handback.to_frame())
            self._link.close(Close.RESTARTING, "")
        self._taken += 1

    def end(self) -> None:
        if self._served is not None:
            self._served.end()
