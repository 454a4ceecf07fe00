"""An attack on its way and landing: hits, dodges, splash and chains. Melee attacks land at once."""

from sim.kernel.abilities import settle
from sim.kernel.charge import charge_by
from sim.kernel.codes import Charging, DamageType, EventKind, Stat, Trigger
from sim.kernel.damage import deal, heal
from sim.kernel.events import show
from sim.kernel.limits import NEVER, NONE, SECOND, WHOLE
from sim.kernel.live import Shot, Unit
from sim.kernel.numbers import hypotenuse, portion, roll
from sim.kernel.queries import allies_of, gap_squared, is_standing, is_within, now
from sim.kernel.signals import signal
from sim.kernel.state import State
from sim.kernel.stats import stat_against
from sim.kernel.targeting import can_aim_at, is_hurt


def loose(state: State, source: Unit, target: Unit) -> None:
    """Sends the scratch `swing` off. It follows its target; with the table full, it lands at once."""
    live = state.live
    shot = state.scratch.swing
    distance = hypotenuse(target.x - source.x, target.y - source.y) if shot.ranged else 0
    flight = distance * SECOND // state.fixed.rules.shot_speed
    show(state, EventKind.ATTACK, source.slot, target.slot, flight, shot.blow.damage)
    if flight == 0 or live.shots.full:
        _land(state, shot)
        return
    shot.fired_tick = now(state)
    shot.land_at = now(state) + flight
    live.shots.add()
    live.shots[len(live.shots) - 1] = shot
    live.landing_at = min(live.landing_at, shot.land_at)
    source.held_until = max(source.held_until, shot.land_at)
    target.held_until = max(target.held_until, shot.land_at)


def land_shots(state: State) -> None:
    live = state.live
    live.landing_at = NEVER
    kept = 0
    for shot in live.shots:
        if shot.land_at <= now(state):
            _land(state, shot)
            settle(state)
        else:
            live.landing_at = min(live.landing_at, shot.land_at)
            live.shots[kept] = shot
            kept += 1
    live.shots.truncate(kept)


def _land(state: State, shot: Shot) -> None:
    """A shot whose target has gone still splashes where it was."""
    target = state.live.units[shot.target]
    power = shot.blow.power
    state.scratch.struck.truncate(0)
    _strike(state, shot, target)
    if shot.splash > 0:
        shot.blow.power = portion(power, state.fixed.rules.splash_damage)
        for slot in allies_of(state, target):
            unit = state.live.units[slot]
            if (
                slot != target.slot
                and (shot.ranged or not unit.flying)
                and is_within(target, unit, shot.splash)
            ):
                _strike(state, shot, unit)
    for _ in range(shot.chain):
        slot = _next_link(state, shot, target)
        if slot == NONE:
            break
        target = state.live.units[slot]
        power = portion(power, state.fixed.rules.chain_damage)
        shot.blow.power = power
        _strike(state, shot, target)


def _next_link(state: State, shot: Shot, last: Unit) -> int:
    """The nearest of the same side that this attack has not yet reached."""
    source = state.live.units[shot.blow.source]
    link = NONE
    nearest = state.fixed.rules.chain_radius * state.fixed.rules.chain_radius + 1
    for slot in allies_of(state, last):
        unit = state.live.units[slot]
        if not is_standing(unit) or gap_squared(last, unit) >= nearest or _was_struck(state, slot):
            continue
        if is_hurt(unit) if shot.blow.damage == DamageType.HEAL else can_aim_at(source, unit, shot.ranged):
            link = slot
            nearest = gap_squared(last, unit)
    return link


def _was_struck(state: State, slot: int) -> bool:
    for struck in state.scratch.struck:  # noqa: SIM110 - the kernel has no generators
        if struck == slot:
            return True
    return False


def _strike(state: State, shot: Shot, target: Unit) -> None:
    if not is_standing(target):
        return
    state.scratch.struck.append(target.slot)
    blow = shot.blow
    source = state.live.units[blow.source]
    total = 0
    if blow.damage == DamageType.HEAL:
        for _ in range(shot.hits):
            total += heal(state, blow.source, target, blow.power)
        signal(state, Trigger.HEAL, source, target.slot, total, blow.skilled)
        return
    if _dodges(state, shot, target):
        show(state, EventKind.DODGE, target.slot, blow.source, 0, 0)
        return
    for _ in range(shot.hits):
        total += deal(state, blow, target)
    signal(state, Trigger.HIT, source, target.slot, total, blow.skilled)
    signal(state, Trigger.HURT, target, blow.source, total, target.skill_running)
    charge_by(state, target, Charging.HURT)


def _dodges(state: State, shot: Shot, target: Unit) -> bool:
    chance = stat_against(state, target, Stat.DODGE, shot.blow.source)
    return chance > 0 and shot.blow.damage != DamageType.TRUE and roll(state.live, WHOLE) < chance
