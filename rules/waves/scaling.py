"""Enemies as a battle meets them in one round of one mode."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from rules.pack.reading import narrowed, of_round
from rules.pack.schema import Pack
from rules.pack.world import Scaling
from sim.kits import Kit, Rank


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
    scaling = pack.mode_waves[mode].scaling
    health = _health_factor(pack, scaling, round, key)
    stats = replace(
        kit.stats,
        health=_scaled_health(kit.stats.health, health),
        attack=_scaled_attack(pack, scaling, round, kit.stats.attack),
        move_speed=float(Fraction(str(kit.stats.move_speed)) * of_round(scaling.speed_percents, round) / 100),
    )
    hits = kit.hits_to_kill
    return replace(
        kit,
        stats=stats,
        hits_to_kill=_scaled_health(hits, health) if hits and pack.waves.scales_hits else hits,
    )


def _factor(scaling: Scaling, step_percent: int, steps: int) -> Fraction:
    """An exact fraction, since a power of a float may differ between platforms."""
    return Fraction(scaling.base_percent, 100) * Fraction(step_percent, 100) ** steps


def _health_factor(pack: Pack, scaling: Scaling, number: int, key: str) -> Fraction:
    steps, percent = of_round(scaling.health_steps, number), of_round(scaling.health_percents, number)
    if key in pack.waves.spared_enemies:
        steps, percent = min(steps, of_round(scaling.attack_steps, number)), 100
    return _factor(scaling, pack.waves.health_step_percent, steps) * percent / 100


def _scaled_health(health: int, factor: Fraction) -> int:
    return max(1, round(health * factor))


def _scaled_attack(pack: Pack, scaling: Scaling, number: int, attack: int) -> int:
    steps = of_round(scaling.attack_steps, number)
    return round(attack * _factor(scaling, pack.waves.attack_step_percent, steps))
