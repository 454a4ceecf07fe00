"""A match's battles as today's rules set them up and today's kernel fights them."""

from referee.audit.resources import AuditResources
from referee.audit.timeline import LoggedBattle, MatchTimeline
from referee.record.battles import VerifyMode
from referee.record.bundle import MatchBundle
from rules.api import TICKS_PER_REAL_SECOND, BossOutcome, run_boss_fields
from sim.battle import KernelError, run
from sim.result import Timeline
from sim.start import starting_record

LONGEST_BATTLE = 30 * 60 * TICKS_PER_REAL_SECOND  # boss fields have no limit of their own
RUN_ERRORS = (KernelError, ValueError)  # what a damaged spec, starting record or kernel raises


class DerivedBattles:
    """Its methods take battles that the replayed rules opened, and may raise `RUN_ERRORS`."""

    def __init__(self, bundle: MatchBundle, timeline: MatchTimeline, resources: AuditResources) -> None:
        self._bundle = bundle
        self._timeline = timeline
        self._resources = resources
        self._records: dict[str, bytes] = {}
        self._runs: dict[str, Timeline] = {}

    def record(self, battle: LoggedBattle) -> bytes:
        assert battle.field is not None
        if battle.id not in self._records:
            self._records[battle.id] = starting_record(battle.field.spec)
        return self._records[battle.id]

    def run(self, battle: LoggedBattle) -> Timeline:
        """The fields of a boss round are stepped together, so that its end is derived and not believed."""
        if battle.id in self._runs:
            return self._runs[battle.id]
        assert battle.battles is not None
        engine, boss = self._resources.own_engine(self._bundle), battle.battles.boss
        if boss is None or self.credit_lagged(battle):
            cut = battle.logged_cut if boss else battle.cut
            self._runs[battle.id] = run(engine, self.record(battle), until(cut))
        else:
            fields = [self._timeline.battles[field.battle_id] for field in battle.battles.fields]
            runs = run_boss_fields(engine, boss, [self.record(each) for each in fields])
            self._runs |= {each.id: line for each, line in zip(fields, runs, strict=True)}
        return self._runs[battle.id]

    def credit_lagged(self, battle: LoggedBattle) -> bool:
        """Under bounds, release 0.1.0 ended a boss round on the reports that had arrived by then."""
        outcome, timeline = battle.outcome, self._timeline
        if outcome is None or timeline.header.verify is not VerifyMode.BOUNDS:
            return False
        return isinstance(outcome.entry, BossOutcome) and timeline.predates_revisions(outcome.seq)


def until(cut: int | None) -> int:
    return LONGEST_BATTLE if cut is None else min(max(0, cut), LONGEST_BATTLE)
