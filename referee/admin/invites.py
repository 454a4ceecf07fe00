"""Listing, making and revoking invites."""

from typing import ClassVar

from msgspec.structs import asdict
from sqlalchemy import Connection

from referee.admin.acts import Act, record_act, written
from referee.admin.context import AdminContext
from referee.admin.listing import MAX_PAGE
from referee.admin.operator import Operation
from rules.refusal import Code, require
from sim.model import Model
from storage import players
from storage.clock import expiry, now_ms
from storage.conduct import count_players_by
from storage.ids import plain_id

MAX_USES = 1_000_000


class NewInvite(Model, frozen=True, kw_only=True):
    invite: players.Invite
    code: str


class InviteLine(players.Invite, frozen=True):
    admitted: int
    suspended: bool  # while a player who came by it is banned


def invite_lines(db: Connection, offset: int = 0, limit: int | None = None) -> list[InviteLine]:
    """Newest first."""
    found, suspended = (
        players.list_invites(db, offset, limit),
        set(db.scalars(players.suspended_invites(now_ms()))),
    )
    admitted: dict[str, int] = {}
    for first in range(0, len(found), MAX_PAGE):
        admitted |= count_players_by(db, "invite", [each.id for each in found[first : first + MAX_PAGE]])
    return [
        InviteLine(**asdict(each), admitted=admitted.get(each.id, 0), suspended=each.id in suspended)
        for each in found
    ]


class CreateInvite(Operation[NewInvite], frozen=True):
    creates_database: ClassVar[bool] = True

    note: str
    uses: int
    seconds: float | None = None
    reason: str = ""  # for the log, if it is not the note

    async def run(self, context: AdminContext) -> NewInvite:
        def write(db: Connection) -> NewInvite:
            note = written(self.note, "a note") if self.note.strip() else ""
            invite, code = players.create_invite(
                db, note, now_ms(), uses=self.uses, expires=expiry(self.seconds)
            )
            record_act(
                db,
                context.actor,
                Act.INVITE,
                subject=invite.id,
                reason=self.reason or note,
                detail=f"uses: {self.uses}",
            )
            return NewInvite(invite=invite, code=code)

        return await context.write(write)


class RevokeInvite(Operation[bool], frozen=True):
    invite: str
    reason: str = "by the operator"

    async def run(self, context: AdminContext) -> bool:
        def write(db: Connection) -> bool:
            invite = plain_id(self.invite)
            require(
                players.revoke_invite(db, invite), Code.NOT_FOUND, f"no invite has the id {self.invite!r}"
            )
            record_act(db, context.actor, Act.INVITE_REVOKE, subject=invite, reason=written(self.reason))
            return True

        return await context.write(write)
