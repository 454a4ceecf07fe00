"""Skill charge. Time's share is worked out when asked for, not added tick by tick."""

from sim.kernel.codes import Casting, Charging, SkillKind, Stat
from sim.kernel.fixed import SkillRow
from sim.kernel.limits import MILLI, NEVER, SKILL_POINT
from sim.kernel.live import Unit
from sim.kernel.numbers import clamp
from sim.kernel.queries import kit_of, now
from sim.kernel.state import State


def cast_cost(unit: Unit) -> int:
    return unit.stats[Stat.SKILL_COST] * (SKILL_POINT // MILLI)


def _rate(unit: Unit, skill: SkillRow) -> int:
    """Charge a tick."""
    if skill.charging != Charging.TIME or unit.skill_running:
        return 0
    return unit.stats[Stat.CHARGE_RATE]


def charge_of(state: State, unit: Unit) -> int:
    skill = kit_of(state, unit).skill
    gained = (now(state) - unit.charged_tick) * _rate(unit, skill)
    return min(unit.charge + gained, cast_cost(unit) * skill.charges)


def set_charge(state: State, unit: Unit, charge: int) -> None:
    """Also call this after anything that changes the rate, with the charge from before the change."""
    skill = kit_of(state, unit).skill
    unit.charge = clamp(charge, 0, cast_cost(unit) * skill.charges)
    unit.charged_tick = now(state)
    missing = cast_cost(unit) - unit.charge
    rate = _rate(unit, skill)
    if (
        skill.kind < SkillKind.TIMED
        or unit.skill_running
        or (missing > 0 and rate == 0)
        or (skill.casting == Casting.HURT and not unit.provoked)
    ):
        unit.cast_at = NEVER
    else:
        wait = (missing + rate - 1) // rate if missing > 0 else 0
        unit.cast_at = max(now(state) + wait, unit.recast_at)


def charge_by(state: State, unit: Unit, charging: Charging) -> None:
    """A point for attacking or for being struck, if its skill charges that way."""
    skill = kit_of(state, unit).skill
    if skill.kind < SkillKind.TIMED or unit.skill_running:
        return
    charge = charge_of(state, unit)
    if skill.charging == charging:
        charge += SKILL_POINT * unit.stats[Stat.CHARGE_RATE] // 100
    if charging == Charging.HURT and charge >= cast_cost(unit):
        unit.provoked = True
    set_charge(state, unit, charge)
