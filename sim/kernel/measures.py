"""The numbers that abilities can ask about a unit, in thousandths."""

from sim.kernel.charge import cast_cost, charge_of
from sim.kernel.codes import BuffKind, Footing, Measure, Rank, SkillKind, Stat
from sim.kernel.fixed import ReadingRow
from sim.kernel.ground import column_of, facing_x, facing_y, row_of, seen_from, shifted
from sim.kernel.limits import MILLI, NEVER, NONE, SECOND, TILE, WHOLE
from sim.kernel.live import Unit
from sim.kernel.numbers import has_bit, hypotenuse, roll
from sim.kernel.queries import (
    HINDERING,
    allies_of,
    are_engaged,
    attack_of,
    buff_total,
    family_of,
    foes_of,
    health_share,
    is_concealed,
    is_enemy,
    is_helpless,
    is_standing,
    kit_of,
    layers_of,
    now,
)
from sim.kernel.ranges import covers, in_range
from sim.kernel.state import Signal, State


def measure_of(state: State, holder: Unit, reading: ReadingRow, cause: Signal, unit: Unit) -> int:
    measure = reading.measure
    if measure >= Measure.HEALTH:
        return _of_itself(state, reading, unit)
    if measure >= Measure.SKILL_RUNNING:
        return _of_skill(
            state, reading, unit, cause.skilled if unit.slot == holder.slot else unit.skill_running
        )
    if measure >= Measure.NEIGHBOURS:
        return _of_surroundings(state, reading, unit) * MILLI
    if measure >= Measure.IS_SELF:
        return _of_pair(state, holder, reading, cause, unit)
    if measure == Measure.ROLL:
        return roll(state.live, WHOLE)
    return (cause.amount if measure == Measure.AMOUNT else int(cause.detail == reading.code)) * MILLI


def _of_itself(state: State, reading: ReadingRow, unit: Unit) -> int:
    measure = reading.measure
    if measure == Measure.HEALTH:
        return health_share(state, unit)
    if measure == Measure.STAT:
        if reading.code == Stat.INTERVAL:
            return unit.stats[Stat.INTERVAL] // SECOND
        return unit.stats[reading.code] * (MILLI if reading.code < Stat.MOVE_SPEED else 1)
    if measure == Measure.ANY_MARK:
        return buff_total(state, unit, BuffKind.MARK, reading.code, NONE)
    if measure == Measure.SECONDS:
        return (now(state) - unit.deployed_tick) * MILLI // SECOND
    if measure == Measure.GAUGE:
        fullest = 0
        for gauge in unit.gauges:
            fullest = max(fullest, gauge)
        return fullest * WHOLE // max(1, state.fixed.rules.gauge_size)
    return _whole_of_itself(state, reading, unit) * MILLI


def _whole_of_itself(state: State, reading: ReadingRow, unit: Unit) -> int:
    measure = reading.measure
    if measure == Measure.STATUS:
        return int(has_bit(unit.statuses, reading.code))
    if measure == Measure.TAG:
        return int(kit_of(state, unit).tags & reading.code != 0)
    if measure == Measure.HEALTH_POINTS:
        return unit.health
    if measure == Measure.SHIELD:
        return buff_total(state, unit, BuffKind.SHIELD, NONE, NONE)
    if measure == Measure.AFFLICTED:
        return int(unit.statuses & HINDERING != 0)
    if measure == Measure.HELPLESS:
        return int(is_helpless(unit))
    if measure == Measure.TERRAIN:
        return int(not unit.flying and unit.terrain == reading.code)
    if measure == Measure.BURST:
        return int(unit.gauge_rest_at[reading.code] > now(state))
    if measure == Measure.FLYING:
        return int(unit.flying)
    if measure == Measure.ELITE:
        return int(kit_of(state, unit).rank != Rank.NORMAL)
    return int(attack_of(state, unit).ranged) if measure == Measure.RANGED else unit.phase


