"""What a node serves beside a lone server's routes: relays, operations, and the other nodes' kernels."""

from functools import partial
from typing import Any

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import Receive, Scope, Send

from referee.admin.context import AdminContext
from referee.admin.erasure import ForgetPlayer
from referee.admin.operator import Operation
from referee.admin.peers import require_peer
from referee.admin.rooms import CloseRoom, Drain, ListOwnRooms
from referee.api.http import body, route
from referee.cluster.cluster import Cluster
from referee.cluster.gateway import Gateway
from referee.cluster.relay import ADDRESS_HEADER
from referee.cluster.served import Relayed, ServedClients
from referee.record.keys import Keyring
from referee.rooms.commits import Commits
from referee.sessions.sockets import Sockets
from referee.web.files import JSON, FixedFile
from rules.refusal import Code, RefusedError
from storage.blobs import get_blob
from storage.errors import StorageError
from storage.nodes import list_nodes

BETWEEN_NODES: dict[str, type[Operation[Any]]] = {
    kind.__name__: kind for kind in (CloseRoom, Drain, ForgetPlayer, ListOwnRooms)
}


def cluster_routes(cluster: Cluster, admin: AdminContext) -> list[BaseRoute]:
    config = cluster.clients.config
    kernels = PeerKernels(config.commits)
    sockets = Sockets(config.settings, config.metrics, partial(Gateway, cluster, admin.keyring))

    async def operate(request: Request) -> object:
        require_peer(admin.keyring, config.directory.node_id, request.headers.get("authorization"))
        kind = BETWEEN_NODES.get(request.path_params["name"])
        if kind is None:
            raise RefusedError(Code.NOT_FOUND, "this node does not know this command")
        return await (await body(request, kind)).run(admin)

    return [
        WebSocketRoute("/ws", sockets),
        WebSocketRoute("/node/ws", RelaySockets(cluster.clients, admin.keyring, sockets)),
        route("POST", "/node/{name}", operate),
        Route("/sim/{sim_id}.wasm", partial(kernels.serve, wasm=True)),
        Route("/sim/{sim_id}.json", partial(kernels.serve, wasm=False)),
    ]


class RelaySockets:
    """An ASGI application. A relayed client counts against the limits here too, under its own address."""

    def __init__(self, clients: ServedClients, keyring: Keyring, sockets: Sockets) -> None:
        self._clients = clients
        self._keyring = keyring
        self._sockets = sockets

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        headers, config = Headers(scope=scope), self._clients.config
        try:
            require_peer(self._keyring, config.directory.node_id, headers.get("authorization"))
        except RefusedError as refusal:
            config.metrics.refuse(refusal.code)
            await PlainTextResponse(refusal.message + "\n", 403)(scope, receive, send)
            return
        await self._sockets.carry(
            headers[ADDRESS_HEADER], partial(Relayed, self._clients), scope, receive, send
        )


class PeerKernels:
    """A client may fetch its kernel from another node than the one that runs its match."""

    def __init__(self, commits: Commits) -> None:
        self._commits = commits
        self._files: dict[tuple[str, bool], FixedFile] = {}

    async def serve(self, request: Request, *, wasm: bool) -> Response:
        sim_id = request.path_params["sim_id"]
        if (sim_id, wasm) not in self._files:
            try:
                data = await self._load(sim_id, wasm)
            except StorageError:
                return PlainTextResponse("The database is not available.\n", 503)
            if data is None:
                return PlainTextResponse("No server here has that kernel.\n", 404)
            self._files[sim_id, wasm] = FixedFile(data, "application/wasm" if wasm else JSON)
        return await self._files[sim_id, wasm].serve(request)

    async def _load(self, sim_id: str, wasm: bool) -> bytes | None:
        for each in await self._commits.read(list_nodes):
            if each.sim_id == sim_id:
                return await self._commits.read(partial(get_blob, name=each.module if wasm else each.layout))
        return None
