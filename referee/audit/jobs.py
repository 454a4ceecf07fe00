"""The API's heavy work, as functions that `ReplayQueue` can send to another process."""

from typing import Any

from referee.audit import viewing
from referee.audit.batch import audit_target
from referee.audit.examination import examine_dispute
from referee.audit.queue import Archive
from referee.audit.report import Report
from referee.audit.trust import Trust
from referee.protocol.dispute import Dispute
from referee.record.chain import Chain
from referee.record.disputes import Filing
from referee.record.entries import logged_result
from referee.record.export import export_bytes
from referee.record.keys import Keyring
from storage.logs import read_log


def audit(archive: Archive, match: str) -> Report:
    return audit_target(match, archive.database, archive.workshop, Trust())


def timeline(archive: Archive, match: str) -> viewing.MatchView:
    return viewing.match_view(archive.dossier(match), archive.workshop)


def battle(archive: Archive, match: str, battle_id: str) -> viewing.BattleView:
    return viewing.battle_view(archive.dossier(match), battle_id, archive.workshop)


def export(archive: Archive, match: str) -> bytes:
    return export_bytes(archive.dossier(match), Keyring(archive.home))


def result(archive: Archive, match: str) -> dict[str, Any] | None:
    with archive.database.read() as connection:
        return logged_result(read_log(connection, match))


def filing(archive: Archive, player: str, dispute: Dispute) -> Filing:
    dossier = archive.dossier(dispute.match_id)
    chain = Chain.of(dossier.match, dossier.log)
    battle_id, examination = examine_dispute(dossier, player, dispute, archive.workshop)
    return Filing(
        player=player,
        subject=dispute.subject,
        round=dispute.round,
        battle_id=battle_id,
        note=dispute.note,
        claimed=dispute.claimed,
        log_records=chain.length,
        log_head=chain.head.hex(),
        examination=examination,
    )
