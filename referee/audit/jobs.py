"""The API's heavy work, as functions that `ReplayQueue` can send to another process."""

from typing import Any

import msgspec

from referee.audit import views
from referee.audit.batch import audit_target
from referee.audit.examination import OwnBattle, disputable_battles, replay_subject
from referee.audit.queue import JobContext
from referee.audit.report import Report
from referee.audit.salvage import readable_view
from referee.audit.trust import Trust
from referee.protocol.dispute import Dispute
from referee.record.bundle import load_for_export
from referee.record.chain import Chain
from referee.record.disputes import Filing, Wording
from referee.record.export import export_bytes
from referee.record.keys import Keyring
from referee.record.texts import by_hash
from storage.logs import read_log
from storage.texts import texts_of


def audit(context: JobContext, match: str) -> Report:
    return audit_target(match, context.database, context.resources, Trust())


def timeline(context: JobContext, match: str, replay: bool = True) -> bytes:
    """As JSON, which costs the server's own process nothing to pass on."""
    bundle = context.bundle(match)
    if not replay:
        return msgspec.json.encode(readable_view(bundle, None))
    return context.kept_view(bundle, "timeline", lambda: readable_view(bundle, context.resources))


def own_battles(context: JobContext, match: str, player: str) -> list[OwnBattle]:
    return disputable_battles(context.bundle(match), player, context.resources)


def battle(context: JobContext, match: str, battle_id: str) -> views.BattleView:
    return views.battle_view(context.bundle(match), battle_id, context.resources)


def export(context: JobContext, match: str, player: str | None) -> bytes:
    with context.database.read() as connection:
        bundle = load_for_export(connection, match)
    return export_bytes(bundle, Keyring(context.home), player)


def result(context: JobContext, match: str) -> dict[str, Any] | None:
    with context.database.read() as connection:
        return views.named_result(read_log(connection, match), by_hash(texts_of(connection, match)))


def filing(context: JobContext, player: str, dispute: Dispute) -> tuple[Filing, Wording]:
    bundle = context.bundle(dispute.match_id)
    chain = Chain.of(bundle.match, bundle.log)
    subject = replay_subject(bundle, player, dispute, context.resources)
    examination = subject.examination(dispute.claimed) if dispute.claimed else None
    wording = Wording(note=dispute.note, claimed=dispute.claimed, examination=examination)
    filed = Filing(
        player=player,
        subject=dispute.subject,
        round=dispute.round,
        battle_id=subject.battle_id,
        note="",
        claimed={},
        log_records=chain.length,
        log_head=chain.head.hex(),
        examination=subject.examination({}),
    )
    return filed, wording
