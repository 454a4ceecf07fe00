"""A guess at what battle abilities add to a unit, from their rows alone."""

from collections.abc import Iterable
from math import inf, prod
from typing import NamedTuple

from msgspec.structs import replace

from sim.abilities import (
    Ability,
    Actor,
    Basis,
    Condition,
    Effect,
    Follows,
    Measure,
    Mode,
    Stat,
    Status,
    Target,
    Trigger,
)

BATTLE_SECONDS = 90
SKILL_SECONDS = 20
TYPICAL_LAYERS = 40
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
    Trigger.ATTACK_END: 0.6,
    Trigger.DEALT: 0.8,
    Trigger.TAKEN: 0.25,
    Trigger.HEALED: 0.1,
    Trigger.DODGE: 0.05,
    Trigger.STATUS: 0.05,
    Trigger.AMMUNITION: 0.15,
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
    Stat.ATTACK_SCALE: StrengthGain(0.011),
    Stat.PIERCE_DEFENCE: StrengthGain(0.001),
    Stat.PIERCE_RESIST: StrengthGain(0.005),
    Stat.AMMUNITION: StrengthGain(0.002),
    Stat.SKILL_COST: StrengthGain(-0.004),
    Stat.HEALING_DEALT: StrengthGain(0.003, 0.003),
    Stat.PHYSICAL_DODGE: StrengthGain(0, 0.008),
    Stat.ARTS_DODGE: StrengthGain(0, 0.004),
    Stat.DAMAGE_CUT: StrengthGain(0, 0.002),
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
    Stat.MISS: StrengthGain(0, 0.01),
}
_FLAT_PER_PERCENT = {
    Stat.ATTACK: TYPICAL_ATTACK / 100,
    Stat.HEALTH: TYPICAL_HEALTH / 100,
    Stat.DEFENCE: 3,
    Stat.INTERVAL: 0.014,
}
_TYPICAL_STAT = {Stat.TARGETS: 1, Stat.HITS: 1, Stat.BLOCK: 2, Stat.INTERVAL: 1.4}
_MOST_USEFUL = {Stat.TARGETS: 4, Stat.CHAIN: 4, Stat.SPLASH: 2, Stat.BLOCK: 3, Stat.REGENERATION: 150}
_HINDERING = (Status.STUN, Status.FREEZE, Status.SLEEP, Status.DISARM)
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
    Status.SLUGGISH: StrengthGain(0.18),
    Status.LEVITATE: StrengthGain(0.3, 0.8),
    Status.FEAR: StrengthGain(0.25, 0.4),
    Status.TREMBLE: StrengthGain(0, 0.6),
    Status.PARALYSIS: StrengthGain(0, 0.2),
    Status.CAMOUFLAGE: StrengthGain(0, 0.3),
    Status.UNTARGETABLE: StrengthGain(0, 0.6),
    Status.UNDYING: StrengthGain(0, 1.5),
    Status.UNSHAKABLE: StrengthGain(0.05, 0.05),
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
    Target.SUMMONS,
    Target.ALLIES_IN_RANGE,
    Target.ALLIES_NEAR,
    Target.ALL_ALLIES,
    Target.ALLY_IN_FRONT,
)
_WITH_AN_ALLY = (Trigger.HEAL, Trigger.HEALED, Trigger.ALLY_SKILL, Trigger.ALLY_DEATH)
_TYPICAL_BASIS = {
    Basis.ATTACK: TYPICAL_ATTACK,
    Basis.DEFENCE: 350,
    Basis.HEALTH: TYPICAL_HEALTH,
    Basis.TARGET_HEALTH: 5000,
    Basis.EVENT: TYPICAL_DPS,
    Basis.EVENT_SPLIT: TYPICAL_HARM / 3,
    Basis.FLAT: 100,
}
_ACTORS = {Actor.SELF: 1, Actor.ALLY: 6, Actor.SIDE: 7, Actor.SQUAD: 7, Actor.FOE: 3, Actor.ANYONE: 10}
_TYPICAL_READING = {Measure.HEALTH: 70, Measure.SECONDS: 40, Measure.SKILL_SECONDS: 10, Measure.DISTANCE: 2}
_USUALLY_SO = {
    Measure.IS_FOE: 0.95,
    Measure.IS_SELF: 0.2,
    Measure.EVENT_STATUS: 0.15,
    Measure.STATUS: 0.2,
    Measure.BURST: 0.1,
    Measure.FLYING: 0.15,
}


