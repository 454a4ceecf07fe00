"""Checks one battle: its reports and verdicts on the stored kernel, and its outcome on today's."""

from collections.abc import Set

from referee.audit.derived import RUN_ERRORS
from referee.audit.fact_names import fact_name
from referee.audit.plain import first_difference
from referee.audit.report import Check, Finding
from referee.audit.reruns import ComparedReport, Reruns
from referee.audit.timeline import LoggedBattle
from referee.audit.verdicts import why_unfounded
from referee.authority.checkpoints import unequal
from referee.protocol import canonical
from referee.protocol.battle import Discrepancy
from rules.api import BossOutcome, outcomes
from sim.result import BattleResult, Ending, Timeline


def describe(difference: Discrepancy, claimant: str = "client") -> str:
    return f"{fact_name(difference)}: referee {difference.actual}, {claimant} {difference.claimed}"


class BattleAudit:
    """`findings` are faults. `unconfirmed` is where today's rules differ from those that it was played by."""

    def __init__(self, reruns: Reruns, battle: LoggedBattle) -> None:
        self.findings: list[Finding] = []
        self.unconfirmed: list[Finding] = []
        self.reports: list[ComparedReport] = []
        self.deciding = reruns.deciding(battle)
        self.rerun = self.derived = self.kernel_failed = False
        self._battle = battle
        self._reruns = reruns
        self._timeline = reruns.timeline
        self._first_seq = battle.attempts[0].seq if battle.attempts else battle.opened
        if battle.field is None and self._timeline.parted is None:
            self._parted(self._first_seq, "the match never opened it")
        self._check_starts()
        if not self.findings:
            self._check_on_stored_kernel()
        if not self.findings and battle.field is not None and battle.outcome is not None:
            self._check_on_own_kernel(battle.outcome.seq)

    @property
    def void(self) -> bool:
        """The referee gives this result to a field on which its kernel fails."""
        result = self._battle.result
        return result is not None and (result.tick, result.ending, result.counters.total) == (
            0,
            Ending.CUT,
            0,
        )

    def proven_verdicts(self, signed_reports: Set[int]) -> set[int]:
        """The seqs of the accusations whose accused signed a report that is false whatever they were told."""
        accusations = [each for each in self._battle.verdicts if each.entry.verdict.accuses]
        if not accusations or self.kernel_failed:
            return set()
        try:
            liars = {
                entry.seat
                for seq, entry, _, rerun in self.reports
                if entry.failed and seq in signed_reports and rerun.is_false_however_cut(entry.report)
            }
        except RUN_ERRORS:
            return set()
        return {seq for seq, verdict in accusations if verdict.seat in liars}

    def _finding(self, check: Check, seq: int, message: str, seat: int | None = None) -> Finding:
        battle = self._battle
        return Finding(check, seq, f"battle {battle.id} of round {battle.round}: {message}", battle.id, seat)

    def _fault(self, check: Check, seq: int, message: str, seat: int | None = None) -> None:
        self.findings.append(self._finding(check, seq, message, seat))

    def _parted(self, seq: int, message: str) -> None:
        found = self.findings if self._timeline.is_current(seq) else self.unconfirmed
        found.append(self._finding(Check.BATTLE, seq, message))

    def _check_starts(self) -> None:
        """A starting record's bytes can be compared only under the same rules and the same kernel."""
        for rerun in self._reruns.of(self._battle) if self._battle.field else ():
            if rerun.on_own_kernel and self._timeline.is_current(rerun.attempt.seq) and not rerun.rebuilt:
                self._fault(Check.BATTLE, rerun.attempt.seq, "its starting record is not what the rules give")

    def _check_on_stored_kernel(self) -> None:
        battle = self._battle
        try:
            self.reports = self._reruns.reports(battle)
            lied = self._check_believed_reports()
            if battle.outcome is not None and battle.result is not None:
                self._check_outcome(battle.outcome.seq, battle.result, lied)
            for seq, verdict in battle.verdicts:
                own = [each for each in self.reports if each.entry.seat == verdict.seat and each.seq < seq]
                if cause := why_unfounded(self._reruns, battle, verdict, own):
                    message = f"the verdict {verdict.verdict} does not follow: {cause}"
                    self._fault(Check.VERDICT, seq, message, verdict.seat)
        except RUN_ERRORS as error:
            self.kernel_failed = True
            accuses = any(verdict.verdict.accuses for _, verdict in battle.verdicts)
            if battle.result is not None and not self.void:
                self._fault(Check.BATTLE, self._first_seq, f"it cannot be re-run: {error}")
            elif accuses:
                cause = f"its accusation cannot be checked: {error}"
                self.unconfirmed.append(self._finding(Check.VERDICT, self._first_seq, cause))

    def _check_believed_reports(self) -> bool:
        """Finds each seat's first false report that was accepted, unless that seat was caught later."""
        named = {verdict.seat for _, verdict in self._battle.verdicts if verdict.verdict.accuses}
        caught = len(named)
        for seq, entry, differences, _ in self.reports:
            if differences and not entry.failed and entry.seat not in named:
                named.add(entry.seat)
                claim = f"a false report of tick {entry.report.tick} was believed; {describe(differences[0])}"
                self._fault(Check.LIE, seq, claim, entry.seat)
        return len(named) > caught

    def _check_outcome(self, seq: int, logged: BattleResult, lied: bool) -> None:
        if self.deciding is None:
            if not self.void:
                self._fault(Check.BATTLE, seq, "it has an outcome but no starting record")
            return
        actual = self.deciding.run.result
        self.rerun = True
        if self._reruns.derived.credit_lagged(self._battle):
            most, credited = actual.counters, logged.counters
            holds = credited.boss_dmg <= most.boss_dmg and credited.life_lost <= most.life_lost
        else:
            holds = logged == actual
        if not holds:
            cause = "that lie decided its outcome" if lied else "its outcome is not what the battle gives"
            contrast = describe(next(unequal("", actual, logged)), "log")
            self._fault(Check.LIE if lied else Check.BATTLE, seq, f"{cause}: {contrast}")

    def _check_on_own_kernel(self, seq: int) -> None:
        try:
            derived = self._reruns.derived.run(self._battle).result
        except RUN_ERRORS as error:
            if not self.void:
                cause = f"today's kernel cannot run it: {error}"
                self.unconfirmed.append(self._finding(Check.BATTLE, seq, cause))
            return
        if difference := self._difference(seq, derived):
            self._parted(seq, f"its outcome is not what the rules give: {difference}")
        elif not self._ends_its_round():
            self._parted(seq, "the round's end does not follow from its fields' results")
        else:
            self.derived = True

    def _difference(self, seq: int, derived: BattleResult) -> str | None:
        battle = self._battle
        if self._reruns.derived.credit_lagged(battle) and self.deciding:
            ours, theirs = derived, self.deciding.run.result
            return first_difference([theirs.tick, *_credit(theirs)], [ours.tick, *_credit(ours)])
        if derived == battle.result:
            return None
        assert battle.battles is not None and battle.field is not None
        logged = canonical.decode(self._reruns.bundle.log[seq].body)
        if battle.battles.boss:
            return first_difference(logged["results"][battle.battles.fields.index(battle.field)], derived)
        return first_difference(logged["result"], derived)

    def _ends_its_round(self) -> bool:
        """Each field checks its own result, and a boss round's first also checks what they add up to."""
        battles, logged = self._battle.battles, self._battle.outcome
        assert battles is not None and logged is not None
        if not isinstance(logged.entry, BossOutcome) or battles.fields[0] is not self._battle.field:
            return True
        if self._reruns.derived.credit_lagged(self._battle):
            return True
        return outcomes(battles, [Timeline((), result) for result in logged.entry.results]) == [logged.entry]


def _credit(result: BattleResult) -> tuple[int, int]:
    return result.counters.boss_dmg, result.counters.life_lost
