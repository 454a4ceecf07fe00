"""Appealing a ban, and ruling on the appeal."""

from typing import Literal

import msgspec
from sqlalchemy import Connection

from referee.admin.acts import Act, record_act, written
from referee.admin.announcements import Event, announce, name_of, quoted
from referee.admin.bans import lift_ban
from referee.admin.context import AdminContext
from referee.admin.listing import Limit, Offset, RowId, names_by_id
from referee.admin.operator import Operation
from referee.admin.roles import player_actor
from referee.record.disputes import Decision
from rules.refusal import Code, RefusedError, require
from storage import appeals, players
from storage.appeals import Appeal
from storage.clock import now_ms
from storage.moderation import lock_moderation
from storage.players import Ban

MAX_APPEALS = 3  # against one ban


class AppealQuery(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    status: Literal["open", "upheld", "rejected", "lapsed"] | None = None
    player: str | None = None
    offset: Offset = 0
    limit: Limit = 50


class AppealLine(Appeal, frozen=True):
    name: str | None
    reason: str  # of the ban


def appeal_page(db: Connection, query: AppealQuery) -> list[AppealLine]:
    found = appeals.list_appeals(db, **msgspec.structs.asdict(query))
    names = names_by_id(db, (each.player for each in found))
    reasons = {ban.id: ban.reason for ban in players.bans_by_id(db, [each.ban for each in found])}
    return [
        AppealLine(
            **msgspec.structs.asdict(each), name=names.get(each.player), reason=reasons.get(each.ban, "")
        )
        for each in found
    ]


def why_no_appeal(ban: Ban | None, earlier: list[Appeal]) -> RefusedError | None:
    if ban is None:
        return RefusedError(Code.WRONG_PHASE, "you are not banned")
    own = [each for each in earlier if each.ban == ban.id]
    if any(each.status == appeals.OPEN for each in own):
        return RefusedError(Code.WRONG_PHASE, "your last appeal is still waiting for a moderator")
    if len(own) >= MAX_APPEALS:
        return RefusedError(Code.LIMIT, f"a ban may be appealed {MAX_APPEALS} times")
    return None


def file_appeal(player: str, text: str, db: Connection) -> Appeal:
    """Sending a waiting appeal again gives that one."""
    lock_moderation(db)
    text, now = written(text, "an appeal"), now_ms()
    ban, earlier = players.active_ban(db, player, now), appeals.list_appeals(db, player=player)
    for each in earlier:
        if (each.status, each.text) == (appeals.OPEN, text):
            return each
    if refusal := why_no_appeal(ban, earlier):
        raise refusal
    assert ban is not None
    appeal = appeals.add_appeal(db, ban.id, player, text, now)
    record_act(db, player_actor(player), Act.APPEAL, player=player, subject=appeal.id, reason=text)
    words = f"{name_of(db, player)} appeals against their ban."
    announce(db, Event.APPEAL_FILED, words, player=player, appeal=appeal.id, ban=ban.id)
    return appeal


class RuleOnAppeal(Operation[Appeal], frozen=True):
    """An upheld appeal lifts its ban. Sending the same ruling again changes nothing."""

    appeal: RowId
    decision: Decision
    note: str

    async def run(self, context: AdminContext) -> Appeal:
        def write(db: Connection) -> Appeal:
            lock_moderation(db)
            found, note, actor = self._appeal(db), written(self.note), context.actor
            if (found.status, found.moderator, found.note) == (self.decision, actor.name, note):
                return found
            ended = (
                f"was {found.status} by {found.moderator}" if found.moderator else "has lapsed with its ban"
            )
            require(found.status == appeals.OPEN, Code.STALE, f"this appeal {ended} meanwhile")
            appeals.rule_appeal(db, found.id, self.decision.value, actor.name, note, now_ms())
            upheld, player = self.decision is Decision.UPHELD, found.player
            act = Act.APPEAL_UPHOLD if upheld else Act.APPEAL_REJECT
            record_act(db, actor, act, player=player, subject=found.id, reason=note)
            words = f"{quoted(actor.name)} {self.decision} the appeal of {name_of(db, player)}."
            announce(db, Event.APPEAL_RULED, words, player=player, appeal=found.id, decision=self.decision)
            if upheld:  # a later ban would have made it lapse
                lift_ban(db, actor, player, "the appeal was upheld")
            return self._appeal(db)

        return await context.write(write)

    def _appeal(self, db: Connection) -> Appeal:
        found = appeals.find_appeal(db, self.appeal)
        if found is None:
            raise RefusedError(Code.NOT_FOUND, f"there is no appeal {self.appeal}")
        return found
