"""The `/ws` endpoint: who may connect, and the carrying of frames between a socket and its session."""

import asyncio
import ipaddress
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Protocol
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from referee.metrics import Metrics
from referee.protocol.codec import Encoding, Frame, encode
from referee.protocol.errors import Close
from referee.protocol.session import Error
from referee.rooms.player import Link
from referee.sessions.transport import WRITE_FRAMES, WriteFrames
from referee.settings import Settings
from rules.refusal import Code

MAX_QUEUED_BYTES = 2 << 20  # several times the largest resume
CLOSING_SECONDS = 1


class Conversation(Protocol):
    def receive(self, frame: Frame) -> Awaitable[None] | None:
        """What it returns must be awaited before the next frame is given."""

    def end(self) -> None: ...


Converse = Callable[[Link, str], Conversation]  # given the client's address


class SocketLink:
    """It never waits for its socket, so a client that stops reading holds up nobody."""

    def __init__(self, write: WriteFrames) -> None:
        self.encoding = Encoding.JSON
        self.closed: tuple[Close, str] | None = None
        self._write = write
        self._loop = asyncio.get_running_loop()
        self._frames: list[Frame] = []
        self._closing = asyncio.Event()

    def send(self, frame: Frame) -> None:
        """The frames of one turn of the event loop leave in one system call."""
        if not self.closed:
            if not self._frames:
                self._loop.call_soon(self._flush)
            self._frames.append(frame)

    def close(self, code: Close, reason: str) -> None:
        """What is queued is still sent, if the client takes it at once."""
        if not self.closed:
            self.closed = code, reason
            self._closing.set()

    async def finish(self, send: Send) -> None:
        """Waits until the link is closed, and then closes the socket."""
        await self._closing.wait()
        self._flush()
        assert self.closed
        code, reason = self.closed
        with suppress(OSError, RuntimeError):  # a timeout, a lost peer, or a socket that uvicorn has closed
            async with asyncio.timeout(CLOSING_SECONDS):
                await send({"type": "websocket.close", "code": int(code), "reason": reason})

    def _flush(self) -> None:
        frames, self._frames = self._frames, []
        if frames and self._write(frames) > MAX_QUEUED_BYTES:
            self.close(Close.TOO_SLOW, "you are not reading fast enough")


class Sockets:
    """An ASGI application."""

    def __init__(self, settings: Settings, metrics: Metrics, converse: Converse) -> None:
        self._settings = settings
        self._metrics = metrics
        self._converse = converse
        self._by_address: Counter[str] = Counter()
        self._count = 0
        metrics.connections.set_function(lambda: self._count)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        if not origin_allowed(Headers(scope=scope), self._settings):
            self._metrics.refuse("ORIGIN")
            refusal = "This page's origin may not connect. The operator can name it with --allow-origin.\n"
            await PlainTextResponse(refusal, 403)(scope, receive, send)
            return
        await self.carry(address_of(scope), self._converse, scope, receive, send)

    async def carry(
        self, address: str, converse: Converse, scope: Scope, receive: Receive, send: Send
    ) -> None:
        await send({"type": "websocket.accept"})  # a close before this would lose its code
        link = SocketLink(scope["state"][WRITE_FRAMES])
        if cause := self._over_limit(address):
            self._metrics.refuse(Code.LIMIT)
            link.send(encode(Error(code=Code.LIMIT, msg=cause), link.encoding))
            link.close(Close.TRY_LATER, cause)
            await link.finish(send)
            return
        self._count += 1
        self._by_address[address] += 1
        try:
            await self._serve(converse(link, address), link, receive, send)
        finally:
            self._count -= 1
            self._by_address[address] -= 1
            if not self._by_address[address]:
                del self._by_address[address]

    def _over_limit(self, address: str) -> str | None:
        settings = self._settings
        if self._count >= settings.max_connections:
            return f"this server takes at most {settings.max_connections} connections"
        if self._by_address[address] >= settings.max_per_address:
            return f"one address may hold at most {settings.max_per_address} connections"
        return None

    async def _serve(self, session: Conversation, link: SocketLink, receive: Receive, send: Send) -> None:
        reader = asyncio.create_task(_read(session, link, receive))
        try:
            await link.finish(send)
        finally:
            link.close(Close.RESTARTING, "")
            reader.cancel()
            session.end()


async def _read(session: Conversation, link: SocketLink, receive: Receive) -> None:
    try:
        while (event := await receive())["type"] == "websocket.receive" and not link.closed:
            text = event.get("text")
            if waiting := session.receive(event["bytes"] if text is None else text):
                await waiting
    finally:
        link.close(Close.RESTARTING, "")


def address_of(scope: Scope) -> str:
    """What the limits count by. One IPv6 subscriber has a whole /64."""
    host = scope["client"][0] if scope.get("client") else ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host
    if isinstance(address, ipaddress.IPv4Address):
        return host
    return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))


def origin_allowed(headers: Headers, settings: Settings) -> bool:
    """Programs send no Origin. A page may connect if this server served it, or the operator allows it."""
    origin = headers.get("origin")
    if origin is None or "*" in settings.allow_origins or origin.lower() in settings.allow_origins:
        return True
    try:
        page = urlsplit(origin.lower())
    except ValueError:
        return False
    if not page.netloc or page.netloc != headers.get("host", "").lower():
        return False
    # Any site can point its own name at 127.0.0.1, and would then look like the same origin.
    private = _is_loopback(settings.host) and not settings.trusted_proxies
    return not private or _is_loopback(page.hostname or "")


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
