"""Dishonest reporters, to see a referee catch them. Pass one to `connect` as `reporter`."""

from collections.abc import Callable

from msgspec.structs import replace

from referee.client.battles import ReporterFactory
from referee.client.reporter import Reporter
from referee.protocol.battle import Claim, Start
from sim.battle import Battle
from sim.engine import Engine
from sim.kits import Stats
from sim.spec import BattleSpec, UnitSpec
from sim.start import starting_record


def doctoring(change: Callable[[BattleSpec], BattleSpec]) -> ReporterFactory:
    """Fights another battle than the one it was given, and reports that one truly."""

    class Doctor(Reporter):
        def begin(self) -> Battle:
            return Battle(self.engine, starting_record(change(self.start.spec)))

    return Doctor


def lying(alter: Callable[[Claim, Start], Claim | None]) -> ReporterFactory:
    """Fights the true battle, and alters its reports. None sends nothing."""

    class Liar(Reporter):
        def poll(self, now: float) -> Claim | None:
            claim = super().poll(now)
            return claim and alter(claim, self.start)

    return Liar


def skewing(factor: float = 1, head_start: float = 0) -> ReporterFactory:
    """Reports the truth by a clock that runs `factor` times as fast, `head_start` game seconds ahead."""

    class Skewed(Reporter):
        def restart(self, start: Start, now: float) -> None:
            super().restart(
                replace(start, speed=start.speed * factor, elapsed=start.elapsed + head_start), now
            )

    return Skewed


def only(chosen: Callable[[Start], bool], cheat: ReporterFactory) -> ReporterFactory:
    """Cheats in the chosen battles, and is honest in the rest."""

    def reporter(engine: Engine, start: Start, now: float) -> Reporter:
        return (cheat if chosen(start) else Reporter)(engine, start, now)

    return reporter


def with_stats(spec: BattleSpec, change: Callable[[Stats], Stats]) -> BattleSpec:
    """The spec with the stats of every placed unit changed."""

    def changed(unit: UnitSpec) -> UnitSpec:
        return replace(unit, kit=replace(unit.kit, stats=change(unit.kit.stats)))

    players = (replace(player, units=tuple(map(changed, player.units))) for player in spec.players)
    return replace(spec, players=tuple(players))


def boosted(spec: BattleSpec) -> BattleSpec:
    return with_stats(spec, lambda stats: replace(stats, attack=3 * stats.attack + 1))
