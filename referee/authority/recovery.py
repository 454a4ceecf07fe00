"""Puts a round back as its log left it."""

from referee.authority.actions import History
from referee.authority.checkpoints import compare
from referee.authority.field import FieldAuthority
from referee.authority.verifier import Verifier
from referee.protocol.battle import End, EndReason, Verdict, VerdictKind
from referee.record.battles import LoggedReport, LoggedStart
from rules.match.inputs import BossOutcome
from sim.result import Ending
from sim.start import expand

_FINAL = (VerdictKind.VERIFIED, VerdictKind.BOUNDED, VerdictKind.SERVER_RUN)


def restore_standing(judge: Verifier, history: History) -> None:
    """Outcomes and verdicts, which need no run."""
    stations = {station.field.battle_id: station for station in judge.stations}
    for outcome in history.outcomes:
        if isinstance(outcome, BossOutcome):
            if judge.desk.battles.boss:
                judge.won = outcome.won
                for station in judge.stations:
                    _settle(station, EndReason.VICTORY if outcome.won else EndReason.DEFEAT, outcome.tick)
        elif outcome.battle_id in stations:
            cut = outcome.result.tick if outcome.result.ending is Ending.CUT else None
            _settle(stations[outcome.battle_id], EndReason.LEFT, cut)
    for entry in history.entries:
        if isinstance(entry, Verdict) and entry.battle_id in stations:
            stations[entry.battle_id].judged.add(entry.seat)


def _settle(station: FieldAuthority, reason: EndReason, cut: int | None) -> None:
    station.settled = True
    if cut is not None:
        station.force_end(End(battle_id=station.field.battle_id, reason=reason, tick=cut))


def logged_records(judge: Verifier, history: History) -> dict[str, bytes | None]:
    """A battle goes on from the record that its clients have, whatever a new release makes of the spec.

    Another kernel needs a new one. A battle that the old kernel decided has none: reports on a second
    run of it would prove nothing.
    """
    starts = {entry.battle_id: entry for entry in history.entries if isinstance(entry, LoggedStart)}
    records: dict[str, bytes | None] = {}
    for station in judge.stations:
        start = starts.get(station.field.battle_id)
        if start and start.sim_id == judge.desk.kernel.sim_id:
            records[start.battle_id] = expand(start.state)
        elif station.settled:
            records[station.field.battle_id] = None
    return records


def restore_reports(judge: Verifier, history: History) -> None:
    """Once the runs are ready."""
    stations = {station.field.battle_id: station for station in judge.stations}
    for entry in history.entries:
        if isinstance(entry, Verdict) and (station := stations.get(entry.battle_id)):
            station.concluded |= entry.verdict in _FINAL or station.settled
    for entry in history.entries:
        if isinstance(entry, LoggedReport) and (station := stations.get(entry.report.battle_id)):
            _restore_report(judge, station, entry)
    for station in judge.stations:
        if any(seat in history.people and seat not in station.judged for seat in station.field.seats):
            station.kept_until = judge.desk.now.seconds + judge.desk.silence


def _restore_report(judge: Verifier, station: FieldAuthority, entry: LoggedReport) -> None:
    judge.recall(station, entry)
    if entry.failed and entry.seat not in station.judged:  # it was still being asked for evidence
        same_kernel = entry.report.sim_id == judge.desk.kernel.sim_id
        found = compare(entry.report, station.track) if station.track and same_kernel else ()
        station.convict(entry, entry.fault, found)
