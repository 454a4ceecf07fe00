"""Public files that are held in memory: the kernel, packs, the schema and the pages themselves."""

import asyncio
import gzip
from collections.abc import Awaitable, Callable

import xxhash
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import NotModifiedResponse, StaticFiles

from storage.errors import StorageError

JSON, WASM = "application/json", "application/wasm"
FOR_EVER = "public, max-age=31536000, immutable"  # the address names the content
PUBLIC = {"access-control-allow-origin": "*", "x-content-type-options": "nosniff"}

_is_not_modified = StaticFiles().is_not_modified


class FixedFile:
    def __init__(
        self, data: bytes, media_type: str, caching: str = FOR_EVER, headers: dict[str, str] | None = None
    ) -> None:
        self._data = data
        self._media_type = media_type
        etag = f'"{xxhash.xxh3_128_hexdigest(data)}"'
        self._headers = PUBLIC | {"cache-control": caching, "etag": etag} | (headers or {})
        self._compresses = media_type.endswith(("json", "wasm"))  # large, and fetched by every player
        self._gzipped: bytes | None = None

    async def serve(self, request: Request) -> Response:
        response = Response(self._data, 200, self._headers, self._media_type)
        unchanged = _is_not_modified(response.headers, request.headers)
        if unchanged:
            return NotModifiedResponse(response.headers)
        if not (self._compresses and "gzip" in request.headers.get("accept-encoding", "")):
            return response
        if self._gzipped is None:
            self._gzipped = await asyncio.to_thread(gzip.compress, self._data, 6, mtime=0)
        headers = self._headers | {"content-encoding": "gzip", "vary": "Accept-Encoding"}
        return Response(self._gzipped, 200, headers, self._media_type)


class HashedFiles:
    """Files that a route names by their `hash`. Each is loaded when it is first asked for."""

    def __init__(self, load: Callable[[str], Awaitable[bytes | None]], media_type: str, missing: str) -> None:
        self._load = load
        self._media_type = media_type
        self._missing = missing
        self._files: dict[str, FixedFile] = {}

    async def serve(self, request: Request) -> Response:
        wanted = request.path_params["hash"].lower()
        if wanted not in self._files:
            try:
                data = await self._load(wanted) if wanted.isalnum() else None
            except StorageError:
                return PlainTextResponse("The database is not available.\n", 503)
            if data is None:
                return PlainTextResponse(f"{self._missing}\n", 404)
            self._files[wanted] = FixedFile(data, self._media_type)
        return await self._files[wanted].serve(request)
