"""Serves the pages. A page is a folder of `static/` with an `index.html` and a `main.js`."""

import os
from pathlib import Path

import xxhash
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from referee.web.files import FOR_EVER, PUBLIC, FixedFile

STATIC = Path(__file__).parent / "static"
PAGES = {"/": "play", "/audit": "audit", "/verify": "verify"}
COMMON = ("vendor", "client", "shared", "battle")  # folders that every page loads
ALSO = {"play": ("replay",), "audit": ("replay",)}  # further folders of a page

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".txt": "text/plain"}
POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# Scripts carry these too, as a worker is bound by the policy of its own response.
GUARDS = {"content-security-policy": POLICY, "referrer-policy": "no-referrer"}


class Assets(StaticFiles):
    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        response = super().file_response(full_path, stat_result, scope, status_code)
        # Not the system's table of types: some give scripts one that browsers refuse to run.
        media_type = MEDIA_TYPES.get(Path(full_path).suffix, "text/plain") + "; charset=utf-8"
        response.headers.update(PUBLIC | GUARDS | {"cache-control": FOR_EVER, "content-type": media_type})
        return response


def page_routes() -> list[BaseRoute]:
    """The assets' addresses hold a hash of them all, so only the small page is ever asked for again.

    Every address is relative, as a proxy may have put the site under a sub-path.
    """
    paths = sorted(path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES)
    contents = {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in paths}
    base = f"static/{xxhash.xxh3_64_hexdigest(repr(contents).encode())}"
    return [
        *(Route(address, _page(folder, base, list(contents)).serve) for address, folder in PAGES.items()),
        Route("/audit/", lambda _: RedirectResponse("../audit")),
        Route("/verify/", lambda _: RedirectResponse("../verify")),
        Mount(f"/{base}", Assets(directory=STATIC)),
    ]


def _page(folder: str, base: str, assets: list[str]) -> FixedFile:
    """Every module is named up front, so that the browser fetches them side by side."""
    names = [
        name
        for part in (*COMMON, *ALSO.get(folder, ()), folder)
        for name in assets
        if name.startswith(f"{part}/")
    ]
    links = [("icon", "shared/icon.svg")]
    links += [("stylesheet", name) for name in names if name.endswith(".css")]
    links += [("modulepreload", name) for name in names if name.endswith(".js")]
    head = [f'<link rel="{relation}" href="./{base}/{name}">' for relation, name in links]
    head.append(f'<script type="module" src="./{base}/{folder}/main.js"></script>')
    page = (STATIC / folder / "index.html").read_text("utf-8").replace("<!-- assets -->", "\n".join(head))
    return FixedFile(page.encode(), "text/html", "no-cache", GUARDS)
