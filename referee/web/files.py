"""Public files that stay the same for as long as the server runs: the kernel, packs and the schema."""

import gzip
import hashlib
from contextlib import suppress
from functools import cached_property, partial

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from referee.record.content import Content
from referee.rooms.commits import Commits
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
    """The server's pack, and any other that a match is played with. Every stored file was served to all."""

    def __init__(self, content: Content, commits: Commits) -> None:
        self._commits = commits
        self._files = {content.pack_hash: FixedFile(pack_bytes(content.pack), JSON)}

    async def serve(self, request: Request) -> Response:
        wanted = request.path_params["hash"]
        if wanted not in self._files and wanted.isalnum():
            with suppress(StorageError):
                if data := await self._commits.read(partial(get_blob, name=wanted)):
                    self._files[wanted] = FixedFile(data, JSON)
        if wanted not in self._files:
            return PlainTextResponse("No match here is played with that pack.\n", 404)
        return await self._files[wanted].serve(request)
