"""The ways off the map: falling, leaking and leaving, and what each adds to the report."""

from sim.kernel.blocking import check_blocks
from sim.kernel.buffs import drop_buffs
from sim.kernel.codes import EventKind, FieldKind, Presence, Role, Stat, Trigger
from sim.kernel.events import show
from sim.kernel.limits import MILLI, NEVER, NONE, SECOND
from sim.kernel.live import Slots, Unit
from sim.kernel.numbers import portion
from sim.kernel.queries import allies_of, foes_of, is_enemy, kit_of, now
from sim.kernel.ranges import toggle_coverage
from sim.kernel.signals import announce, poll_soon, signal, tell
from sim.kernel.skills import switch_skill
from sim.kernel.state import State
from sim.kernel.units import go_home, set_change, stop_timers


def fall(state: State, unit: Unit) -> None:
    """Its stats, statuses and marks stay as they were, for the abilities that its death sets off."""
    show(state, EventKind.FALL, unit.slot, unit.attacker, 0, unit.role)
    tell(state, Trigger.DEATH, unit, unit.attacker)
    player = 0
    if unit.attacker != NONE and is_enemy(state.live.units[unit.attacker]) != is_enemy(unit):
        killer = state.live.units[unit.attacker]
        player = killer.player
        skilled = unit.felled_by_skill or killer.skill_running
        signal(state, Trigger.KILL, killer, unit.slot, unit.last_blow, skilled)
    announce(state, Trigger.ALLY_DEATH, allies_of(state, unit), unit)
    announce(state, Trigger.FOE_DEATH, foes_of(state, unit), unit)
    if is_enemy(unit) and kit_of(state, unit).counted:
        report = state.live.report
        report.counters.killed += 1
        report.counters.left[unit.source] -= 1
        report.players[player].kills += 1
        report.players[player].coins += unit.coins
        state.live.unsettled -= 1
    withdraw(state, unit)


def revive(state: State, unit: Unit, share: int, ticks: int) -> None:
    """It keeps its buffs. Until it is back, it can neither act nor be touched."""
    unit.health = max(1, min(portion(unit.stats[Stat.HEALTH], share), unit.stats[Stat.HEALTH]))
    unit.presence = Presence.REVIVING if ticks > 0 else Presence.STANDING
    unit.revive_at = now(state) + ticks
    unit.review_at = min(unit.review_at, unit.revive_at)
    check_blocks(state, unit)
    poll_soon(state, unit)
    show(state, EventKind.REVIVE, unit.slot, NONE, ticks, 0)


def leak(state: State, unit: Unit) -> None:
    if kit_of(state, unit).counted:
        show(state, EventKind.LEAK, unit.slot, NONE, kit_of(state, unit).life_cost, unit.source)
        book_leak(state, unit.place, unit.kit, unit.offspring)
    withdraw(state, unit)


def book_leak(state: State, spawn: int, kit: int, offspring: bool) -> None:
    """Past the list's capacity, a leak is still counted."""
    report = state.live.report
    report.counters.leaks += 1
    state.live.unsettled -= 1
    if state.fixed.kind == FieldKind.BOSS:
        report.counters.life_lost += state.fixed.kits[kit].life_cost
    if not report.leaked.full:
        entry = report.leaked.add()
        entry.spawn = spawn
        entry.kit = kit
        entry.offspring = offspring


def comeback_ticks(unit: Unit) -> int:
    return max(1, unit.stats[Stat.REDEPLOY] * SECOND // MILLI)


def withdraw(state: State, unit: Unit) -> None:
    """A placed unit keeps its tile and waits to return. Any other is gone."""
    if unit.skill_running:
        switch_skill(state, unit, False)
    unit.presence = Presence.DOWN if unit.role == Role.PLACED else Presence.GONE
    unit.health = 0
    check_blocks(state, unit)
    drop_buffs(state, unit, NEVER, True)
    stop_timers(unit)
    if unit.bit != 0:
        toggle_coverage(state, unit)
    if unit.role == Role.PLACED:
        go_home(state, unit)
        set_change(state, unit, comeback_ticks(unit))
        return
    if unit.role == Role.SUMMON:
        state.scratch.cells[unit.tile].occupied = False
        state.live.bits_taken &= ~unit.bit
    unit.held_until = max(unit.held_until, now(state))
    state.scratch.departed = True


def sweep(state: State) -> None:
    """Takes those who have gone off the lists, which must not change while a tick walks them."""
    _sweep_side(state, state.live.enemies)
    _sweep_side(state, state.live.defenders)
    state.scratch.departed = False


def _sweep_side(state: State, side: Slots) -> None:
    kept = 0
    for slot in side:
        if state.live.units[slot].presence != Presence.GONE:
            side[kept] = slot
            kept += 1
        else:
            drop_buffs(state, state.live.units[slot], NEVER, False)
    side.truncate(kept)
