"""A guess at what battle abilities add to a unit, from their rows alone."""

from collections.abc import Iterable
from typing import NamedTuple

from sim.abilities import Ability, Basis, Condition, Effect, Mode, Stat, Status, Target, Trigger

BATTLE_SECONDS = 90
TYPICAL_ATTACK = 550
TYPICAL_HEALTH = 2000
TYPICAL_DPS = 400
TYPICAL_HARM = 150  # taken a second, by a unit in the front line
OFFENCE_SHARE = 0.8  # of a typical unit's worth


class StrengthGain(NamedTuple):
    """Shares added to a typical unit's damage and to its staying power."""

    offence: float = 0
    guard: float = 0

    def times(self, factor: float) -> "StrengthGain":
        return StrengthGain(self.offence * factor, self.guard * factor)

    @property
    def overall(self) -> float:
        return OFFENCE_SHARE * self.offence + (1 - OFFENCE_SHARE) * self.guard


NO_GAIN = StrengthGain()

_TIMES_A_SECOND = {
    Trigger.ATTACK: 0.6,
    Trigger.HIT: 0.7,
    Trigger.HEAL: 0.3,
    Trigger.HURT: 0.25,
    Trigger.BLOCK: 0.06,
    Trigger.KILL: 0.05,
    Trigger.SKILL_START: 0.04,
    Trigger.SKILL_END: 0.04,
    Trigger.ALLY_SKILL: 0.25,
    Trigger.ALLY_DEATH: 0.012,
    Trigger.FOE_DEATH: 0.25,
    Trigger.FATAL: 0.005,
    Trigger.DEATH: 0.004,
}

# For each point or percent of a stat.
_ON_ALLY = {
    Stat.ATTACK: StrengthGain(0.01),
    Stat.ATTACK_SPEED: StrengthGain(0.01),
    Stat.DAMAGE_DEALT: StrengthGain(0.012),
    Stat.CHARGE_RATE: StrengthGain(0.003),
    Stat.TARGETS: StrengthGain(0.3),
    Stat.HITS: StrengthGain(0.8),
    Stat.SPLASH: StrengthGain(0.2),
    Stat.CHAIN: StrengthGain(0.2),
    Stat.IGNORE_DEFENCE: StrengthGain(0.004),
    Stat.IGNORE_RESIST: StrengthGain(0.002),
    Stat.HEALTH: StrengthGain(0, 0.009),
    Stat.DEFENCE: StrengthGain(0, 0.006),
    Stat.RESIST: StrengthGain(0, 0.006),
    Stat.BLOCK: StrengthGain(0, 0.3),
    Stat.REGENERATION: StrengthGain(0, 0.006),
    Stat.DODGE: StrengthGain(0, 0.012),
    Stat.HEALING_TAKEN: StrengthGain(0, 0.003),
    Stat.REDEPLOY: StrengthGain(0, -0.002),
    Stat.DAMAGE_TAKEN: StrengthGain(0, -0.012),
    Stat.PHYSICAL_TAKEN: StrengthGain(0, -0.008),
    Stat.ARTS_TAKEN: StrengthGain(0, -0.004),
}
_ON_FOE = {
    Stat.DAMAGE_TAKEN: StrengthGain(0.015),
    Stat.PHYSICAL_TAKEN: StrengthGain(0.009),
    Stat.ARTS_TAKEN: StrengthGain(0.008),
    Stat.HEALTH: StrengthGain(-0.01),
    Stat.DEFENCE: StrengthGain(-0.006),
    Stat.RESIST: StrengthGain(-0.006),
    Stat.MOVE_SPEED: StrengthGain(-0.003),
    Stat.ATTACK: StrengthGain(0, -0.012),
    Stat.ATTACK_SPEED: StrengthGain(0, -0.01),
}
_FLAT_PER_PERCENT = {Stat.ATTACK: TYPICAL_ATTACK / 100, Stat.HEALTH: TYPICAL_HEALTH / 100, Stat.DEFENCE: 3}
_WHILE_IT_LASTS = {
    Status.STUN: StrengthGain(0.3, 0.8),
    Status.FREEZE: StrengthGain(0.35, 0.8),
    Status.SLEEP: StrengthGain(0.05, 0.6),
    Status.BIND: StrengthGain(0.2, 0.1),
    Status.COLD: StrengthGain(0.15, 0.3),
    Status.SLOW: StrengthGain(0.12),
    Status.SILENCE: StrengthGain(0.05, 0.1),
    Status.DISARM: StrengthGain(0, 0.8),
    Status.REVEALED: StrengthGain(0.04),
    Status.STEALTH: StrengthGain(0, 0.3),
    Status.INVULNERABLE: StrengthGain(0, 2),
}
_UNITS_REACHED = {
    Target.AROUND_OTHER: 1.6,
    Target.BLOCKED: 0.8,
    Target.FOES_IN_RANGE: 1.8,
    Target.FOES_NEAR: 1.4,
    Target.ALL_FOES: 3,
    Target.STRONGEST_FOES: 3,
    Target.RANDOM_FOES: 3,
    Target.ALLIES_IN_RANGE: 3,
    Target.ALLIES_NEAR: 2,
    Target.ALL_ALLIES: 6,
    Target.ALLY_IN_FRONT: 0.4,
}
_FRIENDLY = (
    Target.SELF,
    Target.OWNER,
    Target.ALLIES_IN_RANGE,
    Target.ALLIES_NEAR,
    Target.ALL_ALLIES,
    Target.ALLY_IN_FRONT,
)
_WITH_AN_ALLY = (Trigger.HEAL, Trigger.ALLY_SKILL, Trigger.ALLY_DEATH)
_TYPICAL_BASIS = {
    Basis.ATTACK: TYPICAL_ATTACK,
    Basis.DEFENCE: 350,
    Basis.HEALTH: TYPICAL_HEALTH,
    Basis.TARGET_HEALTH: 5000,
    Basis.EVENT: TYPICAL_DPS,
    Basis.FLAT: 100,
}


