"""What one unit is worth against the enemies at hand, in damage a second or its like."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rules.bots.abilities import (
    BATTLE_SECONDS,
    OFFENCE_SHARE,
    TYPICAL_DPS,
    TYPICAL_LAYERS,
    StrengthGain,
    gain_of,
    occasions_of,
)
from sim.abilities import DamageType, Trigger
from sim.grid import Facing, range_offsets
from sim.kits import Attack, Charging, Kit, Skill, SkillKind

HEALING_WORTH = 2.3  # of a point healed, in points of damage
GUARD_WORTH = 0.055  # of a point of a blocker's effective health, likewise
_CHARGE_A_SECOND = {Charging.TIME: 1, Charging.ATTACK: 0.55, Charging.HURT: 0.25}


class Threat(NamedTuple):
    """The typical enemy."""

    defence: float
    resist: float
    flying: float  # share of the wave

    @classmethod
    def of(cls, enemies: Sequence[Kit]) -> "Threat":
        health = sum(kit.stats.health for kit in enemies) or 1
        return cls(
            sum(kit.stats.defence * kit.stats.health for kit in enemies) / health,
            sum(kit.stats.resist * kit.stats.health for kit in enemies) / health,
            sum(kit.flying for kit in enemies) / (len(enemies) or 1),
        )

    def towards(self, other: "Threat", share: float) -> "Threat":
        return Threat(*(mine + (theirs - mine) * share for mine, theirs in zip(self, other, strict=True)))


class Build(NamedTuple):
    """What follows from a kit, whatever it meets."""

    hits: float  # a second, over all its targets, with its skill and talents
    reach: float  # a factor for the time that enemies spend in its range
    guard: float
    support: float  # what one that never attacks adds to others, in damage a second


@lru_cache(maxsize=4096)
def build_of(kit: Kit) -> Build:
    gain, strikes = gain_of(kit.abilities, TYPICAL_LAYERS), _strikes(kit.attack)
    if kit.skill:
        uptime, extra = _skill_gain(kit.skill, kit.stats.interval)
        gain = StrengthGain(gain.offence + extra.offence, gain.guard + extra.guard)
        strikes += uptime * (_strikes(kit.skill.attack or kit.attack) - strikes)
    stats = kit.stats
    hits = strikes * stats.attack_speed / 100 / stats.interval * max(0.2, 1 + gain.offence)
    covered = len(range_offsets(kit.attack.range, Facing.RIGHT))
    exposure = 0.3 if kit.attack.ranged else 0.4 + 0.25 * min(stats.block, 3)
    toughness = stats.health * (1 + stats.defence / 600 + stats.resist / 200) * max(0.2, 1 + gain.guard)
    support = 0 if strikes else TYPICAL_DPS * max(0, gain.offence + gain.guard / 2)
    return Build(hits, min(1.2, 0.62 + 0.045 * covered), GUARD_WORTH * exposure * toughness, support)


def _strikes(attack: Attack) -> float:
    if attack.damage is DamageType.NONE:
        return 0
    further = 0.3 * min(attack.targets - 1, 3) + 0.3 * min(attack.splash, 1.5) + 0.18 * min(attack.chain, 4)
    return attack.hits * (1 + further)


def _skill_gain(skill: Skill, interval: float) -> tuple[float, StrengthGain]:
    """The share of the time that it runs, and what it adds on average."""
    match skill.kind:
        case SkillKind.PASSIVE:
            return 1, gain_of(skill.abilities)
        case SkillKind.AMMUNITION:
            seconds = skill.ammunition * interval
        case SkillKind.NEXT_ATTACK:
            seconds = interval
        case _:
            seconds = skill.seconds
    is_once = skill.kind is SkillKind.ON_DEPLOY
    cycle = max(1, seconds + (BATTLE_SECONDS if is_once else skill.cost / _CHARGE_A_SECOND[skill.charging]))
    casts = [each for each in skill.abilities if each.on in (Trigger.SKILL_START, Trigger.SKILL_END)]
    running = gain_of(each for each in skill.abilities if each not in casts).times(seconds / cycle)
    cast = gain_of(casts).times(1 / cycle / occasions_of(casts[0])) if casts else StrengthGain()
    return seconds / cycle, StrengthGain(running.offence + cast.offence, running.guard + cast.guard)


def heals(kit: Kit) -> bool:
    return kit.attack.damage is DamageType.HEAL


def damage_rate(kit: Kit, threat: Threat, boost: float = 1) -> float:
    """`boost` is what bonds do to its attack, which decides how much of it armour takes away."""
    attack, damage = kit.stats.attack, kit.attack.damage
    if damage is DamageType.NONE and kit.skill and kit.skill.attack:
        damage = kit.skill.attack.damage
    match damage:
        case DamageType.PHYSICAL:
            hit = max(attack - threat.defence / boost, attack / 8)
        case DamageType.ARTS:
            hit = attack * max(0.1, 1 - threat.resist / 100)
        case DamageType.TRUE | DamageType.ELEMENTAL | DamageType.WEAKNESS:
            hit = attack
        case _:
            hit = 0
    return hit * build_of(kit).hits * (1 if kit.attack.ranged else 1 - threat.flying)


class Worth(NamedTuple):
    offence: float
    guard: float

    @property
    def total(self) -> float:
        return self.offence + self.guard

    def raised_by(self, gain: StrengthGain) -> float:
        """What the gain adds."""
        return self.offence * gain.offence + self.guard * gain.guard


def worth_of(kit: Kit, threat: Threat, boost: float) -> Worth:
    build = build_of(kit)
    if heals(kit):
        healing = HEALING_WORTH * kit.stats.attack * build.hits
        return Worth(healing * (1 - OFFENCE_SHARE), build.guard + healing * OFFENCE_SHARE)
    return Worth(damage_rate(kit, threat, boost) * build.reach, build.guard + build.support)
