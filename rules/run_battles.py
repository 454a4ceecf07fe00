"""Runs a round's fields. Rooms, tools and audits all get their outcomes here."""

from bisect import bisect_left
from collections.abc import Sequence

from rules.match.inputs import BossOutcome, FieldOutcome
from rules.state.battles import BattleRound, BossTerms
from sim.battle import Battle, Engine, run
from sim.result import Checkpoint, Counters, Timeline

# Copying a battle costs about as much as running this many checkpoints of it.
CHECKPOINTS_BETWEEN_COPIES = 32


def run_round(engine: Engine, battles: BattleRound, records: Sequence[bytes]) -> list[Timeline]:
    """One timeline for each field, from its starting record."""
    if battles.boss is None:
        return [run(engine, record) for record in records]
    return run_boss_fields(engine, battles.boss, records)


def outcomes(battles: BattleRound, timelines: Sequence[Timeline]) -> list[FieldOutcome | BossOutcome]:
    results = tuple(timeline.result for timeline in timelines)
    if battles.boss is None:
        return [FieldOutcome(f.battle_id, result) for f, result in zip(battles.fields, results, strict=True)]
    won = battles.boss.pool_left([result.counters for result in results]) == 0
    return [BossOutcome(max(result.tick for result in results), won, results)]


class _Run:
    """A battle with the checkpoints that it has passed."""

    def __init__(self, battle: Battle, checkpoints: list[Checkpoint]) -> None:
        self.battle = battle
        self.checkpoints = checkpoints

    def copy(self) -> "_Run":
        return _Run(self.battle.copy(), self.checkpoints.copy())

    def advance(self, until: int | None = None) -> Counters:
        if not self.battle.finished:
            self.checkpoints.append(self.battle.advance(until))
        return self.checkpoints[-1].counters

    def cut_at(self, tick: int) -> Counters:
        while not self.battle.finished:
            self.advance(tick)
        return self.checkpoints[-1].counters


def run_boss_fields(engine: Engine, terms: BossTerms, records: Sequence[bytes]) -> list[Timeline]:
    """Steps the fields together, and cuts them at the first tick on which the pool or the life is gone."""
    runs = [_Run(Battle(engine, record), []) for record in records]
    saved, steps, undecided_at = runs, 0, 0
    while not all(each.battle.finished for each in runs):
        if steps % CHECKPOINTS_BETWEEN_COPIES == 0:
            saved = [each.copy() for each in runs]
        steps += 1
        counters = [each.advance() for each in runs]
        tick = max(each.battle.tick for each in runs)
        if terms.is_decided(tick, counters):
            runs = _cut_when_decided(terms, saved, range(undecided_at + 1, tick + 1))
            break
        undecided_at = tick
    return [Timeline(tuple(each.checkpoints), each.battle.result()) for each in runs]


def _cut_when_decided(terms: BossTerms, runs: list[_Run], ticks: range) -> list[_Run]:
    """The round is known to be decided on one of these ticks, and the runs stand before them."""
    for each in runs:
        while not each.battle.finished and each.battle.tick < ticks.start - 1:
            each.advance()

    def is_decided(tick: int) -> bool:
        return terms.is_decided(tick, [each.copy().cut_at(tick) for each in runs])

    end = ticks[bisect_left(ticks, True, hi=len(ticks) - 1, key=is_decided)]
    for each in runs:
        each.cut_at(end)
    return runs
