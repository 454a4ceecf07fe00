"""The cost of a tick in the late rounds of real bot matches, from spec to final digest."""

from collections import Counter
from collections.abc import Iterator
from time import process_time

from referee.bench.base import FOUR_BOTS, Bench, Figure
from rules.api import BossOutcome, FieldOutcome, seed_from_number
from rules.simulate import Table
from sim.battle import Battle, run
from sim.spec import BattleSpec
from sim.start import starting_record

LATE_ROUNDS = 4  # before the boss round


class BattleFigure(Figure, frozen=True, kw_only=True):
    us_per_tick: float  # all of a battle's cost, over its ticks with a living enemy
    us_per_tick_by_kind: dict[str, float]
    ms_per_battle: float
    battles: int
    ticks: int

    def describe(self) -> str:
        kinds = ", ".join(f"{kind} {cost:.2f}" for kind, cost in self.us_per_tick_by_kind.items())
        return (
            f"{self.us_per_tick:.2f} µs a tick with a living enemy ({kinds});"
            f" {self.ms_per_battle:.1f} ms a battle, over {self.battles} late-round battles"
        )


def late_battles(bench: Bench, seed: int) -> Iterator[tuple[BattleSpec, int]]:
    """Each with the tick at which it ended. A match that is lost early gives its last rounds."""
    table = Table(bench.pack, FOUR_BOTS, seed_from_number(seed), bench.kernel.engine)
    game = table.match.game
    played = []
    for given, _ in table.steps():
        if game.battles and isinstance(given, BossOutcome):
            ends = zip(game.battles.fields, given.results, strict=True)
            played += [(game.state.round, field.spec, result.tick) for field, result in ends]
        elif game.battles and isinstance(given, FieldOutcome):
            specs = [field.spec for field in game.battles.fields if field.battle_id == given.battle_id]
            played += [(game.state.round, spec, given.result.tick) for spec in specs]
    first = min(game.state.round, game.boss_round) - LATE_ROUNDS
    return ((spec, end) for number, spec, end in played if number >= first)


def measure(bench: Bench) -> BattleFigure:
    engine = bench.kernel.engine
    seconds: dict[str, float] = {}
    ticks: Counter[str] = Counter()
    battles = [battle for seed in bench.seeds for battle in late_battles(bench, seed)]
    for spec, end in battles:
        started = process_time()
        record = starting_record(spec)
        run(engine, record, end)
        seconds[spec.kind] = seconds.get(spec.kind, 0) + process_time() - started
        counted = Battle(engine, record)
        counted.play(end)
        ticks[spec.kind] += counted.active_ticks()
    total = sum(seconds.values())
    return BattleFigure(
        us_per_tick=round(1e6 * total / max(1, ticks.total()), 3),
        us_per_tick_by_kind={
            str(kind): round(1e6 * seconds[kind] / max(1, ticks[kind]), 3) for kind in seconds
        },
        ms_per_battle=round(1e3 * total / len(battles), 2),
        battles=len(battles),
        ticks=ticks.total(),
    )
