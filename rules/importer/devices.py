"""What a level's device is: its recipe, and the unit that it fights as."""

from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from rules.importer.blackboard import Blackboard
from rules.importer.entry import Entry
from rules.importer.fighters.stats import stats_at
from rules.importer.fighters.tables import CHARACTER_TABLE, Character, Growth
from rules.importer.recipe_files import Recipe, recipes
from rules.importer.source import Source
from rules.importer.tables import DeviceRow
from rules.pack.roster import Summon
from rules.pack.world import Enemy

Unit = TypeVar("Unit", Summon, Enemy)


def device_recipe(source: Source, row: DeviceRow) -> Recipe | None:
    """Notes in the report what is left out or assumed."""
    key = row.inst.character_key
    recipe: Recipe | None = recipes("devices").get(key.rpartition("_")[2])
    if recipe is None:
        source.note("devices left out", key)
    elif assumed := recipe.get("assumed"):
        source.note("figures that the tables lack, and that we assume", f"{key} ({assumed})")
    return recipe


def device_unit(source: Source, row: DeviceRow, tree: dict[str, Any], kind: type[Unit]) -> Unit:
    """As a recipe's `tree` says, with the name and stats of the tables where they have them."""
    key = row.inst.character_key
    unit = msgspec.convert(Entry(source, "stages", key, Blackboard(), tree).resolve(tree), kind)
    character = source.record(CHARACTER_TABLE, key, Character)
    if character is None:
        return unit
    growth = Growth(evolve_phase="PHASE_0", char_level=row.inst.level, skill_level=1)
    return replace(unit, name=character.name, stats=replace(stats_at(character, growth), block=0))
