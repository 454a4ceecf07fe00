"""Official stages, as maps of our tiles and devices."""

from rules.importer.source import ImportFailedError, Source, level_file
from rules.importer.tables import DeviceRow, StageLevel, TileRow, blackboard_values
from rules.pack.world import Stage, StageDevice
from sim.grid import COLUMNS, ROWS, DeviceKind, Facing, Tile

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
# By the last word of the device's key.
_DEVICES = {
    "accrate": DeviceKind.CRATE,
    "crate": DeviceKind.CRATE,
    "achplat": DeviceKind.PLATFORM,
    "mound": DeviceKind.MOUND,
    "canoe": DeviceKind.RAFT,
    "blower": DeviceKind.BLOWER,
}


def import_stage(source: Source, key: str, weight: int, pen: tuple[Tile, Tile]) -> Stage:
    name = level_file(f"activities/{key.rpartition('_')[0]}/level_{key}")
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
    rows = (level.predefines and level.predefines.token_insts) or ()
    devices = tuple(device for row in rows if (device := _device(source, row)))
    return Stage(name=key, tiles=drawn, devices=devices, weight=max(weight, 0))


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


def _device(source: Source, row: DeviceRow) -> StageDevice | None:
    key = row.inst.character_key
    kind = _DEVICES.get(key.rpartition("_")[2])
    if kind is None:
        source.note("devices left out", key)
        return None
    facing = (
        Facing.__members__.get(row.direction, Facing.RIGHT) if kind is DeviceKind.BLOWER else Facing.RIGHT
    )
    tile = (row.position.row, row.position.col)
    return StageDevice(kind=kind, tile=tile, facing=facing, alias=kind.value, hidden=row.hidden)
