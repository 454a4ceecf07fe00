"""Official stages, as maps of our tiles and devices."""

from msgspec import Raw

from rules.importer.descriptions import describe
from rules.importer.source import ImportFailedError, Source, decode, level_file
from rules.importer.stage_effects import StageEffects
from rules.importer.tables import Row, StageLevel, StageText, TileRow, blackboard_values
from rules.pack.world import Stage
from sim.grid import COLUMNS, ROWS, Tile, TileMap

_WALKABLE = ("ALL", "WALK_ONLY")
_MARKS = {
    "tile_start": "S",
    "tile_end": "E",
    "tile_telin": "I",
    "tile_telout": "O",
    "tile_mire": "m",
    "tile_smog": "s",
    "tile_deepsea": "w",
    "tile_infection": "i",
}
_HAND = "tile_achand"  # where the game shows a player's hand; nobody fights there
_PLAIN = ("tile_road", "tile_floor", "tile_wall", "tile_forbidden", "tile_fence", "tile_fence_bound", _HAND)
STAGE_TABLE = "excel/stage_table.json"


class StageTable(Row, kw_only=True):
    stages: dict[str, Raw] = {}


def import_stages(source: Source, effects: StageEffects, pen: tuple[Tile, Tile]) -> dict[str, Stage]:
    """One that the tables do not name is numbered."""
    texts = source.read(STAGE_TABLE, StageTable).stages if source.has(STAGE_TABLE) else {}
    stages = {}
    for number, (key, row) in enumerate(source.season.stage_datas_dict.items(), 1):
        text = decode(texts[key], StageText, f"{STAGE_TABLE}, {key}") if key in texts else StageText()
        level, tiles = _level(source, key, pen)
        stages[key] = Stage(
            name=text.name or f"Battlefield {number}",
            text=describe(text.description),
            tiles=tiles,
            devices=effects.devices(level),
            abilities=effects.abilities(level),
            weight=max(row.weight, 0),
        )
    return stages


def stage_file(key: str) -> str:
    return level_file(f"activities/{key.rpartition('_')[0]}/level_{key}")


def _level(source: Source, key: str, pen: tuple[Tile, Tile]) -> tuple[StageLevel, TileMap]:
    name = stage_file(key)
    level = source.read(name, StageLevel)
    grid, tiles = level.map_data.map, level.map_data.tiles
    if len(grid) != ROWS or any(len(row) != COLUMNS for row in grid):
        raise ImportFailedError(f"{name}: mapData.map is not {ROWS} rows of {COLUMNS} tiles")
    if not all(0 <= index < len(tiles) for row in grid for index in row):
        raise ImportFailedError(f"{name}: mapData.map names a tile that mapData.tiles lacks")
    if level.map_data.block_edges:
        source.note("walls between tiles, left out", key)
    (bottom, left), (top, right) = pen
    drawn = tuple(
        "".join(
            _mark(source, tiles[index], in_pen=bottom <= row <= top and left <= column <= right)
            for column, index in enumerate(grid[ROWS - 1 - row])
        )
        for row in reversed(range(ROWS))
    )
    return level, drawn


def _mark(source: Source, tile: TileRow, in_pen: bool) -> str:
    if tile.tile_key not in _MARKS and tile.tile_key not in _PLAIN:
        source.note("tiles kept as plain ground or wall", tile.tile_key)
    if in_pen and blackboard_values(tile.blackboard).get("previewnotalloed"):  # the table's own spelling
        return "#"
    buildable = tile.buildable_type != "NONE" and tile.tile_key != _HAND
    if tile.passable_mask in _WALKABLE:
        return _MARKS.get(tile.tile_key, "." if buildable else "_")
    if not buildable:
        return "#"
    return "^" if tile.height_type == "HIGHLAND" or tile.buildable_type == "RANGED" else "="
