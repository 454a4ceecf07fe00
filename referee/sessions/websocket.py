"""One WebSocket. A frame goes from the socket to its session in one call, with no task or queue."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from time import perf_counter
from typing import Any, Protocol, cast

from referee.protocol.codec import Encoding, Frame
from referee.protocol.errors import Close
from referee.sessions import framing
from referee.sessions.connections import Connections
from referee.sessions.framing import BINARY, CLOSE, PING, PONG, TEXT, FrameReader, FramingError
from referee.sessions.throttle import Bucket

log = logging.getLogger(__name__)

MAX_QUEUED_BYTES = 2 << 20  # several times the largest resume
SMALL_FRAME_BYTES = 1024  # a larger one is deferred, as it may be slow to decode
SECONDS_PER_MESSAGE = 0.0002  # of CPU; a socket that takes more at its allowed rate is deferred
MOST_CHARGED_SECONDS = 0.005  # for one frame, since the machine may have paused meanwhile
LINGER_SECONDS = 5
NORMAL_CLOSE = 1000


class Conversation(Protocol):
    def receive(self, frame: Frame) -> Awaitable[None] | None:
        """What it returns must finish before it is given the next frame."""

    def end(self) -> None: ...


class SocketLink(asyncio.Protocol):
    """It never waits for its socket, so a client that stops reading holds up nobody.

    A client that is costly to read is slowed and not closed: its frames wait, and its socket is not read.
    """

    def __init__(
        self, transport: asyncio.Transport, address: str, connections: Connections, limit: int, rate: float
    ) -> None:
        """`limit` is the size of the largest frame, and `rate` the messages allowed in a second."""
        self.encoding = Encoding.JSON
        self.closed = False
        self.on_lost: Callable[[Any], None] = lambda _: None
        self._transport = transport
        self._address = address
        self._connections = connections
        self._loop = asyncio.get_running_loop()
        self._reader = FrameReader(limit)
        self._share = rate * SECONDS_PER_MESSAGE  # of the event loop
        self._allowance = Bucket(self._share, SECONDS_PER_MESSAGE, perf_counter())
        self._in_debt_until = 0.0
        self._conversation: Conversation | None = None
        self._task: asyncio.Future[None] | None = None  # of a frame that the session is still handling
        self._waiting = False  # for a turn among the deferred work
        self._paused = False
        self._heard = True
        self._output: list[bytes] = []
        self._timer: asyncio.TimerHandle | None = None  # the heartbeat, or once closed the end of lingering

    def serve(self, conversation: Conversation, heartbeat: float) -> None:
        self._conversation = conversation
        self._connections.admit(self._address)
        self._timer = self._loop.call_later(heartbeat, self._beat, heartbeat)

    def send(self, frame: Frame) -> None:
        """The frames of one turn of the event loop leave in one system call."""
        if isinstance(frame, str):
            self._queue(framing.frame(TEXT, frame.encode()))
        else:
            self._queue(framing.frame(BINARY, frame))

    def close(self, code: int, reason: str) -> None:
        """What is queued is still sent, if the client takes it soon."""
        if self.closed:
            return
        short = reason.encode()[: framing.LONGEST_CONTROL - 2].decode(errors="ignore")
        self._queue(framing.frame(CLOSE, code.to_bytes(2) + short.encode()))
        self._stop()
        # Closing at once would reset a client that is still sending, and it would never learn why.
        self._pause(False)
        self._timer = self._loop.call_later(LINGER_SECONDS, self._transport.abort)
        self._connections.add(self._transport, self._address)

    def shutdown(self) -> None:
        """uvicorn calls this when the server stops."""
        self.close(Close.RESTARTING, "")
        self._loop.call_later(0.5, self._transport.abort)

    def data_received(self, data: bytes) -> None:
        if not self.closed:
            self._heard = True
            self._reader.unread += data
            self._read()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop()
        self._connections.discard(self._transport)
        self.on_lost(self)

    def _read(self, *, deferred: bool = False) -> None:
        reader = self._reader
        try:
            while reader.unread and not (self._waiting or self.closed):
                if (size := reader.next_size()) is None:
                    break
                now = perf_counter()
                if self._task is not None and not reader.next_is_heartbeat:
                    break
                if not deferred and (size > SMALL_FRAME_BYTES or now < self._in_debt_until):
                    self._waiting = True
                    debt = max(0, self._in_debt_until - now) * self._share
                    self._connections.deferred.add(self._address, self._take_turn, size, debt)
                    break
                deferred = False
                self._handle(*reader.read())
                took = min(perf_counter() - now, MOST_CHARGED_SECONDS)
                self._in_debt_until = now + self._allowance.owe(now, took)
        except FramingError as error:
            self.close(error.code, str(error))
        except Exception:
            self._fail()
        if reader.unread or self._paused:
            self._pause(bool(reader.unread) and (self._waiting or self._task is not None))

    def _handle(self, opcode: int, payload: Frame) -> None:
        if opcode in (TEXT, BINARY):
            assert self._conversation is not None
            if (rest := self._conversation.receive(payload)) is not None:
                self._task = asyncio.ensure_future(rest)
                self._task.add_done_callback(self._handled)
        elif opcode == PING:
            self._queue(framing.frame(PONG, cast(bytes, payload)))
        elif opcode == CLOSE:
            self.close(NORMAL_CLOSE, "")

    def _take_turn(self) -> None:
        self._waiting = False
        self._read(deferred=True)

    def _handled(self, task: asyncio.Future[None]) -> None:
        self._task = None
        if not task.cancelled() and (error := task.exception()):
            self._fail(error)
        self._read()

    def _fail(self, error: BaseException | None = None) -> None:
        log.error("socket failed", exc_info=error or True)
        self.close(Close.INTERNAL, "the server failed at this request")

    def _pause(self, paused: bool) -> None:
        if paused != self._paused and not self._transport.is_closing():
            self._paused, self._heard = paused, True
            (self._transport.pause_reading if paused else self._transport.resume_reading)()

    def _queue(self, data: bytes) -> None:
        if not self.closed:
            if not self._output:
                self._connections.flush_soon(self._flush)
            self._output.append(data)

    def _flush(self) -> None:
        output, self._output, transport = self._output, [], self._transport
        if transport.is_closing():
            return
        transport.write(b"".join(output))
        if self.closed:
            try:
                transport.write_eof()
            except (OSError, RuntimeError):  # the write found the peer gone
                transport.abort()
        elif transport.get_write_buffer_size() > MAX_QUEUED_BYTES:
            self.close(Close.TOO_SLOW, "you are not reading fast enough")

    def _beat(self, seconds: float) -> None:
        if self._heard or self._paused:
            self._heard = False
            self._queue(framing.frame(PING, b""))
            self._timer = self._loop.call_later(seconds, self._beat, seconds)
        else:
            self.close(Close.INTERNAL, "no answer to a ping")

    def _stop(self) -> None:
        self.closed = True
        self._reader.unread.clear()
        if self._timer is not None:
            self._timer.cancel()
        if self._conversation is not None:
            # Later, since the session or its room may be what is closing the link.
            self._loop.call_soon(self._end, self._conversation)
            self._conversation = None
            self._connections.release(self._address)

    def _end(self, conversation: Conversation) -> None:
        if self._task is not None:
            self._task.cancel()
        conversation.end()
