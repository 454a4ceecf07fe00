"""The background audit of one match: its outcome, who lied in it, and how its players behaved."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from referee.audit.conduct import conduct_of
from referee.audit.report import AuditOutcome, Check, Report
from referee.record.entries import Kind, read_entry
from referee.record.errors import RecordError
from referee.record.results import logged_result_rows
from storage.conduct import Conduct
from storage.database import Database
from storage.errors import DamagedError
from storage.faults import LIE, NewFault
from storage.logs import Record, read_log
from storage.results import ResultRow

if TYPE_CHECKING:
    from referee.audit.resources import AuditResources

MOST_CHARACTERS = 500  # of a finding


class Review(msgspec.Struct, frozen=True):
    outcome: AuditOutcome
    finding: str | None = None  # the first
    lies: list[NewFault] = []
    conduct: list[Conduct] = []
    results: list[ResultRow] = []


def review_match(match: str, database: Database, resources: "AuditResources") -> Review:
    """Nothing is held against a player on the word of a record that fails in any other way."""
    from referee.audit.batch import audit_target  # a server needs only `Review`
    from referee.audit.trust import Trust

    report = audit_target(match, database, resources, Trust())
    first = next((_storable(each.message) for each in (*report.findings, *report.unconfirmed)), None)
    if all(each.check is Check.LIE for each in report.findings):
        with suppress(DamagedError, RecordError), database.read() as connection:
            log = read_log(connection, match)
            conduct = conduct_of(log)
            autoplayed = {each.player: each.autoplayed for each in conduct}
            results = [replace(row, autoplayed=autoplayed[row.player]) for row in logged_result_rows(log)]
            return Review(report.outcome, first, _lies(report, log), conduct, results)
    return Review(report.outcome, first)


def _storable(message: str) -> str:
    return message[:MOST_CHARACTERS].replace("\0", "")


def _lies(report: Report, log: list[Record]) -> list[NewFault]:
    lies = []
    for each in report.findings:
        player = None if each.seat is None else report.seats[each.seat].player
        if player and each.seq is not None and each.battle_id:
            state = next(record for record in reversed(log[: each.seq]) if record.kind == Kind.STATE)
            detail = _storable(each.message.partition(": ")[2])
            lies.append(
                NewFault(report.match, each.seq, player, each.battle_id, read_entry(state).round, LIE, detail)
            )
    return lies
