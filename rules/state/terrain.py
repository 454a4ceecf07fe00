"""Where a player's board lies on the map, and the ground that it has there."""

from enum import StrEnum

import msgspec

from rules.pack.roster import Placement
from sim.grid import Device, Tile


class Side(StrEnum):
    """Where a board lies on the map."""

    HOME = "home"
    UNITE_RIGHT = "uniteRight"
    BOSS_LEFT = "bossLeft"
    BOSS_RIGHT = "bossRight"


class TerrainView(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    """A player's field as they deploy on it, in board coordinates."""

    side: Side
    origin: Tile  # the board coordinates of the lowest row's first tile
    rows: tuple[str, ...]  # top row first, in the stage legend
    devices: tuple[Device, ...]
    tiles: dict[Placement, tuple[Tile, ...]]  # where each kind of piece may stand
