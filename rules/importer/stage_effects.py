"""The devices and terrain of official stages, read by their recipes."""

import msgspec

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.devices import device_recipe, device_unit
from rules.importer.entry import Entry
from rules.importer.recipe_files import Recipe, recipes
from rules.importer.source import Source
from rules.importer.tables import Blackboard as BlackboardRows
from rules.importer.tables import DeviceRow, StageLevel
from rules.pack.roster import Summon
from rules.pack.world import StageDevice
from sim.abilities import Ability
from sim.grid import DeviceKind, Facing
from sim.spec import BattleRules

_WINDS = (DeviceKind.BLOWER, DeviceKind.STORM)


class StageEffects:
    """Gathers what the stages add to the whole pack: numbers of terrain, and the summons of turrets."""

    def __init__(self, source: Source, battle: BattleRules) -> None:
        self.source = source
        self.battle = battle
        self.summons: dict[str, Summon] = {}

    def devices(self, level: StageLevel) -> tuple[StageDevice, ...]:
        return tuple(device for row in level.devices if (device := self._device(row)))

    def abilities(self, level: StageLevel) -> tuple[Ability, ...]:
        """Those that every unit on the stage holds."""
        uses = {
            tile.tile_key: (recipes("tiles").get(tile.tile_key), tile.blackboard)
            for tile in level.map_data.tiles
        }
        uses |= {
            row.inst.character_key: (device_recipe(self.source, row), row.override_skill_blackboard)
            for row in level.devices
        }
        return tuple(
            ability
            for key, (recipe, rows) in uses.items()
            if recipe and rows
            for ability in self._terrain(key, recipe, rows)
        )

    def _terrain(self, key: str, recipe: Recipe, rows: BlackboardRows) -> tuple[Ability, ...]:
        entry = Entry(self.source, "stages", key, Blackboard(rows), recipe)
        try:
            numbers = msgspec.to_builtins(self.battle) | entry.resolve(recipe.get("battle", {}))
            self.battle = msgspec.convert(numbers, BattleRules)
        except (MissingKeyError, msgspec.ValidationError) as error:
            entry.differ(f"It has the bundled numbers, as the tables' do not fit: {error}.")
        abilities = entry.abilities()
        for text in entry.conclude():
            self.source.note("terrain that differs", f"{key} ({text})")
        return abilities

    def _device(self, row: DeviceRow) -> StageDevice | None:
        key, recipe = row.inst.character_key, device_recipe(self.source, row)
        if recipe is None or "kind" not in recipe:
            return None
        kind = DeviceKind(recipe["kind"])
        if "summon" in recipe and key not in self.summons:
            self.summons[key] = device_unit(self.source, row, recipe["summon"], Summon)
        return StageDevice(
            kind=kind,
            tile=(row.position.row, row.position.col),
            facing=Facing.__members__.get(row.direction, Facing.RIGHT) if kind in _WINDS else Facing.RIGHT,
            alias=row.alias or kind.value,
            hidden=row.hidden,
            summon=key if "summon" in recipe else None,
        )
