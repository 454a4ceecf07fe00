"""Runs a round's fields. Rooms, tools and audits all get their outcomes here."""

from bisect import bisect_left
from collections.abc import Sequence

from rules.match.inputs import BossOutcome, FieldOutcome
from rules.state.battles import BattleRound, BossTerms
from sim.battle import Battle, Engine, run
from sim.result import Checkpoint, Counters, Timeline

# A whole number of checkpoints, which cost more to run than a battle costs to copy.
TICKS_BETWEEN_COPIES = 960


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

    def play(self, until: int) -> None:
        """Pauses at that tick, unless the battle ends first."""
        if not self.battle.finished:
            self.checkpoints += self.battle.play(until)
            if self.battle.finished and (last := self.battle.advance()) not in self.checkpoints[-1:]:
                self.checkpoints.append(last)

    def cut_at(self, tick: int) -> Counters:
        while not self.battle.finished:
            self.checkpoints.append(self.battle.advance(tick))
        return self.checkpoints[-1].counters


def run_boss_fields(engine: Engine, terms: BossTerms, records: Sequence[bytes]) -> list[Timeline]:
    """Steps the fields together, and cuts them at the first tick on which the pool or the life is gone."""
    runs = [_Run(Battle(engine, record), []) for record in records]
    while not all(each.battle.finished for each in runs):
        saved, until = (
            [each.copy() for each in runs],
            max(each.battle.tick for each in runs) + TICKS_BETWEEN_COPIES,
        )
        for each in runs:
            each.play(until)
        if ticks := _deciding_ticks(terms, runs):
            runs = _cut_when_decided(terms, saved, ticks)
            break
    return [Timeline(tuple(each.checkpoints), each.battle.result()) for each in runs]


def _deciding_ticks(terms: BossTerms, runs: list[_Run]) -> range | None:
    """Those from one checkpoint to the first at which the round is decided, if the runs have passed that."""

    def standing(index: int) -> tuple[int, list[Counters]]:
        points = [each.checkpoints[min(index, len(each.checkpoints) - 1)] for each in runs]
        return max(point.tick for point in points), [point.counters for point in points]

    passed = range(max(len(each.checkpoints) for each in runs))
    if not terms.is_decided(*standing(passed[-1])):
        return None
    first = bisect_left(passed, True, key=lambda index: terms.is_decided(*standing(index)))
    return range(standing(first - 1)[0] + 1 if first else 1, standing(first)[0] + 1)


def _cut_when_decided(terms: BossTerms, runs: list[_Run], ticks: range) -> list[_Run]:
    """The round is known to be decided on one of these ticks, and the runs stand before them."""
    for each in runs:
        each.play(ticks.start - 1)

    def is_decided(tick: int) -> bool:
        return terms.is_decided(tick, [each.copy().cut_at(tick) for each in runs])

    end = ticks[bisect_left(ticks, True, hi=len(ticks) - 1, key=is_decided)]
    for each in runs:
        each.cut_at(end)
    return runs
