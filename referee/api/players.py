"""What a player can fetch and file with the token from `welcome`, at any time, banned or not."""

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from referee.admin.context import AdminContext
from referee.admin.disputes import file_dispute, require_seat
from referee.admin.listing import DisputeQuery, MatchQuery, dispute_page
from referee.admin.own_matches import own_match_page
from referee.api.http import bearer, body, download, query, route
from referee.audit import jobs
from referee.audit.turns import Requester
from referee.protocol import canonical
from referee.protocol.dispute import Dispute
from referee.protocol.receipts import Receipt
from referee.record.export import SUFFIX
from rules.refusal import Code, RefusedError
from storage.errors import DamagedError
from storage.ids import plain_id
from storage.matches import find_match, verdicts_of
from storage.players import player_by_token


def match_in(request: Request) -> str:
    return plain_id(request.path_params["match"])


async def export_download(context: AdminContext, match: str, requester: Requester) -> Response:
    player = None if requester.is_auditor else requester.name
    await context.publish()  # so that it carries a proof of the latest entry
    data = await context.replays.run(requester, jobs.export, match, player)
    return download(data, "application/octet-stream", match + SUFFIX)


class PlayerRoutes:
    def __init__(self, context: AdminContext) -> None:
        self._context = context

    def routes(self) -> list[Route]:
        return [
            route("GET", "/api/me/matches", self.matches),
            route("GET", "/api/me/matches/{match}/result", self.result),
            route("GET", "/api/me/matches/{match}/verdicts", self.verdicts),
            route("GET", "/api/me/matches/{match}/receipt", self.receipt),
            route("GET", "/api/me/matches/{match}/export", self.export),
            route("GET", "/api/me/disputes", self.disputes),
            route("POST", "/api/me/disputes", self.dispute),
        ]

    async def matches(self, request: Request) -> object:
        player = await self._player(request)
        wanted = replace(query(request, MatchQuery), player=player)
        return await self._context.read(lambda connection: own_match_page(connection, wanted))

    async def result(self, request: Request) -> object:
        player, match = await self._seated(request)
        result = await self._context.replays.run(Requester(player), jobs.result, match)
        if result is None:
            raise RefusedError(Code.WRONG_PHASE, f"match {match} is live, or was closed before its end")
        return result | {"playerId": player}

    async def verdicts(self, request: Request) -> object:
        player, match = await self._seated(request)
        rows = await self._context.read(lambda connection: verdicts_of(connection, match))
        return [row for row in rows if row.player == player]

    async def receipt(self, request: Request) -> object:
        _, match = await self._seated(request)
        row = await self._context.read(lambda connection: find_match(connection, match))
        if row is None or row.receipt is None:
            raise RefusedError(Code.WRONG_PHASE, f"match {match} is not over")
        try:
            return canonical.decode(row.receipt, Receipt)
        except ValueError as error:
            raise DamagedError(f"the stored receipt is damaged: {error}") from None

    async def export(self, request: Request) -> object:
        player, match = await self._seated(request)
        return await export_download(self._context, match, Requester(player))

    async def disputes(self, request: Request) -> object:
        player = await self._player(request)
        wanted = replace(query(request, DisputeQuery), player=player)
        return await self._context.read(lambda connection: dispute_page(connection, wanted))

    async def dispute(self, request: Request) -> object:
        player = await self._player(request)
        return await file_dispute(self._context, player, await body(request, Dispute))

    async def _player(self, request: Request) -> str:
        token = bearer(request)
        player = await self._context.read(lambda connection: player_by_token(connection, token))
        if player is None:
            raise RefusedError(Code.BAD_TOKEN, "this is no player's token")
        return player.id

    async def _seated(self, request: Request) -> tuple[str, str]:
        player, match = await self._player(request), match_in(request)
        await self._context.read(lambda connection: require_seat(connection, match, player))
        return player, match
