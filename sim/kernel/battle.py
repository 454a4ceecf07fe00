"""The kernel's entry points, and the order of a tick."""

from sim.kernel.abilities import settle
from sim.kernel.actions import land_shots, may_attack, may_cast, try_attack, try_cast
from sim.kernel.arrivals import is_spawn_due, spawn_next
from sim.kernel.blocking import seek_blocker
from sim.kernel.casualties import book_leak, sweep
from sim.kernel.charge import charge_of
from sim.kernel.codes import Ending, FieldKind, Presence, Role, Stat, Status
from sim.kernel.forces import flee
from sim.kernel.limits import (
    BOSS_CHECKPOINT_TICKS,
    CHECKPOINT_TICKS,
    LONGEST_BATTLE,
    MILLI,
    NONE,
    SECOND,
    SKILL_POINT,
)
from sim.kernel.movement import advance
from sim.kernel.opening import open_field
from sim.kernel.queries import has_status, is_standing, kit_of, now
from sim.kernel.ranges import watchers_of
from sim.kernel.state import State
from sim.kernel.timers import pulse, review, run_timers

# Bits of what `step` returns.
AT_CHECKPOINT = 1
STOPPED = 2  # it has ended, or has reached the tick asked for


def begin(state: State) -> int:
    """The state must be blank but for its fixed part."""
    open_field(state)
    _complete_report(state)
    return 0


def step(state: State, until: int) -> int:
    """Runs to the next checkpoint, the end, or tick `until`. Where it pauses changes nothing."""
    report = state.live.report
    if report.ending != Ending.RUNNING or report.tick >= until:
        return STOPPED
    period = BOSS_CHECKPOINT_TICKS if state.fixed.kind == FieldKind.BOSS else CHECKPOINT_TICKS
    checkpoint = (report.tick // period + 1) * period
    time_limit = state.fixed.time_limit if 0 < state.fixed.time_limit < LONGEST_BATTLE else LONGEST_BATTLE
    while report.tick < min(checkpoint, until) and report.ending == Ending.RUNNING:
        _tick(state)
        report.tick += 1
        if state.live.unsettled == 0:
            report.ending = Ending.CLEARED
        elif report.tick >= time_limit:
            _run_out_of_time(state)
    _complete_report(state)
    if report.ending != Ending.RUNNING:
        return AT_CHECKPOINT | STOPPED
    return (AT_CHECKPOINT if report.tick == checkpoint else 0) | (STOPPED if report.tick == until else 0)


def cut(state: State) -> int:
    """Ends a running battle where it stands."""
    if state.live.report.ending == Ending.RUNNING:
        state.live.report.ending = Ending.CUT
    return 0


def _tick(state: State) -> None:
    live = state.live
    tick = now(state)
    while is_spawn_due(state) and spawn_next(state):
        settle(state)
    if tick % SECOND == 0 and tick > 0:
        pulse(state)
    live.active_ticks += int(len(live.enemies) > 0)
    _move_enemies(state)
    if live.landing_at <= tick:
        land_shots(state)
    if live.timer_at <= tick:
        run_timers(state)
    for slot in live.defenders:
        unit = live.units[slot]
        if unit.review_at <= tick:
            review(state, unit)
        if unit.cast_at <= tick and may_cast(unit, state.scratch.skill_sighted):
            try_cast(state, unit)
        if unit.attack_at <= tick and may_attack(unit, state.scratch.sighted):
            try_attack(state, unit)
    if state.scratch.departed:
        sweep(state)


def _move_enemies(state: State) -> None:
    live = state.live
    tick = now(state)
    sighted = 0
    skill_sighted = 0
    for slot in live.enemies:
        unit = live.units[slot]
        if unit.review_at <= tick:
            review(state, unit)
        if unit.blocker == NONE:
            if has_status(unit, Status.FEAR) and is_standing(unit):
                flee(state, unit)
            elif unit.pace > 0 and (is_standing(unit) or unit.presence == Presence.HIDDEN):
                advance(state, unit)
            if state.scratch.cells[unit.tile].guards & live.with_room != 0:
                seek_blocker(state, unit)
                settle(state)
        if unit.cast_at <= tick and may_cast(unit, 0):
            try_cast(state, unit)
        if unit.attack_at <= tick and may_attack(unit, 0):
            try_attack(state, unit)
        if is_standing(unit):
            cell = state.scratch.cells[unit.tile]
            sighted |= watchers_of(state, unit, False) if unit.huge else cell.watchers
            skill_sighted |= watchers_of(state, unit, True) if unit.huge else cell.skill_watchers
    state.scratch.sighted = sighted
    state.scratch.skill_sighted = skill_sighted


def _run_out_of_time(state: State) -> None:
    """Every living enemy has leaked. A unite field also bills those that never came."""
    state.live.report.ending = Ending.TIME_LIMIT
    for slot in state.live.enemies:
        unit = state.live.units[slot]
        if kit_of(state, unit).counted:
            book_leak(state, unit.place, unit.kit, unit.offspring)
    if state.fixed.kind == FieldKind.UNITE:
        for index in range(state.live.spawned, len(state.fixed.spawns)):
            spawn = state.fixed.spawns[index]
            if state.fixed.kits[spawn.kit].counted:
                book_leak(state, index + spawn.skip, spawn.kit, False)


def _complete_report(state: State) -> None:
    """Fills in what is not kept up to date tick by tick."""
    report = state.live.report
    report.perfect = report.counters.leaks == 0
    for slot in state.live.defenders:
        unit = state.live.units[slot]
        if unit.role == Role.PLACED:
            result = report.players[unit.player].units[unit.place]
            maximum = unit.stats[Stat.HEALTH]
            result.health = (unit.health * MILLI + maximum - 1) // maximum
            result.charge = charge_of(state, unit) * MILLI // SKILL_POINT if unit.health > 0 else 0
            result.skill_running = unit.skill_running
