"""All that a match draws about its enemies, once, when it starts."""

from functools import lru_cache

from rules.pack.schema import Pack
from rules.pack.world import EnemyType, Schedule, WaveEntry
from rules.rng import Rng
from sim.model import Model


class RoundEnemies(Model, frozen=True, kw_only=True):
    """The enemies that fill one round's slots."""

    type: EnemyType
    special: str
    normal: str
    elite: str


class Opening(Model, frozen=True, kw_only=True):
    stage: str
    types: tuple[EnemyType, ...]  # told to the players; their rounds are not
    picks: tuple[RoundEnemies, ...]  # round 1 first
    leader: str
    hidden_leader: str | None


def draw_opening(pack: Pack, mode: str, rng: Rng) -> Opening:
    stages = pack.mode_waves[mode].stages
    stage = rng.weighted(stages, [pack.stages[stage].weight for stage in stages])
    schedule = pack.waves.schedule
    types = rng.shuffled(list(schedule.rounds))[: schedule.types_drawn]
    slots = [kind for kind in types for _ in range(schedule.rounds[kind])]
    slots += [schedule.filler] * (schedule.length - len(slots))
    picks = tuple(
        _draw_pick(candidates(pack, mode, kind, in_first_half(schedule, number)), rng)
        for number, kind in enumerate(rng.shuffled(slots), 1)
    )
    return Opening(
        stage=stage,
        types=tuple(types),
        picks=picks,
        leader=_draw_leader(pack, rng, hidden=False),
        hidden_leader=_draw_leader(pack, rng, hidden=True) if pack.modes[mode].hidden_round else None,
    )


def in_first_half(schedule: Schedule, round: int) -> bool:
    return round <= schedule.length // 2


@lru_cache(maxsize=1024)
def candidates(pack: Pack, mode: str, kind: EnemyType, first_half: bool) -> tuple[WaveEntry, ...]:
    inactive = pack.mode_waves[mode].inactive_enemies
    return tuple(
        entry
        for entry in pack.wave_entries.values()
        if entry.type is kind and entry.first_half == first_half and entry.special not in inactive
    )


def _draw_pick(entries: tuple[WaveEntry, ...], rng: Rng) -> RoundEnemies:
    entry = rng.weighted(entries, [entry.weight for entry in entries])
    return RoundEnemies(
        type=entry.type, special=entry.special, normal=rng.pick(entry.normal), elite=rng.pick(entry.elite)
    )


def _draw_leader(pack: Pack, rng: Rng, hidden: bool) -> str:
    keys = [key for key, leader in pack.leaders.items() if leader.hidden == hidden]
    return rng.weighted(keys, [pack.leaders[key].weight for key in keys])
