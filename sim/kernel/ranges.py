"""Ranges. A defender sets its bit in the cells that it covers, so one look-up tells who has an enemy."""

from sim.kernel.fixed import Reach
from sim.kernel.ground import column_of, facing_x, facing_y, row_of, seen_from, shifted
from sim.kernel.limits import NONE, TILE
from sim.kernel.live import Unit
from sim.kernel.queries import BODY_COLUMNS, BODY_ROWS, are_engaged, attack_of, is_enemy, is_within, kit_of
from sim.kernel.state import State


def toggle_coverage(state: State, unit: Unit) -> None:
    """Sets a defender's bit in the cells, or clears it. Its skill must not be running."""
    kit = kit_of(state, unit)
    _toggle(state, unit, kit.reach, False)
    _toggle(state, unit, kit.skill_reach, True)
    if not state.scratch.cells[unit.tile].walkable:
        return
    reach = state.fixed.rules.block_radius // TILE + 1
    for rows in range(-reach, reach + 1):
        for columns in range(-reach, reach + 1):
            tile = shifted(unit.tile, rows, columns)
            if tile != NONE:
                state.scratch.cells[tile].guards ^= unit.bit


def swap_range(state: State, unit: Unit) -> None:
    """From its own range to its skill's, or back."""
    kit = kit_of(state, unit)
    if kit.reach.first_strip != kit.skill_reach.first_strip:
        _toggle(state, unit, kit.reach, False)
        _toggle(state, unit, kit.skill_reach, False)


def _toggle(state: State, unit: Unit, reach: Reach, of_skill: bool) -> None:
    for index in range(reach.first_strip, reach.first_strip + reach.strips):
        strip = state.fixed.strips[index]
        for column in range(strip.first_column, strip.last_column + 1):
            tile = seen_from(unit.tile, unit.facing, strip.row, column)
            if tile == NONE:
                continue
            if of_skill:
                state.scratch.cells[tile].skill_watchers ^= unit.bit
            else:
                state.scratch.cells[tile].watchers ^= unit.bit


def watchers_of(state: State, unit: Unit, of_skill: bool) -> int:
    """The bits of the defenders that have it in range."""
    if unit.huge:
        return _watchers_of_body(state, unit, of_skill)
    return _watchers_at(state, unit.tile, of_skill)


def _watchers_at(state: State, tile: int, of_skill: bool) -> int:
    cell = state.scratch.cells[tile]
    return cell.skill_watchers if of_skill else cell.watchers


def _watchers_of_body(state: State, unit: Unit, of_skill: bool) -> int:
    watchers = 0
    for rows in range(-BODY_ROWS, BODY_ROWS + 1):
        for columns in range(-BODY_COLUMNS, BODY_COLUMNS + 1):
            tile = shifted(unit.tile, rows, columns)
            if tile != NONE:
                watchers |= _watchers_at(state, tile, of_skill)
    return watchers


def in_range(state: State, unit: Unit, other: Unit, of_skill: bool) -> bool:
    """Blocker and blocked always reach each other."""
    if are_engaged(unit, other):
        return True
    if not is_enemy(unit):
        return watchers_of(state, other, of_skill) & unit.bit != 0
    attack = kit_of(state, unit).skill_attack if of_skill else attack_of(state, unit)
    return unit.slot == other.slot or (attack.radius > 0 and is_within(unit, other, attack.radius))


def covers(state: State, unit: Unit, reach: Reach, other: Unit) -> bool:
    """Whether a range that sets no bits, laid out from `unit`, has any of `other` in it."""
    size = int(other.huge)
    for rows in range(-BODY_ROWS * size, BODY_ROWS * size + 1):
        for columns in range(-BODY_COLUMNS * size, BODY_COLUMNS * size + 1):
            if covers_tile(state, unit, reach, shifted(other.tile, rows, columns)):
                return True
    return False


def covers_tile(state: State, unit: Unit, reach: Reach, tile: int) -> bool:
    up = row_of(tile) - row_of(unit.tile)
    across = column_of(tile) - column_of(unit.tile)
    ahead = across * facing_x(unit.facing) + up * facing_y(unit.facing)
    left = up * facing_x(unit.facing) - across * facing_y(unit.facing)
    for index in range(reach.first_strip, reach.first_strip + reach.strips):
        strip = state.fixed.strips[index]
        if strip.row == left and strip.first_column <= ahead <= strip.last_column:
            return tile != NONE
    return False
