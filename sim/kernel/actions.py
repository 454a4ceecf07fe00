"""What a unit does of its own accord: attacking and casting its skill, and the landing of its shots."""

from sim.kernel.abilities import settle
from sim.kernel.charge import cast_cost, charge_by, charge_of, set_charge
from sim.kernel.codes import Casting, Charging, DamageType, SkillKind, Stat, Status, Trigger
from sim.kernel.limits import MILLI, NEVER, NONE
from sim.kernel.live import Unit
from sim.kernel.queries import (
    attack_interval,
    attack_of,
    has_status,
    is_engaged,
    is_helpless,
    is_standing,
    kit_of,
    now,
)
from sim.kernel.shots import land, swing
from sim.kernel.signals import signal
from sim.kernel.skills import end_skill, start_skill
from sim.kernel.state import State
from sim.kernel.statuses import cleanse
from sim.kernel.targeting import aim


def may_attack(unit: Unit, sighted: int) -> bool:
    """The cheap test that spares most searches."""
    return unit.bit & sighted != 0 or is_engaged(unit) or unit.attacks_unsighted


def may_cast(unit: Unit, sighted: int) -> bool:
    return unit.bit & sighted != 0 or is_engaged(unit) or unit.casts_unsighted


def try_attack(state: State, unit: Unit) -> None:
    if not is_standing(unit) or is_helpless(unit) or has_status(unit, Status.DISARM):
        return
    if has_status(unit, Status.TREMBLE) and is_engaged(unit):
        return
    attack = attack_of(state, unit)
    aimed = state.scratch.aimed
    aimed.truncate(0)
    if attack.damage != DamageType.NONE:
        aim(state, unit, attack, False, max(1, unit.stats[Stat.TARGETS]))
    if len(aimed) == 0:
        unit.attack_at = now(state) + state.fixed.rules.search_period
        return
    if has_status(unit, Status.PARALYSIS):
        cleanse(state, unit, 1 << Status.PARALYSIS)
        _start_cooldown(state, unit)
        return
    # Abilities go first, so that what they add counts for this very attack.
    signal(state, Trigger.ATTACK, unit, aimed[0], unit.stats[Stat.ATTACK], unit.skill_running)
    settle(state)
    if not is_standing(unit):
        return
    _start_cooldown(state, unit)
    for slot in aimed:
        swing(state, unit, attack, state.live.units[slot])
    signal(state, Trigger.ATTACK_END, unit, aimed[0], len(aimed), unit.skill_running)
    charge_by(state, unit, Charging.ATTACK)
    settle(state)
    _spend_ammunition(state, unit)


def _spend_ammunition(state: State, unit: Unit) -> None:
    kind = kit_of(state, unit).skill.kind
    if not unit.skill_running or (kind != SkillKind.AMMUNITION and kind != SkillKind.NEXT_ATTACK):
        return
    unit.ammunition -= 1
    if kind == SkillKind.AMMUNITION:
        signal(state, Trigger.AMMUNITION, unit, NONE, 1, True)
        settle(state)
    if unit.ammunition <= 0:
        end_skill(state, unit)
        settle(state)


def _start_cooldown(state: State, unit: Unit) -> None:
    """Fractions of a tick carry over, so every point of attack speed counts."""
    interval = attack_interval(unit) + unit.attack_carry
    unit.attack_at = now(state) + max(1, interval // MILLI)
    unit.attack_carry = interval % MILLI


def try_cast(state: State, unit: Unit) -> None:
    """Its skill is charged."""
    kit = kit_of(state, unit)
    needs_target = kit.skill.casting == Casting.TARGET
    if not is_standing(unit) or is_helpless(unit) or has_status(unit, Status.SILENCE):
        return
    if needs_target:
        if kit.skill.kind == SkillKind.NEXT_ATTACK and unit.attack_at > now(state):
            return
        aim(state, unit, kit.skill_attack, True, 1)
        if len(state.scratch.aimed) == 0:
            return
    _cast(state, unit)


def _cast(state: State, unit: Unit) -> None:
    skill = kit_of(state, unit).skill
    if skill.kind != SkillKind.NEXT_ATTACK:
        unit.recast_at = now(state) + state.fixed.rules.recast_gap
    set_charge(state, unit, charge_of(state, unit) - cast_cost(unit))
    start_skill(state, unit)
    state.scratch.sighted |= unit.bit & state.scratch.skill_sighted
    settle(state)
    if skill.kind == SkillKind.INSTANT:
        end_skill(state, unit)
        settle(state)


def land_shots(state: State) -> None:
    live = state.live
    live.landing_at = NEVER
    kept = 0
    for shot in live.shots:
        if shot.land_at <= now(state):
            land(state, shot)
            settle(state)
        else:
            live.landing_at = min(live.landing_at, shot.land_at)
            live.shots[kept] = shot
            kept += 1
    live.shots.truncate(kept)
