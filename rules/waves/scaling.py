"""Enemies as a battle meets them in one round of one mode."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from rules.pack.schema import Pack
from sim.kits import Kit, Rank, Stats


def enemy_kits(pack: Pack, mode: str, round: int, keys: Iterable[str]) -> dict[str, Kit]:
    """The scaled kits of these enemies, and of all that they can split into or summon."""
    return {key: _scaled_kit(pack, mode, round, key) for key in with_offspring(pack, keys)}


def with_offspring(pack: Pack, keys: Iterable[str]) -> list[str]:
    family = list(dict.fromkeys(keys))
    for key in family:  # grows as it goes, by each of the pack's enemies once at most
        family += [child for child in pack.enemies[key].offspring if child not in family]
    return family


@lru_cache(maxsize=16384)
def _scaled_kit(pack: Pack, mode: str, round: int, key: str) -> Kit:
    enemy = pack.enemies[key]
    kit = Kit(**{field: getattr(enemy, field) for field in Kit.__struct_fields__})
    if enemy.rank in (Rank.LEADER, Rank.PART):
        percent = pack.mode_waves[mode].leader_percent
        attack, defence = (value * percent // 100 for value in (kit.stats.attack, kit.stats.defence))
        return replace(kit, stats=replace(kit.stats, attack=attack, defence=defence))
    return replace(kit, stats=_scaled_stats(pack, mode, round, enemy.stats))


def _scaled_stats(pack: Pack, mode: str, number: int, stats: Stats) -> Stats:
    """In exact fractions, since a power of a float may differ between platforms."""

    def current(by_round: Sequence[int]) -> int:
        return by_round[min(number, len(by_round)) - 1]

    scaling = pack.mode_waves[mode].scaling
    base = Fraction(scaling.base_percent, 100)
    attack = base * Fraction(pack.waves.attack_step_percent, 100) ** current(scaling.attack_steps)
    health = base * Fraction(pack.waves.health_step_percent, 100) ** current(scaling.health_steps)
    health *= Fraction(current(scaling.health_percents), 100)
    return replace(
        stats,
        health=max(1, round(stats.health * health)),
        attack=round(stats.attack * attack),
        move_speed=float(Fraction(str(stats.move_speed)) * current(scaling.speed_percents) / 100),
    )
