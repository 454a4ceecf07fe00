"""The servers of one simulated home: started, crashed, stopped, and overtaken by a second owner."""

import asyncio
from functools import partial
from unittest.mock import patch

from referee.record.content import Content
from referee.record.keys import Keyring
from referee.server.node import Node
from referee.sessions.session import Session
from referee.settings import Settings
from sim.build import Kernel
from tools.simulator.checker import Checker
from tools.simulator.network import ServerEnd, Socket
from tools.simulator.store import Disk, SimulatedWriter
from tools.simulator.world import World


class SimulatedServer:
    """Once it is dead, nothing that it does reaches a socket or the disk."""

    def __init__(self, servers: "Servers") -> None:
        self.alive = True
        self.crash_in: int | None = None  # effects
        self._servers = servers

        def writer(_: object, **callbacks) -> SimulatedWriter:
            return SimulatedWriter(servers.world, servers.disk, self.effect, **callbacks)

        with patch("referee.rooms.commits.Writer", writer):
            self.node = servers.new_node()

    def effect(self) -> bool:
        if self.crash_in is not None and self.alive:
            self.crash_in -= 1
            if self.crash_in < 0:
                self._servers.world.fault("crash")
                self.die()
        return self.alive

    def open_session(self, link: ServerEnd) -> Session:
        return Session(self.node.sessions, self.node.placement, link, "192.0.2.1")

    def die(self) -> None:
        if self.alive:
            self.alive = False
            self._servers.spawn(self._servers.replace(self))


class Servers:
    def __init__(
        self, world: World, disk: Disk, checker: Checker, settings: Settings, kernel: Kernel, content: Content
    ) -> None:
        self.world = world
        self.disk = disk
        self.current: SimulatedServer | None = None  # the one that new sockets reach
        self.sockets: list[Socket] = []
        self.new_node = partial(Node, settings, disk.database, kernel, content, Keyring(settings.home), "")
        self._checker = checker
        self._latency = world.random.choice((0.001, 0.03, 0.03, 0.4))
        self._tasks: list[asyncio.Task[None]] = []

    def spawn(self, work) -> asyncio.Task[None]:
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]

    async def start(self) -> None:
        server = SimulatedServer(self)
        await server.node.start()
        self.current = server

    async def connect(self, *_: object, **__: object) -> Socket:
        await asyncio.sleep(self._latency)
        if self.current is None or not self.current.alive:
            raise ConnectionRefusedError
        self.sockets.append(Socket(self.world, self.current, self._checker, self._latency))
        return self.sockets[-1]

    async def replace(self, server: SimulatedServer) -> None:
        for room in list(server.node.directory.rooms.values()):
            room.drop()
        for socket in self.sockets:
            if socket.far.server is server:
                socket.cut(client_knows=self.world.random.random() < 0.8)
        await server.node.close()
        if server is self.current:
            self.current = None
            await asyncio.sleep(self.world.random.choice((0.1, 1, 12)))
            await self.start()
