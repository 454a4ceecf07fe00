"""What an auditor can see and decide. Every route needs a named token, on loopback too."""

from functools import partial

import msgspec
from starlette.responses import Response

from referee.admin.background import compare_with_stored
from referee.admin.context import AdminContext
from referee.admin.disputes import Judgement, rule
from referee.admin.listing import DisputeLine, DisputeQuery, MatchLine, MatchQuery, dispute_page, match_page
from referee.admin.profiles import PlayerHistory, player_history
from referee.admin.roles import Actor, Role
from referee.api.endpoints import Endpoint, Handler
from referee.api.http import BYTES, HEADERS, JSON, download
from referee.api.players import export_download
from referee.audit import jobs
from referee.audit.report import Report
from referee.audit.turns import Requester
from referee.audit.views import BattleView, MatchView
from referee.record.bundle import no_such_match
from referee.record.disputes import Case, find_case
from rules.refusal import Code, RefusedError
from storage.blobs import get_blob
from storage.matches import is_match_id
from storage.players import list_players


class TimelineQuery(msgspec.Struct, frozen=True):
    replay: bool = True


class NameQuery(msgspec.Struct, frozen=True):
    name: str | None = None


class FoundPlayer(msgspec.Struct, frozen=True):
    id: str
    name: str
    created: int


def _requester(context: AdminContext) -> Requester:
    return Requester(context.actor.name, is_auditor=True)


async def whoami(context: AdminContext) -> Actor:
    """The name and the role of the token."""
    return context.actor


async def find_players(context: AdminContext, query: NameQuery) -> list[FoundPlayer]:
    """The newest 100 players with that id, or with that in a name that they have or have played with."""
    found = await context.read(partial(list_players, name=query.name))
    return [FoundPlayer(each.id, each.name, each.created) for each in found]


async def history(context: AdminContext, player: str) -> PlayerHistory:
    """A player's names, verdicts, faults and bans."""
    return await context.read(partial(player_history, player=player))


async def matches(context: AdminContext, query: MatchQuery) -> list[MatchLine]:
    """A page of matches, newest first."""
    return await context.read(partial(match_page, query=query))


async def timeline(context: AdminContext, match: str, query: TimelineQuery) -> Response:
    """A match's phases, inputs and battles. Without `replay` it is quicker, and puts no input in words."""
    view = await context.replays.run(_requester(context), jobs.timeline, match, query.replay)
    return Response(view, headers=HEADERS, media_type=JSON)


async def audit(context: AdminContext, match: str) -> Report:
    """A fresh audit, as `referee audit --json` reports it."""
    if not is_match_id(match):
        raise no_such_match(match)
    report = await context.replays.run(_requester(context), jobs.audit, match)
    if report.unreadable:
        raise no_such_match(match)
    await compare_with_stored(context, report)
    return report


async def export(context: AdminContext, match: str) -> Response:
    """The export file of a sealed match."""
    return await export_download(context, match, _requester(context))


async def battle(context: AdminContext, match: str, battle: str) -> BattleView:
    """A finished battle: its starting record, its re-run, and what clients claimed of it."""
    return await context.replays.run(_requester(context), jobs.battle, match, battle)


async def stored_file(context: AdminContext, hash: str) -> Response:
    """A stored kernel module, layout or pack."""
    data = await context.read(partial(get_blob, name=hash))
    if data is None:
        raise RefusedError(Code.NOT_FOUND, "no pack or kernel file has this hash")
    return download(data, BYTES, hash)


async def disputes(context: AdminContext, query: DisputeQuery) -> list[DisputeLine]:
    """A page of disputes. Open ones come oldest first, and any other list newest first."""
    return await context.read(partial(dispute_page, query=query))


async def dispute(context: AdminContext, dispute: str) -> Case:
    """One dispute, with its rulings."""
    return await context.read(partial(find_case, dispute=dispute))


async def rule_on_dispute(context: AdminContext, dispute: str, body: Judgement) -> Case:
    """Upholds or rejects a dispute. An upheld one sets aside the player's faults in that battle."""
    return await rule(context, dispute, body)


def _auditors(method: str, path: str, handler: Handler, gives: object = None) -> Endpoint:
    return Endpoint(method, f"/api/audit/{path}", Role.AUDITOR, handler, gives)


ENDPOINTS = (
    _auditors("GET", "me", whoami),
    _auditors("GET", "players", find_players),
    _auditors("GET", "players/{player}", history),
    _auditors("GET", "matches", matches),
    _auditors("GET", "matches/{match}", timeline, MatchView),
    _auditors("GET", "matches/{match}/audit", audit),
    _auditors("GET", "matches/{match}/export", export, BYTES),
    _auditors("GET", "matches/{match}/battles/{battle}", battle),
    _auditors("GET", "files/{hash}", stored_file, BYTES),
    _auditors("GET", "disputes", disputes),
    _auditors("GET", "disputes/{dispute}", dispute),
    _auditors("POST", "disputes/{dispute}/rulings", rule_on_dispute),
)
