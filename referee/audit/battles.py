"""Holds a battle's starting record, outcome and verdicts against its re-run."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.audit.report import Check, Finding
from referee.audit.reruns import RUN_ERRORS, Rerun, Reruns
from referee.audit.timeline import Fought
from referee.authority.checkpoints import unequal
from referee.authority.evidence import examine
from referee.protocol.battle import Discrepancy, Verdict, VerdictKind
from referee.record.battles import LoggedReport, VerifyMode
from rules.match.inputs import BossOutcome
from rules.run_battles import outcomes
from sim.result import BattleResult, Ending, Timeline
from sim.spec import BattleSpec

CLOCK_BOUND = "clock"


class Weighed(NamedTuple):
    seq: int
    entry: LoggedReport
    differences: tuple[Discrepancy, ...]


def describe(difference: Discrepancy) -> str:
    name = f"{difference.unit} {difference.field}" if difference.unit else difference.field
    return f"{name} is {difference.actual}, claimed {difference.claimed}"


def weigh_reports(reruns: list[Rerun]) -> list[Weighed]:
    return [
        Weighed(seq, entry, rerun.differences(entry.report))
        for rerun in reruns
        for seq, entry in rerun.attempt.reports
    ]


class BattleAudit:
    def __init__(self, reruns: Reruns, battle: Fought) -> None:
        self.findings: list[Finding] = []
        self.rebuilt = self.rerun = self.kernel_failed = False
        self._battle = battle
        self._story = reruns.story
        self._blobs = reruns.dossier.blobs
        self._reruns = reruns.of(battle)
        self.decisive = reruns.decisive(battle)
        self._bounds = reruns.story.header.verify is VerifyMode.BOUNDS
        try:
            self._check()
        except RUN_ERRORS as error:
            self.kernel_failed = True
            # The referee voids a field on which its kernel fails, so the same failure here bears it out.
            if battle.result is not None and not _void(battle.result):
                self._fault(Check.BATTLE, self._first_seq, f"it cannot be re-run: {error}")

    @property
    def _first_seq(self) -> int:
        return self._reruns[0].attempt.seq if self._reruns else self._battle.opened

    def _fault(self, check: Check, seq: int, message: str, seat: int | None = None) -> None:
        battle = self._battle
        text = f"battle {battle.id} of round {battle.round}: {message}"
        self.findings.append(Finding(check, seq, text, battle.id, seat))

    def _check(self) -> None:
        if self._story.exact and self._battle.field is None and self._story.diverged is None:
            self._fault(Check.BATTLE, self._first_seq, "the match never opened it")
            return
        if not all(map(self._check_start, self._reruns)):
            return
        reports = weigh_reports(self._reruns)
        lied = self._check_credit(reports)
        if self._battle.outcome is not None and self._battle.result is not None:
            self._check_outcome(self._battle.outcome.seq, self._battle.result, lied)
        for seq, verdict in self._battle.verdicts:
            own = [each for each in reports if each.entry.seat == verdict.seat and each.seq < seq]
            if cause := self._unfounded(verdict, own):
                self._fault(
                    Check.VERDICT,
                    seq,
                    f"the verdict {verdict.verdict} does not follow: {cause}",
                    verdict.seat,
                )

    def _check_start(self, rerun: Rerun) -> bool:
        self.rebuilt = rerun.rebuilt
        if self._story.exact and self._battle.field is not None and not self.rebuilt:
            self._fault(Check.BATTLE, rerun.attempt.seq, "its starting record is not what the rules give")
            return False
        return True

    def _check_credit(self, reports: list[Weighed]) -> bool:
        """Finds each seat's first false report that was accepted, unless that seat was caught later."""
        named = {verdict.seat for _, verdict in self._battle.verdicts if verdict.verdict.accuses}
        caught = len(named)
        for seq, entry, differences in reports:
            if differences and not entry.failed and entry.seat not in named:
                named.add(entry.seat)
                claim = f"a report of tick {entry.report.tick} was believed, but {describe(differences[0])}"
                self._fault(Check.LIE, seq, claim, entry.seat)
        return len(named) > caught

    def _check_outcome(self, seq: int, logged: BattleResult, lied: bool) -> None:
        if self.decisive is None:
            self._check_unstarted(seq, logged)
            return
        actual = self.decisive.timeline.result
        self.rerun = True
        if self._bounds and self._battle.outcome and isinstance(self._battle.outcome.entry, BossOutcome):
            # Credit lags behind the reports, so an honest field may be owed some.
            ours, theirs = actual.counters, logged.counters
            holds = theirs.boss_dmg <= ours.boss_dmg and theirs.life_lost <= ours.life_lost
        else:
            holds = logged == actual
            self._check_boss_end(seq)
        if not holds:
            cause = "that lie decided its outcome" if lied else "its outcome is not what the battle gives"
            self._fault(Check.LIE if lied else Check.BATTLE, seq, f"{cause}: {_contrast(actual, logged)}")

    def _check_boss_end(self, seq: int) -> None:
        """Each field checks its own result, and the round's first also checks what they add up to."""
        battles, logged = self._battle.battles, self._battle.outcome
        if not (self._story.exact and battles and logged and battles.fields[0] is self._battle.field):
            return
        if isinstance(logged.entry, BossOutcome):
            timelines = [Timeline((), result) for result in logged.entry.results]
            if outcomes(battles, timelines) != [logged.entry]:
                self._fault(Check.BATTLE, seq, "the round's end does not follow from its fields' results")

    def _check_unstarted(self, seq: int, logged: BattleResult) -> None:
        if not _void(logged):
            self._fault(Check.BATTLE, seq, "it has an outcome but no starting record")

    def _unfounded(self, verdict: Verdict, reports: list[Weighed]) -> str | None:
        failed = [each for each in reports if each.entry.failed]
        if verdict.verdict is VerdictKind.MISMATCH:
            if not any(each.differences for each in failed):
                return "no report of that seat differs from the re-run"
            return None if self._evidence_holds(verdict) else "the logged evidence does not show that"
        if verdict.verdict is VerdictKind.OUT_OF_BOUNDS:
            return _unbroken(verdict, failed, reports)
        if failed:
            return "a report of that seat failed"
        if verdict.verdict in (VerdictKind.VERIFIED, VerdictKind.BOUNDED):
            if self._bounds != (verdict.verdict is VerdictKind.BOUNDED):
                return f"the match was played under --verify {self._story.header.verify}"
            if not reports:
                return "that seat has no logged report"
        return None

    def _evidence_holds(self, verdict: Verdict) -> bool:
        """How a difference is worded may change between releases, so only our own release's are compared."""
        field = self._battle.field
        if not (verdict.evidence and self._story.exact and field):
            return True
        return verdict.evidence in self._shown(verdict, field.spec)

    def _shown(self, verdict: Verdict, spec: BattleSpec) -> Iterator[tuple[Discrepancy, ...]]:
        for rerun in self._reruns:
            state, layout = rerun.attempt.state, self._blobs[rerun.attempt.release.layout]
            for _, exhibit in rerun.attempt.evidence:
                if (exhibit.seat, exhibit.evidence.tick) == (verdict.seat, verdict.evidence_tick):
                    yield examine(rerun.engine, layout, state, exhibit.evidence, spec)


def _unbroken(verdict: Verdict, failed: list[Weighed], reports: list[Weighed]) -> str | None:
    broke = [each.entry for each in failed if each.entry.fault and each.entry.fault.bound == verdict.bound]
    if not broke:
        return f"no logged report broke the bound {verdict.bound!r}"
    if verdict.bound == CLOCK_BOUND:
        return None if any(each.report.tick > each.clock for each in broke) else "the report was not early"
    return None if any(each.differences for each in reports) else "every report of that seat was true"


def _void(result: BattleResult) -> bool:
    return result.tick == 0 and result.ending is Ending.CUT and result.counters.total == 0


def _contrast(actual: BattleResult, logged: BattleResult) -> str:
    return describe(next(unequal("", actual, logged)))
