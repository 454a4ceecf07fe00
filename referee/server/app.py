"""The routes of a server."""

import gzip
import hashlib

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from referee.api.routes import api_routes
from referee.protocol.schema import protocol_schema
from referee.server.node import Node
from referee.server.operations import OPERATIONS
from referee.server.sockets import Sockets
from rules.pack.load import pack_bytes
from sim.model import Model

JSON = "application/json"
FOR_EVER = "public, max-age=31536000, immutable"  # the address names the content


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
    if node.ledger.outage is not None:
        status, reason = "storage", f"the database takes no writes: {node.ledger.outage}"
    elif node.stopping or node.admission.draining:
        status, reason = "stopping", "the server is shutting down"
    elif node.admission.overloaded:
        status, reason = "busy", "the event loop is behind, so new rooms are refused"
    return Health(
        ok=status in ("ok", "busy"),
        status=status,
        reason=reason,
        rooms=len(node.directory.rooms),
        matches=node.running_matches,
        sim_id=node.services.kernel.sim_id,
        pack_hash=node.services.content.pack_hash,
    )


def fixed_file(path: str, data: bytes, media_type: str, caching: str = FOR_EVER) -> Route:
    """Public, and the same for as long as the server runs, so it is compressed once."""
    packed = gzip.compress(data, 6)
    headers = {
        "cache-control": caching,
        "etag": f'W/"{hashlib.sha256(data).hexdigest()[:32]}"',
        "vary": "accept-encoding",
        "access-control-allow-origin": "*",
        "x-content-type-options": "nosniff",
    }

    async def serve(request: Request) -> Response:
        if request.headers.get("if-none-match") == headers["etag"]:
            return Response(status_code=304, headers=headers)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(packed, headers=headers | {"content-encoding": "gzip"}, media_type=media_type)
        return Response(data, headers=headers, media_type=media_type)

    return Route(path, serve)


def build_app(node: Node, operator_token: str) -> Starlette:
    kernel, content = node.services.kernel, node.services.content

    async def healthz(_: Request) -> Response:
        health = health_of(node)
        return Response(msgspec.json.encode(health), 200 if health.ok else 503, media_type=JSON)

    async def metrics(_: Request) -> Response:
        return Response(generate_latest(node.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    routes: list[BaseRoute] = [
        WebSocketRoute("/ws", Sockets(node)),
        Route("/healthz", healthz),
        Route("/metrics", metrics),
        fixed_file(f"/sim/{kernel.sim_id}.wasm", kernel.wasm, "application/wasm"),
        fixed_file(f"/sim/{kernel.sim_id}.json", kernel.layout, JSON),
        fixed_file(f"/pack/{content.pack_hash}.json", pack_bytes(content.pack), JSON),
        fixed_file("/protocol.schema.json", protocol_schema(), "application/schema+json", "no-cache"),
        *api_routes(node.office, operator_token, OPERATIONS),
    ]
    return Starlette(routes=routes)
