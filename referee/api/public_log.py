"""The public log's checkpoint and tiles, which anyone may read."""

from functools import partial

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from referee.admin.context import AdminContext
from referee.api.http import route
from referee.record.merkle import HASH_BYTES
from referee.record.public_log.proofs import stored_checkpoint
from referee.record.public_log.tiles import WIDTH, Tile, bundle
from rules.refusal import Code, RefusedError
from storage.public_log import read_entries, read_head, read_tile


def public_log_routes(context: AdminContext) -> list[Route]:
    async def checkpoint(_: Request) -> Response:
        head = await context.read(read_head)
        if head is None or head.checkpoint is None:
            raise RefusedError(Code.BUSY, "the log has no checkpoint yet; try again shortly")
        return _answer(head.checkpoint.encode(), "text/plain", "no-cache")

    async def tile(request: Request) -> Response:
        data = await context.read(partial(_content, Tile.at(request.path_params["path"])))
        return _answer(data, "application/octet-stream", "public, max-age=31536000, immutable")

    return [route("GET", "/log/checkpoint", checkpoint), route("GET", "/log/tile/{path:path}", tile)]


def _content(tile: Tile | None, connection: Connection) -> bytes:
    signed = stored_checkpoint(read_head(connection))
    if tile is None or signed is None or not tile.within(signed.size):
        raise RefusedError(Code.NOT_FOUND, "the log has no such tile")
    if tile.level is None:
        return bundle(read_entries(connection, tile.number * WIDTH, tile.number * WIDTH + tile.width))
    return read_tile(connection, tile.level, tile.number)[: tile.width * HASH_BYTES]


def _answer(data: bytes, media_type: str, caching: str) -> Response:
    headers = {
        "cache-control": caching,
        "access-control-allow-origin": "*",
        "x-content-type-options": "nosniff",
    }
    return Response(data, media_type=media_type, headers=headers)
