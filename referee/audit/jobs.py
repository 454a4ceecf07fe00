"""The API's heavy work, as functions that `ReplayQueue` can send to another process."""

from typing import Any

import msgspec

from referee.audit import views
from referee.audit.batch import audit_target
from referee.audit.examination import replay_subject
from referee.audit.queue import JobContext
from referee.audit.report import Report
from referee.audit.trust import Trust
from referee.protocol.dispute import Dispute
from referee.record.chain import Chain
from referee.record.disputes import Filing
from referee.record.entries import logged_result
from referee.record.export import export_bytes
from referee.record.keys import Keyring
from storage.logs import read_log


def audit(context: JobContext, match: str) -> Report:
    return audit_target(match, context.database, context.resources, Trust())


def timeline(context: JobContext, match: str, replay: bool = True) -> bytes:
    """As JSON, which costs the server's own process nothing to pass on."""
    return msgspec.json.encode(views.match_view(context.bundle(match), context.resources if replay else None))


def battle(context: JobContext, match: str, battle_id: str) -> views.BattleView:
    return views.battle_view(context.bundle(match), battle_id, context.resources)


def export(context: JobContext, match: str, player: str | None) -> bytes:
    return export_bytes(context.bundle(match), Keyring(context.home), player)


def result(context: JobContext, match: str) -> dict[str, Any] | None:
    with context.database.read() as connection:
        return logged_result(read_log(connection, match))


def filing(context: JobContext, player: str, dispute: Dispute) -> Filing:
    bundle = context.bundle(dispute.match_id)
    chain = Chain.of(bundle.match, bundle.log)
    subject = replay_subject(bundle, player, dispute, context.resources)
    return Filing(
        player=player,
        subject=dispute.subject,
        round=dispute.round,
        battle_id=subject.battle_id,
        note=dispute.note,
        claimed=dispute.claimed,
        log_records=chain.length,
        log_head=chain.head.hex(),
        examination=subject.examination(dispute.claimed),
    )
