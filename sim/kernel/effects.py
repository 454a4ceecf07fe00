"""What an ability does to each of its targets."""

from sim.kernel.arrivals import dismiss, summon
from sim.kernel.buffs import add_modifier, set_mark, top_up
from sim.kernel.casualties import revive
from sim.kernel.charge import charge_of, set_charge
from sim.kernel.codes import (
    Basis,
    BuffKind,
    DamageType,
    Effect,
    Presence,
    Rank,
    Role,
    Scaled,
    SkillKind,
    Stat,
    Status,
    Trigger,
)
from sim.kernel.conditions import added, amount_of, share_of
from sim.kernel.damage import deal, heal, set_health_share, wind_up, wound
from sim.kernel.elements import fill_gauge, soothe
from sim.kernel.field_effects import change_field
from sim.kernel.fixed import AbilityRow
from sim.kernel.forces import dash, fetch, leap, shove
from sim.kernel.limits import (
    LONGEST_BATTLE,
    MAX_ABILITIES,
    MAX_REPEATS,
    MILLI,
    NONE,
    SKILL_POINT,
    TILE,
    WHOLE,
)
from sim.kernel.live import Unit
from sim.kernel.numbers import clamp, has_bit, portion
from sim.kernel.queries import (
    HINDERING,
    attack_of,
    buff_total,
    family_of,
    health_share,
    is_boss,
    is_standing,
    kit_of,
    now,
)
from sim.kernel.ranges import toggle_coverage
from sim.kernel.shots import swing
from sim.kernel.skills import end_skill, recast, switch_skill
from sim.kernel.state import Origin, Signal, State
from sim.kernel.stats import follows_measure, modifier_of, stat_against
from sim.kernel.statuses import HARMFUL, add_cold, add_poison, add_status, cleanse
from sim.kernel.units import deploy


def take_effect(state: State, holder: Unit, key: int, cause: Signal) -> None:
    """Ability `key` acts on the units in `chosen`."""
    ability = state.fixed.abilities[key]
    if ability.effect == Effect.COUNT:
        count = len(state.scratch.chosen) * MILLI
        set_mark(
            state,
            holder,
            _origin(state, holder, key),
            ability.name,
            count,
            _ticks(state, holder, ability, cause, holder),
        )
    elif ability.effect >= Effect.POINTS:
        change_field(state, holder, ability, cause)
    elif ability.effect <= Effect.UNMARK:
        origin = _origin(state, holder, key)
        for slot in state.scratch.chosen:
            _buff(state, holder, ability, origin, cause, state.live.units[slot])
    else:
        for slot in state.scratch.chosen:
            target = state.live.units[slot]
            if ability.effect <= Effect.SOOTHE:
                _change_health(state, holder, ability, cause, target)
            else:
                _command(state, holder, ability, cause, target)


def _origin(state: State, holder: Unit, key: int) -> Origin:
    """Rows that are alike give one buff, unless its amount depends on who gives it."""
    ability = state.fixed.abilities[key]
    origin = state.scratch.origin
    origin.group = ability.group
    origin.lender = holder.slot if ability.until_skill_ends else NONE
    origin.replaces = follows_measure(ability)
    if ability.effect == Effect.COUNT or Effect.MARK <= ability.effect <= Effect.UNMARK:
        origin.key = family_of(state, holder)
    elif ability.name > 0:
        origin.key = -MAX_ABILITIES - ability.name
    else:
        origin.key = key + (MAX_ABILITIES * (holder.id + 1) if origin.replaces else 0)
    return origin


def _ticks(state: State, holder: Unit, ability: AbilityRow, cause: Signal, target: Unit) -> int:
    if ability.on == Trigger.PASSIVE:
        # An aura's buff just outlasts the wait for its renewal.
        return state.fixed.rules.aura_period + 1
    extra = added(state, holder, ability, Scaled.SECONDS, cause, target.slot)
    return ability.seconds if extra == 0 else max(1, ability.seconds + extra)


def _power(state: State, holder: Unit, ability: AbilityRow, cause: Signal, target: Unit) -> int:
    """With its sign."""
    attack = stat_against(state, holder, Stat.ATTACK, target.slot) if ability.basis == Basis.ATTACK else 0
    return share_of(
        holder, ability, cause, target, attack, amount_of(state, holder, ability, cause, target.slot)
    )


