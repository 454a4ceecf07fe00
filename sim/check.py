"""Finds content that the kernel would refuse, or that could never do anything."""

from collections.abc import Iterator

from sim.abilities import (
    Ability,
    Actor,
    Basis,
    Centre,
    Condition,
    DamageType,
    Effect,
    Follows,
    Measure,
    Mode,
    Reading,
    Requirement,
    Scale,
    Stat,
    Status,
    Target,
    Trigger,
)
from sim.engine import FUEL
from sim.grid import COLUMNS, RangePicture
from sim.kernel.limits import CHECKPOINT_TICKS, MAX_PASSIVES, SECOND
from sim.kit_rows import BOND_MEASURES, MARK_MEASURES, NAMED_BY
from sim.kits import Attack, Kit, Skill, SkillKind, Stats

LARGEST_NUMBER = 100_000_000
SHORTEST_INTERVAL = 0.001  # seconds; no unit attacks more than once a tick in any case
# A result with this many leaks still fits a client's frame, as JSON with spaces.
MOST_REPORTED_LEAKS = 1200
# Units that attacks and abilities may reach in a game second: an audit's fuel, at 250 instructions each.
MOST_TOUCHES = FUEL * SECOND // CHECKPOINT_TICKS // 250

_NEEDS = {
    Effect.MODIFY: "stat",
    Effect.STATUS: "status",
    Effect.ELEMENT: "element",
    Effect.SUMMON: "kit",
    Effect.LAYERS: "bond",
    Effect.MARK: "name",
    Effect.UNMARK: "name",
    Effect.COUNT: "name",
    Effect.TIMER: "name",
}
_WITHOUT_AMOUNT = {
    *(Effect.STATUS, Effect.CLEANSE, Effect.EXECUTE, Effect.PHASE, Effect.PUSH, Effect.PULL, Effect.UNMARK),
    *(Effect.CONVERT, Effect.FETCH, Effect.MOVE, Effect.STRIKE, Effect.WITHDRAW, Effect.SWAP_HEALTH),
    *(Effect.CAST, Effect.END_SKILL, Effect.REDEPLOY, Effect.TIMER, Effect.COUNT, Effect.BALANCE),
    Effect.DEPLOY,
}
_PASSIVE_EFFECTS = (Effect.MODIFY, Effect.STATUS, Effect.MARK, Effect.COUNT, Effect.CONVERT)
_WITHOUT_OTHER = {
    Trigger.PASSIVE,
    Trigger.BATTLE_START,
    Trigger.DEPLOY,
    Trigger.INTERVAL,
    Trigger.SKILL_START,
    Trigger.SKILL_END,
    Trigger.STATUS,
    Trigger.AMMUNITION,
    Trigger.LAYERS,
}
_WITH_AMOUNT = {
    *(Trigger.ATTACK, Trigger.HIT, Trigger.HEAL, Trigger.HURT, Trigger.KILL, Trigger.FATAL, Trigger.DEALT),
    *(Trigger.TAKEN, Trigger.HEALED, Trigger.OVERHEAL, Trigger.ELEMENT, Trigger.GUARD_BROKEN, Trigger.PULL),
    *(Trigger.ATTACK_END, Trigger.SHOVED, Trigger.LAYERS, Trigger.TIMER),
}
_NEVER_OVERHEARD = {
    *(
        Trigger.PASSIVE,
        Trigger.INTERVAL,
        Trigger.FATAL,
        Trigger.ALLY_SKILL,
        Trigger.ALLY_DEATH,
        Trigger.FOE_DEATH,
    ),
}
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
    Stat.PHYSICAL_DODGE,
    Stat.ARTS_DODGE,
    Stat.PIERCE_DEFENCE,
    Stat.PIERCE_RESIST,
    Stat.FORCE,
    Stat.ATTACK_SCALE,
    Stat.HEALING_DEALT,
    Stat.ELEMENT_DEALT,
}


def ability_problems(ability: Ability) -> list[str]:
    problems = [*_effect_problems(ability), *_trigger_problems(ability), *_number_problems(ability)]
    problems += _range_problems(ability.range) if ability.range else ()
    readings = (*ability.requires, *ability.scales, *([ability.first] if ability.first else ()))
    return problems + [text for reading in readings for text in _reading_problems(reading)]


def lacks_amount(ability: Ability) -> bool:
    """Whether it would do nothing for want of one."""
    if ability.amount or ability.per_layer or ability.scales:
        return False
    if ability.effect is Effect.STATUS:
        return ability.status in (Status.SLOW, Status.FRAGILE, Status.POISON)
    if ability.effect is Effect.MODIFY:
        return ability.mode not in (Mode.MULTIPLY, Mode.SET)
    return ability.effect not in _WITHOUT_AMOUNT


def kit_problems(kit: Kit) -> list[str]:
    problems = [*_stats_problems(kit.stats), *(f"attack: {text}" for text in _attack_problems(kit.attack))]
    problems += _listed_problems(kit.abilities)
    abilities = kit.abilities
    if kit.skill:
        problems += [f"skill: {text}" for text in _skill_problems(kit.skill)]
        abilities += kit.skill.abilities
    if sum(ability.on is Trigger.PASSIVE for ability in abilities) > MAX_PASSIVES:
        problems.append(f"a unit holds at most {MAX_PASSIVES} passive abilities")
    for name in ("hits_to_kill", "passes_damage", "life_cost", "least_block"):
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
        for text in (*ability_problems(ability), *order_problems(abilities, index))
    ]


