"""The tokens of auditors, moderators and admins, and the rulings that are given under one."""

from functools import partial
from typing import ClassVar

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act
from referee.admin.context import AdminContext
from referee.admin.disputes import Judgement, rule
from referee.admin.operator import Operation
from referee.admin.roles import Actor, Role
from referee.record.disputes import Case
from rules.refusal import Code, RefusedError, require
from storage import auditors
from storage.clock import now_ms
from storage.ids import plain_id

MAX_NAME_LENGTH = 64


async def require_staff(context: AdminContext, token: str, least: Role = Role.AUDITOR) -> Actor:
    found = await context.read(partial(auditors.auditor_by_token, token=token.strip()))
    if found is None:
        raise RefusedError(Code.BAD_TOKEN, "this is no auditor's token, or it was revoked")
    require(
        Role(found.role).includes(least),
        Code.FORBIDDEN,
        f"this needs the role {least}, and yours is {found.role}",
    )
    return Actor(name=found.name, role=found.role)


def _no_token(name: str) -> RefusedError:
    return RefusedError(Code.NOT_FOUND, f"no auditor named {name!r} has a token")


class AddAuditor(Operation[str], frozen=True):
    """Gives the new token."""

    creates_database: ClassVar[bool] = True
    name: str
    role: Role = Role.AUDITOR
    reason: str = ""

    async def run(self, context: AdminContext) -> str:
        if not (self.name.strip() and self.name.isprintable() and len(self.name) <= MAX_NAME_LENGTH):
            raise RefusedError(Code.BAD_NAME, f"a name is 1 to {MAX_NAME_LENGTH} printable characters")

        def write(db: Connection) -> str:
            token = auditors.add_auditor(db, self.name, now_ms(), self.role.value)
            if token is None:
                raise RefusedError(
                    Code.BAD_NAME, f"{self.name!r} has a token; revoke it first to issue another"
                )
            record_act(db, context.actor, Act.TOKEN, subject=self.name, reason=self.reason, detail=self.role)
            return token

        return await context.write(write)


class SetRole(Operation[None], frozen=True):
    name: str
    role: Role
    reason: str = ""

    async def run(self, context: AdminContext) -> None:
        def write(db: Connection) -> None:
            if not (self.name.isprintable() and auditors.set_role(db, self.name, self.role.value)):
                raise _no_token(self.name)
            record_act(
                db, context.actor, Act.TOKEN_ROLE, subject=self.name, reason=self.reason, detail=self.role
            )

        await context.write(write)


class RevokeAuditor(Operation[None], frozen=True):
    name: str
    reason: str = ""

    async def run(self, context: AdminContext) -> None:
        def write(db: Connection) -> None:
            if not (self.name.isprintable() and auditors.revoke_auditor(db, self.name, now_ms())):
                raise _no_token(self.name)
            record_act(db, context.actor, Act.TOKEN_REVOKE, subject=self.name, reason=self.reason)

        await context.write(write)


class RuleOnDispute(Operation[Case], frozen=True):
    """Even the operator rules under a token, so that every ruling bears a name."""

    token: str
    dispute: str
    judgement: Judgement

    async def run(self, context: AdminContext) -> Case:
        acting = context.acting_for(await require_staff(context, self.token))
        return await rule(acting, plain_id(self.dispute), self.judgement)
