"""The operator's commands that write to the record."""

from typing import Any, ClassVar

from msgspec.structs import replace
from sqlalchemy import Connection

from referee.admin.context import AdminContext
from referee.admin.disputes import Judgement, rule
from referee.admin.operator import Operation
from referee.record.disputes import Case
from rules.refusal import Code, RefusedError
from storage import auditors, upkeep
from storage.clock import now_ms
from storage.keys import current_key
from storage.nodes import unexpired_nodes

MAX_NAME_LENGTH = 64
PRUNE_STEP = 20  # matches in one transaction


class AddAuditor(Operation[str], frozen=True):
    """Gives the new token."""

    creates_database: ClassVar[bool] = True
    name: str

    async def run(self, office: AdminContext) -> str:
        if not (self.name.strip() and self.name.isprintable() and len(self.name) <= MAX_NAME_LENGTH):
            raise RefusedError(Code.BAD_NAME, f"a name is 1 to {MAX_NAME_LENGTH} printable characters")
        token = await office.write(lambda connection: auditors.add_auditor(connection, self.name, now_ms()))
        if token is None:
            raise RefusedError(Code.BAD_NAME, f"{self.name!r} has a token; revoke it first to issue another")
        return token


class RevokeAuditor(Operation[None], frozen=True):
    name: str

    async def run(self, office: AdminContext) -> None:
        if not await office.write(
            lambda connection: auditors.revoke_auditor(connection, self.name, now_ms())
        ):
            raise RefusedError(Code.NOT_FOUND, f"no auditor named {self.name!r} has a token")


class RuleOnDispute(Operation[Case], frozen=True):
    """Even the operator rules under an auditor's token, so that every ruling bears a name."""

    token: str
    dispute: str
    judgement: Judgement

    async def run(self, office: AdminContext) -> Case:
        auditor = await office.read(lambda connection: auditors.auditor_by_token(connection, self.token))
        if auditor is None:
            raise RefusedError(Code.BAD_TOKEN, "this is no auditor's token, or it was revoked")
        return await rule(office, auditor, self.dispute, self.judgement)


class RotateKey(Operation[str], frozen=True):
    """Gives the new public key."""

    async def run(self, office: AdminContext) -> str:
        def rotate(connection: Connection) -> str:
            current_key(connection)  # no node joins from here on
            if len(unexpired_nodes(connection)) > (office.live is not None):
                raise RefusedError(Code.WRONG_PHASE, "other nodes sign with this key; stop them first")
            return office.keyring.rotate(connection)

        key = await office.write(rotate)
        await office.write(office.keyring.open)
        return key


class Prune(Operation[upkeep.PruneCounts], frozen=True):
    before: int
    dry_run: bool

    async def run(self, office: AdminContext) -> upkeep.PruneCounts:
        now = now_ms()
        counts = await office.read(lambda connection: upkeep.count_prunable(connection, self.before, now))
        if self.dry_run:
            return counts
        pruned = 0
        while step := await office.write(lambda each: upkeep.prune_some(each, self.before, now, PRUNE_STEP)):
            pruned += step
        await office.write(upkeep.reclaim)
        return replace(counts, matches=pruned)


OPERATIONS: tuple[type[Operation[Any]], ...] = (AddAuditor, RevokeAuditor, RuleOnDispute, RotateKey, Prune)