def _times(state: State, holder: Unit, ability: AbilityRow, cause: Signal, target: Unit) -> int:
    return min(ability.times + added(state, holder, ability, Scaled.TIMES, cause, target.slot), MAX_REPEATS)


def _buff(
    state: State, holder: Unit, ability: AbilityRow, origin: Origin, cause: Signal, target: Unit
) -> None:
    effect = ability.effect
    ticks = _ticks(state, holder, ability, cause, target)
    amount = modifier_of(state, holder, ability, cause, target, target.slot)
    if effect == Effect.MODIFY:
        add_modifier(state, target, origin, ability.stat, ability.mode, amount, ticks, ability.stacks)
    elif effect == Effect.STATUS:
        if ticks > 0 and ability.on != Trigger.PASSIVE and has_bit(HINDERING, ability.status):
            ticks = max(1, portion(ticks, target.stats[Stat.STATUS_TIME]))
        if ability.status == Status.POISON:
            power = max(0, _power(state, holder, ability, cause, target))
            add_poison(state, target, origin, power, ability.damage, ticks, holder.credit)
        elif ability.status == Status.COLD and ability.on != Trigger.PASSIVE:
            add_cold(state, target, origin, ticks)
        else:
            add_status(state, target, origin, ability.status, amount, ticks)
    elif effect == Effect.GUARD:
        most = max(amount, ability.cap) // MILLI
        code = int(ability.damage == DamageType.WEAKNESS)
        top_up(state, target, origin, BuffKind.GUARD, code, amount // MILLI, most, ticks)
    elif effect <= Effect.WARD:
        power = _power(state, holder, ability, cause, target)
        power = power if ability.name > 0 else max(0, power)
        most = portion(holder.stats[Stat.HEALTH], ability.cap) if ability.cap > 0 else power * ability.stacks
        top_up(
            state,
            target,
            origin,
            BuffKind.SHIELD if effect == Effect.SHIELD else BuffKind.WARD,
            0,
            power,
            most,
            ticks,
        )
    else:
        if amount < 0 or ability.cap > 0:
            total = amount + buff_total(state, target, BuffKind.MARK, ability.name, origin.key)
            more = added(state, holder, ability, Scaled.CAP, cause, target.slot)
            amount = total if amount < 0 else min(total, ability.cap + more)
        set_mark(state, target, origin, ability.name, amount if effect == Effect.MARK else 0, ticks)


def _change_health(state: State, holder: Unit, ability: AbilityRow, cause: Signal, target: Unit) -> None:
    effect = ability.effect
    power = max(0, _power(state, holder, ability, cause, target))
    if ability.basis == Basis.EVENT_SPLIT:
        power //= len(state.scratch.chosen)
    for _ in range(_times(state, holder, ability, cause, target)):
        if effect == Effect.DAMAGE:
            blow = state.scratch.blow
            wind_up(state, blow, holder, target, ability.damage, power)
            blow.skilled = cause.skilled
            blow.lingering = cause.trigger == Trigger.TIMER
            deal(state, blow, target)
        elif effect == Effect.HEAL:
            heal(
                state,
                holder.slot,
                target,
                portion(power, stat_against(state, holder, Stat.HEALING_DEALT, target.slot)),
            )
        elif effect == Effect.ELEMENT:
            fill_gauge(state, holder, target, ability.element, power)
        elif effect == Effect.SOOTHE:
            soothe(target, power)
        elif is_standing(target):
            wound(state, holder.slot, target, power, cause.skilled)


def _command(state: State, holder: Unit, ability: AbilityRow, cause: Signal, target: Unit) -> None:
    """The effects that move a unit, or bring it or take it away, or work its skill."""
    effect = ability.effect
    amount = amount_of(state, holder, ability, cause, target.slot)
    ticks = _ticks(state, holder, ability, cause, target)
    if effect == Effect.CHARGE:
        set_charge(state, target, charge_of(state, target) + amount * SKILL_POINT // MILLI)
    elif effect == Effect.TIMER:
        _set_timer(state, holder, ability, cause, target, ticks)
    elif effect == Effect.CLEANSE:
        cleanse(state, target, 1 << ability.status if ability.ends_one else HARMFUL)
    elif effect == Effect.PUSH or effect == Effect.PULL:
        shove(state, holder, ability, target, amount)
    elif effect == Effect.SUMMON:
        for _ in range(min(amount // MILLI, MAX_REPEATS)):
            summon(state, holder, target, ability, ticks)
    elif effect == Effect.REVIVE:
        if target.slot == holder.slot:
            revive(state, target, amount, ticks)
    elif effect == Effect.REDEPLOY:
        if target.presence == Presence.DOWN:
            deploy(state, target)
    elif is_standing(target):
        _command_standing(state, holder, ability, cause, target, amount)


def _command_standing(
    state: State, holder: Unit, ability: AbilityRow, cause: Signal, target: Unit, amount: int
) -> None:
    effect = ability.effect
    if effect == Effect.EXECUTE:
        if not is_boss(state, target):
            wound(state, holder.slot, target, target.health, cause.skilled)
    elif effect == Effect.WITHDRAW:
        if kit_of(state, target).rank != Rank.LEADER:
            dismiss(state, target)
    elif effect == Effect.STRIKE:
        attack = attack_of(state, holder)
        if attack.damage != DamageType.NONE and is_standing(holder):
            for _ in range(_times(state, holder, ability, cause, target)):
                swing(state, holder, attack, target)
    elif effect == Effect.FETCH:
        fetch(state, holder, target)
    elif effect == Effect.DASH:
        dash(state, target, clamp(amount, 0, WHOLE) * TILE // MILLI)
    elif effect == Effect.MOVE:
        leap(state, holder, ability, target)
    elif effect == Effect.SWAP_HEALTH:
        share = health_share(state, target)
        set_health_share(state, target, health_share(state, holder))
        set_health_share(state, holder, share)
    elif effect == Effect.RELOAD:
        if kit_of(state, target).skill.kind == SkillKind.AMMUNITION:
            target.ammunition = clamp(target.ammunition + amount // MILLI, 0, LONGEST_BATTLE)
    elif effect == Effect.CAST:
        recast(state, target)
    elif effect == Effect.END_SKILL:
        end_skill(state, target)
    elif effect == Effect.DEPLOY and target.role == Role.PLACED:
        _deploy_afresh(state, target)


def _deploy_afresh(state: State, unit: Unit) -> None:
    charge = charge_of(state, unit)
    if unit.skill_running:
        switch_skill(state, unit, False)
    if unit.bit != 0:
        toggle_coverage(state, unit)
    deploy(state, unit)
    set_charge(state, unit, charge)


def _set_timer(
    state: State, holder: Unit, ability: AbilityRow, cause: Signal, target: Unit, ticks: int
) -> None:
    """Past its `stacks` on one target, the one nearest its end runs again, and keeps its beat."""
    timers = state.live.timers
    running = 0
    index = NONE
    for other in range(len(timers)):
        timer = timers[other]
        is_alike = timer.holder == holder.slot and timer.name == ability.name and timer.other == target.slot
        if is_alike and timer.left > 0:
            running += 1
            if index == NONE or timer.left < timers[index].left:
                index = other
    if running < ability.stacks:
        if timers.full:
            return
        index = len(timers)
        timers.add()
    timer = timers[index]
    if running < ability.stacks or ability.period == 0:
        timer.due_at = (
            now(state) + ability.delay + added(state, holder, ability, Scaled.DELAY, cause, target.slot)
        )
    timer.period = max(1, ability.period)
    timer.left = (
        clamp((ticks + timer.period - 1) // timer.period, 1, LONGEST_BATTLE) if ability.period > 0 else 1
    )
    timer.holder = holder.slot
    timer.name = ability.name
    timer.other = target.slot
    timer.x = target.x
    timer.y = target.y
    timer.amount = max(0, _power(state, holder, ability, cause, target))
    timer.skilled = cause.skilled
    timer.lender = holder.slot if ability.until_skill_ends else NONE
    state.live.timer_at = min(state.live.timer_at, timer.due_at)
    last = timer.due_at + timer.left * timer.period
    holder.held_until = max(holder.held_until, last)
    target.held_until = max(target.held_until, last)