class Firing(NamedTuple):
    """An ability with its scales worked out for a typical battle, and how often it fires in a second."""

    ability: Ability
    rate: float


def firings(abilities: Iterable[Ability], layers: int = 0) -> list[Firing]:
    """Of rows that one unit holds together, since they follow, time and mark one another."""
    found: list[Firing] = []
    marks: dict[str | None, float] = {}
    timers: dict[str | None, float] = {}
    leader = None
    for row in abilities:
        ability = _scaled(row, layers, marks)
        occasions = timers.get(ability.timer, 0.05) if ability.on is Trigger.TIMER else occasions_of(ability)
        if ability.follows is not Follows.NOTHING and leader:
            occasions = leader.rate if ability.follows is Follows.FIRED else max(0, occasions - leader.rate)
            if ability.target is Target.SAME:
                ability = replace(ability, target=leader.ability.target, count=leader.ability.count)
        firing = Firing(ability, _limited(ability, occasions * _holds(ability, layers)))
        found.append(firing)
        leader = firing if ability.follows is Follows.NOTHING else leader
        if ability.effect is Effect.TIMER:
            ticks = (ability.seconds or BATTLE_SECONDS / 3) / ability.period if ability.period else 1
            timers[ability.name] = min(3, firing.rate * ticks * _reached(ability))
        elif ability.effect is Effect.MARK and ability.amount > 0:
            built_up = ability.amount * firing.rate * (ability.seconds or BATTLE_SECONDS / 3)
            marks.setdefault(ability.name, min(ability.cap or ability.amount, built_up or ability.amount))
    return found


def gain_of(abilities: Iterable[Ability], layers: int = 0, held_by_foe: bool = False) -> StrengthGain:
    gains = [_gain(*firing, layers, held_by_foe) for firing in firings(abilities, layers)]
    return StrengthGain(sum(gain.offence for gain in gains), sum(gain.guard for gain in gains))


def occasions_of(ability: Ability) -> float:
    """How often its trigger comes, in a second."""
    if ability.on is Trigger.INTERVAL:
        return 1 / max(ability.period, 0.1)
    return _TIMES_A_SECOND.get(ability.on, 1 / BATTLE_SECONDS) * _ACTORS[ability.by]


def _limited(ability: Ability, rate: float) -> float:
    rate *= min(100, ability.chance) / 100 / ability.every
    if ability.cooldown:
        rate = min(rate, 1 / ability.cooldown)
    return min(rate, ability.limit / BATTLE_SECONDS) if ability.limit else rate


def _scaled(ability: Ability, layers: int, marks: dict[str | None, float]) -> Ability:
    if not (ability.scales or ability.per_layer):
        return ability
    numbers = {"amount": ability.amount + ability.per_layer * layers}
    for scale in ability.scales:
        if scale.measure is Measure.LAYERS:
            reading: float = layers
        elif scale.measure is Measure.MARK:
            reading = marks.get(scale.name, 2)
        else:
            halves = [
                each.below / 2 for each in ability.requires if each.measure is scale.measure and each.below
            ]
            reading = min([_TYPICAL_READING.get(scale.measure, 1), *halves])
        past = max(0, min(reading, reading if scale.end is None else scale.end) - scale.start)
        before = numbers.get(scale.changes, getattr(ability, scale.changes))
        numbers[scale.changes.value] = before + scale.by * past / (scale.step or 1)
    return replace(ability, **numbers)


def _holds(ability: Ability, layers: int) -> float:
    """The chance that its conditions are met."""
    chances = [1 if ability.when is Condition.ALWAYS else 0.45]
    for each in ability.requires:
        if each.measure is Measure.LAYERS:
            chance: float = (each.at_least or 0) <= layers and (each.below is None or layers < each.below)
        else:
            chance = _USUALLY_SO.get(each.measure, 0.45)
            chance = 1 - chance if each.at_least is None and each.below is not None else chance
        chances.append(1 - (1 - chances.pop()) * (1 - chance) if each.either else chance)
    return prod(chances)


def _presence(ability: Ability, rate: float, layers: int) -> float:
    """The share of a battle for which a lasting effect is on, stacks counted."""
    if ability.on is Trigger.PASSIVE:
        return _holds(ability, layers)
    at_once = ability.on in (Trigger.DEPLOY, Trigger.BATTLE_START)
    endless = SKILL_SECONDS if ability.until_skill_ends else BATTLE_SECONDS / (1 if at_once else 2)
    return min(ability.stacks * (1 if ability.stacks == 1 else 0.7), rate * (ability.seconds or endless))


