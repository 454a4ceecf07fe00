"""An attack on its way and landing: hits, dodges, splash and chains. Melee attacks land at once."""

from sim.kernel.charge import charge_by
from sim.kernel.codes import Charging, DamageType, EventKind, Stat, Status, Trigger
from sim.kernel.damage import deal, heal, wind_up
from sim.kernel.events import show
from sim.kernel.fixed import AttackRow
from sim.kernel.limits import MAX_REPEATS, MILLI, NONE, SECOND, TILE, WHOLE
from sim.kernel.live import Shot, Unit
from sim.kernel.numbers import clamp, hypotenuse, portion, roll
from sim.kernel.queries import allies_of, gap_squared, has_status, is_standing, is_within, now
from sim.kernel.signals import signal, signal_about
from sim.kernel.state import State
from sim.kernel.stats import stat_against
from sim.kernel.targeting import can_aim_at, is_hurt


def swing(state: State, unit: Unit, attack: AttackRow, target: Unit) -> None:
    """One attack on one target."""
    shot = state.scratch.swing
    shot.target = target.slot
    shot.ranged = attack.ranged
    shot.hits = clamp(unit.stats[Stat.HITS], 1, MAX_REPEATS)
    shot.splash = unit.stats[Stat.SPLASH] * TILE // MILLI
    shot.splash_damage = unit.stats[Stat.SPLASH_DAMAGE]
    shot.chain = min(unit.stats[Stat.CHAIN], MAX_REPEATS)
    shot.chain_damage = unit.stats[Stat.CHAIN_DAMAGE]
    scale = stat_against(state, unit, Stat.ATTACK_SCALE, target.slot)
    power = portion(stat_against(state, unit, Stat.ATTACK, target.slot), scale)
    wind_up(state, shot.blow, unit, target, attack.damage, power)
    _loose(state, unit, target)


def _loose(state: State, source: Unit, target: Unit) -> None:
    """Sends the scratch `swing` off. It follows its target; with the table full, it lands at once."""
    live = state.live
    shot = state.scratch.swing
    distance = hypotenuse(target.x - source.x, target.y - source.y) if shot.ranged else 0
    flight = distance * SECOND // state.fixed.rules.shot_speed
    show(state, EventKind.ATTACK, source.slot, target.slot, flight, shot.blow.damage)
    if flight == 0 or live.shots.full:
        land(state, shot)
        return
    shot.fired_tick = now(state)
    shot.land_at = now(state) + flight
    live.shots.add()
    live.shots[len(live.shots) - 1] = shot
    live.landing_at = min(live.landing_at, shot.land_at)
    source.held_until = max(source.held_until, shot.land_at)
    target.held_until = max(target.held_until, shot.land_at)


def land(state: State, shot: Shot) -> None:
    """A shot whose target has gone still splashes where it was."""
    target = state.live.units[shot.target]
    power = shot.blow.power
    state.scratch.struck.truncate(0)
    _strike(state, shot, target)
    if shot.splash > 0:
        shot.blow.power = portion(power, shot.splash_damage)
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
        power = portion(power, shot.chain_damage)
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
            total += heal(state, blow.source, target, portion(blow.power, blow.dealt))
        signal(state, Trigger.HEAL, source, target.slot, total, blow.skilled)
        return
    if _dodges(state, shot, target):
        show(state, EventKind.DODGE, target.slot, blow.source, 0, 0)
        signal_about(state, Trigger.DODGE, target, blow.source, 0, blow.damage, target.skill_running)
        return
    for _ in range(shot.hits):
        total += deal(state, blow, target)
    signal_about(state, Trigger.HIT, source, target.slot, total, blow.damage, blow.skilled)
    signal_about(state, Trigger.HURT, target, blow.source, total, blow.damage, target.skill_running)
    charge_by(state, target, Charging.HURT)


def _dodges(state: State, shot: Shot, target: Unit) -> bool:
    """The chances of dodging any attack, of dodging its type, and of a miss are independent."""
    blow = shot.blow
    source = state.live.units[blow.source]
    if blow.damage > DamageType.ARTS or has_status(source, Status.UNERRING):
        return False
    of_type = Stat.PHYSICAL_DODGE if blow.damage == DamageType.PHYSICAL else Stat.ARTS_DODGE
    return (
        _happens(state, stat_against(state, target, Stat.DODGE, blow.source))
        or _happens(state, stat_against(state, target, of_type, blow.source))
        or _happens(state, source.stats[Stat.MISS])
    )


def _happens(state: State, chance: int) -> bool:
    return chance > 0 and roll(state.live, WHOLE) < chance
