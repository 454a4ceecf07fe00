"""Checks of all that reaches the kernel: stats, attacks, skills and abilities, whoever holds them."""

import re
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from rules.pack.draft import Draft, within
from rules.pack.problems import Finding, Key, suggestion
from rules.pack.roster import Fighter, Grant, Item, OperatorClass, OperatorSkill, Receiver, StatScale, Talent
from sim.abilities import Ability
from sim.check import ability_problems, kit_problems
from sim.kernel.limits import MAX_PLACED
from sim.kits import Attack, Kit, Stats

OWN_BONDS = "own"
_GIVEN_TAGS = ("melee", "ranged", "elite", "summon", *OperatorClass)
_TABLES = ("enemies", "operators", "standIns", "candidates", "summons", "bonds", "items", "bands", "cards")
_ANY_STATS = Stats(health=1)


def ability_findings(draft: Draft) -> Iterator[Finding]:
    pack = draft.pack
    kits = (*pack.enemies.values(), *pack.summons.values())
    tags = {*_GIVEN_TAGS, *pack.bonds, *(tag for kit in kits for tag in kit.tags)}
    tables = dict(zip(pack.__struct_encode_fields__, msgspec.structs.astuple(pack), strict=True))
    for table in _TABLES:
        for name, entry in tables[table].items():
            # The kits that a summon ability can name, which depends on whose side holds it.
            side = "enemies" if table == "enemies" else "summons"
            for key, part, summons in _parts((table, name), entry, side):
                if isinstance(part, Ability):
                    yield from _one_ability(draft, key, part, summons)
                else:
                    yield from _holder_findings(draft, key, part)
                tag = part.tag if isinstance(part, Ability | Grant) else None
                if tag and tag not in tags and draft.sound("bonds", "enemies", "summons"):
                    yield (*key, "tag"), f"no unit carries the tag {tag!r}{suggestion(tag, sorted(tags))}"
    yield from (
        (("summons", name), "has the id of an enemy") for name in pack.summons if name in pack.enemies
    )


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


def _one_ability(draft: Draft, key: Key, ability: Ability, summons: str) -> Iterator[Finding]:
    if key[0] == "bonds" and ability.bond is None:
        ability = replace(ability, bond=str(key[1]))
    yield from ((key, cause) for cause in ability_problems(ability))
    if ability.elite_amount is not None:
        yield from ((key, cause) for cause in ability_problems(replace(ability, amount=ability.elite_amount)))
    yield from draft.reference((*key, "kit"), ability.kit, summons)
    if ability.bond != OWN_BONDS:
        yield from draft.reference((*key, "bond"), ability.bond, "bonds")


def _holder_findings(draft: Draft, key: Key, part: msgspec.Struct) -> Iterator[Finding]:
    if isinstance(part, Kit):
        yield from _kit_findings(key, part)
    elif isinstance(part, Fighter):
        yield from _kit_findings(key, Kit(stats=part.stats, attack=part.attack))
        if not part.skills:
            yield (*key, "skills"), "is empty"
    elif isinstance(part, Item):
        for _, cause in _kit_findings(key, Kit(stats=_ANY_STATS, attack=Attack(range=part.range))):
            yield key, cause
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
