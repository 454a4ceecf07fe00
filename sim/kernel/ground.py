"""Tiles, directions, and the map as its devices leave it."""

from sim.kernel.codes import DeviceKind, Facing, Footing, Terrain
from sim.kernel.fixed import DeviceRow
from sim.kernel.limits import COLUMNS, NONE, ROWS, TILE, TILES
from sim.kernel.state import State


def row_of(tile: int) -> int:
    return tile // COLUMNS


def column_of(tile: int) -> int:
    return tile % COLUMNS


def centre_x(tile: int) -> int:
    return column_of(tile) * TILE + TILE // 2


def centre_y(tile: int) -> int:
    return row_of(tile) * TILE + TILE // 2


def tile_under(x: int, y: int) -> int:
    return y // TILE * COLUMNS + x // TILE


def shifted(tile: int, rows: int, columns: int) -> int:
    """The tile that far up and right, or NONE off the map."""
    row = row_of(tile) + rows
    column = column_of(tile) + columns
    return row * COLUMNS + column if 0 <= row < ROWS and 0 <= column < COLUMNS else NONE


def facing_x(facing: Facing) -> int:
    return int(facing == Facing.RIGHT) - int(facing == Facing.LEFT)


def facing_y(facing: Facing) -> int:
    return int(facing == Facing.UP) - int(facing == Facing.DOWN)


def seen_from(tile: int, facing: Facing, left: int, ahead: int) -> int:
    """The tile that far to the left of and ahead of one who stands on `tile`."""
    across = facing_x(facing)
    up = facing_y(facing)
    return shifted(tile, ahead * up + left * across, ahead * across - left * up)


def lay_out(state: State) -> None:
    for tile in range(TILES):
        ground = state.fixed.grounds[state.fixed.tiles[tile]]
        cell = state.scratch.cells[tile]
        cell.walkable = ground.walkable
        cell.footing = ground.footing
        cell.terrain = ground.terrain
    for device in state.fixed.devices:
        _install(state, device)


def _install(state: State, device: DeviceRow) -> None:
    cell = state.scratch.cells[device.tile]
    if device.kind == DeviceKind.CRATE:
        cell.crate = True
        crate = state.live.crates.add()
        crate.tile = device.tile
        crate.health = max(1, state.fixed.rules.crate_health)
    elif device.kind == DeviceKind.RAFT:
        cell.footing = Footing.LOW
        cell.terrain = Terrain.PLAIN
    elif device.kind == DeviceKind.BLOWER:
        for ahead in range(1, state.fixed.rules.wind_reach + 1):
            _blow(state, seen_from(device.tile, device.facing, 0, ahead), device.facing)
    elif device.kind == DeviceKind.STORM:
        for tile in range(TILES):
            _blow(state, tile, device.facing)
    elif device.kind == DeviceKind.BUSH:
        cell.terrain = Terrain.SMOG
    elif device.kind == DeviceKind.SEAL or device.kind == DeviceKind.TURRET:
        cell.footing = Footing.NONE
    else:
        cell.walkable = False
        cell.footing = Footing.HIGH if device.kind == DeviceKind.PLATFORM else Footing.NONE


def _blow(state: State, tile: int, facing: Facing) -> None:
    if tile != NONE:
        state.scratch.cells[tile].wind_x = facing_x(facing)
        state.scratch.cells[tile].wind_y = facing_y(facing)