def _reached(ability: Ability) -> float:
    # A lasting bonus for each of a squad who deploys is one for them all.
    is_for_all = (ability.by, ability.target, ability.effect) == (Actor.SQUAD, Target.ACTOR, Effect.MODIFY)
    reached = _UNITS_REACHED.get(Target.ALL_ALLIES if is_for_all else ability.target, 1)
    return min(reached, ability.count or reached) * (0.5 if ability.tag else 1)


def _is_on_own_side(ability: Ability) -> bool:
    if ability.target is Target.ACTOR:
        return ability.by is not Actor.FOE
    return ability.target in _FRIENDLY or (ability.target is Target.OTHER and ability.on in _WITH_AN_ALLY)


def _gain(ability: Ability, rate: float, layers: int, held_by_foe: bool) -> StrengthGain:
    if ability.effect is Effect.MODIFY:
        gain = _modifier(ability, _is_on_own_side(ability) != held_by_foe)
    elif ability.effect is Effect.STATUS:
        gain = _status(ability)
    elif ability.effect is Effect.CONVERT:
        gain = StrengthGain(0.2)
    else:
        return _each_time(ability).times(_reached(ability) * rate * ability.times)
    return gain.times(_reached(ability) * _presence(ability, rate, layers))


def _modifier(ability: Ability, on_ally: bool) -> StrengthGain:
    stat, amount = ability.stat, ability.amount
    if stat is None:
        return NO_GAIN
    if ability.mode is Mode.MULTIPLY:
        amount -= 100
    elif ability.mode is Mode.SET:
        amount = (
            (amount - _TYPICAL_STAT[stat]) / _FLAT_PER_PERCENT.get(stat, 1) if stat in _TYPICAL_STAT else 0
        )
    elif ability.mode is not Mode.PERCENT:
        amount = (_points(ability) if ability.mode is Mode.SHARE else amount) / _FLAT_PER_PERCENT.get(stat, 1)
    if stat is Stat.INTERVAL:
        stat, amount = Stat.ATTACK_SPEED, 100 * 100 / max(20, 100 + amount) - 100
    most = _MOST_USEFUL.get(stat, inf)
    return (_ON_ALLY if on_ally else _ON_FOE).get(stat, NO_GAIN).times(max(-most, min(amount, most)))


def _points(ability: Ability) -> float:
    return ability.amount * _TYPICAL_BASIS[ability.basis] / 100


def _status(ability: Ability) -> StrengthGain:
    if ability.status is Status.POISON:
        return StrengthGain(_points(ability) / TYPICAL_DPS * 0.6)
    if ability.status is Status.FRAGILE:
        return _ON_FOE[Stat.DAMAGE_TAKEN].times(ability.amount)
    if ability.status in _HINDERING and _is_on_own_side(ability):
        return StrengthGain(-0.8)
    return _WHILE_IT_LASTS.get(ability.status, NO_GAIN) if ability.status else NO_GAIN


def _each_time(ability: Ability) -> StrengthGain:
    """In seconds of a typical unit's work."""
    amount = ability.amount
    match ability.effect:
        case Effect.DAMAGE | Effect.LOSE:
            return StrengthGain(_points(ability) / TYPICAL_DPS * (-0.3 if _is_on_own_side(ability) else 0.8))
        case Effect.ELEMENT:
            return StrengthGain(_points(ability) / TYPICAL_DPS)
        case Effect.HEAL | Effect.SHIELD:
            return StrengthGain(0, _points(ability) / TYPICAL_HARM * 0.6)
        case Effect.REVIVE:
            return StrengthGain(10, min(amount, 100))
        case Effect.REDEPLOY:
            return StrengthGain(10, 60)
        case Effect.GUARD:
            return StrengthGain(0, 1.5 * min(amount, 5))
        case Effect.STRIKE:
            return StrengthGain(1.2)
        case Effect.RELOAD:
            return StrengthGain(0.8 * amount)
        case Effect.SUMMON:
            return StrengthGain(0.3, 0.6).times(amount * (ability.seconds or BATTLE_SECONDS / 3))
        case Effect.CHARGE:
            return StrengthGain(0.3 * amount)
        case Effect.EXECUTE:
            return StrengthGain(0.3)
        case Effect.PUSH | Effect.PULL | Effect.FETCH | Effect.CLEANSE:
            return StrengthGain(0.3, 0.5)
        case _:
            return NO_GAIN
