"""The interpreter: runs the abilities that triggers call for, until nothing more follows from them."""

from sim.kernel.casualties import fall
from sim.kernel.codes import Actor, Effect, Follows, Presence, Rank, Role, Scaled, Trigger
from sim.kernel.conditions import added, is_enabled, own_cause, passes_gates
from sim.kernel.effects import take_effect
from sim.kernel.fixed import AbilityRow
from sim.kernel.limits import NEVER, NONE
from sim.kernel.live import Unit
from sim.kernel.numbers import has_bit, roll
from sim.kernel.queries import ability_index, ability_of, is_active, is_enemy, kit_of, now
from sim.kernel.state import Signal, State
from sim.kernel.stats import passives_in_force, refresh, scaled_checksum
from sim.kernel.targets import gather

# What answers one of these sets off none of the same set, so two abilities cannot feed each other.
DAMAGE_ECHOES = 1 << Trigger.DEALT | 1 << Trigger.TAKEN
HEALING_ECHOES = 1 << Trigger.HEALED | 1 << Trigger.OVERHEAL
OWN_ECHOES = 1 << Trigger.ELEMENT | 1 << Trigger.LAYERS


def settle(state: State) -> None:
    if len(state.scratch.signals) > 0 or len(state.scratch.falling) > 0:
        _drain(state)


def _drain(state: State) -> None:
    """The queue is emptied only at the end, so its capacity bounds the whole chain."""
    scratch = state.scratch
    answered = 0
    while answered < len(scratch.signals) or len(scratch.falling) > 0:
        if answered < len(scratch.signals):
            _answer(state, scratch.signals[answered])
            answered += 1
        else:
            slot = scratch.falling[len(scratch.falling) - 1]
            scratch.falling.truncate(len(scratch.falling) - 1)
            unit = state.live.units[slot]
            # A last stand uses up a place in the queue too, or two could revive each other for ever.
            if not scratch.signals.full:
                _answer(
                    state,
                    own_cause(scratch.signals.add(), Trigger.FATAL, unit, unit.attacker, unit.last_blow),
                )
                answered += 1
            if unit.presence == Presence.FALLING and not _is_listed(state, slot):
                fall(state, unit)
    scratch.signals.truncate(0)


def _is_listed(state: State, slot: int) -> bool:
    """True of one that revived and was felled again by its own fatal abilities."""
    for listed in state.scratch.falling:  # noqa: SIM110 - the kernel has no generators
        if listed == slot:
            return True
    return False


def _answer(state: State, cause: Signal) -> None:
    holder = state.live.units[cause.holder]
    trigger = cause.trigger
    is_away = not is_active(holder) and trigger != Trigger.DEATH and trigger != Trigger.TIMER
    if is_away and holder.role != Role.PLACED:
        return
    bit = 1 << trigger
    echoes = (
        DAMAGE_ECHOES
        if bit & DAMAGE_ECHOES != 0
        else HEALING_ECHOES
        if bit & HEALING_ECHOES != 0
        else bit & OWN_ECHOES
    )
    state.scratch.muted = cause.muted | echoes
    state.scratch.fired = False
    kit = kit_of(state, holder)
    for place in range(kit.triggered):
        ability = ability_of(state, kit, place)
        if ability.on != trigger or (is_away and ability.by != Actor.SQUAD):
            continue
        if _is_for(state, holder, ability, cause):
            _attempt(state, holder, place, cause)
    state.scratch.muted = 0


def _is_for(state: State, holder: Unit, ability: AbilityRow, cause: Signal) -> bool:
    if ability.on == Trigger.TIMER and ability.timer != cause.detail:
        return False
    if cause.actor == holder.slot:
        return ability.by <= Actor.ANYONE or ability.by == Actor.SQUAD
    if is_enemy(state.live.units[cause.actor]) == is_enemy(holder):
        return Actor.SIDE <= ability.by <= Actor.ALLY or ability.by == Actor.SQUAD
    return ability.by == Actor.ANYONE or ability.by == Actor.FOE


