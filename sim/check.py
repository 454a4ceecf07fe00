"""Finds content that the kernel would refuse, or that could never do anything."""

from collections.abc import Iterator

from sim.abilities import Ability, Basis, Condition, DamageType, Effect, Mode, Stat, Status, Target, Trigger
from sim.engine import FUEL
from sim.grid import COLUMNS, RangePicture
from sim.kernel.limits import CHECKPOINT_TICKS, MAX_PASSIVES, SECOND
from sim.kits import Attack, Kit, Skill, SkillKind, Stats

LARGEST_NUMBER = 100_000_000
SHORTEST_INTERVAL = 0.001  # seconds; no unit attacks more than once a tick in any case
# A result with this many leaks still fits a client's frame, as JSON with spaces.
MOST_REPORTED_LEAKS = 1200
# Units that abilities may look at in a game second, at 250 instructions each, within an audit's fuel.
MOST_TOUCHES = FUEL * SECOND // CHECKPOINT_TICKS // 250

_NEEDS = {
    Effect.MODIFY: "stat",
    Effect.STATUS: "status",
    Effect.ELEMENT: "element",
    Effect.SUMMON: "kit",
    Effect.LAYERS: "bond",
}
_WITHOUT_AMOUNT = {Effect.STATUS, Effect.CLEANSE, Effect.EXECUTE, Effect.PHASE, Effect.PUSH, Effect.PULL}
_WITHOUT_OTHER = {
    Trigger.PASSIVE,
    Trigger.BATTLE_START,
    Trigger.DEPLOY,
    Trigger.INTERVAL,
    Trigger.SKILL_START,
    Trigger.SKILL_END,
}
_WITH_AMOUNT = {Trigger.ATTACK, Trigger.HIT, Trigger.HEAL, Trigger.HURT, Trigger.KILL, Trigger.FATAL}
_COUNTS = {Stat.TAUNT, Stat.TARGETS, Stat.HITS, Stat.CHAIN}
# The stats that are read in a blow between two units, and so can depend on the opponent.
_VERSUS = {
    Stat.ATTACK,
    Stat.DEFENCE,
    Stat.RESIST,
    Stat.DAMAGE_DEALT,
    Stat.DAMAGE_TAKEN,
    Stat.PHYSICAL_TAKEN,
    Stat.ARTS_TAKEN,
    Stat.IGNORE_DEFENCE,
    Stat.IGNORE_RESIST,
    Stat.DODGE,
}


def ability_problems(ability: Ability) -> list[str]:
    return [*_effect_problems(ability), *_trigger_problems(ability), *_number_problems(ability)]


def kit_problems(kit: Kit) -> list[str]:
    problems = [*_stats_problems(kit.stats), *(f"attack: {text}" for text in _attack_problems(kit.attack))]
    problems += _listed_problems(kit.abilities)
    abilities = kit.abilities
    if kit.skill:
        problems += [f"skill: {text}" for text in _skill_problems(kit.skill)]
        abilities += kit.skill.abilities
    if sum(ability.on is Trigger.PASSIVE for ability in abilities) > MAX_PASSIVES:
        problems.append(f"a unit holds at most {MAX_PASSIVES} passive abilities")
    for name in ("hits_to_kill", "passes_damage", "life_cost"):
        if not 0 <= getattr(kit, name) <= LARGEST_NUMBER:
            problems.append(f"{_key(name)} must be from 0 to {LARGEST_NUMBER}")
    return problems


def _key(field: str) -> str:
    first, *rest = field.split("_")
    return first + "".join(word.title() for word in rest)


def _listed_problems(abilities: tuple[Ability, ...]) -> list[str]:
    return [
        f"abilities[{index}]: {text}"
        for index, ability in enumerate(abilities)
        for text in ability_problems(ability)
    ]


def _effect_problems(ability: Ability) -> Iterator[str]:
    effect = ability.effect
    if effect in _NEEDS and getattr(ability, _NEEDS[effect]) is None:
        yield f"effect {effect} needs {_NEEDS[effect]}"
    has_strength = effect is Effect.STATUS and ability.status in (Status.SLOW, Status.FRAGILE, Status.POISON)
    if (has_strength or effect not in _WITHOUT_AMOUNT) and not (ability.amount or ability.per_layer):
        yield f"{ability.status if has_strength else effect} needs an amount"
    if ability.damage in (DamageType.HEAL, DamageType.NONE):
        yield f"damage {ability.damage} is for attacks only"
    if effect is Effect.MODIFY and ability.stat in _COUNTS and ability.mode is Mode.PERCENT:
        yield f'{ability.stat} is a count: give mode = "flat"'
    if effect is Effect.REVIVE and (ability.on is not Trigger.FATAL or ability.target is not Target.SELF):
        yield "revive works only on fatal, and on the holder itself"
    if ability.bond is None and (ability.per_layer or ability.when is Condition.LAYERS_AT_LEAST):
        yield "layers are counted, but no bond is named"
    if ability.target in (Target.AROUND_OTHER, Target.FOES_NEAR, Target.ALLIES_NEAR) and not ability.radius:
        yield f"target {ability.target} needs a radius"


