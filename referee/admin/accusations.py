"""Takes up each newly proven fault once: logs it, announces it, and counts it toward an automatic ban."""

import re
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act
from referee.admin.announcements import Event, announce, name_of, quoted
from referee.admin.builds import is_established
from referee.admin.context import AdminContext
from referee.admin.holds import BanPolicy, ban_or_hold, hold_earlier_bans
from referee.admin.roles import SERVER
from referee.protocol.battle import Verdict
from referee.record.entries import read_entry
from referee.record.errors import RecordError
from storage import faults
from storage.clock import now_ms
from storage.errors import DamagedError
from storage.faults import Fault
from storage.logs import read_log
from storage.moderation import lock_moderation
from storage.players import Ban

AT_ONCE = 20


async def notice_faults(context: AdminContext, policy: BanPolicy | None) -> None:
    """A fault is stored with its verdict, so one that a crash interrupts is taken up after the restart."""
    for fault in await context.read(partial(faults.unnoticed_faults, limit=AT_ONCE)):
        verdict = await context.read(partial(stored_verdict, fault))
        failure = failure_of(verdict) if verdict else fault.kind
        ban = await context.write(partial(_notice, fault, failure, policy))
        if ban and context.live:
            context.live.expel(ban)


def failure_of(verdict: Verdict) -> str:
    """How a report failed, without what differs from battle to battle: "mismatch in stats"."""
    if verdict.bound:
        return f"{verdict.verdict} in {verdict.bound}"
    fields = (re.split(r"[.\[]", each.field)[0] for each in (*verdict.evidence, *verdict.differences))
    return f"{verdict.verdict} in {next(fields, 'digest')}"


def stored_verdict(fault: Fault, db: Connection) -> Verdict | None:
    """None for a lie, and if the log is damaged."""
    verdict: Verdict | None = None
    if fault.kind != faults.LIE:
        with suppress(DamagedError, RecordError, IndexError):
            verdict = read_entry(read_log(db, fault.match)[fault.seq], Verdict)
    return verdict


def _notice(fault: Fault, failure: str, policy: BanPolicy | None, db: Connection) -> Ban | None:
    lock_moderation(db)
    player = fault.player
    build = faults.mark_noticed(db, fault, failure, is_established(db, player), now_ms())
    if build is None:
        return None
    what = f"{fault.kind.replace('_', ' ')} in round {fault.round}"
    record_act(
        db, SERVER, Act.ACCUSATION, player=player, subject=fault.match, reason=fault.detail, detail=what
    )
    words = f"The referee accuses {name_of(db, player)}: {what}, {quoted(fault.detail)}"
    announce(
        db, Event.ACCUSATION, words, player=player, match=fault.match, battle=fault.battle, kind=fault.kind
    )
    if policy is None:
        return None
    hold_earlier_bans(db, build, failure, policy)
    return ban_or_hold(db, player, policy)
