"""A unit's stats and statuses, worked out again whenever something that they rest on changes."""

from sim.kernel.blocking import check_blocks
from sim.kernel.charge import charge_of, set_charge
from sim.kernel.codes import BuffKind, DamageType, Effect, Mode, Stat, Status
from sim.kernel.conditions import amount_of, asking, is_enabled, meets_all, share_of
from sim.kernel.fixed import AbilityRow, AttackRow
from sim.kernel.limits import LARGEST, MILLI, NONE, SECOND, TILE, WHOLE
from sim.kernel.live import Buff, Unit
from sim.kernel.numbers import clamp, has_bit
from sim.kernel.queries import HINDERING, ability_of, attack_of, has_status, is_enemy, is_helpless, kit_of
from sim.kernel.state import Signal, State
from sim.kernel.sums import modified, modify
from sim.kernel.terrain import add_terrain_modifiers

EVERY_STAT = (1 << len(Stat)) - 1


def passives_in_force(state: State, unit: Unit, other: int, asked: int) -> int:
    """Of these bits of passives on itself, those whose conditions hold."""
    kit = kit_of(state, unit)
    cause = asking(state, unit, other)
    in_force = 0
    place = 0
    while asked >> place != 0:
        if has_bit(asked, place):
            ability = ability_of(state, kit, kit.triggered + place)
            if kit.tags & ability.tag == ability.tag and meets_all(
                state, unit, ability.readings, cause, other
            ):
                in_force |= 1 << place
        place += 1
    return in_force


def scaled_checksum(state: State, unit: Unit) -> int:
    """Changes with the amount of any watched passive in force that follows a measure."""
    kit = kit_of(state, unit)
    cause = asking(state, unit, NONE)
    checksum = 0
    for place in range(kit.passive):
        if has_bit(unit.passives & kit.watched, place):
            ability = ability_of(state, kit, kit.triggered + place)
            if follows_measure(ability) and is_enabled(unit, ability, unit.skill_running):
                checksum += modifier_of(state, unit, ability, cause, unit, NONE) * (2 * place + 1)
    return checksum


def follows_measure(ability: AbilityRow) -> bool:
    return ability.readings.scales > 0 or ability.mode == Mode.SHARE


def modifier_of(
    state: State, holder: Unit, ability: AbilityRow, cause: Signal, target: Unit, measured: int
) -> int:
    """The amount of a modifier or a mark, in thousandths."""
    amount = amount_of(state, holder, ability, cause, measured)
    if ability.mode != Mode.SHARE:
        return amount
    share = share_of(holder, ability, cause, target, holder.stats[Stat.ATTACK], amount)
    return clamp(share * MILLI, -LARGEST, LARGEST)


