"""What a player can fetch and file with the token from `welcome`, at any time, banned or not."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from starlette.responses import Response

from referee.admin.context import AdminContext
from referee.admin.disputes import file_dispute, require_seat
from referee.admin.listing import DisputeLine, DisputeQuery, MatchQuery, dispute_page
from referee.admin.own_matches import OwnMatch, own_match_page
from referee.api.endpoints import Caller, Endpoint
from referee.api.http import BYTES, download
from referee.audit import jobs
from referee.audit.examination import OwnBattle
from referee.audit.turns import Requester
from referee.protocol import canonical
from referee.protocol.dispute import Dispute, DisputeFiled
from referee.protocol.receipts import Receipt
from referee.record.export import SUFFIX
from rules.refusal import Code, RefusedError
from storage.errors import DamagedError
from storage.matches import VerdictRow, find_match, verdicts_of
from storage.players import PlayerRow


async def export_download(context: AdminContext, match: str, requester: Requester) -> Response:
    player = None if requester.is_auditor else requester.name
    await context.publish()  # so that it carries a proof of the latest entry
    data = await context.replays.run(requester, jobs.export, match, player)
    return download(data, BYTES, match + SUFFIX)


async def require_own_match(context: AdminContext, me: PlayerRow, match: str) -> None:
    await context.read(partial(require_seat, match=match, player=me.id))


async def own_matches(context: AdminContext, me: PlayerRow, query: MatchQuery) -> list[OwnMatch]:
    """A page of the player's matches, newest first, with how each ended for them."""
    return await context.read(partial(own_match_page, query=replace(query, player=me.id)))


async def own_result(context: AdminContext, me: PlayerRow, match: str) -> dict[str, Any]:
    """The `m.result` frame of a match that was played out, as the release that ran it wrote it."""
    await require_own_match(context, me, match)
    result = await context.replays.run(Requester(me.id), jobs.result, match)
    if result is None:
        raise RefusedError(Code.WRONG_PHASE, f"match {match} is live, or was closed before its end")
    return result | {"playerId": me.id}


async def own_verdicts(context: AdminContext, me: PlayerRow, match: str) -> list[VerdictRow]:
    """The verdicts on the player's own reports."""
    await require_own_match(context, me, match)
    return [row for row in await context.read(partial(verdicts_of, match=match)) if row.player == me.id]


async def own_battles(context: AdminContext, me: PlayerRow, match: str) -> list[OwnBattle]:
    """The finished battles that the player may dispute: those they fought, and those their leaks went to."""
    await require_own_match(context, me, match)
    return await context.replays.run(Requester(me.id), jobs.own_battles, match, me.id)


async def own_receipt(context: AdminContext, me: PlayerRow, match: str) -> Receipt:
    """The match's seal, for `referee audit --receipt`."""
    await require_own_match(context, me, match)
    row = await context.read(partial(find_match, match=match))
    if row is None or row.receipt is None:
        raise RefusedError(Code.WRONG_PHASE, f"match {match} is not over")
    try:
        receipt: Receipt = canonical.decode(row.receipt, Receipt)
    except ValueError as error:
        raise DamagedError(f"the stored receipt is damaged: {error}") from None
    return receipt


async def own_export(context: AdminContext, me: PlayerRow, match: str) -> Response:
    """The export file of a sealed match."""
    await require_own_match(context, me, match)
    return await export_download(context, match, Requester(me.id))


async def own_disputes(context: AdminContext, me: PlayerRow, query: DisputeQuery) -> list[DisputeLine]:
    """A page of the player's disputes, with their rulings."""
    return await context.read(partial(dispute_page, query=replace(query, player=me.id)))


async def file_own_dispute(context: AdminContext, me: PlayerRow, body: Dispute) -> DisputeFiled:
    """Files a dispute, as `g.dispute` does. Sending an open one again gives the first answer."""
    return await file_dispute(context, me.id, body)


ENDPOINTS = (
    Endpoint("GET", "/api/me/matches", Caller.PLAYER, own_matches),
    Endpoint("GET", "/api/me/matches/{match}/result", Caller.PLAYER, own_result),
    Endpoint("GET", "/api/me/matches/{match}/verdicts", Caller.PLAYER, own_verdicts),
    Endpoint("GET", "/api/me/matches/{match}/battles", Caller.PLAYER, own_battles),
    Endpoint("GET", "/api/me/matches/{match}/receipt", Caller.PLAYER, own_receipt),
    Endpoint("GET", "/api/me/matches/{match}/export", Caller.PLAYER, own_export, BYTES),
    Endpoint("GET", "/api/me/disputes", Caller.PLAYER, own_disputes),
    Endpoint("POST", "/api/me/disputes", Caller.PLAYER, file_own_dispute),
)