def _of_skill(state: State, reading: ReadingRow, unit: Unit, running: bool) -> int:
    measure = reading.measure
    skill = kit_of(state, unit).skill
    if measure == Measure.SKILL_RUNNING:
        return int(running) * MILLI
    if measure == Measure.SKILL_SECONDS:
        if unit.skill_end_at == NEVER or skill.kind == SkillKind.INSTANT:
            return 0
        return (skill.seconds - unit.skill_end_at + now(state)) * MILLI // SECOND
    if measure == Measure.CHARGES:
        return charge_of(state, unit) * MILLI // max(1, cast_cost(unit))
    if measure == Measure.CHARGING:
        return int(skill.kind >= SkillKind.TIMED and skill.charging == reading.code) * MILLI
    return unit.ammunition * MILLI if unit.skill_running else 0


def _of_pair(state: State, holder: Unit, reading: ReadingRow, cause: Signal, unit: Unit) -> int:
    measure = reading.measure
    across = unit.x - holder.x
    up = unit.y - holder.y
    if measure == Measure.MARK:
        return buff_total(state, unit, BuffKind.MARK, reading.code, family_of(state, holder))
    if measure == Measure.DISTANCE:
        return hypotenuse(across, up) * MILLI // TILE
    if measure == Measure.AHEAD:
        return (across * facing_x(holder.facing) + up * facing_y(holder.facing)) * MILLI // TILE
    if measure == Measure.ASIDE:
        return abs(up * facing_x(holder.facing) - across * facing_y(holder.facing)) * MILLI // TILE
    if measure == Measure.HEALTH_LEAD:
        return health_share(state, unit) - health_share(state, holder)
    return int(_is_so(state, holder, measure, cause, unit)) * MILLI


def _is_so(state: State, holder: Unit, measure: Measure, cause: Signal, unit: Unit) -> bool:
    if measure == Measure.IS_SELF:
        return unit.slot == holder.slot
    if measure == Measure.IS_OTHER:
        return unit.slot == cause.other
    if measure == Measure.IS_OWN:
        return unit.owner == holder.slot
    if measure == Measure.IS_FOE:
        return is_enemy(unit) != is_enemy(holder)
    if measure == Measure.ENGAGED:
        return are_engaged(holder, unit)
    if measure == Measure.IN_RANGE:
        return in_range(state, holder, unit, False)
    return covers(state, holder, kit_of(state, holder).reach, unit)


def _of_surroundings(state: State, reading: ReadingRow, unit: Unit) -> int:
    measure = reading.measure
    if measure == Measure.BLOCKING:
        return unit.holding + int(unit.blocker != NONE)
    if measure == Measure.LAYERS:
        return layers_of(state, unit.player, reading.code)
    if measure == Measure.NEIGHBOURS:
        return _neighbours(state, unit)
    if measure == Measure.FOES_IN_RANGE:
        return _foes_in_range(state, unit)
    if measure == Measure.POINTS:
        return state.live.points[unit.player] // MILLI
    if measure == Measure.ON_GROUND:
        return 0 if unit.flying else _lowness(state, unit.tile)
    if measure == Measure.LOW_IN_RANGE:
        return _low_in_range(state, unit)
    count = 0
    for way in range(-1, 2, 2):
        count += _lowness(state, shifted(unit.tile, way, 0)) + _lowness(state, shifted(unit.tile, 0, way))
    return count


def _lowness(state: State, tile: int) -> int:
    return int(
        tile != NONE
        and (state.scratch.cells[tile].walkable or state.scratch.cells[tile].footing == Footing.LOW)
    )


def _low_in_range(state: State, unit: Unit) -> int:
    reach = kit_of(state, unit).reach
    count = 0
    for index in range(reach.first_strip, reach.first_strip + reach.strips):
        strip = state.fixed.strips[index]
        for column in range(strip.first_column, strip.last_column + 1):
            count += _lowness(state, seen_from(unit.tile, unit.facing, strip.row, column))
    return count


def _neighbours(state: State, unit: Unit) -> int:
    count = 0
    for slot in allies_of(state, unit):
        ally = state.live.units[slot]
        rows = abs(row_of(ally.tile) - row_of(unit.tile))
        columns = abs(column_of(ally.tile) - column_of(unit.tile))
        count += int(is_standing(ally) and rows + columns == 1)
    return count


def _foes_in_range(state: State, unit: Unit) -> int:
    count = 0
    for slot in foes_of(state, unit):
        foe = state.live.units[slot]
        count += int(is_standing(foe) and not is_concealed(foe) and in_range(state, unit, foe, False))
    return count
