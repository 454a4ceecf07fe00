"""The routes of a server."""

from functools import partial

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from referee.api.http import BYTES
from referee.api.routes import api_routes
from referee.cluster.routes import cluster_routes, cluster_sockets
from referee.protocol.schema import protocol_schema
from referee.server.node import Node
from referee.sessions.http import PacedRequests
from referee.sessions.session import Session
from referee.sessions.sockets import Sockets
from referee.web.files import JSON, WASM, FixedFile, HashedFiles
from referee.web.routes import page_routes
from rules.api import pack_bytes
from sim.model import Model
from storage.blobs import get_blob


class Health(Model, frozen=True, kw_only=True):
    ok: bool
    status: str
    reason: str | None
    rooms: int
    matches: int
    sim_id: str
    pack_hash: str


def health_of(node: Node) -> Health:
    """An overloaded server is still healthy: it refuses new rooms, and restarting it would help nobody."""
    status, reason = "ok", None
    if node.commits.outage is not None:
        status, reason = "storage", f"the database takes no writes: {node.commits.writer.outage_reason}"
    elif node.commits.in_doubt:
        status, reason = "lease", "this node's lease has run out, so others may have taken its rooms"
    elif node.admission.stopping:
        status, reason = "stopping", "the server is shutting down"
    elif node.admission.draining:
        status, reason = "draining", "the operator has told the server to start nothing new"
    elif node.admission.overloaded:
        status, reason = "busy", "the event loop is behind, so new rooms are refused"
    return Health(
        ok=status in ("ok", "busy"),
        status=status,
        reason=reason,
        rooms=node.directory.size,
        matches=node.directory.running_matches,
        sim_id=node.hosts.kernel.sim_id,
        pack_hash=node.hosts.content.pack_hash,
    )


def build_sockets(node: Node) -> Sockets:
    if node.cluster:
        return cluster_sockets(node.cluster, node.admin)
    return Sockets(node.settings, node.metrics, partial(Session, node.sessions, node.placement))


def build_app(node: Node, sockets: Sockets, operator_token: str) -> Starlette:
    kernel = node.hosts.kernel
    schema = FixedFile(protocol_schema(), "application/schema+json", "no-cache")

    async def healthz(_: Request) -> Response:
        await node.commits.probe()
        health = health_of(node)
        return Response(msgspec.json.encode(health), 200 if health.ok else 503, media_type=JSON)

    async def metrics(_: Request) -> Response:
        return Response(generate_latest(node.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def stored_file(name: str) -> bytes | None:
        """A pack or a kernel's file. Each was served to all in its day."""
        return await node.commits.read(partial(get_blob, name=name))

    async def pack_file(pack_hash: str) -> bytes | None:
        """A match may be played with another pack than the server's."""
        if pack_hash == node.hosts.content.pack_hash:
            return pack_bytes(node.hosts.content.pack)
        return await stored_file(pack_hash)

    routes: list[BaseRoute] = [
        Route("/healthz", healthz),
        Route("/metrics", metrics),
        Route(f"/sim/{kernel.sim_id}.wasm", FixedFile(kernel.wasm, WASM).serve),
        Route(f"/sim/{kernel.sim_id}.json", FixedFile(kernel.layout, JSON).serve),
        Route(
            "/pack/{hash}.json", HashedFiles(pack_file, JSON, "No match here is played with that pack.").serve
        ),
        Route("/files/{hash}", HashedFiles(stored_file, BYTES, "No match here has that file.").serve),
        Route("/protocol.schema.json", schema.serve),
        *(cluster_routes(node.cluster, node.admin) if node.cluster else ()),
        *api_routes(node.admin, node.settings, operator_token),
        *page_routes(),
    ]
    gzip = Middleware(
        GZipMiddleware,
        compresslevel=5,
        thread_minimum_size=32 * 1024,  # about a millisecond's work
        exclude_content_types=("application/octet-stream",),
    )
    app = Starlette(routes=routes, middleware=[gzip, Middleware(PacedRequests, sockets.connections)])
    app.router.redirect_slashes = False  # its redirects are absolute, and would leave a proxy's sub-path
    return app
