"""Auditors' tokens, and the rulings that are given under one."""

from functools import partial
from typing import ClassVar

from referee.admin.context import AdminContext
from referee.admin.disputes import Judgement, rule
from referee.admin.operator import Operation
from referee.record.disputes import Case
from rules.refusal import Code, RefusedError
from storage import auditors
from storage.clock import now_ms
from storage.ids import plain_id

MAX_NAME_LENGTH = 64


async def require_auditor(context: AdminContext, token: str) -> str:
    """The name of the auditor whose token this is."""
    auditor = await context.read(partial(auditors.auditor_by_token, token=token.strip()))
    if auditor is None:
        raise RefusedError(Code.BAD_TOKEN, "this is no auditor's token, or it was revoked")
    return auditor


class AddAuditor(Operation[str], frozen=True):
    """Gives the new token."""

    creates_database: ClassVar[bool] = True
    name: str

    async def run(self, context: AdminContext) -> str:
        if not (self.name.strip() and self.name.isprintable() and len(self.name) <= MAX_NAME_LENGTH):
            raise RefusedError(Code.BAD_NAME, f"a name is 1 to {MAX_NAME_LENGTH} printable characters")
        token = await context.write(lambda connection: auditors.add_auditor(connection, self.name, now_ms()))
        if token is None:
            raise RefusedError(Code.BAD_NAME, f"{self.name!r} has a token; revoke it first to issue another")
        return token


class RevokeAuditor(Operation[None], frozen=True):
    name: str

    async def run(self, context: AdminContext) -> None:
        if not await context.write(
            lambda connection: auditors.revoke_auditor(connection, self.name, now_ms())
        ):
            raise RefusedError(Code.NOT_FOUND, f"no auditor named {self.name!r} has a token")


class RuleOnDispute(Operation[Case], frozen=True):
    """Even the operator rules under an auditor's token, so that every ruling bears a name."""

    token: str
    dispute: str
    judgement: Judgement

    async def run(self, context: AdminContext) -> Case:
        return await rule(
            context, await require_auditor(context, self.token), plain_id(self.dispute), self.judgement
        )
