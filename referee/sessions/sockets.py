"""Who may open a WebSocket, and which conversation it is given."""

import asyncio
from collections.abc import Callable, Mapping
from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.datastructures import Headers
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from referee.addresses import is_loopback, origin_of, subscriber_of
from referee.metrics import Metrics
from referee.protocol.base import MAX_FRAME_BYTES
from referee.protocol.codec import encode
from referee.protocol.errors import Close
from referee.protocol.session import Error
from referee.rooms.player import Link
from referee.sessions.connections import Connections
from referee.sessions.websocket import Conversation, SocketLink
from referee.settings import Settings
from rules.refusal import Code, RefusedError

Converse = Callable[[Link, str], Conversation]  # given the client's address
Vouch = Callable[[Mapping[str, str]], str]  # the client's address, from a relay's headers; or it refuses

PATH, RELAY_PATH = "/ws", "/node/ws"


class Sockets:
    def __init__(
        self,
        settings: Settings,
        metrics: Metrics,
        converse: Converse,
        relays: tuple[Vouch, Converse] | None = None,
    ) -> None:
        """A relayed client counts against the limits here too, under its own address."""
        self.connections = Connections(settings)
        self._settings = settings
        self._metrics = metrics
        self._converse = converse
        self._relays = relays
        metrics.connections.set_function(lambda: self.connections.admitted_count)

    def open(self, transport: asyncio.Transport, peer: str, request: Request) -> SocketLink | Response:
        """Answers a handshake and returns the protocol for the transport, or returns a refusal to send."""
        handshake, headers, settings = ServerProtocol(), request.headers, self._settings
        if request.path == RELAY_PATH and self._relays is not None:
            try:
                address, converse = self._relays[0](dict(headers.raw_items())), self._relays[1]
            except RefusedError as refusal:
                self._metrics.refuse(refusal.code)
                return handshake.reject(HTTPStatus.FORBIDDEN, refusal.message + "\n")
        elif request.path != PATH:
            return handshake.reject(HTTPStatus.NOT_FOUND, f"The socket is at {PATH}.\n")
        elif origin_allowed(headers, settings):
            client = self.connections.proxies.client_of(peer, headers.get_all("x-forwarded-for"))
            address, converse = subscriber_of(client), self._converse
        else:
            self._metrics.refuse("ORIGIN")
            advice = "This page's origin may not connect. The operator can name it with --allow-origin.\n"
            return handshake.reject(HTTPStatus.FORBIDDEN, advice)
        response = handshake.accept(request)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            return response
        transport.write(response.serialize())  # a refusal before this would lose its close code
        link = SocketLink(transport, address, self.connections, MAX_FRAME_BYTES, settings.max_rate)
        if cause := self._over_limit(address):
            self._metrics.refuse(Code.LIMIT)
            link.send(encode(Error(code=Code.LIMIT, msg=cause), link.encoding))
            link.close(Close.TRY_LATER, cause)
        else:
            link.serve(converse(link, address), settings.heartbeat_seconds)
        return link

    def _over_limit(self, address: str) -> str | None:
        connections = self.connections
        if connections.admitted_count >= connections.most_admitted:
            return f"this server takes at most {connections.most_admitted} connections"
        if connections.admitted[address] >= self._settings.max_per_address:
            return f"one address may hold at most {self._settings.max_per_address} connections"
        return None


def origin_allowed(headers: Headers, settings: Settings) -> bool:
    """Programs send no Origin. A page may connect if this server served it, or the operator allows it."""
    if "origin" not in headers or "*" in settings.allow_origins:
        return True
    origin = origin_of(" ".join(headers.get_all("origin")))
    if origin is None or origin in map(origin_of, settings.allow_origins):
        return origin is not None
    page = urlsplit(origin)
    hosts = [*headers.get_all("host"), *headers.get_all("x-forwarded-host")]
    if origin not in (origin_of(f"{page.scheme}://{host}") for host in hosts):
        return False
    # Any site can point its own name at 127.0.0.1, and would then look like the same origin.
    # But no page can add a header to its handshake, so one that says "forwarded" came through a proxy.
    proxied = settings.trusted_proxies or any("forwarded" in name for name in headers)
    return bool(proxied) or not is_loopback(settings.host) or is_loopback(page.hostname or "")
