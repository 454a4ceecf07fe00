"""The server's keys and the public log, which anyone may read."""

from functools import partial

from sqlalchemy import Connection
from starlette.responses import Response

from referee.admin.context import AdminContext
from referee.admin.keys import ListedKey, listed_keys
from referee.api.endpoints import Caller, Endpoint
from referee.api.http import BYTES
from referee.record.merkle import HASH_BYTES
from referee.record.public_log.proofs import stored_checkpoint
from referee.record.public_log.tiles import WIDTH, Tile, bundle
from rules.refusal import Code, RefusedError
from storage.public_log import read_entries, read_head, read_tile


async def keys(context: AdminContext) -> list[ListedKey]:
    """The server's signing keys, oldest first."""
    return await context.read(listed_keys)


async def checkpoint(context: AdminContext) -> Response:
    """The public log's latest signed checkpoint."""
    head = await context.read(read_head)
    if head is None or head.checkpoint is None:
        raise RefusedError(Code.BUSY, "the log has no checkpoint yet; try again shortly")
    return _answer(head.checkpoint.encode(), "text/plain", "no-cache")


async def tile(context: AdminContext, path: str) -> Response:
    """A tile of the public log's hashes or entries. Its path has slashes in it."""
    data = await context.read(partial(_content, Tile.at(path)))
    return _answer(data, BYTES, "public, max-age=31536000, immutable")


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


ENDPOINTS = (
    Endpoint("GET", "/api/keys", Caller.ANYONE, keys),
    Endpoint("GET", "/log/checkpoint", Caller.ANYONE, checkpoint, "text/plain"),
    Endpoint("GET", "/log/tile/{path:path}", Caller.ANYONE, tile, BYTES),
)
