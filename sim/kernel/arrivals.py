"""Units that come during a battle: the wave, offspring and battle summons."""

from sim.kernel.casualties import withdraw
from sim.kernel.codes import Footing, Role, Target
from sim.kernel.fixed import AbilityRow
from sim.kernel.ground import shifted
from sim.kernel.limits import NEVER, NONE, TILES
from sim.kernel.live import Unit
from sim.kernel.movement import halt
from sim.kernel.numbers import roll
from sim.kernel.queries import is_boss, is_enemy, is_on_map, kit_of, now
from sim.kernel.ranges import covers_tile
from sim.kernel.state import Cell, State
from sim.kernel.units import create_unit, deploy, put_on, set_change


def spawn_next(state: State) -> bool:
    """False if there is no room: the spawn, and all after it, then wait for some."""
    live = state.live
    spawn = state.fixed.spawns[live.spawned]
    slot = create_unit(state, Role.ENEMY, spawn.kit)
    if slot == NONE:
        return False
    unit = live.units[slot]
    route = state.fixed.routes[spawn.route]
    unit.place = live.spawned + spawn.skip
    unit.source = spawn.source
    unit.coins = spawn.coins
    unit.walk.step = route.first_step
    unit.walk.diagonal = route.diagonal
    put_on(unit, route.start)
    if route.scatter > 0:
        unit.x += roll(live, 2 * route.scatter + 1) - route.scatter
        unit.y += roll(live, 2 * route.scatter + 1) - route.scatter
    deploy(state, unit)
    halt(state, unit)
    live.spawned += 1
    schedule_spawn(state)
    return True


def schedule_spawn(state: State) -> None:
    live = state.live
    if live.spawned < len(state.fixed.spawns):
        live.spawn_at += state.fixed.spawns[live.spawned].delay
    else:
        live.spawn_at = NEVER


def expect_enemy(state: State, kit: int, source: int) -> None:
    if state.fixed.kits[kit].counted:
        state.live.report.counters.total += 1
        state.live.report.counters.left[source] += 1
        state.live.unsettled += 1


def summon(state: State, holder: Unit, place: Unit, ability: AbilityRow, ticks: int) -> None:
    """One unit of the holder's side, at or near `place`. Without room, nothing comes."""
    slot = _breed(state, holder, place, ability) if is_enemy(holder) else _call(state, holder, place, ability)
    if slot != NONE and ticks > 0:
        set_change(state, state.live.units[slot], ticks)


def _breed(state: State, parent: Unit, place: Unit, ability: AbilityRow) -> int:
    """Offspring carry on along their parent's route, and are billed as it is."""
    kit = ability.kit
    is_placed = ability.reach.strips > 0 and ability.target == Target.SELF
    tile = _tile_without(state, parent, ability) if is_placed else place.tile
    slot = NONE if tile == NONE else create_unit(state, Role.ENEMY, kit)
    if slot == NONE:
        return NONE
    unit = state.live.units[slot]
    origin = place if unit.flying or state.scratch.cells[place.tile].walkable else parent
    unit.x = origin.x
    unit.y = origin.y
    unit.tile = origin.tile
    if is_placed:
        put_on(unit, tile)
    unit.owner = parent.slot
    unit.offspring = True
    unit.place = parent.place
    unit.source = parent.source
    unit.walk.step = parent.walk.step
    unit.walk.diagonal = parent.walk.diagonal
    if is_boss(state, unit):
        unit.walk.resume_at = parent.walk.resume_at
    expect_enemy(state, kit, unit.source)
    deploy(state, unit)
    halt(state, unit)
    return slot


def _tile_without(state: State, parent: Unit, ability: AbilityRow) -> int:
    """The first tile of the ability's range, but the parent's own, that suits its kit and has none of it."""
    flies = state.fixed.kits[ability.kit].flying
    for tile in range(TILES):
        suits = tile != parent.tile and (flies or state.scratch.cells[tile].walkable)
        if suits and covers_tile(state, parent, ability.reach, tile) and not _has(state, tile, ability.kit):
            return tile
    return NONE


def _has(state: State, tile: int, kit: int) -> bool:
    for slot in state.live.enemies:
        unit = state.live.units[slot]
        if unit.kit == kit and unit.tile == tile and is_on_map(unit):
            return True
    return False


def _call(state: State, holder: Unit, place: Unit, ability: AbilityRow) -> int:
    tile = free_tile(state, holder, ability, place.tile, ability.kit)
    slot = NONE if tile == NONE else create_unit(state, Role.SUMMON, ability.kit)
    if slot == NONE:
        return NONE
    unit = state.live.units[slot]
    unit.owner = holder.slot
    unit.credit = holder.credit
    unit.player = holder.player
    unit.facing = holder.facing
    state.scratch.cells[tile].occupied = True
    put_on(unit, tile)
    deploy(state, unit)
    return slot


def free_tile(state: State, holder: Unit, ability: AbilityRow, around: int, kit: int) -> int:
    """The nearest that suits. Among equals: on the road for melee and off it for ranged, then top left."""
    ranged = state.fixed.kits[kit].attack.ranged
    reach = state.fixed.rules.summon_reach
    best = NONE
    best_rank = NEVER
    for down in range(-reach, reach + 1):
        for right in range(-reach, reach + 1):
            tile = shifted(around, -down, right)
            if tile == NONE or not _suits(state.scratch.cells[tile], ranged):
                continue
            if ability.reach.strips > 0 and not covers_tile(state, holder, ability.reach, tile):
                continue
            rank = 2 * (down * down + right * right) + int(state.scratch.cells[tile].walkable == ranged)
            if rank < best_rank:
                best = tile
                best_rank = rank
    return best


def _suits(cell: Cell, ranged: bool) -> bool:
    if cell.occupied or cell.crate:
        return False
    return cell.footing == Footing.LOW or (ranged and cell.footing == Footing.HIGH)


def dismiss(state: State, unit: Unit) -> None:
    """Takes it off the map. For an enemy that is neither a kill nor a leak."""
    if is_enemy(unit) and kit_of(state, unit).counted:
        state.live.report.counters.left[unit.source] -= 1
        state.live.unsettled -= 1
    withdraw(state, unit)


def is_spawn_due(state: State) -> bool:
    return state.live.spawn_at <= now(state)
