"""Serves the pages. A page is a folder of `static/` with an `index.html` and a `main.js`."""

import hashlib
from pathlib import Path, PurePosixPath

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from referee.web.files import FixedFile

STATIC = Path(__file__).parent / "static"
PAGES = {"/": "play", "/audit": "audit"}
COMMON = ("vendor", "client", "shared", "battle")  # folders that every page loads

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".txt": "text/plain"}
POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# Scripts carry these too, as a worker is bound by the policy of its own response.
GUARDS = {"content-security-policy": POLICY, "referrer-policy": "no-referrer"}


class Pages:
    """The assets' addresses hold a hash of them all, so only the small page is ever asked for again."""

    def __init__(self) -> None:
        paths = sorted(path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES)
        contents = {PurePosixPath(path.relative_to(STATIC).as_posix()): path.read_bytes() for path in paths}
        self._base = f"/static/{hashlib.sha256(repr(contents).encode()).hexdigest()[:16]}"
        self._assets = {
            str(name): FixedFile(data, MEDIA_TYPES[name.suffix], headers=GUARDS)
            for name, data in contents.items()
        }

    def routes(self) -> list[Route]:
        pages = [Route(address, self._page(folder).serve) for address, folder in PAGES.items()]
        return [*pages, Route(self._base + "/{name:path}", self._asset)]

    async def _asset(self, request: Request) -> Response:
        asset = self._assets.get(request.path_params["name"])
        return await asset.serve(request) if asset else PlainTextResponse("Not Found", 404)

    def _page(self, folder: str) -> FixedFile:
        """Every module is named up front, so that the browser fetches them side by side."""
        names = [name for part in (*COMMON, folder) for name in self._assets if name.startswith(f"{part}/")]
        links = [("icon", "shared/icon.svg")]
        links += [("stylesheet", name) for name in names if name.endswith(".css")]
        links += [("modulepreload", name) for name in names if name.endswith(".js")]
        head = [f'<link rel="{relation}" href=".{self._base}/{name}">' for relation, name in links]
        head.append(f'<script type="module" src=".{self._base}/{folder}/main.js"></script>')
        page = (STATIC / folder / "index.html").read_text("utf-8").replace("<!-- assets -->", "\n".join(head))
        return FixedFile(page.encode(), "text/html", "no-cache", GUARDS)
