"""A battle as seen from one board: the lanes over it, and where the leader is. Tiles are the board's."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from rules.pack.settings import Geometry
from rules.player.terrain import map_tile
from rules.state.terrain import Side
from sim.grid import COLUMNS, ROWS, Terrain, Tile, tile_kind
from sim.kits import Kit, Rank
from sim.lanes import route_tiles
from sim.spec import BattleSpec

_HUGE_BODY = [(row, column) for row in range(-1, 2) for column in range(-2, 3)]
_HAZARDS = {Terrain.MIRE: 0.8, Terrain.INFECTION: 0.7}
SLOWEST = 0.2  # move speed, below which an enemy counts as standing still


class Lane(NamedTuple):
    route: int
    flying: bool
    tiles: tuple[Tile, ...]
    weight: float  # its share of the wave
    pace: float  # seconds on a tile
    health: float  # of its toughest enemy


class LeaderArea(NamedTuple):
    """The leader."""

    tiles: frozenset[Tile]
    needed: int  # of those in a range, for it to be under fire all the time
    flying: bool


class FieldModel(NamedTuple):
    lanes: tuple[Lane, ...]
    leader_area: LeaderArea | None
    safety: dict[Tile, float]  # a factor for tiles that harm whoever stands there


@lru_cache(maxsize=32)
def _board_tiles(geometry: Geometry, side: Side) -> dict[Tile, Tile]:
    """By map tile."""
    everywhere = [(row, column) for row in range(ROWS) for column in range(COLUMNS)]
    return {map_tile(geometry, side, tile): tile for tile in everywhere}


def model_field(spec: BattleSpec, geometry: Geometry, side: Side, usable: Collection[Tile]) -> FieldModel:
    on_board = _board_tiles(geometry, side)
    right_edge = geometry.board[1][1]
    groups: dict[tuple[int, bool], list[Kit]] = {}
    leader_area = None
    for spawn in spec.spawns:
        kit, route = spec.kits[spawn.kit], spec.routes[spawn.route]
        if kit.rank is Rank.LEADER:
            way = [
                on_board[tile]
                for tile in route_tiles(spec.tiles, spec.devices, route, kit.flying)
                if tile in on_board
            ]
            found = _leader_area(kit, way)
            if leader_area is None or any(column < right_edge for _, column in found.tiles):
                leader_area = found
        elif kit.stats.move_speed >= SLOWEST and on_board.get(route.end, (0, COLUMNS))[1] <= right_edge:
            groups.setdefault((spawn.route, kit.flying), []).append(kit)
    total = sum(_danger(kit) for kits in groups.values() for kit in kits)
    lanes = tuple(
        Lane(
            route,
            flying,
            tuple(
                on_board[tile]
                for tile in route_tiles(spec.tiles, spec.devices, spec.routes[route], flying)
                if tile in on_board
            ),
            weight=sum(map(_danger, kits)) / total,
            pace=len(kits) / sum(kit.stats.move_speed for kit in kits) / (spec.rules.move_scale or 1),
            health=max(kit.stats.health for kit in kits),
        )
        for (route, flying), kits in groups.items()
    )
    safety = {
        tile: _HAZARDS.get(tile_kind(spec.tiles, map_tile(geometry, side, tile)).terrain, 1)
        for tile in usable
    }
    return FieldModel(lanes, leader_area, safety)


def _danger(kit: Kit) -> float:
    """Every leak costs the same, but the tough ones leak more often."""
    return float(max(1, kit.stats.health) ** 0.5)


def _leader_area(kit: Kit, way: list[Tile]) -> LeaderArea:
    body = _HUGE_BODY if kit.huge else [(0, 0)]
    if kit.stats.move_speed < SLOWEST:
        way = way[:1]
    tiles = frozenset((row + up, column + across) for row, column in way for up, across in body)
    return LeaderArea(tiles, max(1, len(set(way)) * 2 // 3), kit.flying)
