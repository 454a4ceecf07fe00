"""Invites that a player makes, so that a room's link also admits their friends to an invite-only server."""

from functools import partial

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act
from referee.admin.bans import ban_notice
from referee.admin.context import AdminContext
from referee.admin.roles import Actor
from referee.api.endpoints import Caller, Endpoint
from rules.refusal import Code, RefusedError, require
from sim.model import Model
from storage import players
from storage.clock import expiry, now_ms
from storage.players import PlayerRow

USES = 3  # the other seats of a room
SECONDS = 24 * 3600
MOST_AT_ONCE = 5


class FriendInvite(Model, frozen=True, kw_only=True):
    """It has no code on a server that anyone may enter."""

    code: str | None = None
    uses: int | None = None
    expires: int | None = None


def invite_endpoint(invite_only: bool) -> Endpoint:
    async def invite_friends(context: AdminContext, me: PlayerRow) -> FriendInvite:
        """For a player in a room of an invite-only server, an invite for 3 friends and a day."""
        return await context.write(partial(_create, context.actor, me)) if invite_only else FriendInvite()

    return Endpoint("POST", "/api/me/invites", Caller.PLAYER, invite_friends)


def _create(actor: Actor, player: PlayerRow, db: Connection) -> FriendInvite:
    now = now_ms()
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
    record_act(db, actor, Act.INVITE, player=player.id, subject=invite.id, detail=f"uses: {USES}")
    return FriendInvite(code=code, uses=USES, expires=invite.expires)
