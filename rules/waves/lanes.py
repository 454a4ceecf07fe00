"""A stage's gates and goal, read from its tiles, and the walk between them."""

from itertools import product

from rules.pack.schema import Pack
from rules.pack.world import Stage
from sim.grid import LEGEND, Tile, tile_kind
from sim.lanes import waypoints


def gates_and_goals(pack: Pack, stage: Stage) -> tuple[list[Tile], list[Tile]]:
    """Those of a normal field, lowest first."""
    (bottom, _), (top, right) = pack.match.geometry.board
    field = list(product(range(bottom, top + 1), range(right + 1)))
    gates = [tile for tile in field if tile_kind(stage.tiles, tile) == LEGEND["S"]]
    goals = [tile for tile in field if tile_kind(stage.tiles, tile) == LEGEND["E"]]
    return gates, goals


def stage_lanes(pack: Pack, stage: Stage) -> dict[str, tuple[Tile, ...]]:
    """The waypoints from the upper and from the lower gate; none where there is no way."""
    gates, goals = gates_and_goals(pack, stage)
    return {
        name: waypoints(stage.tiles, stage.opening_devices, gates[index], goals[0]) if gates and goals else ()
        for name, index in (("upper", -1), ("lower", 0))
    }
