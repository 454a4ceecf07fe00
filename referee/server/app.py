"""The routes of a server."""

from functools import partial

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from referee.api.invites import invite_route
from referee.api.routes import api_routes
from referee.cluster.routes import cluster_routes
from referee.protocol.schema import protocol_schema
from referee.server.node import Node
from referee.sessions.session import Session
from referee.sessions.sockets import Sockets
from referee.web.files import JSON, FixedFile, PackFiles
from referee.web.routes import Pages
from sim.model import Model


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


def build_app(node: Node, operator_token: str) -> Starlette:
    kernel = node.hosts.kernel
    schema = FixedFile(protocol_schema(), "application/schema+json", "no-cache")

    async def healthz(_: Request) -> Response:
        await node.commits.probe()
        health = health_of(node)
        return Response(msgspec.json.encode(health), 200 if health.ok else 503, media_type=JSON)

    async def metrics(_: Request) -> Response:
        return Response(generate_latest(node.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    routes: list[BaseRoute] = [
        Route("/healthz", healthz),
        Route("/metrics", metrics),
        Route(f"/sim/{kernel.sim_id}.wasm", FixedFile(kernel.wasm, "application/wasm").serve),
        Route(f"/sim/{kernel.sim_id}.json", FixedFile(kernel.layout, JSON).serve),
        Route("/pack/{hash}.json", PackFiles(node.hosts.content, node.commits).serve),
        Route("/protocol.schema.json", schema.serve),
        *(
            cluster_routes(node.cluster, node.admin)
            if node.cluster
            else [
                WebSocketRoute(
                    "/ws",
                    Sockets(node.settings, node.metrics, partial(Session, node.sessions, node.placement)),
                )
            ]
        ),
        *api_routes(node.admin, operator_token),
        invite_route(node.admin, node.settings.invite_only),
        *Pages().routes(),
    ]
    return Starlette(routes=routes)
