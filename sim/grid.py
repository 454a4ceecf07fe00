"""The map: tiles, devices, facings and ranges. Row 0 is at the bottom."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sim.kernel.limits import COLUMNS, ROWS
from sim.kernel.words import DeviceKind, Facing, Footing, Terrain
from sim.model import Model

__all__ = [
    "COLUMNS",
    "LEGEND",
    "ROWS",
    "Device",
    "DeviceKind",
    "Facing",
    "Footing",
    "RangePicture",
    "Terrain",
    "Tile",
    "TileKind",
    "TileMap",
    "range_offsets",
    "range_picture",
    "tile_kind",
]

Tile = tuple[int, int]  # row, column
# One text a row, top row first, one `LEGEND` character a tile.
TileMap = tuple[str, ...]
# Drawn facing right, top row first: "@" is the unit's own tile and "#" another that it covers.
RangePicture = tuple[str, ...]


class TileKind(NamedTuple):
    name: str
    walkable: bool
    footing: Footing
    terrain: Terrain = Terrain.PLAIN


LEGEND = {
    "#": TileKind("wall", False, Footing.NONE),
    "^": TileKind("high ground", False, Footing.HIGH),
    "=": TileKind("fenced ground", False, Footing.LOW),
    ".": TileKind("road", True, Footing.LOW),
    "_": TileKind("floor", True, Footing.NONE),
    "S": TileKind("gate", True, Footing.NONE),
    "E": TileKind("goal", True, Footing.NONE),
    "I": TileKind("teleport entrance", True, Footing.NONE),
    "O": TileKind("teleport exit", True, Footing.NONE),
    "m": TileKind("mire", True, Footing.LOW, Terrain.MIRE),
    "s": TileKind("smog", True, Footing.LOW, Terrain.SMOG),
    "w": TileKind("deep water", True, Footing.NONE, Terrain.WATER),
    "i": TileKind("infection", True, Footing.LOW, Terrain.INFECTION),
}


class Device(Model, frozen=True, kw_only=True):
    kind: DeviceKind
    tile: Tile
    facing: Facing = Facing.RIGHT


def tile_kind(tiles: TileMap, tile: Tile) -> TileKind:
    row, column = tile
    return LEGEND[tiles[ROWS - 1 - row][column]]


@lru_cache(maxsize=4096)
def range_offsets(picture: RangePicture, facing: Facing) -> tuple[Tile, ...]:
    """The (row, column) offsets that a range covers, the unit's own tile included."""
    top, left = next((row, text.index("@")) for row, text in enumerate(picture) if "@" in text)
    facing_right = [
        (top - row, column - left)
        for row, text in enumerate(picture)
        for column, mark in enumerate(text)
        if mark in "@#"
    ]
    return tuple(
        {Facing.RIGHT: (r, c), Facing.UP: (c, -r), Facing.LEFT: (-r, -c), Facing.DOWN: (-c, r)}[facing]
        for r, c in facing_right
    )


def range_picture(offsets: Iterable[Tile]) -> RangePicture:
    """The picture of these (row, column) offsets, facing right."""
    marks = dict.fromkeys(offsets, "#") | {(0, 0): "@"}
    rows, columns = zip(*marks, strict=True)
    return tuple(
        "".join(marks.get((row, column), ".") for column in range(min(columns), max(columns) + 1))
        for row in range(max(rows), min(rows) - 1, -1)
    )
