"""Enemies follow their routes in straight stretches, and choose again on each new tile."""

from sim.kernel.blocking import check_blocks
from sim.kernel.casualties import leak
from sim.kernel.codes import EventKind, Presence, Stat, StepKind
from sim.kernel.events import show
from sim.kernel.fixed import StepRow
from sim.kernel.ground import centre_x, centre_y, column_of, row_of, tile_under
from sim.kernel.limits import HEADING_BITS, MILLI, NONE, TILE
from sim.kernel.live import Unit
from sim.kernel.numbers import hypotenuse
from sim.kernel.pathing import flow_to, is_clear
from sim.kernel.queries import attack_interval, is_boss, is_standing, kit_of, now
from sim.kernel.state import State
from sim.kernel.stats import refresh
from sim.kernel.terrain import feel_ground
from sim.kernel.units import put_on


def way_left(unit: Unit) -> int:
    return unit.walk.length - unit.walk.travelled + unit.walk.beyond


def advance(state: State, unit: Unit) -> None:
    """One tick of an enemy that is free to move."""
    walk = unit.walk
    if walk.waypoint == NONE and not _set_off(state, unit):
        return
    if walk.at_crate and walk.length - walk.travelled <= state.fixed.rules.block_radius:
        _batter(state, unit)
        return
    walk.travelled += unit.pace
    if walk.travelled >= walk.length:
        _arrive(state, unit)
        return
    unit.x = walk.from_x + (walk.heading_x * walk.travelled >> HEADING_BITS)
    unit.y = walk.from_y + (walk.heading_y * walk.travelled >> HEADING_BITS)
    tile = tile_under(unit.x, unit.y)
    if tile != unit.tile:
        unit.tile = tile
        if _goes_on_foot(state, unit):
            _aim(state, unit)


def halt(state: State, unit: Unit) -> None:
    """Has it choose its way afresh from where it now is."""
    walk = unit.walk
    walk.waypoint = NONE
    walk.length = walk.travelled = 0
    walk.beyond = _way_through(state, unit.tile, walk.step)
    if feel_ground(state, unit):
        refresh(state, unit)


def _goes_on_foot(state: State, unit: Unit) -> bool:
    return not kit_of(state, unit).flying or state.fixed.steps[unit.walk.step].on_foot


def _hurries(state: State, unit: Unit) -> bool:
    """Offspring make for the goal: they neither wait nor patrol with their parent."""
    return unit.offspring and not is_boss(state, unit)


def _pass(state: State, unit: Unit, step: StepRow) -> None:
    unit.walk.step += 1 if _hurries(state, unit) else 1 - step.back
    halt(state, unit)


def _set_off(state: State, unit: Unit) -> bool:
    """Takes the route's next step. True if that is a move."""
    if unit.walk.resume_at > now(state):
        return False
    step = state.fixed.steps[unit.walk.step]
    if step.kind == StepKind.WAIT:
        if not (_hurries(state, unit) and is_standing(unit)):
            unit.walk.resume_at = now(state) + step.wait
    elif step.kind == StepKind.DISAPPEAR:
        unit.presence = Presence.HIDDEN
        check_blocks(state, unit)
    else:
        # Any move ends a disappearance, whether or not the route says where to appear.
        unit.presence = Presence.STANDING
        if step.kind == StepKind.APPEAR:
            put_on(unit, step.tile)
        elif not (step.kind == StepKind.PATROL and _hurries(state, unit)):
            _aim(state, unit)
            return True
    _pass(state, unit, step)
    return False


def _aim(state: State, unit: Unit) -> None:
    """Where no way leads from its tile, a walker holds its course, or else goes straight as flyers do."""
    walk = unit.walk
    destination = state.fixed.steps[walk.step].tile
    waypoint = destination
    tiles_beyond = 0
    if _goes_on_foot(state, unit):
        flow = flow_to(state.scratch, destination, walk.diagonal)
        if flow.waypoint[unit.tile] != NONE:
            waypoint = _without_clipping(state, unit, flow.waypoint[unit.tile])
        elif walk.waypoint != NONE and unit.tile != destination:
            waypoint = walk.waypoint
        tiles_beyond = flow.distance[waypoint]
    if waypoint != walk.waypoint:
        _head_for(unit, waypoint, state.fixed.steps[walk.step])
        walk.at_crate = not unit.flying and state.scratch.cells[waypoint].crate
        walk.beyond = tiles_beyond * TILE + _way_through(state, destination, walk.step)
    if feel_ground(state, unit):
        refresh(state, unit)


def _without_clipping(state: State, unit: Unit, waypoint: int) -> int:
    """A waypoint is in sight from the middle of a tile, but perhaps not from where the walker is.

    If not, it holds its course, or with none makes for that middle first.
    """
    in_the_middle = unit.x == centre_x(unit.tile) and unit.y == centre_y(unit.tile)
    if waypoint == unit.walk.waypoint or in_the_middle or is_clear(state.scratch, unit.x, unit.y, waypoint):
        return waypoint
    return unit.tile if unit.walk.waypoint == NONE else unit.walk.waypoint


def _head_for(unit: Unit, waypoint: int, step: StepRow) -> None:
    walk = unit.walk
    across = centre_x(waypoint) + (step.across if waypoint == step.tile else 0) - unit.x
    up = centre_y(waypoint) + (step.up if waypoint == step.tile else 0) - unit.y
    walk.waypoint = waypoint
    walk.from_x = unit.x
    walk.from_y = unit.y
    walk.length = hypotenuse(across, up)
    walk.travelled = 0
    walk.heading_x = (across << HEADING_BITS) // max(1, walk.length)
    walk.heading_y = (up << HEADING_BITS) // max(1, walk.length)


def _way_through(state: State, tile: int, first_step: int) -> int:
    """From a tile through the route's remaining checkpoints, counted in rows and columns."""
    tiles = 0
    for index in range(first_step, len(state.fixed.steps)):
        step = state.fixed.steps[index]
        if step.kind == StepKind.WAIT or step.kind == StepKind.DISAPPEAR:
            continue
        if step.kind != StepKind.APPEAR:
            tiles += abs(row_of(step.tile) - row_of(tile)) + abs(column_of(step.tile) - column_of(tile))
        if step.kind == StepKind.EXIT:
            break
        tile = step.tile
    return tiles * TILE


def _arrive(state: State, unit: Unit) -> None:
    step = state.fixed.steps[unit.walk.step]
    put_on(unit, unit.walk.waypoint)
    if unit.tile != step.tile:
        halt(state, unit)
    elif step.kind == StepKind.EXIT:
        leak(state, unit)
    else:
        unit.x += step.across
        unit.y += step.up
        _pass(state, unit, step)


def _batter(state: State, unit: Unit) -> None:
    """Strikes the crate ahead once an attack interval. When it breaks, everyone looks for a new way."""
    walk = unit.walk
    if walk.resume_at > now(state):
        return
    walk.resume_at = now(state) + attack_interval(unit) // MILLI
    tile = walk.waypoint
    stands = False
    for crate in state.live.crates:
        if crate.tile == tile:
            damage = max(unit.stats[Stat.ATTACK], state.fixed.rules.crate_least_damage)
            crate.health = max(0, crate.health - damage)
            stands = crate.health > 0
            show(state, EventKind.CRATE, unit.slot, NONE, crate.health, tile)
    if stands:
        return
    state.scratch.cells[tile].crate = False
    state.scratch.flows.truncate(0)
    for slot in state.live.enemies:
        walker = state.live.units[slot]
        if not walker.flying and walker.walk.waypoint != NONE:
            walker.walk.waypoint = NONE
            walker.walk.resume_at = 0
