"""Pushes and pulls. They move enemies only, and never a leader or its parts."""

from sim.kernel.blocking import release
from sim.kernel.codes import EventKind, Role, Stat
from sim.kernel.events import show
from sim.kernel.ground import facing_x, facing_y, tile_under
from sim.kernel.limits import COLUMNS, MILLI, ROWS, TILE
from sim.kernel.live import Unit
from sim.kernel.movement import halt
from sim.kernel.numbers import clamp, hypotenuse
from sim.kernel.pathing import is_open
from sim.kernel.queries import is_boss, is_enemy, is_standing
from sim.kernel.state import State

STRIDE = TILE // 8  # short enough not to skip a corner


def shove(state: State, holder: Unit, target: Unit, force: int, pulls: bool) -> None:
    """Away from the holder, or towards it. A holder off the map pushes against the target's heading."""
    if not is_enemy(target) or not is_standing(target) or target.huge or is_boss(state, target):
        return
    rules = state.fixed.rules
    excess = clamp(force + (1 - target.stats[Stat.MASS]) * MILLI, 0, 1000 * MILLI)
    distance = min(excess * rules.push_distance // MILLI, rules.push_limit)
    across = target.x - holder.x
    up = target.y - holder.y
    if pulls:
        distance = min(distance, hypotenuse(across, up) - rules.pull_gap)
        across = -across
        up = -up
    elif holder.role == Role.PLAYER:
        across = -target.walk.heading_x
        up = -target.walk.heading_y
    elif across == 0 and up == 0:
        across = facing_x(holder.facing)
        up = facing_y(holder.facing)
    if distance > 0 and _slide(state, target, across, up, distance):
        show(state, EventKind.PUSH, target.slot, holder.slot, 0, int(pulls))
        release(state, target)
        if target.walk.at_crate:
            target.walk.at_crate = False
            target.walk.resume_at = 0
        halt(state, target)


def _slide(state: State, unit: Unit, across: int, up: int, distance: int) -> bool:
    """As far as the ground allows. True if it moved."""
    length = max(1, hypotenuse(across, up))
    from_x = unit.x
    from_y = unit.y
    gone = 0
    while gone < distance:
        gone = min(gone + STRIDE, distance)
        x = from_x + across * gone // length
        y = from_y + up * gone // length
        if not (0 <= x < COLUMNS * TILE and 0 <= y < ROWS * TILE):
            break
        if not unit.flying and not is_open(state.scratch, tile_under(x, y)):
            break
        unit.x = x
        unit.y = y
    unit.tile = tile_under(unit.x, unit.y)
    return unit.x != from_x or unit.y != from_y
