"""Where enemies go, by the kernel's own pathing run uncompiled."""

from functools import lru_cache
from itertools import pairwise

from sim.grid import COLUMNS, LEGEND, ROWS, Device, Tile, TileMap
from sim.kernel import codes
from sim.kernel.ground import lay_out
from sim.kernel.limits import NONE
from sim.kernel.pathing import flow_to
from sim.kernel.state import State
from sim.spec import Route, StepKind


def waypoints(
    tiles: TileMap, devices: tuple[Device, ...], start: Tile, end: Tile, diagonal: bool = True
) -> tuple[Tile, ...]:
    """The corners of a walker's way, both ends included. Empty if there is no way."""
    ahead = _flow(tiles, devices, end, diagonal)
    way = [start]
    while way[-1] in ahead:
        way.append(ahead[way[-1]])
    return tuple(way) if way[-1] == end else ()


@lru_cache(maxsize=4096)
def route_tiles(tiles: TileMap, devices: tuple[Device, ...], route: Route, flying: bool) -> tuple[Tile, ...]:
    """The tiles that an enemy crosses, in order. A patrol is walked once."""
    legs = [(step.kind, step.tile) for step in route.steps if step.kind not in _STANDING and step.tile]
    crossed = [route.start]
    for kind, goal in [*legs, (StepKind.MOVE, route.end)]:
        if kind is StepKind.APPEAR:
            crossed.append(goal)
            continue
        corners = () if flying else waypoints(tiles, devices, crossed[-1], goal, route.diagonal)
        for start, end in pairwise(corners or (crossed[-1], goal)):
            crossed += _line(start, end)
    return tuple(crossed)


_STANDING = (StepKind.WAIT, StepKind.DISAPPEAR)


def _line(start: Tile, end: Tile) -> list[Tile]:
    """The tiles after `start` on the straight way to `end`."""
    up, across = end[0] - start[0], end[1] - start[1]
    steps = max(abs(up), abs(across))
    return [
        (
            start[0] + (2 * up * step + steps) // (2 * steps),
            start[1] + (2 * across * step + steps) // (2 * steps),
        )
        for step in range(1, steps + 1)
    ]


@lru_cache(maxsize=512)
def _flow(tiles: TileMap, devices: tuple[Device, ...], end: Tile, diagonal: bool) -> dict[Tile, Tile]:
    state = State()
    for kind in LEGEND.values():
        state.fixed.grounds.add().walkable = kind.walkable
    marks = list(LEGEND)
    for mark in "".join(tiles[ROWS - 1 :: -1]):
        state.fixed.tiles.append(marks.index(mark))
    for device in devices:
        row = state.fixed.devices.add()
        row.kind = codes.DeviceKind[device.kind.name]
        row.tile = device.tile[0] * COLUMNS + device.tile[1]
    lay_out(state)
    flow = flow_to(state.scratch, end[0] * COLUMNS + end[1], diagonal)
    return {
        divmod(tile, COLUMNS): divmod(waypoint, COLUMNS)
        for tile, waypoint in enumerate(flow.waypoint)
        if waypoint != NONE
    }
