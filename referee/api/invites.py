"""Invites that a player makes, so that a room's link also admits their friends to an invite-only server."""

from functools import partial

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.routing import Route

from referee.admin.bans import ban_notice
from referee.admin.context import AdminContext
from referee.api.http import bearer, route
from rules.refusal import Code, RefusedError, require
from sim.model import Model
from storage import players
from storage.clock import expiry, now_ms

USES = 3  # the other seats of a room
SECONDS = 24 * 3600
MOST_AT_ONCE = 5


class FriendInvite(Model, frozen=True, kw_only=True):
    """It has no code on a server that anyone may enter."""

    code: str | None = None
    uses: int | None = None
    expires: int | None = None


def invite_route(context: AdminContext, invite_only: bool) -> Route:
    async def invite(request: Request) -> FriendInvite:
        token = bearer(request)
        return await context.write(partial(_create, token)) if invite_only else FriendInvite()

    return route("POST", "/api/me/invites", invite)


def _create(token: str, db: Connection) -> FriendInvite:
    player, now = players.player_by_token(db, token), now_ms()
    if player is None:
        raise RefusedError(Code.BAD_TOKEN, "this is no player's token")
    if ban := players.active_ban(db, player.id, now):
        raise RefusedError(Code.BANNED, ban_notice(ban))
    require(player.room, Code.NOT_IN_ROOM, "you are not in a room")
    require(
        players.count_friend_invites(db, player.id, now) < MOST_AT_ONCE,
        Code.LIMIT,
        f"you have made {MOST_AT_ONCE} invites in a day, so this link is only for known players",
    )
    note = players.friend_invite_note(player.id)
    invite, code = players.create_invite(db, note, now, uses=USES, expires=expiry(SECONDS))
    return FriendInvite(code=code, uses=USES, expires=invite.expires)
