"""Sockets between the SDK and a server's sessions. Each keeps its order, until it is cut."""

import asyncio
from collections import deque
from collections.abc import Callable
from types import SimpleNamespace
from typing import Protocol

from websockets.exceptions import ConnectionClosedError

from referee.protocol.codec import Encoding, Frame
from referee.protocol.errors import Close
from referee.sessions.session import Session
from tools.simulator.checker import Checker
from tools.simulator.world import World

HEARTBEAT_SECONDS = 20  # after which either end gives up on a silent socket
ABNORMAL = 1006


class Endpoint(Protocol):
    def effect(self) -> bool: ...

    def open_session(self, link: "ServerEnd") -> Session: ...


class Pipe:
    """One direction of a socket."""

    def __init__(self, world: World, latency: float) -> None:
        self.broken = False
        self.stalled_until = 0.0
        self._world = world
        self._latency = latency
        self._in_flight: deque[Callable[[], None]] = deque()
        self._last_arrival = 0.0

    def carry(self, arrive: Callable[[], None]) -> None:
        world = self._world
        due = world.seconds + self._latency * (0.5 + world.random.random())
        self._last_arrival = max(due, self._last_arrival, self.stalled_until)
        self._in_flight.append(arrive)
        world.loop.call_at(self._last_arrival, self._arrive)

    def _arrive(self) -> None:
        arrive = self._in_flight.popleft()
        if not self.broken:
            arrive()


class Socket:
    """The client's end, as much of a `websockets` connection as the SDK uses."""

    def __init__(self, world: World, server: Endpoint, checker: Checker, latency: float) -> None:
        self.close_code: int | None = None
        self.close_reason = ""
        self.transport = SimpleNamespace(abort=self.cut)
        self.up, self.down = Pipe(world, latency), Pipe(world, latency)
        self.sent: list[Frame] = []
        self.inbox: asyncio.Queue[Frame | None] = asyncio.Queue()
        self.far = ServerEnd(world, server, checker, self)
        self._world = world

    async def send(self, frame: Frame) -> None:
        if self.close_code is not None:
            raise ConnectionClosedError(None, None)
        broadcast([self], frame)

    def repeat(self, frame: Frame) -> None:
        self.up.carry(lambda: self.far.inbox.put_nowait(frame))

    async def recv(self) -> Frame:
        if (frame := await self.inbox.get()) is None:
            raise ConnectionClosedError(None, None)
        return frame

    def __aiter__(self) -> "Socket":
        return self

    __anext__ = recv

    async def close(self) -> None:
        self.closed(1000)
        self.up.carry(self.far.lost)

    def closed(self, code: int, reason: str = "") -> None:
        if self.close_code is None:
            self.close_code, self.close_reason, self.down.broken = code, reason, True
            self.inbox.put_nowait(None)

    def cut(self, *, client_knows: bool = True, server_knows: bool = True, late: float = 0) -> None:
        """What is on its way is lost. With `late`, the client's last frames arrive that much later."""
        self.down.broken = self.up.broken = True
        for frame in self.sent[-3:] if late else ():
            self._world.loop.call_later(late, self.far.inbox.put_nowait, frame)
        self._world.loop.call_later(0 if client_knows else HEARTBEAT_SECONDS, self.closed, ABNORMAL)
        self._world.loop.call_later(late or (0 if server_knows else HEARTBEAT_SECONDS), self.far.lost)


def broadcast(sockets: list[Socket], frame: Frame) -> None:
    """As that of `websockets`, it passes over a socket that is closed."""
    for socket in sockets:
        if socket.close_code is None:
            socket.sent.append(frame)
            socket.repeat(frame)


class ServerEnd:
    """A session's link. The checker sees each frame as it leaves or arrives."""

    def __init__(self, world: World, server: Endpoint, checker: Checker, socket: Socket) -> None:
        self.encoding = Encoding.JSON
        self.inbox: asyncio.Queue[Frame] = asyncio.Queue()
        self.server = server
        self._world = world
        self._socket = socket
        self._watch = checker.watch_socket()
        self._open = True
        self._session = server.open_session(self)
        self._reader = asyncio.create_task(self._read())

    def send(self, frame: Frame) -> None:
        if self._open and self.server.effect():
            self._world.trace(self._watch.player, "<-", self._watch.sent(frame))
            self._socket.down.carry(lambda: self._socket.inbox.put_nowait(frame))

    def close(self, code: Close, reason: str) -> None:
        if self._open:
            self._open = False
            self._world.trace(self._watch.player, "closed:", reason)
            self._socket.down.carry(lambda: self._socket.closed(code, reason))
            self._world.loop.call_soon(self.lost)

    def lost(self) -> None:
        self._open = False
        if not self._reader.done() and not self._reader.cancelling():
            self._reader.cancel()
            self._session.end()

    async def _read(self) -> None:
        while True:
            frame = await self.inbox.get()
            if self._open:
                self._world.trace(self._watch.player, "->", self._watch.received(frame))
                if waiting := self._session.receive(frame):
                    await waiting