def _trigger_problems(ability: Ability) -> Iterator[str]:
    if ability.on is Trigger.INTERVAL and not ability.period:
        yield "trigger interval needs a period"
    if ability.when is Condition.OTHER_HAS_STATUS and ability.when_status is None:
        yield "condition other_has_status needs whenStatus"
    if ability.on in _WITHOUT_OTHER and ability.target in (Target.OTHER, Target.AROUND_OTHER):
        yield f"trigger {ability.on} has no other unit to target"
    if ability.basis is Basis.EVENT and ability.on not in _WITH_AMOUNT:
        yield f"trigger {ability.on} has no damage or healing for basis event"
    if ability.on is not Trigger.PASSIVE:
        return
    if ability.effect not in (Effect.MODIFY, Effect.STATUS):
        yield f"effect {ability.effect} needs a trigger: only modify and status can be passive"
    if (ability.chance, ability.every, ability.limit, ability.cooldown) != (100, 1, 0, 0):
        yield "a passive ability takes no chance, every, limit or cooldown"
    if ability.target is Target.SELF and ability.when.startswith("other_") and ability.stat not in _VERSUS:
        yield f"a passive on the holder with {ability.when} can only modify {', '.join(sorted(_VERSUS))}"


def _number_problems(ability: Ability) -> Iterator[str]:
    for name in ("period", "threshold", "limit", "cooldown", "radius", "count", "seconds"):
        if not 0 <= getattr(ability, name) <= LARGEST_NUMBER:
            yield f"{name} must be from 0 to {LARGEST_NUMBER}"
    for name in ("amount", "per_layer"):
        if not abs(getattr(ability, name)) <= LARGEST_NUMBER:
            yield f"{_key(name)} must be within {LARGEST_NUMBER} of 0"
    for name, highest in (("chance", 100), ("every", LARGEST_NUMBER), ("stacks", 999)):
        if not 1 <= getattr(ability, name) <= highest:
            yield f"{name} must be from 1 to {highest}"


def _stats_problems(stats: Stats) -> Iterator[str]:
    floors = {"health": 1, "interval": SHORTEST_INTERVAL, "taunt": -100, "regeneration": -LARGEST_NUMBER}
    for name in stats.__struct_fields__:
        lowest = floors.get(name, 0)
        if not lowest <= getattr(stats, name) <= LARGEST_NUMBER:
            yield f"stats: {_key(name)} must be from {lowest} to {LARGEST_NUMBER}"


def _attack_problems(attack: Attack) -> Iterator[str]:
    yield from _range_problems(attack.range)
    for name, lowest in (("targets", 1), ("hits", 1), ("chain", 0), ("splash", 0), ("radius", 0)):
        if not lowest <= getattr(attack, name) <= 100:
            yield f"{name} must be from {lowest} to 100"


def _range_problems(picture: RangePicture) -> Iterator[str]:
    if "".join(picture).count("@") != 1:
        yield 'range needs exactly one "@", the unit\'s own tile'
    for mark in sorted(set("".join(picture)) - set("@#. ")):
        yield f'range has {mark!r}, but is drawn with "@", "#" and "."'
    widest = 2 * COLUMNS - 1
    if len(picture) > widest or any(len(row) > widest for row in picture):
        yield f"range is at most {widest} tiles each way"


def _skill_problems(skill: Skill) -> Iterator[str]:
    if skill.kind in (SkillKind.TIMED, SkillKind.ON_DEPLOY) and not skill.seconds:
        yield f"kind {skill.kind} needs seconds"
    if skill.kind is SkillKind.AMMUNITION and not skill.ammunition:
        yield "kind ammunition needs ammunition"
    if skill.kind not in (SkillKind.ON_DEPLOY, SkillKind.PASSIVE) and not skill.cost:
        yield f"kind {skill.kind} needs a cost"
    for name, lowest in (("cost", 0), ("initial", 0), ("seconds", 0), ("ammunition", 0), ("charges", 1)):
        if not lowest <= getattr(skill, name) <= 100_000:
            yield f"{name} must be from {lowest} to 100000"
    if skill.attack:
        yield from (f"attack: {text}" for text in _attack_problems(skill.attack))
    yield from _listed_problems(skill.abilities)
