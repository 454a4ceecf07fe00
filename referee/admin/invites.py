"""Making and revoking invites."""

from typing import ClassVar

from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from rules.refusal import Code, require
from sim.model import Model
from storage import players
from storage.clock import expiry, now_ms
from storage.ids import plain_id


class NewInvite(Model, frozen=True, kw_only=True):
    invite: players.Invite
    code: str


class CreateInvite(Operation[NewInvite], frozen=True):
    creates_database: ClassVar[bool] = True

    note: str
    uses: int
    seconds: float | None = None

    async def run(self, context: AdminContext) -> NewInvite:
        invite, code = await context.write(
            lambda db: players.create_invite(
                db, self.note, now_ms(), uses=self.uses, expires=expiry(self.seconds)
            )
        )
        return NewInvite(invite=invite, code=code)


class RevokeInvite(Operation[bool], frozen=True):
    invite: str

    async def run(self, context: AdminContext) -> bool:
        revoked = await context.write(lambda db: players.revoke_invite(db, plain_id(self.invite)))
        require(revoked, Code.NOT_FOUND, f"no invite has the id {self.invite!r}")
        return revoked
