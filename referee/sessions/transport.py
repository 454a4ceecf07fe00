"""uvicorn's protocols, with bounds on what a peer that never reads or never finishes can make them hold."""

import asyncio
from collections.abc import Callable, Iterable

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.protocol import State

MAX_FRAGMENTS = 1024  # of one message; empty ones count against no size limit
LINGER_SECONDS = 5
MAX_REQUEST_BYTES = 256 * 1024
REQUEST_SECONDS = 10

# In a socket's `scope["state"]`. ASGI takes one frame at a time, at a task switch and a system call each.
WRITE_FRAMES = "write_frames"
WriteFrames = Callable[[Iterable[bytes | str]], int]  # returns the bytes that the peer has yet to take


class BoundedHttp(HttpToolsProtocol):
    """A request must arrive whole, in time and within a size. uvicorn itself sets neither limit."""

    _deadline: asyncio.TimerHandle | None = None
    _received = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_request()

    def data_received(self, data: bytes) -> None:
        self._expect_request()
        self._received += len(data)
        if self._received > MAX_REQUEST_BYTES:
            self.send_400_response(f"A request may have at most {MAX_REQUEST_BYTES} bytes.")
        else:
            super().data_received(data)

    def on_message_complete(self) -> None:
        self._request_over()
        super().on_message_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._request_over()
        super().connection_lost(exc)

    def _expect_request(self) -> None:
        if self._deadline is None:
            self._deadline = self.loop.call_later(REQUEST_SECONDS, self.transport.abort)

    def _request_over(self) -> None:
        if self._deadline is not None:
            self._deadline.cancel()
        self._deadline, self._received = None, 0


class BoundedWebSocket(WebSocketsSansIOProtocol):
    """A transport's `close` waits for its buffer to drain, which with a dead peer is for ever."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.app_state = {**self.app_state, WRITE_FRAMES: self._write_frames}

    def _write_frames(self, frames: Iterable[bytes | str]) -> int:
        if self.conn.state is not State.OPEN or self.transport.is_closing():
            return 0
        for frame in frames:
            if isinstance(frame, str):
                self.conn.send_text(frame.encode())
            else:
                self.conn.send_binary(frame)
        self.transport.write(b"".join(self.conn.data_to_send()))
        return self.transport.get_write_buffer_size()

    def send_receive_event_to_app(self) -> None:
        """uvicorn stops reading after each message, at two system calls. After two unread ones will do."""
        if self.read_paused or not self.queue.empty():
            super().send_receive_event_to_app()
        else:
            self.read_paused = True
            super().send_receive_event_to_app()
            self.read_paused = False

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self.transport.abort()

    def on_task_complete(self, task: asyncio.Task[None]) -> None:
        super().on_task_complete(task)
        if not self.disconnected:
            self.loop.call_later(LINGER_SECONDS, self.transport.abort)

    def shutdown(self) -> None:
        super().shutdown()
        if self.transport.get_write_buffer_size():
            self.loop.call_later(0.5, self.transport.abort)

    def handle_ping(self) -> None:
        if self.writable.is_set():
            super().handle_ping()
        else:
            self.conn.data_to_send()  # a pong for a peer that is not reading would only pile up

    def handle_cont(self, event: Frame) -> None:
        if len(self.frames) < MAX_FRAGMENTS:
            super().handle_cont(event)
        else:
            self.transport.abort()
