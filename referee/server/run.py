"""Starting and stopping a server."""

import asyncio
import ipaddress
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial

import uvicorn

from referee.admin.home import open_home
from referee.admin.operator import announced
from referee.names import look_alikes
from referee.record.content import Content, store_content
from referee.record.keys import Keyring
from referee.record.public_log.sequencer import publish_now
from referee.server.app import build_app, build_sockets
from referee.server.node import Node
from referee.sessions.http import BoundedHttp
from referee.settings import Settings
from rules.api import Pack, load_pack
from sim.build import Kernel, load_kernel
from storage.database import Database, database_url
from storage.tokens import new_token

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 3


class ListenError(Exception):
    """The address cannot be listened on."""


@dataclass(frozen=True)
class Server:
    node: Node
    host: str  # by which this machine reaches it, bracketed if IPv6
    port: int

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}"

    @property
    def ws_url(self) -> str:
        return f"ws://{self.host}:{self.port}/ws"


@asynccontextmanager
async def running(settings: Settings, kernel: Kernel | None = None) -> AsyncIterator[Server]:
    """Serves on a real port, brings the stored rooms back, and on leaving stops in good order.

    Raises `PackError`, `StorageError`, `UnreadableError` or `ListenError` if it cannot start.
    """
    async with AsyncExitStack() as stack:
        pack = load_pack(settings.pack)
        database = stack.enter_context(Database(database_url(settings.home, settings.db), write=True))
        listener = stack.enter_context(_bind(settings))
        kernel = kernel or await asyncio.to_thread(load_kernel)
        look_alikes()  # now, and not in the first room's turn
        keyring = Keyring(settings.home)
        node = Node(
            settings,
            database,
            kernel,
            _prepare(database, keyring, pack, kernel),
            keyring,
            settings.advertise or _own_url(listener),
        )
        stack.push_async_callback(node.close)
        await stack.enter_async_context(server := _Serving(node, listener))
        stack.enter_context(announced(node.admin, server.address.url, server.operator_token))
        log.info("serving", extra={"url": server.address.url, "rooms": node.directory.size})
        yield server.address


def _prepare(database: Database, keyring: Keyring, pack: Pack, kernel: Kernel) -> Content:
    with database.write() as connection:
        open_home(connection, keyring)
        content = store_content(connection, pack, kernel)
    publish_now(database, keyring)
    return content


def _bind(settings: Settings) -> socket.socket:
    """Bound at once, to fail early; it listens only when the server is ready."""
    listener = None
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            settings.host, settings.port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        if listener is not None:
            listener.close()
        raise ListenError(f"cannot listen on {settings.host} port {settings.port}: {error}") from None
    return listener


def _own_host(listener: socket.socket) -> str:
    address = ipaddress.ip_address(listener.getsockname()[0])
    if address.version == 4:
        return "127.0.0.1" if address.is_unspecified else str(address)
    return "[::1]" if address.is_unspecified else f"[{address}]"


def _own_url(listener: socket.socket) -> str:
    """For other nodes, which may be on other machines."""
    host, port = listener.getsockname()[:2]
    name = socket.gethostname() if ipaddress.ip_address(host).is_unspecified else _own_host(listener)
    return f"http://{name}:{port}"


class _Serving(uvicorn.Server):
    def __init__(self, node: Node, listener: socket.socket) -> None:
        self.operator_token = new_token()
        self.address = Server(node, _own_host(listener), listener.getsockname()[1])
        self._node = node
        self._listener = listener
        self._listening = asyncio.Event()
        super().__init__(_config(node, self.operator_token))

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to whoever runs the server."""
        yield

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        try:
            await super().startup(sockets)
        finally:
            self._listening.set()

    async def __aenter__(self) -> None:
        await self._node.start()
        self._task = asyncio.create_task(self.serve([self._listener]))
        await self._listening.wait()
        if not self.started:
            await self._task

    async def __aexit__(self, *_: object) -> None:
        await self._node.stop_rooms()
        self.should_exit = True
        await self._task


def _config(node: Node, operator_token: str) -> uvicorn.Config:
    sockets = build_sockets(node)
    return uvicorn.Config(
        build_app(node, sockets, operator_token),
        http=partial(BoundedHttp, sockets),  # type: ignore[arg-type]
        ws="none",
        workers=1,  # whatever WEB_CONCURRENCY says: workers would share no matches
        lifespan="off",
        proxy_headers=False,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