def refresh(state: State, unit: Unit) -> None:
    """Health keeps its share of a changed maximum."""
    kit = kit_of(state, unit)
    stats = unit.stats
    scratch = state.scratch
    rules = state.fixed.rules
    charge = charge_of(state, unit)
    old_maximum = stats[Stat.HEALTH]
    _collect(state, unit, NONE)
    if kit.scaled:
        unit.scaled = scaled_checksum(state, unit)
    stale = unit.modified | scratch.touched
    unit.modified = scratch.touched
    stat = 0
    while stale >> stat != 0:
        if has_bit(stale, stat):
            stats[stat] = modified(scratch, stat, kit.base[stat])
        stat += 1
    attack = attack_of(state, unit)
    unit.attacks_unsighted = is_unsighted(unit, attack)
    stats[Stat.TARGETS] = modified(scratch, Stat.TARGETS, attack.targets)
    stats[Stat.HITS] = modified(scratch, Stat.HITS, attack.hits)
    stats[Stat.SPLASH] = modified(scratch, Stat.SPLASH, attack.splash)
    stats[Stat.CHAIN] = modified(scratch, Stat.CHAIN, attack.chain)
    stats[Stat.SPLASH_DAMAGE] = modified(scratch, Stat.SPLASH_DAMAGE, rules.splash_damage)
    stats[Stat.CHAIN_DAMAGE] = modified(scratch, Stat.CHAIN_DAMAGE, rules.chain_damage)
    stats[Stat.ATTACK_SPEED] = clamp(stats[Stat.ATTACK_SPEED], rules.slowest_attack, rules.fastest_attack)
    maximum = kit.hits_to_kill if kit.hits_to_kill > 0 else max(1, stats[Stat.HEALTH])
    stats[Stat.HEALTH] = maximum
    if maximum != old_maximum and unit.health > 0:
        unit.health = max(1, unit.health * maximum // old_maximum)
        unit.stirred = True
    unit.flying = kit.flying or has_status(unit, Status.LEVITATE) or has_status(unit, Status.FLIGHT)
    # At most half a tile a tick, so that nobody steps over a blocker.
    pace = min(min(stats[Stat.MOVE_SPEED], 1000 * MILLI) * rules.move_scale // (MILLI * SECOND), TILE // 2)
    unit.pace = 0 if is_helpless(unit) or has_status(unit, Status.BIND) else pace
    set_charge(state, unit, charge)
    check_blocks(state, unit)


def is_unsighted(unit: Unit, attack: AttackRow) -> bool:
    """A healer's and a ranged enemy's targets have to be searched for."""
    return attack.damage == DamageType.HEAL or (is_enemy(unit) and attack.radius > 0)


def stat_against(state: State, unit: Unit, stat: Stat, other: int) -> int:
    """With the passives that depend on this opponent."""
    if other == NONE or not has_bit(kit_of(state, unit).versus, stat):
        return unit.stats[stat]
    return _stat_anew(state, unit, stat, other)


def _stat_anew(state: State, unit: Unit, stat: Stat, other: int) -> int:
    statuses = unit.statuses
    passives = unit.passives
    fragile = unit.fragile
    _collect(state, unit, other)
    unit.statuses = statuses
    unit.passives = passives
    unit.fragile = fragile
    return modified(state.scratch, stat, kit_of(state, unit).base[stat])


def _collect(state: State, unit: Unit, other: int) -> None:
    """Fills the sums, and sets the unit's statuses."""
    scratch = state.scratch
    rules = state.fixed.rules
    kit = kit_of(state, unit)
    unit.passives = kit.constant | (passives_in_force(state, unit, other, kit.asked) if kit.asked != 0 else 0)
    unit.statuses = 0
    unit.fragile = 0
    scratch.touched = 0
    scratch.slow = 0
    index = unit.first_buff
    while index != NONE:
        buff = state.live.buffs[index]
        if buff.group == 0 or _strongest_of_group(state, unit, buff) == index:
            _add_buff(state, unit, buff)
        index = buff.following
    for place in range(kit.passive):
        if has_bit(unit.passives, place):
            _add_passive(state, unit, ability_of(state, kit, kit.triggered + place), other)
    if has_status(unit, Status.UNSHAKABLE):
        unit.statuses &= ~HINDERING
    if scratch.slow > 0:
        modify(scratch, Stat.MOVE_SPEED, Mode.MULTIPLY, WHOLE - scratch.slow)
    if has_status(unit, Status.SLUGGISH):
        modify(scratch, Stat.MOVE_SPEED, Mode.MULTIPLY, WHOLE - rules.sluggish_slow)
    if has_status(unit, Status.COLD):
        modify(scratch, Stat.ATTACK_SPEED, Mode.FLAT, -rules.cold_attack_speed)
    if has_status(unit, Status.FREEZE):
        modify(scratch, Stat.RESIST, Mode.FLAT, -rules.freeze_resist)
    add_terrain_modifiers(state, unit)


def strength(mode: Mode, amount: int) -> int:
    return abs(amount - WHOLE if mode == Mode.MULTIPLY else amount)


def _strongest_of_group(state: State, unit: Unit, like: Buff) -> int:
    strongest = NONE
    most = NONE
    index = unit.first_buff
    while index != NONE:
        buff = state.live.buffs[index]
        is_alike = buff.group == like.group and buff.kind == like.kind and buff.code == like.code
        if is_alike and strength(buff.mode, buff.amount) * buff.stacks > most:
            strongest = index
            most = strength(buff.mode, buff.amount) * buff.stacks
        index = buff.following
    return strongest


def _add_buff(state: State, unit: Unit, buff: Buff) -> None:
    if buff.kind == BuffKind.STATUS:
        _add_status(state, unit, buff.code, buff.amount)
    elif buff.kind == BuffKind.STAT and (buff.mode == Mode.MULTIPLY or buff.mode == Mode.SET):
        for _ in range(buff.stacks):
            modify(state.scratch, buff.code, buff.mode, buff.amount)
    elif buff.kind == BuffKind.STAT:
        modify(state.scratch, buff.code, buff.mode, buff.amount * buff.stacks)
    elif buff.kind == BuffKind.GUARD and buff.amount > 0:
        unit.statuses |= 1 << Status.GUARDED


def _add_passive(state: State, unit: Unit, ability: AbilityRow, other: int) -> None:
    if not is_enabled(unit, ability, unit.skill_running):
        return
    amount = ability.amount
    if ability.per_layer != 0 or follows_measure(ability):
        amount = modifier_of(state, unit, ability, state.scratch.asking, unit, other)
    if ability.effect == Effect.MODIFY:
        modify(state.scratch, ability.stat, ability.mode, amount)
    elif ability.effect == Effect.STATUS and not ability.about_other:
        _add_status(state, unit, ability.status, amount)


def _add_status(state: State, unit: Unit, status: int, amount: int) -> None:
    """Of two with one name, the stronger holds."""
    if has_bit(kit_of(state, unit).immune, status):
        return
    unit.statuses |= 1 << status
    if status == Status.SLOW:
        state.scratch.slow = max(state.scratch.slow, amount)
    elif status == Status.FRAGILE:
        unit.fragile = max(unit.fragile, amount)
