"""Moving units against their will or out of turn: pushes, pulls, fear and leaps."""

from sim.kernel.arrivals import free_tile
from sim.kernel.blocking import release
from sim.kernel.codes import Centre, Effect, EventKind, Role, Stat, Status, Trigger
from sim.kernel.events import show
from sim.kernel.fixed import AbilityRow
from sim.kernel.ground import facing_x, facing_y, tile_under
from sim.kernel.limits import COLUMNS, MILLI, NONE, ROWS, TILE
from sim.kernel.live import Unit
from sim.kernel.movement import advance, halt
from sim.kernel.numbers import clamp, hypotenuse
from sim.kernel.pathing import is_open
from sim.kernel.queries import has_status, is_boss, is_enemy, is_standing
from sim.kernel.ranges import swap_range, toggle_coverage
from sim.kernel.signals import poll_soon, signal
from sim.kernel.state import State
from sim.kernel.stats import refresh, stat_against
from sim.kernel.terrain import feel_ground
from sim.kernel.units import go_home, put_on

STRIDE = TILE // 8  # short enough not to skip a corner


def _is_movable(state: State, unit: Unit) -> bool:
    is_fixed = unit.huge or is_boss(state, unit) or has_status(unit, Status.LEVITATE)
    return is_enemy(unit) and is_standing(unit) and not is_fixed


def shove(state: State, holder: Unit, ability: AbilityRow, target: Unit, force: int) -> None:
    """Away from the holder or the timer's place, or towards it. From off the map, against its heading."""
    if not _is_movable(state, target):
        return
    rules = state.fixed.rules
    pulls = ability.effect == Effect.PULL
    force += stat_against(state, holder, Stat.FORCE, target.slot)
    excess = clamp(force + (1 - target.stats[Stat.MASS]) * MILLI, 0, 1000 * MILLI)
    distance = min(excess * rules.push_distance // MILLI, rules.push_limit)
    across = target.x - (state.scratch.place_x if ability.around == Centre.PLACE else holder.x)
    up = target.y - (state.scratch.place_y if ability.around == Centre.PLACE else holder.y)
    if pulls:
        distance = min(distance, hypotenuse(across, up) - rules.pull_gap)
        across = -across
        up = -up
    elif holder.role == Role.PLAYER:
        across = -target.walk.heading_x
        up = -target.walk.heading_y
    elif ability.along_facing or (across == 0 and up == 0):
        across = facing_x(holder.facing)
        up = facing_y(holder.facing)
    from_x = target.x
    from_y = target.y
    gone = _slide(state, target, across, up, distance)
    if pulls and gone > 0:
        signal(state, Trigger.PULL, holder, target.slot, gone * 100 // TILE, holder.skill_running)
    elif not pulls and gone < distance:
        signal(state, Trigger.COLLIDE, holder, target.slot, 0, holder.skill_running)
    if target.x != from_x or target.y != from_y:
        show(state, EventKind.PUSH, target.slot, holder.slot, 0, int(pulls))
        signal(state, Trigger.SHOVED, target, holder.slot, gone * 100 // TILE, target.skill_running)
        _start_over(state, target)


def _start_over(state: State, enemy: Unit) -> None:
    release(state, enemy)
    if enemy.walk.at_crate:
        enemy.walk.at_crate = False
        enemy.walk.resume_at = 0
    halt(state, enemy)


def flee(state: State, enemy: Unit) -> None:
    """One tick of fear: back the way that it was heading."""
    if _is_movable(state, enemy):
        _slide(state, enemy, -enemy.walk.heading_x, -enemy.walk.heading_y, enemy.pace)
        _start_over(state, enemy)


def dash(state: State, enemy: Unit, distance: int) -> None:
    """Stops short where its route has it wait, vanish or end."""
    if not is_enemy(enemy) or enemy.huge:
        return
    release(state, enemy)
    for _ in range(min(distance, COLUMNS * TILE) // STRIDE):
        if is_standing(enemy):
            enemy.pace = STRIDE
            advance(state, enemy)
    if is_standing(enemy):
        show(state, EventKind.PUSH, enemy.slot, enemy.slot, 0, 0)
    refresh(state, enemy)


def _slide(state: State, unit: Unit, across: int, up: int, distance: int) -> int:
    """Returns how far the ground let it go."""
    length = max(1, hypotenuse(across, up))
    from_x = unit.x
    from_y = unit.y
    gone = 0
    while gone < distance:
        further = min(gone + STRIDE, distance)
        x = from_x + across * further // length
        y = from_y + up * further // length
        if not (0 <= x < COLUMNS * TILE and 0 <= y < ROWS * TILE):
            break
        if not unit.flying and not is_open(state.scratch, tile_under(x, y)):
            break
        unit.x = x
        unit.y = y
        gone = further
    unit.tile = tile_under(unit.x, unit.y)
    return gone


def fetch(state: State, holder: Unit, enemy: Unit) -> None:
    if _is_movable(state, enemy):
        _put_enemy(state, enemy, holder)


def _put_enemy(state: State, enemy: Unit, place: Unit) -> None:
    if enemy.flying or is_open(state.scratch, place.tile):
        put_on(enemy, place.tile)
        show(state, EventKind.PUSH, enemy.slot, place.slot, 0, 1)
        _start_over(state, enemy)


def leap(state: State, holder: Unit, ability: AbilityRow, target: Unit) -> None:
    """A placed unit takes the free tile nearest to the target, or goes home. An enemy takes the target's."""
    if is_enemy(holder) and is_standing(holder):
        _put_enemy(state, holder, target)
    if holder.role != Role.PLACED or not is_standing(holder):
        return
    tile = NONE if target.slot == holder.slot else free_tile(state, holder, ability, target.tile, holder.kit)
    if tile == NONE and target.slot != holder.slot:
        return
    for slot in state.live.enemies:
        if state.live.units[slot].blocker == holder.slot:
            release(state, state.live.units[slot])
    _toggle_all_coverage(state, holder)
    go_home(state, holder)
    if tile != NONE:
        state.scratch.cells[tile].occupied = True
        put_on(holder, tile)
    _toggle_all_coverage(state, holder)
    feel_ground(state, holder)
    refresh(state, holder)
    poll_soon(state, holder)


def _toggle_all_coverage(state: State, unit: Unit) -> None:
    toggle_coverage(state, unit)
    if unit.skill_running:
        swap_range(state, unit)
