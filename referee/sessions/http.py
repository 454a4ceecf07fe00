"""HTTP connections, with bounds on the time, memory and work that a peer can make them take."""

import asyncio
import time
from collections import Counter
from typing import Any

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from websockets.datastructures import Headers as HandshakeHeaders
from websockets.http11 import Request, Response

from referee.addresses import subscriber_of
from referee.sessions.connections import PROXIED, Connections
from referee.sessions.sockets import Sockets
from referee.sessions.throttle import Buckets

MAX_REQUEST_BYTES = 256 * 1024
MAX_UNPARSED_BYTES = 1 << 20
MAX_PIPELINED_BYTES = 64 * 1024  # of requests behind one that is not yet answered
MAX_HEADERS = 128
PARSED_AT_ONCE = 1024  # bytes
REQUEST_SECONDS = 10  # for a request to arrive whole
STALLED_CHECKS = 3  # of that many seconds each, in which a client takes nothing of its answer
# Of one address: how many a second, and how many at once.
REQUESTS = 500, 500
ANSWER_BYTES = 16 << 20, 4 << 20
SMALL_ANSWER_BYTES = 16 * 1024  # never held back


class BoundedHttp(HttpToolsProtocol):
    """uvicorn's protocol, parsing one request at a time, and handing WebSockets to `Sockets`."""

    def __init__(self, sockets: Sockets, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._sockets = sockets
        self._unparsed = bytearray()
        self._request_bytes = self._parsed_bytes = 0
        self._deferred = False
        self._unsent = self._stalls = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._peer = self.client[0] if self.client else ""
        self._address = (
            PROXIED if self._peer in self._sockets.connections.proxies else subscriber_of(self._peer)
        )
        self._timer = self.loop.call_later(REQUEST_SECONDS, self._check)
        self._count()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._sockets.connections.discard(self.transport)
        super().connection_lost(exc)
        self._unset_keepalive_if_required()
        self.pipeline.clear()  # each refers to this protocol, and cycles are seldom collected

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._unparsed += data
        if len(self._unparsed) > MAX_UNPARSED_BYTES:
            self.transport.abort()
        self._parse()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        if self.cycle is not None:
            self._timer.cancel()
            self._timer = self.loop.call_later(REQUEST_SECONDS, self._check)

    def on_header(self, name: bytes, value: bytes) -> None:
        if len(self.headers) >= MAX_HEADERS:
            raise ValueError("too many headers")  # which uvicorn answers with 400
        super().on_header(name, value)

    def on_message_complete(self) -> None:
        self._request_bytes = 0
        super().on_message_complete()
        self._count(answering=True)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.cycle.response_complete and not self.transport.get_write_buffer_size():
            self._count()
        self._defer()

    def _should_upgrade_to_ws(self) -> bool:
        return True

    def handle_websocket_upgrade(self) -> None:
        if self.cycle is not None and not self.cycle.response_complete:
            self.transport.abort()
            return
        headers = HandshakeHeaders()
        for name, value in self.headers:
            headers.set_insecure(name.decode("latin-1"), value.decode("latin-1"))
        request = Request(self.url.decode("latin-1").partition("?")[0], headers)
        self._sockets.connections.discard(self.transport)
        link = self._sockets.open(self.transport, self._peer, request)
        if isinstance(link, Response):
            self.transport.write(link.serialize())
            self.transport.close()
            return
        early = bytes(self._unparsed)
        self._timer.cancel()
        self._unparsed.clear()
        self.parser = None  # type: ignore[assignment]
        self.flow.resume_reading()
        self.transport.set_protocol(link)
        self.connections.discard(self)
        self.connections.add(link)  # type: ignore[arg-type]
        link.on_lost = self.connections.discard
        link.data_received(early)

    def _parse(self) -> None:
        """A short piece, and at most to the end of a request's head."""
        if self._unparsed and not (self._deferred or self.pipeline or self.transport.is_closing()):
            end = self._unparsed.find(b"\r\n\r\n", 0, PARSED_AT_ONCE)
            piece = bytes(self._unparsed[: PARSED_AT_ONCE if end < 0 else end + 4])
            del self._unparsed[: len(piece)]
            self._request_bytes += len(piece)
            self._parsed_bytes += len(piece)
            if self._request_bytes > MAX_REQUEST_BYTES:
                self.send_400_response(f"A request may have at most {MAX_REQUEST_BYTES} bytes.")
            else:
                super().data_received(piece)
        self._defer()

    def _defer(self) -> None:
        if self._unparsed and not self.transport.is_closing():
            self.flow.pause_reading()
            if self.pipeline and len(self._unparsed) > MAX_PIPELINED_BYTES:
                self.transport.abort()
            elif not (self._deferred or self.pipeline):
                self._deferred = True
                self._sockets.connections.deferred.add(self._address, self._take_turn, self._parsed_bytes)

    def _take_turn(self) -> None:
        self._deferred = False
        if not self.transport.is_closing():
            if len(self._unparsed) <= PARSED_AT_ONCE:
                self.flow.resume_reading()
            self._parse()

    def _check(self) -> None:
        """Cuts off a peer that is slow to send a request, or takes nothing of an answer."""
        unsent = self.transport.get_write_buffer_size()
        self._stalls = self._stalls + 1 if 0 < self._unsent <= unsent else 0
        self._unsent = unsent
        cycle = self.cycle
        answering = self.pipeline or (cycle and not cycle.more_body and not cycle.response_complete)
        idle = self.timeout_keep_alive_task is not None
        if self._stalls >= STALLED_CHECKS or not (answering or unsent or idle):
            self.transport.abort()
        else:
            self._timer = self.loop.call_later(REQUEST_SECONDS, self._check)

    def _count(self, *, answering: bool = False) -> None:
        if not self.transport.is_closing():
            self._sockets.connections.add(self.transport, self._address, answering=answering)


class PacedRequests:
    """ASGI middleware. It finds a request's client, and makes an address that asks too much wait."""

    def __init__(self, app: ASGIApp, connections: Connections) -> None:
        self._app = app
        self._connections = connections
        self._requests = Buckets(*REQUESTS)
        self._answer_bytes = Buckets(*ANSWER_BYTES)
        self._under_way: Counter[str] = Counter()
        self._starting = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        address = subscriber_of(self._find_client(scope))
        if self._under_way[address] >= self._connections.most_answering:
            await PlainTextResponse("Too many requests at once.\n", 429)(scope, receive, send)
            return

        async def paced_send(message: Message) -> None:
            if (size := len(message.get("body", b""))) > SMALL_ANSWER_BYTES:
                await _pay(self._answer_bytes, address, size)
            await send(message)

        self._under_way[address] += 1
        try:
            await _pay(self._requests, address, 1)
            async with self._starting:  # one in a turn of the event loop, so that sockets are read between
                await asyncio.sleep(0)
            await self._app(scope, receive, paced_send)
        finally:
            self._under_way[address] -= 1
            if not self._under_way[address]:
                del self._under_way[address]

    def _find_client(self, scope: Scope) -> str:
        peer: str = scope["client"][0] if scope["client"] else ""
        if peer in self._connections.proxies:
            headers = Headers(scope=scope)
            peer = self._connections.proxies.client_of(peer, headers.getlist("x-forwarded-for"))
            scope["client"] = peer, 0
            scope["scheme"] = "https" if headers.get("x-forwarded-proto") == "https" else "http"
        return peer


async def _pay(buckets: Buckets, address: str, weight: float) -> None:
    now = time.monotonic()
    if wait := buckets.of(address, now).owe(now, weight):
        await asyncio.sleep(wait)
