"""`--verify bounds`: plausible reports are credited, and the referee runs only what it takes over."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.authority.bounds import rebuilt
from referee.authority.checkpoints import claimed_counters
from referee.authority.context import RoundContext
from referee.authority.field import FieldAuthority
from referee.authority.verifier import Verifier
from referee.authority.viewers import FieldViewers
from referee.protocol.battle import Result, VerdictKind
from referee.record.battles import LoggedReport
from rules.state.battles import BossTerms
from sim.kernel.limits import BOSS_CHECKPOINT_TICKS
from sim.result import Counters
from sim.spec import TICKS_PER_SECOND

FASTEST_CLEAR = 5 * TICKS_PER_SECOND  # one field is credited the whole pool in no less
LIFE_ALLOWANCE = 10  # a field may cost the team this much life, and one more each game second


class BoundsVerifier(Verifier):
    """For normal and unite fields."""

    def follow_clock(self) -> None:
        for station in self.stations:
            if station.holder is not None and self.desk.now.tick >= self._last_chance(station):
                station.conclude("no result came in time")
                self.vacant(station)
        self.settle_fields()

    def _last_chance(self, station: FieldAuthority) -> int:
        """A trickle of late reports must not hold the round for ever."""
        return station.field.spec.time_limit + int(self.desk.silence * self.desk.rate)

    def weigh(self, station: FieldAuthority, entry: LoggedReport) -> None:
        if fault := station.fault_of(entry.report):
            station.reject(entry, fault)
            self.revoke(station)
        else:
            self.credit(station, entry)
            station.accept(entry, VerdictKind.BOUNDED)

    def credit(self, station: FieldAuthority, entry: LoggedReport) -> None:
        if isinstance(entry.report, Result):
            station.result = entry.report.result

    def recall(self, station: FieldAuthority, entry: LoggedReport) -> None:
        if entry.failed:
            self.revoke(station)
        else:
            self.credit(station, entry)

    def vacant(self, station: FieldAuthority) -> None:
        station.conclude()
        if not (station.settled or station.result or station.track):
            terms = self.desk.battles.boss
            self.rerun(station, terms.last_tick if terms and station.cut is None else station.cut)

    def counters(self, station: FieldAuthority) -> Counters:
        if station.result:
            return station.result.counters
        return self.on_track(station, self.desk.now.tick) if station.track else station.counters

    def due_ticks(self) -> list[int]:
        return [s.track.end if s.track else self._last_chance(s) for s in self.stations if not s.result]


class BossBoundsVerifier(BoundsVerifier):
    """For boss fields. What a report claims beyond the budgets is credited later, and never lost."""

    def __init__(
        self, desk: RoundContext, stations: Sequence[FieldAuthority], audience: FieldViewers, terms: BossTerms
    ) -> None:
        super().__init__(desk, stations, audience)
        self._terms = terms
        self._claimed = {station: station.opening for station in stations}
        self._credited = {station: station.opening for station in stations}
        self._tick = 0  # up to which the end conditions were tried

    def follow_clock(self) -> None:
        self._try_until(self.desk.now.tick)
        if self.won is None or self.stations[0].settled:
            return
        results = {station: result for station in self.stations if (result := self.own_result(station))}
        if len(results) == len(self.stations):
            self.settle_boss(
                [rebuilt(result, self._credited[station]) for station, result in results.items()]
            )

    def credit(self, station: FieldAuthority, entry: LoggedReport) -> None:
        super().credit(station, entry)
        if self.won is None:
            self._claimed[station] = claimed_counters(entry.report, self._claimed[station])

    def revoke(self, station: FieldAuthority) -> None:
        if self.won is None:
            self._claimed[station] = self._credited[station] = station.opening

    def recall(self, station: FieldAuthority, entry: LoggedReport) -> None:
        reached = min(max(entry.clock, 0 if entry.failed else entry.report.tick), self.desk.now.tick)
        self._try_until(reached)
        super().recall(station, entry)
        self._try_until(reached)

    def counters(self, station: FieldAuthority) -> Counters:
        return self._credited[station]

    def due_ticks(self) -> list[int]:
        """Each showing tries the end conditions too."""
        return []

    def _try_until(self, tick: int) -> None:
        """Checkpoint by checkpoint, so that the first end condition wins however seldom this is called."""
        step = BOSS_CHECKPOINT_TICKS
        for at in (*range((self._tick // step + 1) * step, tick, step), max(tick, self._tick)):
            if self.won is None:
                self._try(at)

    def _try(self, tick: int) -> None:
        self._tick = tick
        finished = [self._pay(station, tick) for station in self.stations]
        credited = list(self._credited.values())
        if self._terms.pool_left(credited) == 0:
            self.end_boss(tick, won=True)
        elif self._terms.life_left(tick, credited) == 0 or all(finished):
            self.end_boss(tick, won=False)

    def _pay(self, station: FieldAuthority, tick: int) -> bool:
        """Credit a field up to this tick. True if it has ended, and is owed nothing."""
        if station.track:
            owed = self.on_track(station, tick)
            damage, life = owed.boss_dmg, owed.life_lost
            ended = station.track.end <= tick
        else:
            owed = self._claimed[station]
            damage = min(owed.boss_dmg, self._terms.pool * tick // FASTEST_CLEAR)
            life = min(owed.life_lost, LIFE_ALLOWANCE + tick // TICKS_PER_SECOND)
            ended = station.result is not None and (damage, life) == (owed.boss_dmg, owed.life_lost)
        paid = self._credited[station]
        self._credited[station] = replace(
            owed, boss_dmg=max(damage, paid.boss_dmg), life_lost=max(life, paid.life_lost)
        )
        return ended
