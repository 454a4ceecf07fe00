"""Official skills, as an operator's."""

from msgspec.structs import replace

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.descriptions import describe
from rules.importer.entry import Entry
from rules.importer.fighters.parts import Parts, summons_of
from rules.importer.fighters.tables import SkillLevel
from rules.importer.recipe_files import lines_of, recipes
from rules.pack.roster import Boost, OperatorSkill
from sim.kernel.limits import LONGEST_BATTLE, SECOND
from sim.kits import Attack, Casting, Charging, SkillKind

ENDLESS = LONGEST_BATTLE // SECOND
_CHARGING: dict[str | int, Charging] = {
    "INCREASE_WITH_TIME": Charging.TIME,
    "INCREASE_WHEN_ATTACK": Charging.ATTACK,
    "INCREASE_WHEN_TAKEN_DAMAGE": Charging.HURT,
}


def import_skill(parts: Parts, key: str, level: SkillLevel, attack: Attack) -> OperatorSkill:
    """`attack` is the operator's own, which the skill's starts from."""
    board = Blackboard(level.blackboard)
    entry = parts.entry("skills", key, board, recipes("skills").get(key), level.description, level.range_id)
    entry.facts["$duration"] = level.duration
    recipe, points = entry.recipe, level.sp_data
    kind, seconds = _kind(entry, level)
    charges = entry.number_or(recipe.get("charges", points.max_charge_time), points.max_charge_time)
    rounds = (
        entry.number_or(recipe.get("ammunition", "attack@trigger_time"), 1)
        if kind is SkillKind.AMMUNITION
        else 0
    )
    return OperatorSkill(
        name=level.name,
        text=describe(level.description, Blackboard({"duration": level.duration}, board.values)),
        kind=kind,
        charging=_CHARGING.get(points.sp_type, Charging.TIME),
        casting=Casting(recipe.get("casting", "target")),
        cost=max(round(points.sp_cost), points.sp_type in _CHARGING),
        initial=round(points.init_sp),
        seconds=seconds,
        ammunition=max(round(rounds), kind is SkillKind.AMMUNITION),
        charges=max(1, round(charges)),
        attack=_attack(entry, level, attack),
        abilities=entry.abilities(),
        passives=entry.abilities(recipe.get("passives", ())),
        boosts=_boosts(entry, parts),
        summons=summons_of(entry),
        differs=entry.finish(),
    )


def _kind(entry: Entry, level: SkillLevel) -> tuple[SkillKind, float]:
    """The tables tell it, but for a skill that has no duration: that one's recipe does."""
    seconds = max(0, entry.number_or(entry.recipe.get("seconds", level.duration), level.duration))
    if level.sp_data.sp_type not in _CHARGING:
        return SkillKind.ON_DEPLOY if seconds else SkillKind.PASSIVE, seconds
    if level.duration_type == "AMMO":
        return SkillKind.AMMUNITION, 0
    guess = "endless" if "atk" in entry.board else "next_attack" if "atk_scale" in entry.board else "instant"
    kind = entry.recipe.get("kind", "timed" if seconds else "next_attack" if entry.has_recipe else guess)
    if kind == "endless":
        return SkillKind.TIMED, ENDLESS
    return SkillKind(kind), seconds


def _attack(entry: Entry, level: SkillLevel, own: Attack) -> Attack | None:
    attack = own
    try:
        line = entry.recipe.get("attack", "")
        if level.range_id and not entry.recipe.get("keepsRange"):
            attack = replace(own, range=entry.picture("own"))
        attack = entry.shorthand.attack(line, attack)
    except MissingKeyError as error:
        entry.lack(error)
    return None if attack == own else attack


def _boosts(entry: Entry, parts: Parts) -> tuple[Boost, ...]:
    boosts = []
    for line in lines_of(entry.recipe.get("boosts", ())):
        try:
            boosts.append(entry.shorthand.boost(line, parts.labels))
        except MissingKeyError as error:
            entry.lack(error)
    return tuple(boosts)
