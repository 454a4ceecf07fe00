"""A unit's stats and statuses, worked out again whenever something that they rest on changes."""

from sim.kernel.blocking import check_blocks
from sim.kernel.charge import charge_of, set_charge
from sim.kernel.codes import BuffKind, Effect, Mode, Stat, Status, Target
from sim.kernel.conditions import amount_of, holds, is_about_other, is_enabled
from sim.kernel.fixed import Ability
from sim.kernel.limits import MILLI, NONE, SECOND, TILE, WHOLE
from sim.kernel.live import Buff, Unit
from sim.kernel.numbers import clamp, has_bit
from sim.kernel.queries import ability_of, attack_of, has_status, is_helpless, kit_of
from sim.kernel.state import State
from sim.kernel.sums import modified, modify
from sim.kernel.terrain import add_terrain_modifiers

STAT_COUNT = len(Stat)


def is_aura(ability: Ability) -> bool:
    """Such a passive keeps a buff alive on its targets. The others go straight into the holder's stats."""
    return ability.target != Target.SELF or (
        ability.effect == Effect.STATUS and ability.status == Status.POISON
    )


def passives_in_force(state: State, unit: Unit, other: int) -> int:
    """Bits: the passives on itself whose conditions hold."""
    kit = kit_of(state, unit)
    in_force = 0
    for place in range(kit.passive):
        ability = ability_of(state, kit, kit.triggered + place)
        if is_aura(ability) or kit.tags & ability.tag != ability.tag:
            continue
        if holds(state, unit, ability, other, unit.skill_running):
            in_force |= 1 << place
    return in_force


def refresh(state: State, unit: Unit) -> None:
    """Health keeps its share of a changed maximum."""
    kit = kit_of(state, unit)
    stats = unit.stats
    charge = charge_of(state, unit)
    old_maximum = stats[Stat.HEALTH]
    _collect(state, unit, NONE)
    for stat in range(STAT_COUNT):
        stats[stat] = modified(state.scratch, stat, kit.base[stat])
    attack = attack_of(state, unit)
    stats[Stat.TARGETS] = modified(state.scratch, Stat.TARGETS, attack.targets)
    stats[Stat.HITS] = modified(state.scratch, Stat.HITS, attack.hits)
    stats[Stat.SPLASH] = modified(state.scratch, Stat.SPLASH, attack.splash)
    stats[Stat.CHAIN] = modified(state.scratch, Stat.CHAIN, attack.chain)
    rules = state.fixed.rules
    stats[Stat.ATTACK_SPEED] = clamp(stats[Stat.ATTACK_SPEED], rules.slowest_attack, rules.fastest_attack)
    maximum = kit.hits_to_kill if kit.hits_to_kill > 0 else max(1, stats[Stat.HEALTH])
    stats[Stat.HEALTH] = maximum
    if maximum != old_maximum and unit.health > 0:
        unit.health = max(1, unit.health * maximum // old_maximum)
    # At most half a tile a tick, so that nobody steps over a blocker.
    pace = min(min(stats[Stat.MOVE_SPEED], 1000 * MILLI) * rules.move_scale // (MILLI * SECOND), TILE // 2)
    unit.pace = 0 if is_helpless(unit) or has_status(unit, Status.BIND) else pace
    set_charge(state, unit, charge)
    check_blocks(state, unit)


def stat_against(state: State, unit: Unit, stat: Stat, other: int) -> int:
    """With the passives that depend on this opponent."""
    kit = kit_of(state, unit)
    if other == NONE or not has_bit(kit.versus, stat):
        return unit.stats[stat]
    statuses = unit.statuses
    passives = unit.passives
    fragile = unit.fragile
    _collect(state, unit, other)
    unit.statuses = statuses
    unit.passives = passives
    unit.fragile = fragile
    return modified(state.scratch, stat, kit.base[stat])


def _collect(state: State, unit: Unit, other: int) -> None:
    """Fills the sums, and sets the unit's statuses."""
    scratch = state.scratch
    unit.passives = passives_in_force(state, unit, other)
    unit.statuses = 0
    unit.fragile = 0
    scratch.touched = 0
    scratch.slow = 0
    index = unit.first_buff
    while index != NONE:
        _add_buff(state, unit, state.live.buffs[index])
        index = state.live.buffs[index].following
    kit = kit_of(state, unit)
    for place in range(kit.passive):
        if has_bit(unit.passives, place):
            _add_passive(state, unit, ability_of(state, kit, kit.triggered + place))
    if scratch.slow > 0:
        modify(scratch, Stat.MOVE_SPEED, Mode.MULTIPLY, WHOLE - scratch.slow)
    if has_status(unit, Status.COLD):
        modify(scratch, Stat.ATTACK_SPEED, Mode.FLAT, -state.fixed.rules.cold_attack_speed)
    if has_status(unit, Status.FREEZE):
        modify(scratch, Stat.RESIST, Mode.FLAT, -state.fixed.rules.freeze_resist)
    add_terrain_modifiers(state, unit)


def _add_buff(state: State, unit: Unit, buff: Buff) -> None:
    if buff.kind == BuffKind.STATUS:
        _add_status(state, unit, buff.code, buff.amount)
    elif buff.kind == BuffKind.STAT and buff.mode == Mode.MULTIPLY:
        for _ in range(buff.stacks):
            modify(state.scratch, buff.code, buff.mode, buff.amount)
    elif buff.kind == BuffKind.STAT:
        modify(state.scratch, buff.code, buff.mode, buff.amount * buff.stacks)


def _add_passive(state: State, unit: Unit, ability: Ability) -> None:
    if not is_enabled(unit, ability, unit.skill_running):
        return
    if ability.effect == Effect.MODIFY:
        modify(state.scratch, ability.stat, ability.mode, amount_of(state, unit, ability))
    elif ability.effect == Effect.STATUS and not is_about_other(ability):
        _add_status(state, unit, ability.status, amount_of(state, unit, ability))


def _add_status(state: State, unit: Unit, status: int, strength: int) -> None:
    """Of two with one name, the stronger holds."""
    if has_bit(kit_of(state, unit).immune, status):
        return
    unit.statuses |= 1 << status
    if status == Status.SLOW:
        state.scratch.slow = max(state.scratch.slow, strength)
    elif status == Status.FRAGILE:
        unit.fragile = max(unit.fragile, strength)
