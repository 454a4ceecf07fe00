"""The interpreter: runs the abilities that triggers call for, until nothing more follows from them."""

from sim.kernel.casualties import fall
from sim.kernel.codes import Effect, Presence, Trigger
from sim.kernel.conditions import holds, is_enabled
from sim.kernel.effects import take_effect
from sim.kernel.limits import NEVER, NONE
from sim.kernel.live import Unit
from sim.kernel.numbers import roll
from sim.kernel.queries import ability_index, ability_of, is_active, kit_of, now
from sim.kernel.state import Signal, State
from sim.kernel.stats import is_aura, passives_in_force, refresh
from sim.kernel.targets import gather, sifts_targets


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
                    state, _cue(scratch.signals.add(), Trigger.FATAL, unit, unit.attacker, unit.last_blow)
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


def _cue(cue: Signal, trigger: Trigger, holder: Unit, other: int, amount: int) -> Signal:
    cue.trigger = trigger
    cue.holder = holder.slot
    cue.other = other
    cue.amount = amount
    cue.skilled = holder.skill_running
    return cue


def _answer(state: State, cause: Signal) -> None:
    holder = state.live.units[cause.holder]
    if not is_active(holder) and cause.trigger != Trigger.DEATH:
        return
    kit = kit_of(state, holder)
    for place in range(kit.triggered):
        if ability_of(state, kit, place).on == cause.trigger:
            _attempt(state, holder, place, cause)


def _attempt(state: State, holder: Unit, place: int, cause: Signal) -> None:
    """One that finds no target uses up neither its limit nor its cooldown."""
    key = ability_index(state, kit_of(state, holder), place)
    ability = state.fixed.abilities[key]
    tally = state.live.tallies[holder.first_tally + place]
    if tally.ready_at > now(state) or 0 < ability.limit <= tally.fired:
        return
    if not is_enabled(holder, ability, cause.skilled):
        return
    if ability.effect == Effect.REVIVE and (cause.trigger != Trigger.FATAL or holder.health > 0):
        return
    if not sifts_targets(ability, cause.other) and not holds(
        state, holder, ability, cause.other, cause.skilled
    ):
        return
    tally.seen += 1
    if ability.every > 1 and tally.seen % ability.every != 0:
        return
    if ability.chance < 100 and roll(state.live, 100) >= ability.chance:
        return
    gather(state, holder, ability, cause.other)
    if len(state.scratch.chosen) > 0:
        tally.fired += 1
        tally.ready_at = now(state) + ability.cooldown
        take_effect(state, holder, key, cause)


def run_intervals(state: State, unit: Unit) -> None:
    kit = kit_of(state, unit)
    unit.interval_at = NEVER
    for place in range(kit.triggered):
        ability = ability_of(state, kit, place)
        if ability.on != Trigger.INTERVAL or (ability.in_skill and not unit.skill_running):
            continue
        tally = state.live.tallies[unit.first_tally + place]
        if tally.interval_at <= now(state):
            tally.interval_at = now(state) + max(1, ability.period)
            if is_active(unit):
                _attempt(state, unit, place, _cue(state.scratch.cue, Trigger.INTERVAL, unit, NONE, 0))
        unit.interval_at = min(unit.interval_at, tally.interval_at)


def poll_passives(state: State, unit: Unit) -> None:
    kit = kit_of(state, unit)
    unit.poll_at = now(state) + state.fixed.rules.aura_period
    if not is_active(unit):
        return
    if kit.conditional and passives_in_force(state, unit, NONE) != unit.passives:
        refresh(state, unit)
    if not kit.has_aura:
        return
    cue = _cue(state.scratch.cue, Trigger.PASSIVE, unit, NONE, 0)
    for place in range(kit.triggered, kit.triggered + kit.passive):
        ability = ability_of(state, kit, place)
        if not is_aura(ability) or not is_enabled(unit, ability, cue.skilled):
            continue
        if sifts_targets(ability, NONE) or holds(state, unit, ability, NONE, cue.skilled):
            gather(state, unit, ability, NONE)
            take_effect(state, unit, ability_index(state, kit, place), cue)
