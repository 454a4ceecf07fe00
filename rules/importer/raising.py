"""The devices that a leader raises around itself, as its level's branch lays them out."""

from collections import defaultdict

from msgspec.structs import replace

from rules.importer.blackboard import MissingKeyError
from rules.importer.devices import device_recipe, device_unit
from rules.importer.enemy_entry import EnemyEntry
from rules.importer.tables import DeviceRow, Fragment, RoundLevel
from rules.pack.world import Enemy
from sim.abilities import Ability
from sim.grid import COLUMNS, Tile, range_picture
from sim.kits import Rank


def raising(
    entry: EnemyEntry, level: RoundLevel, home: Tile, enemies: dict[str, Enemy]
) -> tuple[Ability, ...]:
    """Each time its timer `raise` is due, the branch's next phase comes. Adds the devices to `enemies`."""
    recipe = entry.recipe["raises"]
    try:
        name = entry.board.text(recipe["branch"])
        branch = (level.branches or {}).get(name)
        if not branch or not branch.phases:
            raise MissingKeyError(f"the branch {name}")
        phases = [_devices(level, phase) for phase in branch.phases]
        for key, rows in (each for phase in phases for each in phase.items()):
            enemies[key] = _enemy(entry, rows[0])
    except MissingKeyError as error:
        entry.lack(error)
        return ()
    abilities = entry.abilities(f"timer(raise): mark raised 1 cap={len(phases)}")
    for number, phase in enumerate(phases, 1):
        # Neither changes when it fires, but by them a pack's check knows how many can come.
        pace = "limit=1" if number < len(phases) else f"cooldown={recipe['gap']}"
        for key, rows in phase.items():
            offsets = [(row.position.row - home[0], row.position.col - home[1]) for row in rows]
            picture = range_picture(each for each in offsets if max(map(abs, each)) < COLUMNS)
            line = f"timer(raise): summon {key} {len(rows)} {pace} if mark(raised)=={number}"
            abilities += tuple(replace(each, range=picture) for each in entry.abilities(line))
    return abilities


def _devices(level: RoundLevel, phase: Fragment) -> dict[str, list[DeviceRow]]:
    """Those that it shows, by kind."""
    aliases = {action.key for action in phase.actions or () if action.action_type == "ACTIVATE_PREDEFINED"}
    found = defaultdict(list)
    for row in level.devices:
        if row.alias in aliases:
            found[row.inst.character_key].append(row)
    return found


def _enemy(entry: EnemyEntry, row: DeviceRow) -> Enemy:
    recipe = device_recipe(entry.source, row)
    if recipe is None or "enemy" not in recipe:
        raise MissingKeyError(f"what {row.inst.character_key} does")
    enemy = device_unit(entry.source, row, recipe["enemy"], Enemy)
    # As a part it is neither scaled nor moved. It passes no damage to the pool.
    return replace(enemy, rank=Rank.PART, counted=False, life_cost=0)