def _attempt(state: State, holder: Unit, place: int, cause: Signal) -> None:
    scratch = state.scratch
    ability = ability_of(state, kit_of(state, holder), place)
    if ability.follows != Follows.NOTHING and scratch.fired != (ability.follows == Follows.FIRED):
        return
    fired = _fire(state, holder, place, cause)
    if ability.is_followed:
        scratch.fired = fired
        scratch.last_chosen.truncate(0)
        for index in range(len(scratch.chosen) if fired else 0):
            scratch.last_chosen.append(scratch.chosen[index])


def _fire(state: State, holder: Unit, place: int, cause: Signal) -> bool:
    """One that finds no target uses up neither its limit nor its cooldown."""
    key = ability_index(state, kit_of(state, holder), place)
    ability = state.fixed.abilities[key]
    tally = state.live.tallies[holder.first_tally + place]
    if tally.ready_at > now(state) or 0 < ability.limit <= tally.fired:
        return False
    if not is_enabled(holder, ability, cause.skilled):
        return False
    if ability.effect == Effect.REVIVE and (cause.trigger != Trigger.FATAL or holder.health > 0):
        return False
    if not passes_gates(state, holder, ability, cause):
        return False
    tally.seen += 1
    if ability.every > 1 and tally.seen % ability.every != 0:
        return False
    chance = ability.chance + added(state, holder, ability, Scaled.CHANCE, cause, cause.other)
    if chance < 100 and roll(state.live, 100) >= chance:
        return False
    gather(state, holder, ability, cause)
    if len(state.scratch.chosen) == 0 and ability.effect != Effect.COUNT:
        return False
    tally.fired += 1
    tally.ready_at = now(state) + ability.cooldown
    take_effect(state, holder, key, cause)
    return True


def run_intervals(state: State, unit: Unit) -> None:
    kit = kit_of(state, unit)
    unit.interval_at = NEVER
    for place in range(kit.first_interval, kit.interval_end):
        ability = ability_of(state, kit, place)
        if ability.on != Trigger.INTERVAL or (ability.in_skill and not unit.skill_running):
            continue
        tally = state.live.tallies[unit.first_tally + place]
        if tally.interval_at <= now(state):
            tally.interval_at = now(state) + max(1, ability.period)
            if is_active(unit):
                _attempt(state, unit, place, own_cause(state.scratch.cue, Trigger.INTERVAL, unit, NONE, 0))
        unit.interval_at = min(unit.interval_at, tally.interval_at)


def poll_passives(state: State, unit: Unit) -> None:
    kit = kit_of(state, unit)
    unit.poll_at = now(state) + state.fixed.rules.aura_period
    if not is_active(unit):
        return
    if kit.watched != 0 and (unit.stirred or kit.restless or kit.rank == Rank.LEADER):
        unit.stirred = False
        if _has_changed(state, unit):
            refresh(state, unit)
    if kit.auras == 0:
        return
    cue = own_cause(state.scratch.cue, Trigger.PASSIVE, unit, NONE, 0)
    for place in range(kit.triggered, kit.triggered + kit.passive):
        if not has_bit(kit.auras, place - kit.triggered):
            continue
        ability = ability_of(state, kit, place)
        if is_enabled(unit, ability, cue.skilled) and passes_gates(state, unit, ability, cue):
            gather(state, unit, ability, cue)
            take_effect(state, unit, ability_index(state, kit, place), cue)


def _has_changed(state: State, unit: Unit) -> bool:
    """Whether its passives on itself would now come out otherwise."""
    kit = kit_of(state, unit)
    if passives_in_force(state, unit, NONE, kit.watched) != unit.passives & kit.watched:
        return True
    return kit.scaled and scaled_checksum(state, unit) != unit.scaled
