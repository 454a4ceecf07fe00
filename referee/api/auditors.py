"""What an auditor can see and decide. Every route needs a named token, on loopback too."""

from collections.abc import Awaitable, Callable

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from referee.admin.auditors import require_staff
from referee.admin.background import compare_with_stored
from referee.admin.context import AdminContext
from referee.admin.listing import DisputeQuery, MatchQuery, dispute_page, match_page
from referee.api.http import HEADERS, bearer, download, query, route
from referee.api.players import export_download, match_in
from referee.audit import jobs
from referee.audit.turns import Requester
from referee.record.bundle import no_such_match
from referee.record.disputes import find_case
from rules.refusal import Code, RefusedError
from storage.blobs import get_blob
from storage.matches import is_match_id
from storage.players import list_players

Handler = Callable[[Request, str], Awaitable[object]]


class TimelineQuery(msgspec.Struct, frozen=True):
    replay: bool = True


def _requester(auditor: str) -> Requester:
    return Requester(auditor, is_auditor=True)


class AuditorRoutes:
    def __init__(self, context: AdminContext) -> None:
        self._context = context

    def routes(self) -> list[Route]:
        handlers: list[tuple[str, str, Handler]] = [
            ("GET", "players", self.players),
            ("GET", "matches", self.matches),
            ("GET", "matches/{match}", self.timeline),
            ("GET", "matches/{match}/audit", self.audit),
            ("GET", "matches/{match}/export", self.export),
            ("GET", "matches/{match}/battles/{battle}", self.battle),
            ("GET", "files/{hash}", self.file),
            ("GET", "disputes", self.disputes),
            ("GET", "disputes/{dispute}", self.dispute),
        ]
        return [route(method, f"/api/audit/{path}", self._guarded(each)) for method, path, each in handlers]

    def _guarded(self, handler: Handler) -> Callable[[Request], Awaitable[object]]:
        async def guarded(request: Request) -> object:
            return await handler(request, (await require_staff(self._context, bearer(request))).name)

        return guarded

    async def players(self, request: Request, _: str) -> object:
        name = request.query_params.get("name")
        found = await self._context.read(lambda connection: list_players(connection, name=name))
        return [{"id": each.id, "name": each.name, "created": each.created} for each in found]

    async def matches(self, request: Request, _: str) -> object:
        wanted = query(request, MatchQuery)
        return await self._context.read(lambda connection: match_page(connection, wanted))

    async def timeline(self, request: Request, auditor: str) -> object:
        match, replay = match_in(request), query(request, TimelineQuery).replay
        view = await self._context.replays.run(_requester(auditor), jobs.timeline, match, replay)
        return Response(view, headers=HEADERS, media_type="application/json")

    async def audit(self, request: Request, auditor: str) -> object:
        match = match_in(request)
        if not is_match_id(match):
            raise no_such_match(match)
        report = await self._context.replays.run(_requester(auditor), jobs.audit, match)
        if report.unreadable:
            raise no_such_match(match)
        await compare_with_stored(self._context, report)
        return report

    async def export(self, request: Request, auditor: str) -> object:
        return await export_download(self._context, match_in(request), _requester(auditor))

    async def battle(self, request: Request, auditor: str) -> object:
        match, battle = match_in(request), request.path_params["battle"]
        return await self._context.replays.run(_requester(auditor), jobs.battle, match, battle)

    async def file(self, request: Request, _: str) -> object:
        name = request.path_params["hash"]
        data = await self._context.read(lambda connection: get_blob(connection, name))
        if data is None:
            raise RefusedError(Code.NOT_FOUND, "no pack or kernel file has this hash")
        return download(data, "application/octet-stream", name)

    async def disputes(self, request: Request, _: str) -> object:
        wanted = query(request, DisputeQuery)
        return await self._context.read(lambda connection: dispute_page(connection, wanted))

    async def dispute(self, request: Request, _: str) -> object:
        return await self._context.read(
            lambda connection: find_case(connection, request.path_params["dispute"])
        )
