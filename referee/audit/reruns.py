"""Runs a logged starting record again on the kernel that first ran it, to check reports against."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from referee.audit.derived import RUN_ERRORS, DerivedBattles, until
from referee.audit.resources import AuditResources
from referee.audit.timeline import Attempt, LoggedBattle, MatchTimeline
from referee.authority.checkpoints import Checkpoints, compare, past_cut
from referee.protocol.battle import Claim, Discrepancy, Progress, Result
from referee.record.battles import LoggedReport
from referee.record.bundle import MatchBundle
from rules.api import TICKS_PER_REAL_SECOND
from sim.battle import run
from sim.engine import Engine
from sim.result import Ending, Timeline
from sim.start import expand

OVERRUN = 10 * TICKS_PER_REAL_SECOND  # how far past a cut, or past its clock, a report is compared


class Rerun:
    """One attempt at a battle. Everything in it is worked out on first use, and may raise `RUN_ERRORS`."""

    def __init__(
        self,
        battle: LoggedBattle,
        attempt: Attempt,
        bundle: MatchBundle,
        derived: DerivedBattles,
        resources: AuditResources,
    ) -> None:
        self.attempt = attempt
        self.on_own_kernel = resources.has_kernel_of(attempt.release)
        self._battle = battle
        self._bundle = bundle
        self._derived = derived
        self._resources = resources

    @property
    def record(self) -> bytes:
        """Not kept, or an export of many small, highly compressed records could fill the memory."""
        return expand(self.attempt.state)

    @cached_property
    def rebuilt(self) -> bool:
        """Whether today's rules give this very starting record."""
        with suppress(ValueError):
            return self._battle.field is not None and self._derived.record(self._battle) == self.record
        return False

    @cached_property
    def engine(self) -> Engine:
        if self.on_own_kernel and self.rebuilt:
            return self._resources.own_engine(self._bundle)
        return self._resources.stored_engine(self.attempt.release, self._bundle)

    @cached_property
    def run(self) -> Timeline:
        battle = self._battle
        if battle.outcome is None:
            return run(self.engine, self.record, until(self._last_reported_tick()))
        if self.on_own_kernel and self.rebuilt:
            with suppress(*RUN_ERRORS):  # another field of its boss round may be the one that fails
                if (shared := self._derived.run(battle)).result == battle.result:
                    return shared
        return run(self.engine, self.record, until(battle.logged_cut))

    def differences(self, claim: Claim) -> tuple[Discrepancy, ...]:
        """The referee may have compared a report before it knew where the battle would be cut."""
        points, result = self.run.checkpoints, self.run.result
        if result.ending is Ending.CUT and past_cut(claim, result.tick):
            return compare(claim, self._past_the_cut)
        at_end = isinstance(claim, Result)
        return compare(claim, Checkpoints(Timeline(points[-1:], result)) if at_end else self._checkpoints)

    def is_false_uncut(self, claim: Claim) -> bool:
        """Whether the claim differs from the battle as it goes when nothing cuts it."""
        return bool(compare(claim, self._cut_at(claim.tick + OVERRUN)))

    def is_false_however_cut(self, claim: Claim) -> bool:
        """`b.end` is not signed, so a client may have been told to stop at any tick."""
        if not self.is_false_uncut(claim):
            return False
        stopped = self._cut_at(claim.tick)
        if isinstance(claim, Progress):  # `compare` says nothing of progress at a cut
            stopped.result = replace(stopped.result, ending=Ending.RUNNING)
        return bool(compare(claim, stopped))

    @cached_property
    def _checkpoints(self) -> Checkpoints:
        return Checkpoints(self.run)

    @cached_property
    def _past_the_cut(self) -> Checkpoints:
        return self._cut_at(self.run.result.tick + OVERRUN)

    def _cut_at(self, tick: int) -> Checkpoints:
        return Checkpoints(run(self.engine, self.record, until(tick)))

    def _last_reported_tick(self) -> int:
        """For a battle that has no outcome yet: far enough to compare each of its reports."""
        reports = [each.entry for each in self.attempt.reports]
        for entry in reports:
            report = entry.report
            if not entry.failed and isinstance(report, Result) and report.result.ending is Ending.CUT:
                return report.tick
        return max([0, *(entry.clock for entry in reports)]) + OVERRUN


class ComparedReport(NamedTuple):
    seq: int
    entry: LoggedReport
    differences: tuple[Discrepancy, ...]
    rerun: Rerun


class Reruns:
    """The re-runs of one match."""

    def __init__(self, bundle: MatchBundle, timeline: MatchTimeline, resources: AuditResources) -> None:
        self.bundle = bundle
        self.timeline = timeline
        self.derived = DerivedBattles(bundle, timeline, resources)
        self._of = {
            name: [Rerun(battle, attempt, bundle, self.derived, resources) for attempt in battle.attempts]
            for name, battle in timeline.battles.items()
        }

    def of(self, battle: LoggedBattle) -> list[Rerun]:
        return self._of[battle.id]

    def deciding(self, battle: LoggedBattle) -> Rerun | None:
        attempt = battle.deciding_attempt
        return next((each for each in self.of(battle) if each.attempt is attempt), None)

    def reports(self, battle: LoggedBattle) -> list[ComparedReport]:
        return [
            ComparedReport(seq, entry, rerun.differences(entry.report), rerun)
            for rerun in self.of(battle)
            for seq, entry in rerun.attempt.reports
        ]
