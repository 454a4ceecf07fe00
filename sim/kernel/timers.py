"""What falls due: a unit's own timers, those that abilities set, and the pulse of each game second."""

from sim.kernel.abilities import poll_passives, run_intervals, settle
from sim.kernel.arrivals import dismiss
from sim.kernel.blocking import check_blocks
from sim.kernel.codes import DamageType, Presence, Stat, Status, Trigger
from sim.kernel.damage import deal_plain, restore
from sim.kernel.limits import MILLI, NEVER, NONE
from sim.kernel.live import Slots, Unit
from sim.kernel.queries import has_status, is_standing, now
from sim.kernel.signals import signal_about
from sim.kernel.skills import end_skill
from sim.kernel.state import State
from sim.kernel.statuses import expire_buffs, strongest_poison
from sim.kernel.terrain import terrain_damage
from sim.kernel.units import deploy, set_change


def review(state: State, unit: Unit) -> None:
    tick = now(state)
    if unit.presence == Presence.REVIVING and unit.revive_at <= tick:
        unit.presence = Presence.STANDING
        check_blocks(state, unit)
    if unit.change_at <= tick:
        _come_or_go(state, unit)
    if unit.interval_at <= tick:
        run_intervals(state, unit)
        settle(state)
    if unit.skill_end_at <= tick:
        end_skill(state, unit)
    if unit.expiry_at <= tick:
        expire_buffs(state, unit)
    if unit.poll_at <= tick:
        poll_passives(state, unit)
    settle(state)
    revive_at = unit.revive_at if unit.presence == Presence.REVIVING else NEVER
    unit.review_at = min(
        revive_at, unit.change_at, unit.interval_at, unit.skill_end_at, unit.expiry_at, unit.poll_at
    )


def _come_or_go(state: State, unit: Unit) -> None:
    if unit.presence != Presence.DOWN:
        dismiss(state, unit)
        return
    cost = unit.stats[Stat.COST] * MILLI
    if state.live.points[unit.player] < cost:
        set_change(state, unit, 1)
        return
    state.live.points[unit.player] -= cost
    deploy(state, unit)
    settle(state)


def run_timers(state: State) -> None:
    """Those that their abilities set meanwhile wait for the next tick."""
    live = state.live
    for index in range(len(live.timers)):
        timer = live.timers[index]
        if timer.due_at <= now(state) and timer.left > 0:
            timer.left -= 1
            timer.due_at = now(state) + timer.period
            state.scratch.place_x = timer.x
            state.scratch.place_y = timer.y
            holder = live.units[timer.holder]
            signal_about(state, Trigger.TIMER, holder, timer.other, timer.amount, timer.name, timer.skilled)
            settle(state)
    live.timer_at = NEVER
    kept = 0
    for timer in live.timers:
        if timer.left > 0:
            live.timer_at = min(live.timer_at, timer.due_at)
            live.timers[kept] = timer
            kept += 1
    live.timers.truncate(kept)


def pulse(state: State) -> None:
    """Deployment points, regeneration, poison and terrain."""
    rules = state.fixed.rules
    for player in range(len(state.fixed.players)):
        state.live.points[player] = min(state.live.points[player] + rules.points_per_second, rules.points_cap)
    _pulse_side(state, state.live.enemies)
    _pulse_side(state, state.live.defenders)
    settle(state)


def _pulse_side(state: State, side: Slots) -> None:
    for slot in side:
        unit = state.live.units[slot]
        if not is_standing(unit):
            continue
        regeneration = unit.stats[Stat.REGENERATION]
        if regeneration > 0:
            restore(state, slot, unit, regeneration)
        drain = terrain_damage(state, unit) + max(0, -regeneration)
        if drain > 0:
            deal_plain(state, NONE, unit, DamageType.TRUE, drain, False)
        index = strongest_poison(state, unit) if has_status(unit, Status.POISON) else NONE
        if index != NONE:
            poison = state.live.buffs[index]
            deal_plain(state, poison.credit, unit, poison.damage, poison.amount, True)