def order_problems(abilities: tuple[Ability, ...], index: int) -> Iterator[str]:
    ability, before = abilities[index], abilities[index - 1]
    if ability.follows is not Follows.NOTHING and (index == 0 or _trigger_of(before) != _trigger_of(ability)):
        yield "follows needs an ability before it with the same trigger"


def _trigger_of(ability: Ability) -> tuple[object, ...]:
    return ability.on, ability.by, ability.timer, ability.period if ability.on is Trigger.INTERVAL else 0


def _effect_problems(ability: Ability) -> Iterator[str]:
    effect = ability.effect
    if effect in _NEEDS and getattr(ability, _NEEDS[effect]) is None:
        yield f"effect {effect} needs {_NEEDS[effect]}"
    if lacks_amount(ability):
        yield f"{ability.status if effect is Effect.STATUS else effect} needs an amount"
    if effect is Effect.CLEANSE and ability.name is not None and ability.name not in list(Status):
        yield f"cleanse names {ability.name!r}, which is no status"
    if effect is Effect.CONVERT and (ability.on is not Trigger.PASSIVE or ability.is_aura):
        yield "convert works only as a passive on the holder"
    if effect is Effect.STATUS and ability.status is Status.GUARDED:
        yield "guarded comes only from the effect guard"
    if ability.target is Target.SAME and ability.follows is not Follows.FIRED:
        yield 'target same needs follows = "fired"'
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
    if ability.basis in (Basis.EVENT, Basis.EVENT_SPLIT) and ability.on not in _WITH_AMOUNT:
        yield f"trigger {ability.on} has no damage or healing for basis event"
    if (ability.on is Trigger.TIMER) != (ability.timer is not None):
        yield "trigger timer and the key timer go together"
    if ability.around is Centre.PLACE and ability.on is not Trigger.TIMER:
        yield "only trigger timer has a place"
    if ability.by is not Actor.SELF and ability.on in _NEVER_OVERHEARD:
        yield f"trigger {ability.on} is only ever the holder's own"
    if ability.by is Actor.SQUAD and ability.on in (Trigger.DEATH, Trigger.TIMER):
        yield f"by squad does not work with trigger {ability.on}"
    if ability.on is not Trigger.PASSIVE:
        return
    if ability.follows is not Follows.NOTHING:
        yield "a passive ability follows nothing"
    if ability.effect not in _PASSIVE_EFFECTS:
        yield f"effect {ability.effect} needs a trigger: only {', '.join(_PASSIVE_EFFECTS)} can be passive"
    if (ability.chance, ability.every, ability.limit, ability.cooldown) != (100, 1, 0, 0):
        yield "a passive ability takes no chance, every, limit or cooldown"
    is_versus = not ability.is_aura and ability.is_about_opponent and ability.effect is not Effect.CONVERT
    if is_versus and ability.stat not in _VERSUS:
        yield f"a passive on the holder about its opponent can only modify {', '.join(sorted(_VERSUS))}"


def _number_problems(ability: Ability) -> Iterator[str]:
    for name in ("period", "threshold", "limit", "cooldown", "radius", "count", "seconds", "delay", "cap"):
        if not 0 <= getattr(ability, name) <= LARGEST_NUMBER:
            yield f"{name} must be from 0 to {LARGEST_NUMBER}"
    for name in ("amount", "per_layer"):
        if not abs(getattr(ability, name)) <= LARGEST_NUMBER:
            yield f"{_key(name)} must be within {LARGEST_NUMBER} of 0"
    for name, highest in (("chance", 100), ("every", LARGEST_NUMBER), ("stacks", 999), ("times", 100)):
        if not 1 <= getattr(ability, name) <= highest:
            yield f"{name} must be from 1 to {highest}"


def _reading_problems(reading: Reading) -> Iterator[str]:
    measure, numbering = reading.measure, NAMED_BY.get(reading.measure)
    if numbering and (reading.name or "").upper() not in numbering.__members__:
        yield f"measure {measure} needs a name from {', '.join(numbering.__members__).lower()}"
    elif measure in (Measure.TAG, *BOND_MEASURES, *MARK_MEASURES) and not reading.name:
        yield f"measure {measure} needs a name"
    for name in ("at_least", "below", "by", "start", "end", "step"):
        if not abs(getattr(reading, name, None) or 0) <= LARGEST_NUMBER:
            yield f"{_key(name)} must be within {LARGEST_NUMBER} of 0"
    if isinstance(reading, Scale) and (
        reading.step < 0 or (reading.end is not None and reading.end < reading.start)
    ):
        yield f"a scale by {measure} cannot run backwards"
    if (
        isinstance(reading, Requirement)
        and reading.at_least is not None
        and reading.below is not None
        and reading.at_least >= reading.below
    ):
        yield f"no {measure} is at least {reading.at_least} and below {reading.below}"


def _stats_problems(stats: Stats) -> Iterator[str]:
    floors = {"health": 1, "interval": SHORTEST_INTERVAL, "taunt": -100, "regeneration": -LARGEST_NUMBER}
    for name in stats.__struct_fields__:
        lowest = floors.get(name, 0)
        if not lowest <= getattr(stats, name) <= LARGEST_NUMBER:
            yield f"stats: {_key(name)} must be from {lowest} to {LARGEST_NUMBER}"


def _attack_problems(attack: Attack) -> Iterator[str]:
    yield from _range_problems(attack.range)
    for reading in (*attack.only, *([attack.first] if attack.first else ())):
        yield from _reading_problems(reading)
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
