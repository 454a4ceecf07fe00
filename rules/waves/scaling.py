"""Enemies as a battle meets them in one round of one mode."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from rules.pack.reading import narrowed, of_round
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
    kit = narrowed(Kit, enemy)
    if enemy.rank in (Rank.LEADER, Rank.PART):
        percent = pack.mode_waves[mode].leader_percent
        attack, defence = (value * percent // 100 for value in (kit.stats.attack, kit.stats.defence))
        return replace(kit, stats=replace(kit.stats, attack=attack, defence=defence))
    return replace(kit, stats=_scaled_stats(pack, mode, round, enemy.stats))


def _scaled_stats(pack: Pack, mode: str, number: int, stats: Stats) -> Stats:
    """In exact fractions, since a power of a float may differ between platforms."""
    scaling = pack.mode_waves[mode].scaling
    base = Fraction(scaling.base_percent, 100)
    attack = base * Fraction(pack.waves.attack_step_percent, 100) ** of_round(scaling.attack_steps, number)
    health = base * Fraction(pack.waves.health_step_percent, 100) ** of_round(scaling.health_steps, number)
    health *= Fraction(of_round(scaling.health_percents, number), 100)
    return replace(
        stats,
        health=max(1, round(stats.health * health)),
        attack=round(stats.attack * attack),
        move_speed=float(Fraction(str(stats.move_speed)) * of_round(scaling.speed_percents, number) / 100),
    )
