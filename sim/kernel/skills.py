"""Starting and ending skills."""

from sim.kernel.buffs import recall_loans
from sim.kernel.charge import charge_of, set_charge
from sim.kernel.codes import EventKind, SkillKind, Stat, Trigger
from sim.kernel.events import show
from sim.kernel.limits import MILLI, NEVER, NONE
from sim.kernel.live import Unit
from sim.kernel.queries import ability_of, allies_of, is_enemy, kit_of, now
from sim.kernel.ranges import swap_range
from sim.kernel.signals import announce, poll_soon, signal
from sim.kernel.state import State
from sim.kernel.stats import refresh


def start_skill(state: State, unit: Unit) -> None:
    skill = kit_of(state, unit).skill
    switch_skill(state, unit, True)
    if skill.kind == SkillKind.TIMED or skill.kind == SkillKind.ON_DEPLOY:
        unit.skill_end_at = now(state) + skill.seconds
        unit.review_at = min(unit.review_at, unit.skill_end_at)
    restart_intervals(state, unit, True)
    refresh(state, unit)
    unit.ammunition = 1 if skill.kind == SkillKind.NEXT_ATTACK else unit.stats[Stat.AMMUNITION] // MILLI
    signal(state, Trigger.SKILL_START, unit, NONE, 0, True)
    if skill.kind != SkillKind.PASSIVE:
        show(state, EventKind.SKILL, unit.slot, NONE, 0, skill.kind)
        announce(state, Trigger.ALLY_SKILL, allies_of(state, unit), unit)


def end_skill(state: State, unit: Unit) -> None:
    if unit.skill_running:
        switch_skill(state, unit, False)
        refresh(state, unit)
        signal(state, Trigger.SKILL_END, unit, NONE, 0, True)


def recast(state: State, unit: Unit) -> None:
    """Starts its skill afresh. An instant one ends as soon as its abilities have run."""
    kind = kit_of(state, unit).skill.kind
    if kind == SkillKind.NONE:
        return
    if unit.skill_running:
        switch_skill(state, unit, False)
    start_skill(state, unit)
    if kind == SkillKind.INSTANT:
        unit.skill_end_at = unit.review_at = now(state)


def switch_skill(state: State, unit: Unit, running: bool) -> None:
    """Without a word to anyone."""
    charge = charge_of(state, unit)
    unit.skill_running = running
    unit.provoked = False
    unit.skill_end_at = NEVER
    set_charge(state, unit, charge)
    poll_soon(state, unit)
    if not running and kit_of(state, unit).lends:
        recall_loans(state, unit)
    if not is_enemy(unit):
        swap_range(state, unit)


def restart_intervals(state: State, unit: Unit, in_skill: bool) -> None:
    """Those of its skill, or its own: each is next due a whole period from now."""
    kit = kit_of(state, unit)
    for place in range(kit.first_interval, kit.interval_end):
        ability = ability_of(state, kit, place)
        if ability.on == Trigger.INTERVAL and ability.in_skill == in_skill:
            due = now(state) + max(1, ability.period)
            state.live.tallies[unit.first_tally + place].interval_at = due
            unit.interval_at = min(unit.interval_at, due)
    unit.review_at = min(unit.review_at, unit.interval_at)
