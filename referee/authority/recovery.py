"""Puts a round's fields back as its log left them. `fields` are by battle id."""

from collections.abc import Mapping

from referee.authority.actions import History
from referee.authority.checkpoints import compare
from referee.authority.demotion import accuse
from referee.authority.field import FieldAuthority
from referee.protocol.battle import End, EndReason, Result, Verdict, VerdictKind
from referee.record.battles import LoggedReport, LoggedStart
from rules.api import BossOutcome
from sim.result import Ending
from sim.start import expand

_FINAL = (VerdictKind.VERIFIED, VerdictKind.BOUNDED, VerdictKind.SERVER_RUN)

Fields = Mapping[str, FieldAuthority]


def restore_outcomes(fields: Fields, history: History) -> None:
    """And verdicts: all that needs no run."""
    for outcome in history.outcomes:
        if isinstance(outcome, BossOutcome):
            for field in fields.values():
                _settle(field, EndReason.VICTORY if outcome.won else EndReason.DEFEAT, outcome.tick)
        else:
            cut = outcome.result.tick if outcome.result.ending is Ending.CUT else None
            _settle(fields[outcome.battle_id], EndReason.LEFT, cut)
    for entry in history.entries:
        if isinstance(entry, Verdict):
            fields[entry.battle_id].judged.add(entry.seat)


def _settle(field: FieldAuthority, reason: EndReason, cut: int | None) -> None:
    field.outcome_given()
    if cut is not None:
        field.force_end(End(battle_id=field.battle.battle_id, reason=reason, tick=cut))


def logged_records(fields: Fields, history: History) -> dict[str, bytes | None]:
    """A battle goes on from the record that its clients have, whatever a new release makes of the spec.

    Another kernel needs a new one. A battle that the old kernel decided has none: reports on a second
    run of it would prove nothing.
    """
    starts = {entry.battle_id: entry for entry in history.entries if isinstance(entry, LoggedStart)}
    records: dict[str, bytes | None] = {}
    for battle_id, field in fields.items():
        start = starts.get(battle_id)
        if start and start.sim_id == field.context.kernel.sim_id:
            records[battle_id] = expand(start.state)
        elif field.has_outcome:
            records[battle_id] = None
    return records


def restore_reports(fields: Fields, history: History) -> None:
    """Once the runs are ready."""
    for entry in history.entries:
        if isinstance(entry, LoggedReport):
            _restore_report(fields[entry.report.battle_id], entry)
        elif isinstance(entry, Verdict) and (entry.verdict in _FINAL or fields[entry.battle_id].has_outcome):
            fields[entry.battle_id].stop_reports()
    for field in fields.values():
        if any(seat in history.people and seat not in field.judged for seat in field.battle.seats):
            field.kept_until = field.context.now.seconds + field.context.silence


def _restore_report(field: FieldAuthority, entry: LoggedReport) -> None:
    report, context = entry.report, field.context
    if not entry.failed and isinstance(report, Result) and not context.replays:
        field.result = report.result
    elif entry.failed and entry.seat not in field.judged:  # it was still being asked for evidence
        same_kernel = report.sim_id == context.kernel.sim_id
        accuse(field, entry, compare(report, field.checkpoints) if field.checkpoints and same_kernel else ())
