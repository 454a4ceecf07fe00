"""Checks of all that reaches the kernel: stats, attacks, skills and abilities, whoever holds them."""

import re
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from rules.loading.draft import Draft, within
from rules.pack.problems import Finding, Key, suggestion
from rules.pack.roster import (
    Candidate,
    Fighter,
    Form,
    Grant,
    Item,
    OperatorClass,
    OperatorSkill,
    Receiver,
    StatScale,
    Talent,
)
from rules.pack.schema import Pack
from sim.abilities import Ability, Condition, Effect, Measure
from sim.check import ability_problems, kit_problems, order_problems
from sim.kernel.limits import MAX_PLACED
from sim.kit_rows import BOND_MEASURES
from sim.kits import Attack, Kit, Stats

OWN_BONDS = "own"
_GIVEN_TAGS = ("melee", "ranged", "elite", "summon", *OperatorClass)
_TABLES = (
    "enemies",
    "stages",
    "operators",
    "standIns",
    "candidates",
    "summons",
    "bonds",
    "items",
    "bands",
    "cards",
)
_ANY_STATS = Stats(health=1)


def ability_findings(draft: Draft) -> Iterator[Finding]:
    pack = draft.pack
    kits = (*pack.enemies.values(), *pack.summons.values())
    fighters = (*pack.operators.values(), *pack.stand_ins.values(), *pack.candidates.values())
    tags = {*_GIVEN_TAGS, *pack.bonds, *(pack.tags or ())}
    tags |= {tag for kit in kits for tag in kit.tags} | {tag for each in fighters for tag in each.tags}
    for key, part, summons in all_parts(pack):
        if isinstance(part, Ability):
            yield from _one_ability(draft, key, part, summons)
        else:
            yield from _holder_findings(draft, key, part)
        for tag in named_tags(part):
            if tag not in tags and draft.sound("bonds", "enemies", "summons"):
                yield (*key, "tag"), f"no unit carries the tag {tag!r}{suggestion(tag, sorted(tags))}"
    yield from (
        (("summons", name), "has the id of an enemy") for name in pack.summons if name in pack.enemies
    )


def named_tags(part: msgspec.Struct) -> list[str]:
    readings = part.readings if isinstance(part, Ability) else part.only if isinstance(part, Attack) else ()
    tags = [each.name for each in readings if each.measure is Measure.TAG]
    return [tag for tag in (*tags, part.tag if isinstance(part, Ability | Grant) else None) if tag]


def all_parts(pack: Pack) -> Iterator[tuple[Key, msgspec.Struct, str]]:
    """Each with the table of kits that a summon ability there can name, which depends on its side."""
    tables = dict(zip(pack.__struct_encode_fields__, msgspec.structs.astuple(pack), strict=True))
    for table in _TABLES:
        for name, entry in tables[table].items():
            yield from _parts((table, name), entry, "enemies" if table == "enemies" else "summons")


def _parts(key: Key, value: msgspec.Struct, side: str) -> Iterator[tuple[Key, msgspec.Struct, str]]:
    """A struct and all the structs inside it."""
    if isinstance(value, Grant) and value.to is Receiver.ENEMIES:
        side = "enemies"
    yield key, value, side
    if isinstance(value, Ability | Stats | Attack):
        return
    for name, field in zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True):
        if isinstance(field, msgspec.Struct):
            yield from _parts((*key, name), field, side)
        elif isinstance(field, tuple) and field and isinstance(field[0], msgspec.Struct):
            for index, item in enumerate(field):
                yield from _parts((*key, name, index), item, side)
    if isinstance(value, Candidate):
        for tier, modules in value.slot_modules.items():
            for index, module in enumerate(modules):
                yield from _parts((*key, "slotModules", tier, index), module, side)


def _one_ability(draft: Draft, key: Key, ability: Ability, summons: str) -> Iterator[Finding]:
    if key[0] == "bonds" and ability.bond is None:
        ability = replace(ability, bond=str(key[1]))
    yield from ((key, cause) for cause in ability_problems(ability))
    if ability.elite_amount is not None:
        yield from ((key, cause) for cause in ability_problems(replace(ability, amount=ability.elite_amount)))
    yield from draft.reference((*key, "kit"), ability.kit, summons)
    if key[0] == "stages" and (ability.kit or ability.bond):
        yield key, "a stage's ability is held by both sides, so it can name no kit and no bond"
    if ability.kit and summons == "enemies" and key[0] != "enemies":
        yield (*key, "kit"), "a grant to enemies cannot summon: their offspring would get it too, without end"
    for reading in (*ability.requires, *ability.scales):
        if reading.measure in BOND_MEASURES:
            yield from draft.reference((*key, "name"), reading.name, "bonds")
    if ability.bond != OWN_BONDS:
        yield from draft.reference((*key, "bond"), ability.bond, "bonds")
    elif (
        ability.effect is not Effect.LAYERS or ability.per_layer or ability.when is Condition.LAYERS_AT_LEAST
    ):
        yield (*key, "bond"), f"{OWN_BONDS!r} can only gain layers; to count them, name one bond"


def _holder_findings(draft: Draft, key: Key, part: msgspec.Struct) -> Iterator[Finding]:
    abilities = getattr(part, "abilities", ())
    for index in range(len(abilities)):
        yield from (((*key, "abilities", index), cause) for cause in order_problems(abilities, index))
    if isinstance(part, Fighter) and part.elite_form and len(part.elite_form.skills) != len(part.skills):
        yield (*key, "eliteForm", "skills"), f"must be {len(part.skills)}, one for each of the normal form's"
    if isinstance(part, Kit):
        yield from _kit_findings(key, part)
        if key[0] == "enemies" and part.attack.ranged and not part.attack.radius:
            yield (*key, "attack"), "a ranged enemy needs a radius"
    elif isinstance(part, Fighter | Form):
        yield from _kit_findings(key, Kit(stats=part.stats, attack=part.attack))
        if part.attack.radius:
            yield (*key, "attack", "radius"), "is for enemies; an operator's reach is its range"
        if not part.skills:
            yield (*key, "skills"), "is empty"
    elif isinstance(part, Item):
        for _, cause in _kit_findings(key, Kit(stats=_ANY_STATS, attack=Attack(range=part.range))):
            yield key, cause
    elif isinstance(part, Grant):
        if part.to is Receiver.MEMBERS and key[0] != "bonds":
            yield (*key, "to"), "only a bond has members; give its id as `tag` instead"
        if 0 != part.until_tier < part.tier:
            yield (*key, "untilTier"), f"is {part.until_tier}, below the tier that it starts at"
    elif isinstance(part, StatScale):
        for name in part.__struct_fields__:
            yield from within((*key, name), getattr(part, name), 1, 10_000)
    if isinstance(part, OperatorSkill):
        for place, cause in _kit_findings((), Kit(stats=_ANY_STATS, skill=part)):
            yield (*key, *place[1:]), cause
    if isinstance(part, OperatorSkill | Talent):
        for name, number in part.summons.items():
            yield from draft.reference((*key, "summons", name), name, "summons")
            yield from within((*key, "summons", name), number, 1, MAX_PLACED)


def _kit_findings(key: Key, kit: Kit) -> Iterator[Finding]:
    """The kernel's objections, but for those to abilities, which are visited one by one."""
    for text in kit_problems(kit):
        *path, cause = re.split(r"(?<=stats|skill|ttack): ", text)
        if "abilities[" not in text:
            yield (*key, *path), cause
