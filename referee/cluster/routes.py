"""What a node serves beside a lone server's routes: relays, operations, and the other nodes' kernels."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.routing import BaseRoute, Route

from referee.admin.accounts.devices import SignOut
from referee.admin.context import AdminContext
from referee.admin.erasure import ForgetPlayer
from referee.admin.operator import Operation
from referee.admin.peers import require_peer
from referee.admin.player_edits import TakeName
from referee.admin.rooms import CloseOwnRoom, DrainOwn, ListOwnRooms
from referee.api.http import body, route
from referee.cluster.cluster import Cluster
from referee.cluster.gateway import Gateway
from referee.cluster.relay import ADDRESS_HEADER
from referee.cluster.served import Relayed
from referee.sessions.sockets import Sockets
from referee.web.files import JSON, WASM, HashedFiles
from rules.refusal import Code, RefusedError
from storage.blobs import get_blob
from storage.nodes import list_nodes

NO_KERNEL = "No server here has that kernel."
BETWEEN_NODES: dict[str, type[Operation[Any]]] = {
    kind.__name__: kind for kind in (CloseOwnRoom, DrainOwn, ForgetPlayer, ListOwnRooms, TakeName, SignOut)
}


def cluster_sockets(cluster: Cluster, admin: AdminContext) -> Sockets:
    config = cluster.clients.config

    def relayed_address(headers: Mapping[str, str]) -> str:
        require_peer(admin.keyring, config.directory.node_id, headers.get("authorization"))
        return headers[ADDRESS_HEADER]

    relays = relayed_address, partial(Relayed, cluster.clients)
    return Sockets(config.settings, config.metrics, partial(Gateway, cluster, admin.keyring), relays)


def cluster_routes(cluster: Cluster, admin: AdminContext) -> list[BaseRoute]:
    config = cluster.clients.config

    async def kernel_file(part: str, sim_id: str) -> bytes | None:
        """A client may fetch its kernel from another node than the one that runs its match."""
        for each in await config.commits.read(list_nodes):
            if each.sim_id == sim_id:
                return await config.commits.read(partial(get_blob, name=getattr(each, part)))
        return None

    async def operate(request: Request) -> object:
        require_peer(admin.keyring, config.directory.node_id, request.headers.get("authorization"))
        kind = BETWEEN_NODES.get(request.path_params["name"])
        if kind is None:
            raise RefusedError(Code.NOT_FOUND, "this node does not know this command")
        return await (await body(request, kind)).run(admin)

    return [
        route("POST", "/node/{name}", operate),
        Route("/sim/{hash}.wasm", HashedFiles(partial(kernel_file, "module"), WASM, NO_KERNEL).serve),
        Route("/sim/{hash}.json", HashedFiles(partial(kernel_file, "layout"), JSON, NO_KERNEL).serve),
    ]
