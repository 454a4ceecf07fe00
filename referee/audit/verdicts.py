"""Whether a logged verdict follows from the reports and evidence that were logged before it."""

import re

from referee.audit.reruns import ComparedReport, Reruns
from referee.audit.timeline import LoggedBattle
from referee.protocol.battle import Discrepancy, Verdict, VerdictKind
from referee.record.battles import VerifyMode
from sim.battle import Battle
from sim.evidence import differences
from sim.start import expand

CLOCK_BOUND = "clock"
_UNIT_SLOT = re.compile(r"unit ([0-9]{1,9})\)?\Z")


def why_unfounded(
    reruns: Reruns, battle: LoggedBattle, verdict: Verdict, reports: list[ComparedReport]
) -> str | None:
    """`reports` are those of the verdict's seat."""
    timeline, failed = reruns.timeline, [each for each in reports if each.entry.failed]
    if verdict.verdict is VerdictKind.MISMATCH:
        if not any(each.differences for each in failed):
            return "no report of that seat differs from the re-run"
        return None if _evidence_holds(reruns, battle, verdict) else "the logged evidence does not show that"
    if verdict.verdict is VerdictKind.OUT_OF_BOUNDS:
        broke = [each for each in failed if each.entry.fault and each.entry.fault.bound == verdict.bound]
        if not broke:
            return f"no logged report broke the bound {verdict.bound!r}"
        if verdict.bound == CLOCK_BOUND:
            return _why_not_early(broke, timeline.predates_revisions(broke[0].seq))
        return None if any(each.differences for each in reports) else "every report of that seat was true"
    if failed:
        return "a report of that seat failed"
    if verdict.verdict in (VerdictKind.VERIFIED, VerdictKind.BOUNDED):
        if (timeline.header.verify is VerifyMode.BOUNDS) != (verdict.verdict is VerdictKind.BOUNDED):
            return f"the match was played under --verify {timeline.header.verify}"
        if not reports:
            return "that seat has no logged report"
    return None


def _why_not_early(reports: list[ComparedReport], true_ones_count: bool) -> str | None:
    """Release 0.1.0 also accused early reports that were true."""
    early = [each for each in reports if each.entry.report.tick > each.entry.clock]
    if not early:
        return "the report was not early"
    if true_ones_count or any(each.rerun.is_false_uncut(each.entry.report) for each in early):
        return None
    return "the early report was true"


def _evidence_holds(reruns: Reruns, battle: LoggedBattle, verdict: Verdict) -> bool:
    """Compares slots and values. Releases differ in how they name units and which differences they show."""
    cited = {(_slot(each), each.field, each.actual, each.claimed) for each in verdict.evidence}
    if not cited:
        return True
    for rerun in reruns.of(battle):
        for _, logged in rerun.attempt.evidence:
            if (logged.seat, logged.evidence.tick) != (verdict.seat, verdict.evidence_tick):
                continue
            fought = Battle(rerun.engine, rerun.record)
            fought.play(logged.evidence.tick)
            found = differences(rerun.engine.layout, fought.live_state(), expand(logged.evidence.state))
            if cited <= set(map(tuple, found)):
                return True
    return False


def _slot(difference: Discrepancy) -> int | None:
    found = _UNIT_SLOT.search(difference.unit or "")
    return int(found[1]) if found else None
