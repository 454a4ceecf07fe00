"""A session that outlives its sockets: it reconnects, and each request takes effect exactly once."""

import asyncio
import logging
import random
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed, WebSocketException

from referee.client.errors import ClientError, ClosedError, RefusedError
from referee.client.proofs import Proofs
from referee.protocol.base import MAX_FRAME_BYTES, MAX_RID
from referee.protocol.catalogue import ClientMessage, ServerMessage, server_decoder
from referee.protocol.codec import BadFrameError, Encoding, encode
from referee.protocol.deltas import Delta, WholeView, WholeViews
from referee.protocol.errors import Close
from referee.protocol.session import Error, Hello, Ok, Welcome
from rules.refusal import Code

log = logging.getLogger(__name__)

FIRST_RETRY, LONGEST_RETRY = 0.05, 5.0  # seconds between attempts to reconnect
HEARTBEAT = 10.0
GREETING_WAIT = 30.0
RATE_PAUSE, RATE_RETRIES = 0.1, 30
LARGEST_FRAME = 16 * 2**20
COOLING_OFF = 2.0
_FINAL_CLOSES = (Close.REPLACED, Close.REFUSED)
_PAUSING_CLOSES = (Close.FLOODING, Close.TOO_BIG, Close.INTERNAL, Close.TRY_LATER, Close.TOO_SLOW)


def addresses(url: str) -> tuple[str, str]:
    """The socket's URL and the site's, from either."""
    parts = urlsplit(url)
    if parts.scheme not in ("ws", "wss", "http", "https") or not parts.netloc:
        raise ClientError(f"{url!r} is not the address of a server, such as ws://127.0.0.1:8400/ws")
    secure = "s" if parts.scheme in ("wss", "https") else ""
    site = f"{parts.netloc}{parts.path.rstrip('/').removesuffix('/ws')}"
    return f"ws{secure}://{site}/ws", f"http{secure}://{site}"


def is_local(url: str) -> bool:
    """No proxy could reach such a server, whatever the environment says."""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


