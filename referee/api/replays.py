"""Watching a sealed match again: one's own, or by a link that needs no account."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from referee.admin.accounts.replays import Viewpoint, linked_viewpoint, make_link, own_viewpoint
from referee.admin.context import AdminContext
from referee.api.endpoints import Caller, Endpoint
from referee.api.http import HEADERS, JSON, address_of
from referee.audit.replays import ReplayView, replay, replay_battle
from referee.audit.turns import Requester
from referee.audit.views import BattleView
from storage.players import PlayerRow
from storage.replay_links import ReplayLink, delete_link, links_of


async def _replay(context: AdminContext, requester: str, viewpoint: Viewpoint) -> Response:
    data = await context.replays.run(Requester(requester), replay, *viewpoint)
    return Response(data, headers=HEADERS, media_type=JSON)


async def own_replay(context: AdminContext, me: PlayerRow, match: str) -> Response:
    """Each round of a sealed match: its battles, every seat's board, and the player's own shop."""
    return await _replay(context, me.id, await context.read(partial(own_viewpoint, me.id, match)))


async def own_replay_battle(context: AdminContext, me: PlayerRow, match: str, battle: str) -> BattleView:
    """What a viewer needs to play one battle of it."""
    await context.read(partial(own_viewpoint, me.id, match))
    return await context.replays.run(Requester(me.id), replay_battle, match, battle)


async def linked_replay(context: AdminContext, request: Request, link: str) -> Response:
    """A match from the seat of the player who shared it, or whose record it is."""
    return await _replay(context, address_of(request), await context.read(partial(linked_viewpoint, link)))


async def linked_battle(context: AdminContext, request: Request, link: str, battle: str) -> BattleView:
    """What a viewer needs to play one battle of it."""
    viewpoint = await context.read(partial(linked_viewpoint, link))
    return await context.replays.run(Requester(address_of(request)), replay_battle, viewpoint.match, battle)


async def own_links(context: AdminContext, me: PlayerRow) -> list[ReplayLink]:
    """The replay links that the player has made, newest first."""
    return await context.read(partial(links_of, player=me.id))


async def share_replay(context: AdminContext, me: PlayerRow, match: str) -> ReplayLink:
    """Makes the player's link to a sealed match, or gives the one that they have."""
    return await context.write(partial(make_link, me.id, match))


async def revoke_link(context: AdminContext, me: PlayerRow, match: str) -> None:
    """Ends the player's link to a match. Sharing it again makes another."""
    await context.write(partial(delete_link, player=me.id, match=match))


ENDPOINTS = (
    Endpoint("GET", "/api/me/matches/{match}/replay", Caller.PLAYER, own_replay, ReplayView),
    Endpoint("GET", "/api/me/matches/{match}/replay/battles/{battle}", Caller.PLAYER, own_replay_battle),
    Endpoint("POST", "/api/me/matches/{match}/link", Caller.PLAYER, share_replay),
    Endpoint("DELETE", "/api/me/matches/{match}/link", Caller.PLAYER, revoke_link),
    Endpoint("GET", "/api/me/links", Caller.PLAYER, own_links),
    Endpoint("GET", "/api/replays/{link}", Caller.ANYONE, linked_replay, ReplayView),
    Endpoint("GET", "/api/replays/{link}/battles/{battle}", Caller.ANYONE, linked_battle),
)
