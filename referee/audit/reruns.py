"""Runs a logged battle again, on the kernel that first ran it."""

from functools import cached_property

from referee.audit.resources import AuditResources
from referee.audit.timeline import Attempt, Fought, Story
from referee.authority.checkpoints import Checkpoints, compare, past_cut
from referee.protocol.battle import Claim, Discrepancy, Result
from referee.record.battles import VerifyMode
from referee.record.bundle import MatchBundle
from rules.run_battles import run_boss_fields
from rules.state.battles import TICKS_PER_REAL_SECOND
from sim.battle import KernelError, run
from sim.engine import Engine
from sim.result import Ending, Timeline
from sim.start import expand, starting_record

LONGEST_BATTLE = 30 * 60 * TICKS_PER_REAL_SECOND  # boss fields have no limit of their own
OVERRUN = 10 * TICKS_PER_REAL_SECOND  # how far past a cut a logged report can lie

# What a damaged starting record or kernel raises.
RUN_ERRORS = (KernelError, ValueError)


class Rerun:
    """One attempt at a battle. Everything in it is worked out on first use, and may raise `RUN_ERRORS`."""

    def __init__(self, reruns: "Reruns", battle: Fought, attempt: Attempt) -> None:
        self.battle = battle
        self.attempt = attempt
        self._reruns = reruns

    @property
    def record(self) -> bytes:
        """Not kept, or an export of many small, highly compressed records could fill the memory."""
        return expand(self.attempt.state)

    @cached_property
    def rebuilt(self) -> bool:
        """Whether the replayed rules give this very starting record."""
        same_layout = self._reruns.story.exact or self.attempt.release.sim_id == self._reruns.workshop.sim_id
        if self.battle.field is None or not same_layout:
            return False
        try:
            return starting_record(self.battle.field.spec) == self.record
        except ValueError:
            return False

    @cached_property
    def engine(self) -> Engine:
        dossier = self._reruns.dossier
        trusted = dossier.index is not None and self.rebuilt
        return self._reruns.workshop.engine(self.attempt.release, dossier.blobs, trusted=trusted)

    @cached_property
    def timeline(self) -> Timeline:
        return self._reruns.together(self) or run(
            self.engine, self.record, min(self._until(), LONGEST_BATTLE)
        )

    @cached_property
    def track(self) -> Checkpoints:
        return Checkpoints(self.timeline)

    def differences(self, claim: Claim) -> tuple[Discrepancy, ...]:
        cut = self.track.result.ending is Ending.CUT
        return compare(claim, self._uncut if cut and past_cut(claim, self.track.end) else self.track)

    @cached_property
    def _uncut(self) -> Checkpoints:
        """The referee may have weighed a report before it knew where the battle would be cut."""
        return Checkpoints(run(self.engine, self.record, self.track.end + OVERRUN))

    def _until(self) -> int:
        battle = self.battle
        if battle.outcome is None:
            return self._heard_until()
        by_the_rules = self._reruns.story.exact and battle.battles is not None and not battle.battles.boss
        cut = battle.cut if by_the_rules else battle.logged_cut
        return LONGEST_BATTLE if cut is None else max(0, cut)

    def _heard_until(self) -> int:
        """For a battle that has no outcome yet: far enough to weigh each of its reports."""
        reports = [each.entry for each in self.attempt.reports]
        for entry in reports:
            if (
                not entry.failed
                and isinstance(entry.report, Result)
                and entry.report.result.ending is Ending.CUT
            ):
                return entry.report.tick
        return max([0, *(entry.clock for entry in reports)]) + OVERRUN


class Reruns:
    def __init__(self, dossier: MatchBundle, story: Story, workshop: AuditResources) -> None:
        self.dossier = dossier
        self.story = story
        self.workshop = workshop
        self._of = {
            name: [Rerun(self, battle, attempt) for attempt in battle.attempts]
            for name, battle in story.battles.items()
        }
        self._together: dict[str, Timeline] = {}

    def of(self, battle: Fought) -> list[Rerun]:
        return self._of[battle.id]

    def decisive(self, battle: Fought) -> Rerun | None:
        """The attempt that gave the outcome, or that will."""
        before = [
            each for each in self.of(battle) if not battle.outcome or each.attempt.seq < battle.outcome.seq
        ]
        return before[-1] if before else None

    def together(self, rerun: Rerun) -> Timeline | None:
        """A boss field stepped with its partners, so that the round's end is derived, not believed."""
        battle = rerun.battle
        if not (battle.outcome and battle.battles and battle.battles.boss and self.story.exact):
            return None
        if self.story.header.verify is not VerifyMode.REPLAY or rerun is not self.decisive(battle):
            return None
        if battle.id not in self._together:
            partners = (self.story.battles[field.battle_id] for field in battle.battles.fields)
            fields = [each for partner in partners if (each := self.decisive(partner))]
            engine = next((each for each in fields if not each.rebuilt), rerun).engine
            timelines = run_boss_fields(engine, battle.battles.boss, [each.record for each in fields])
            self._together |= {each.battle.id: line for each, line in zip(fields, timelines, strict=True)}
        return self._together[battle.id]