class ResumingLink:
    def __init__(
        self,
        url: str,
        hello: Hello,
        encoding: Encoding,
        patience: float,
        on_message: Callable[[ServerMessage], None],
        proofs: Proofs | None,
    ) -> None:
        self.ws_url, self.site_url = addresses(url)
        self.may_connect = asyncio.Event()
        self.may_connect.set()
        self.socket: ClientConnection | None = None  # once welcomed
        self._hello = hello
        self._proofs = proofs
        self._encoding = encoding
        self._patience = patience
        self._on_message = on_message
        self._decoder = server_decoder()
        self._views = WholeViews()
        self._rid = 0
        # One at a time keeps their order through retries, and leaves a restarted server no doubt.
        self._turn = asyncio.Lock()
        self._pending: tuple[ClientMessage, asyncio.Future[Ok | Error]] | None = None
        self._failure: ClientError | None = None

    async def open(self) -> None:
        try:
            await self._greet()
        except (OSError, WebSocketException) as error:
            raise ClosedError(f"cannot connect to {self.ws_url}: {error}") from error

    async def run(self) -> None:
        """Reads until the session is over, and raises the reason."""
        while socket := self.socket:
            with suppress(ConnectionClosed):
                async for frame in socket:
                    if answer := self._dispatch(frame):
                        self.send(answer)
            self.socket = None
            if socket.close_code in _FINAL_CLOSES:
                raise ClosedError(
                    f"the server closed the session ({socket.close_code}): {socket.close_reason}"
                )
            if socket.close_code in _PAUSING_CLOSES:
                await asyncio.sleep(COOLING_OFF * random.uniform(0.5, 1))
            if not self._failure:
                await self._reconnect()

    async def close(self, reason: ClientError) -> None:
        self._failure = self._failure or reason
        if self._pending and not self._pending[1].done():
            self._pending[1].set_exception(reason)
        if socket := self.socket:
            self.socket = None
            await socket.close()

    def send(self, message: ClientMessage, rid: int | None = None) -> None:
        """At most once: without a connection, nothing is sent. The heartbeat ends a socket that fills up."""
        if self.socket:
            broadcast([self.socket], encode(message, self._encoding, rid))

    async def request(self, message: ClientMessage) -> None:
        frame = encode(message, self._encoding, MAX_RID)
        # The server would close the socket, and the next one too when the request is sent again.
        if len(frame.encode() if isinstance(frame, str) else frame) > MAX_FRAME_BYTES:
            raise RefusedError(Code.LIMIT, f"a frame has at most {MAX_FRAME_BYTES} bytes")
        async with self._turn:
            answer = await self._exchange(message)
            for _ in range(RATE_RETRIES):
                if not (isinstance(answer, Error) and answer.code == Code.RATE):
                    break
                await asyncio.sleep(RATE_PAUSE)
                answer = await self._exchange(message)
        if isinstance(answer, Error):
            raise RefusedError(answer.code, answer.msg)

    async def _exchange(self, message: ClientMessage) -> Ok | Error:
        if self._failure:
            raise self._failure
        self._rid += 1
        answered: asyncio.Future[Ok | Error] = asyncio.get_running_loop().create_future()
        self._pending = (message, answered)
        if self._proofs:
            self._proofs.sending(message, self._rid)
        try:
            self.send(message, self._rid)
            return await answered
        finally:
            self._pending = None

    def _dispatch(self, frame: bytes | str) -> ClientMessage | None:
        """Returns what the device's key has to say to it."""
        try:
            message = self._decoder.decode(frame).message
        except BadFrameError as error:  # a newer server may know more types
            log.warning("skipped a frame: %s", error.message)
            return None
        if isinstance(message, Delta):
            message = self._views.apply(message)
        elif isinstance(message, WholeView):
            self._views.remember(message)
        answer = self._proofs.hear(message) if self._proofs else None
        self._on_message(message)
        if self._pending and isinstance(message, Ok | Error) and message.rid == self._rid:
            with suppress(asyncio.InvalidStateError):  # answered on both sides of a reconnection
                self._pending[1].set_result(message)
        return answer

    async def _reconnect(self) -> None:
        await self.may_connect.wait()
        give_up_at = time.monotonic() + self._patience
        pause = FIRST_RETRY
        while time.monotonic() < give_up_at:
            try:
                await self._greet()
                return
            except RefusedError as refusal:
                if refusal.code not in (Code.BUSY, Code.RATE, Code.LIMIT):
                    raise
            except (OSError, WebSocketException) as error:
                log.debug("cannot reconnect: %s", error)
            await asyncio.sleep(pause * random.uniform(0.5, 1))  # so that a restart is not met by a stampede
            pause = min(2 * pause, LONGEST_RETRY)
        raise ClosedError(f"no connection to {self.ws_url} for {self._patience:g} s")

    async def _greet(self) -> None:
        socket = await connect(
            self.ws_url,
            proxy=None if is_local(self.ws_url) else True,
            compression=None,
            max_size=LARGEST_FRAME,
            ping_interval=HEARTBEAT,
            ping_timeout=HEARTBEAT,
        )
        try:
            welcome = await self._welcome(socket)
        except BaseException:
            socket.transport.abort()
            raise
        # Without a name, a token that the server does not know is refused, and makes no new player.
        self._hello = replace(self._hello, token=welcome.token, name=None, invite=None)
        self.socket = socket
        if self._proofs:
            self._proofs.hear(welcome)
        self._on_message(welcome)
        if self._pending and welcome.last_rid <= self._rid:
            self.send(self._pending[0], self._rid)
        elif self._pending and not self._pending[1].done():  # its rid's answer may be another request's
            stale = "another client has used this token meanwhile, so the request's fate is unknown"
            self._pending[1].set_result(Error(code=Code.STALE, msg=stale))
        self._rid = max(self._rid, welcome.last_rid)

    async def _welcome(self, socket: ClientConnection) -> Welcome:
        async with asyncio.timeout(GREETING_WAIT):
            with suppress(ConnectionClosed):  # a full server says why and closes, without waiting for it
                hello = self._proofs.greeting(self._hello) if self._proofs else self._hello
                await socket.send(encode(hello, self._encoding))
            frame = await socket.recv()
        try:
            answer = self._decoder.decode(frame).message
        except BadFrameError as error:
            raise ClosedError(f"{self.ws_url} does not speak this protocol: {error.message}") from None
        if isinstance(answer, Error):
            raise RefusedError(answer.code, answer.msg)
        if not isinstance(answer, Welcome):
            raise ClosedError(f"{self.ws_url} did not answer hello with welcome")
        return answer
