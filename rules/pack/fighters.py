"""A fighter as one kit: in a form, with a skill, a module and a potential."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import asdict, replace

from rules.pack.reading import narrowed
from rules.pack.roster import (
    Boost,
    Fighter,
    Form,
    Module,
    OperatorSkill,
    Potential,
    StatBonus,
    StatScale,
    Summon,
    Talent,
)
from sim.abilities import Ability, Effect, Measure, Mode, Requirement, Scaled, Trigger
from sim.kits import Kit, Skill, Stats

_SKILL_IDLE = Requirement(measure=Measure.SKILL_RUNNING, below=1)


def in_form(abilities: Iterable[Ability], elite: bool) -> tuple[Ability, ...]:
    """With the amounts of the normal or the elite form."""
    return tuple(
        ability
        if ability.elite_amount is None
        else replace(ability, amount=ability.elite_amount if elite else ability.amount, elite_amount=None)
        for ability in abilities
    )


def scaled(stats: Stats, scale: StatScale) -> Stats:
    return replace(
        stats, **{name: getattr(stats, name) * share // 100 for name, share in asdict(scale).items()}
    )


def with_bonus(stats: Stats, bonus: StatBonus) -> Stats:
    return replace(
        stats, **{name: max(0, getattr(stats, name) + add) for name, add in asdict(bonus).items() if add}
    )


def is_ranged(unit: Fighter | Kit) -> bool:
    """Its tag "melee" or "ranged" outweighs its attack: some who hold the front also shoot."""
    return "ranged" in unit.tags or (unit.attack.ranged and "melee" not in unit.tags)


def form_of(fighter: Fighter, elite: bool) -> Form:
    if elite and fighter.elite_form:
        return fighter.elite_form
    stats = scaled(fighter.stats, fighter.elite) if elite else fighter.stats
    return Form(stats=stats, attack=fighter.attack, skills=fighter.skills, talents=fighter.talents)


def talents_of(fighter: Fighter, elite: bool, module: Module | None, potential: int) -> list[Talent]:
    """Those that hold, and then the module itself."""
    listed = (*form_of(fighter, elite).talents, *(module.talents if module else ()))
    slots = {talent.slot: talent for talent in listed if talent.potential <= max(1, potential)}
    return [part for part in (fighter.talent, *slots.values(), module) if part]


def fighter_kit(
    fighter: Fighter,
    elite: bool,
    skill: int,
    module: Module | None,
    potential: int,
    potentials: Sequence[Potential] = (),
    extra: Iterable[Ability] = (),
) -> Kit:
    """Before training. `potential` counts from 1, in the fighter's own levels or else in `potentials`."""
    form = form_of(fighter, elite)
    stats, attack, chosen = form.stats, form.attack, form.skills[skill]
    for part in (*([module] if module else ()), *(fighter.potentials or potentials)[:potential]):
        stats = with_bonus(stats, part.bonus)
    if module and module.range:
        if chosen.attack and chosen.attack.range == attack.range:
            chosen = replace(chosen, attack=replace(chosen.attack, range=module.range))
        attack = replace(attack, range=module.range)
    own = [
        ability for talent in talents_of(fighter, elite, module, potential) for ability in talent.abilities
    ]
    idle, running = _boosted(in_form((*own, *chosen.passives, *extra), elite), chosen)
    reach = () if {"melee", "ranged"} & {*fighter.tags} else ("ranged" if attack.ranged else "melee",)
    return Kit(
        stats=stats,
        attack=attack,
        skill=replace(narrowed(Skill, chosen), abilities=(*running, *in_form(chosen.abilities, elite))),
        abilities=tuple(idle),
        tags=(fighter.role.value, *reach, *["elite"] * elite, *fighter.tags),
    )


def summon_kit(summon: Summon, elite: bool) -> Kit:
    kit = (elite and summon.elite_kit) or narrowed(Kit, summon)
    return replace(
        kit,
        stats=scaled(kit.stats, summon.elite) if elite else kit.stats,
        skill=kit.skill
        and replace(narrowed(Skill, kit.skill), abilities=in_form(kit.skill.abilities, elite)),
        abilities=in_form(kit.abilities, elite),
        tags=(*kit.tags, "summon"),
    )


def _boosted(abilities: tuple[Ability, ...], skill: OperatorSkill) -> tuple[list[Ability], list[Ability]]:
    """A boosted ability becomes two: one that waits out the skill, and one that is the skill's."""
    labels = {boost.label for boost in skill.boosts}
    idle: list[Ability] = []
    running: list[Ability] = []
    for ability in abilities:
        if ability.label not in labels:
            idle.append(ability)
            continue
        if ability.on is Trigger.PASSIVE and ability.is_aura and ability.effect is Effect.MODIFY:
            # The one lingers for a moment after the other has begun.
            ability = replace(ability, group=ability.group or ability.label)
        idle.append(replace(ability, requires=(*ability.requires, _SKILL_IDLE)))
        running += _with_boosts(ability, skill.boosts)
    return idle, running


def _with_boosts(ability: Ability, boosts: Iterable[Boost]) -> Iterator[Ability]:
    for boost in boosts:
        if (
            boost.label != ability.label
            or boost.effect not in (None, ability.effect)
            or boost.stat not in (None, ability.stat)
        ):
            continue
        if not boost.amount_percent:
            return
        factor, neutral = boost.amount_percent / 100, 100 * (ability.mode is Mode.MULTIPLY)
        chance = round(ability.chance * boost.chance_percent / 100) if boost.chance is None else boost.chance
        ability = replace(
            ability,
            amount=neutral + (ability.amount - neutral) * factor if boost.amount is None else boost.amount,
            scales=tuple(
                replace(each, by=each.by * factor) if each.changes is Scaled.AMOUNT else each
                for each in ability.scales
            ),
            seconds=ability.seconds * boost.seconds_percent / 100 if boost.seconds is None else boost.seconds,
            chance=min(chance, 100) if ability.chance < 100 else 100,
            count=ability.count and ability.count + boost.more_targets,
            range=boost.range or ability.range,
        )
    yield ability
