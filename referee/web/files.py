"""Public files that stay the same for as long as the server runs: the kernel, packs and the schema."""

import gzip
import hashlib
from contextlib import suppress
from functools import cached_property, partial

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from referee.server.node import Node
from rules.loading.load import pack_bytes
from storage.blobs import get_blob
from storage.errors import StorageError

JSON = "application/json"
FOR_EVER = "public, max-age=31536000, immutable"  # the address names the content


class FixedFile:
    def __init__(
        self, data: bytes, media_type: str, caching: str = FOR_EVER, headers: dict[str, str] | None = None
    ) -> None:
        self._data = data
        self._media_type = media_type
        self._headers = {
            "cache-control": caching,
            "etag": f'W/"{hashlib.sha256(data).hexdigest()[:32]}"',
            "vary": "accept-encoding",
            "access-control-allow-origin": "*",
            "x-content-type-options": "nosniff",
            **(headers or {}),
        }

    @cached_property
    def _packed(self) -> bytes:
        return gzip.compress(self._data, 6)

    async def serve(self, request: Request) -> Response:
        if request.headers.get("if-none-match") == self._headers["etag"]:
            return Response(status_code=304, headers=self._headers)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(self._packed, 200, self._headers | {"content-encoding": "gzip"}, self._media_type)
        return Response(self._data, 200, self._headers, self._media_type)


class PackFiles:
    """The server's pack, and any earlier one that a recovered match is still played with."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._files: dict[str, FixedFile] = {}

    async def serve(self, request: Request) -> Response:
        wanted, content = request.path_params["hash"], self._node.services.content
        if wanted not in self._files:
            games = (room.game for room in self._node.directory.rooms.values() if room.game)
            packs = {game.logged.header.pack: game.match.pack for game in games}
            packs[content.pack_hash] = content.pack
            data = pack_bytes(packs[wanted]) if wanted in packs else await self._stored(wanted)
            if data is None:
                return PlainTextResponse("No match here is played with that pack.\n", 404)
            self._files[wanted] = FixedFile(data, JSON)
        return await self._files[wanted].serve(request)

    async def _stored(self, wanted: str) -> bytes | None:
        """Another node's match may be played with it. Every stored file is one that was served to all."""
        if self._node.cluster is not None and wanted.isalnum():
            with suppress(StorageError):
                return await self._node.ledger.read(partial(get_blob, name=wanted))
        return None