def frequency(ability: Ability) -> float:
    """How often it fires, in times a second."""
    if ability.on is Trigger.INTERVAL:
        rate = 1 / max(ability.period, 0.1)
    else:
        rate = _TIMES_A_SECOND.get(ability.on, 1 / BATTLE_SECONDS)
    rate *= ability.chance / 100 / ability.every * _holds(ability)
    if ability.cooldown:
        rate = min(rate, 1 / ability.cooldown)
    return min(rate, ability.limit / BATTLE_SECONDS) if ability.limit else rate


def gain_of(abilities: Iterable[Ability], layers: int = 0, held_by_foe: bool = False) -> StrengthGain:
    gains = [_gain(each, each.amount + each.per_layer * layers, held_by_foe) for each in abilities]
    return StrengthGain(sum(gain.offence for gain in gains), sum(gain.guard for gain in gains))


def _holds(ability: Ability) -> float:
    return 1 if ability.when is Condition.ALWAYS else 0.45


def _presence(ability: Ability) -> float:
    """The share of a battle for which a lasting effect is on, stacks counted."""
    if ability.on is Trigger.PASSIVE:
        return _holds(ability)
    at_once = ability.on in (Trigger.DEPLOY, Trigger.BATTLE_START)
    seconds = ability.seconds or (BATTLE_SECONDS if at_once else BATTLE_SECONDS / 2)
    return min(ability.stacks * (1 if ability.stacks == 1 else 0.7), frequency(ability) * seconds)


def _gain(ability: Ability, amount: float, held_by_foe: bool) -> StrengthGain:
    reached = _UNITS_REACHED.get(ability.target, 1)
    reached = min(reached, ability.count or reached) * (0.5 if ability.tag else 1)
    if ability.effect is Effect.MODIFY:
        on_own_side = ability.target in _FRIENDLY or (
            ability.target is Target.OTHER and ability.on in _WITH_AN_ALLY
        )
        return _modifier(ability, amount, on_own_side != held_by_foe).times(reached * _presence(ability))
    if ability.effect is Effect.STATUS:
        return _status(ability, amount).times(reached * _presence(ability))
    return _each_time(ability, amount).times(reached * frequency(ability))


def _modifier(ability: Ability, amount: float, on_ally: bool) -> StrengthGain:
    if ability.stat is None:
        return NO_GAIN
    if ability.mode is Mode.MULTIPLY:
        amount -= 100
    elif ability.mode is Mode.FLAT:
        amount /= _FLAT_PER_PERCENT.get(ability.stat, 1)
    return (_ON_ALLY if on_ally else _ON_FOE).get(ability.stat, NO_GAIN).times(amount)


def _points(ability: Ability, amount: float) -> float:
    return amount * _TYPICAL_BASIS[ability.basis] / 100


def _status(ability: Ability, amount: float) -> StrengthGain:
    if ability.status is Status.POISON:
        return StrengthGain(_points(ability, amount) / TYPICAL_DPS * 0.6)
    if ability.status is Status.FRAGILE:
        return _ON_FOE[Stat.DAMAGE_TAKEN].times(amount)
    return _WHILE_IT_LASTS.get(ability.status, NO_GAIN) if ability.status else NO_GAIN


def _each_time(ability: Ability, amount: float) -> StrengthGain:
    """In seconds of a typical unit's work."""
    match ability.effect:
        case Effect.DAMAGE:
            return StrengthGain(
                _points(ability, amount) / TYPICAL_DPS * (-0.3 if ability.target in _FRIENDLY else 0.8)
            )
        case Effect.ELEMENT:
            return StrengthGain(_points(ability, amount) / TYPICAL_DPS)
        case Effect.HEAL | Effect.SHIELD:
            return StrengthGain(0, _points(ability, amount) / TYPICAL_HARM * 0.6)
        case Effect.REVIVE:
            return StrengthGain(10, min(amount, 100))
        case Effect.SUMMON:
            return StrengthGain(0.3, 0.6).times(amount * (ability.seconds or BATTLE_SECONDS / 3))
        case Effect.CHARGE:
            return StrengthGain(0.3 * amount)
        case Effect.EXECUTE:
            return StrengthGain(0.3)
        case Effect.PUSH | Effect.PULL | Effect.CLEANSE:
            return StrengthGain(0.3, 0.5)
        case _:
            return NO_GAIN
