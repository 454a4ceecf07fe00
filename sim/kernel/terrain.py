"""What the ground and the wind do to those on them. Flyers feel neither."""

from sim.kernel.codes import Mode, Stat, Status, Terrain
from sim.kernel.ground import facing_x, facing_y
from sim.kernel.limits import WHOLE
from sim.kernel.live import Unit
from sim.kernel.numbers import sign
from sim.kernel.queries import is_enemy
from sim.kernel.state import State
from sim.kernel.sums import modify

ABOVE_TERRAIN = 1 << Status.ADAPTED | 1 << Status.FLIGHT


def feel_ground(state: State, unit: Unit) -> bool:
    """Notes the terrain and wind of its tile. True if they differ from what it felt before."""
    if unit.flying:
        return False
    cell = state.scratch.cells[unit.tile]
    if is_enemy(unit):
        wind = sign(cell.wind_x * unit.walk.heading_x + cell.wind_y * unit.walk.heading_y)
    else:
        wind = cell.wind_x * facing_x(unit.facing) + cell.wind_y * facing_y(unit.facing)
    changed = unit.terrain != cell.terrain or unit.wind != wind
    unit.terrain = cell.terrain
    unit.wind = wind
    return changed


def _felt(unit: Unit) -> int:
    return Terrain.PLAIN if unit.statuses & ABOVE_TERRAIN != 0 else unit.terrain


def add_terrain_modifiers(state: State, unit: Unit) -> None:
    rules = state.fixed.rules
    scratch = state.scratch
    terrain = _felt(unit)
    if terrain == Terrain.MIRE:
        modify(scratch, Stat.MOVE_SPEED, Mode.MULTIPLY, WHOLE - rules.mire_slow)
        modify(scratch, Stat.ATTACK_SPEED, Mode.FLAT, -rules.mire_attack_speed)
    elif terrain == Terrain.WATER:
        modify(scratch, Stat.MOVE_SPEED, Mode.MULTIPLY, WHOLE - rules.water_slow)
        modify(scratch, Stat.ATTACK_SPEED, Mode.FLAT, -rules.water_attack_speed)
    elif terrain == Terrain.INFECTION:
        modify(scratch, Stat.ATTACK, Mode.PERCENT, rules.infection_attack)
        modify(scratch, Stat.ATTACK_SPEED, Mode.FLAT, rules.infection_attack_speed)
    if unit.wind != 0 and is_enemy(unit):
        modify(scratch, Stat.MOVE_SPEED, Mode.MULTIPLY, WHOLE + unit.wind * rules.wind_speed)
    elif unit.wind != 0:
        modify(scratch, Stat.ATTACK, Mode.PERCENT, unit.wind * rules.wind_attack)


def terrain_damage(state: State, unit: Unit) -> int:
    """A second's worth."""
    if _felt(unit) == Terrain.WATER:
        return state.fixed.rules.water_damage
    return state.fixed.rules.infection_damage if _felt(unit) == Terrain.INFECTION else 0


def is_in_smog(unit: Unit) -> bool:
    """A defender there can be aimed at only by what it blocks."""
    return unit.terrain == Terrain.SMOG and not is_enemy(unit)
