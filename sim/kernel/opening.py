"""From the fixed part to the state at tick 0."""

from sim.kernel.abilities import settle
from sim.kernel.arrivals import expect_enemy, schedule_spawn
from sim.kernel.casualties import withdraw
from sim.kernel.charge import set_charge
from sim.kernel.codes import Role, SkillKind, Stat, Trigger
from sim.kernel.fixed import PlacementRow
from sim.kernel.ground import column_of, lay_out, row_of
from sim.kernel.limits import MAX_UNITS, MILLI, NEVER, NONE, SKILL_POINT, TILES
from sim.kernel.live import Unit
from sim.kernel.numbers import clamp, roll
from sim.kernel.queries import is_standing, kit_of
from sim.kernel.signals import poll_soon, tell
from sim.kernel.skills import start_skill
from sim.kernel.state import State
from sim.kernel.targeting import choose, offer
from sim.kernel.timers import review
from sim.kernel.units import create_unit, deploy, put_on


def open_field(state: State) -> None:
    live = state.live
    live.free_buff = NONE
    live.landing_at = live.timer_at = NEVER
    # Neighbouring seeds must not begin alike, and xorshift never leaves zero.
    live.random = max(1, (state.fixed.seed & 0xFFFFFFFF) * 0x2C1B3C6D + 0x9E3779B9 & 0xFFFFFFFF)
    roll(live, 1)
    lay_out(state)
    for index in range(len(state.fixed.players)):
        _seat(state, index)
    for placement in state.fixed.placements:
        _place(state, placement)
    for spawn in state.fixed.spawns:
        expect_enemy(state, spawn.kit, spawn.source)
    schedule_spawn(state)
    _deploy_all(state)
    _review_all(state)
    for index in range(len(state.fixed.placements)):
        if state.fixed.placements[index].carried:
            _carry_over(state, live.units[len(state.fixed.players) + index], state.fixed.placements[index])
    settle(state)
    _review_all(state)


def _seat(state: State, index: int) -> None:
    player = state.fixed.players[index]
    live = state.live
    live.units[create_unit(state, Role.PLAYER, player.kit)].player = index
    live.points[index] = state.fixed.rules.points_start
    live.report.counters.by.append(0)
    result = live.report.players.add()
    for _ in range(player.bonds):
        result.layer_gains.append(0)


def _place(state: State, placement: PlacementRow) -> None:
    live = state.live
    unit = live.units[create_unit(state, Role.PLACED, placement.kit)]
    results = live.report.players[placement.player].units
    unit.player = placement.player
    unit.place = len(results)
    unit.facing = placement.facing
    if placement.owner != NONE:
        unit.owner = len(state.fixed.players) + placement.owner
    results.add()
    put_on(unit, placement.tile)
    state.scratch.cells[placement.tile].occupied = True
    if unit.place == 0:
        # A player's own abilities measure and summon from here.
        put_on(live.units[placement.player], placement.tile)
    is_summon = int(placement.is_summon)
    offer(state.scratch, unit, is_summon * TILES - row_of(unit.tile), column_of(unit.tile))


def _deploy_all(state: State) -> None:
    """Operators before summons, top row first, left to right. All stand before any ability runs."""
    order = state.scratch.aimed
    choose(state.scratch, MAX_UNITS, order)
    for player in range(len(state.fixed.players)):
        deploy(state, state.live.units[player])
    for slot in order:
        deploy(state, state.live.units[slot])
    for unit in state.live.units:
        tell(state, Trigger.BATTLE_START, unit, NONE)
    settle(state)


def _review_all(state: State) -> None:
    for slot in state.live.defenders:
        review(state, state.live.units[slot])


def _carry_over(state: State, unit: Unit, placement: PlacementRow) -> None:
    if not is_standing(unit):
        return
    if placement.health <= 0:
        withdraw(state, unit)
        return
    maximum = unit.stats[Stat.HEALTH]
    unit.health = clamp(maximum * placement.health // MILLI, 1, maximum)
    set_charge(state, unit, placement.charge * SKILL_POINT // MILLI)
    poll_soon(state, unit)
    if placement.skill_running and SkillKind.TIMED <= kit_of(state, unit).skill.kind < SkillKind.INSTANT:
        start_skill(state, unit)
