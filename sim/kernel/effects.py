"""What an ability does to each of its targets."""

from sim.kernel.arrivals import summon
from sim.kernel.buffs import add_modifier, add_shield
from sim.kernel.casualties import revive
from sim.kernel.charge import charge_of, set_charge
from sim.kernel.codes import Basis, Effect, EventKind, FieldKind, Stat, Status, Trigger
from sim.kernel.conditions import amount_of
from sim.kernel.damage import deal, heal, wind_up, wound
from sim.kernel.elements import fill_gauge
from sim.kernel.events import show
from sim.kernel.fixed import Ability
from sim.kernel.forces import shove
from sim.kernel.limits import LARGEST, MAX_REPEATS, MILLI, NONE, SKILL_POINT
from sim.kernel.live import Unit
from sim.kernel.numbers import clamp, portion
from sim.kernel.queries import is_active, is_boss, is_enemy, is_standing, layers_of
from sim.kernel.signals import poll_soon
from sim.kernel.state import Signal, State
from sim.kernel.stats import refresh, stat_against
from sim.kernel.statuses import add_cold, add_poison, add_status, cleanse


def take_effect(state: State, holder: Unit, key: int, cause: Signal) -> None:
    """Ability `key` acts on the units in `chosen`."""
    ability = state.fixed.abilities[key]
    if ability.effect >= Effect.POINTS:
        _change_field(state, holder, ability, cause)
        return
    for slot in state.scratch.chosen:
        _affect(state, holder, key, cause, state.live.units[slot])


def _affect(state: State, holder: Unit, key: int, cause: Signal, target: Unit) -> None:
    ability = state.fixed.abilities[key]
    effect = ability.effect
    amount = amount_of(state, holder, ability)
    # An aura's buff just outlasts the wait for its renewal.
    ticks = state.fixed.rules.aura_period + 1 if ability.on == Trigger.PASSIVE else ability.seconds
    if effect == Effect.MODIFY:
        add_modifier(state, target, key, ability.stat, ability.mode, amount, ticks, ability.stacks)
    elif effect == Effect.STATUS:
        _inflict(state, holder, key, cause, target, ticks)
    elif effect == Effect.DAMAGE:
        blow = state.scratch.blow
        wind_up(state, blow, holder, target, ability.damage, _power(state, holder, ability, cause, target))
        blow.skilled = cause.skilled
        deal(state, blow, target)
    elif effect == Effect.HEAL:
        heal(state, holder.slot, target, _power(state, holder, ability, cause, target))
    elif effect == Effect.SHIELD:
        add_shield(state, target, key, _power(state, holder, ability, cause, target), ticks, ability.stacks)
    elif effect == Effect.CLEANSE:
        cleanse(state, target)
    elif effect == Effect.ELEMENT:
        fill_gauge(state, holder, target, ability.element, _power(state, holder, ability, cause, target))
    elif effect == Effect.PUSH or effect == Effect.PULL:
        shove(state, holder, target, amount, effect == Effect.PULL)
    elif effect == Effect.EXECUTE:
        if is_standing(target) and not is_boss(state, target):
            wound(state, holder.slot, target, target.health, cause.skilled)
    elif effect == Effect.REVIVE:
        if target.slot == holder.slot:
            revive(state, target, amount, ticks)
    elif effect == Effect.CHARGE:
        set_charge(state, target, charge_of(state, target) + amount * SKILL_POINT // MILLI)
    else:
        for _ in range(min(amount // MILLI, MAX_REPEATS)):
            summon(state, holder, target, ability.kit, ticks)


def _power(state: State, holder: Unit, ability: Ability, cause: Signal, target: Unit) -> int:
    amount = amount_of(state, holder, ability)
    if ability.basis == Basis.ATTACK:
        return portion(stat_against(state, holder, Stat.ATTACK, target.slot), amount)
    if ability.basis == Basis.DEFENCE:
        return portion(holder.stats[Stat.DEFENCE], amount)
    if ability.basis == Basis.HEALTH:
        return portion(holder.stats[Stat.HEALTH], amount)
    if ability.basis == Basis.TARGET_HEALTH:
        return portion(target.stats[Stat.HEALTH], amount)
    return portion(cause.amount, amount) if ability.basis == Basis.EVENT else max(0, amount // MILLI)


def _inflict(state: State, holder: Unit, key: int, cause: Signal, target: Unit, ticks: int) -> None:
    ability = state.fixed.abilities[key]
    if ability.status == Status.POISON:
        power = _power(state, holder, ability, cause, target)
        add_poison(state, target, key, power, ability.damage, ticks, holder.credit)
    elif ability.status == Status.COLD and ability.on != Trigger.PASSIVE:
        add_cold(state, target, key, ticks)
    else:
        add_status(state, target, key, ability.status, amount_of(state, holder, ability), ticks)


def _change_field(state: State, holder: Unit, ability: Ability, cause: Signal) -> None:
    amount = amount_of(state, holder, ability)
    whole = max(0, amount // MILLI)
    # An enemy's gift or theft falls to the player whose unit it dealt with.
    player = (
        state.live.units[cause.other].player if is_enemy(holder) and cause.other != NONE else holder.player
    )
    report = state.live.report
    if ability.effect == Effect.POINTS:
        state.live.points[player] = clamp(state.live.points[player] + amount, 0, state.fixed.rules.points_cap)
    elif ability.effect == Effect.LAYERS:
        _gain_layers(state, holder, player, ability.bond, whole)
    elif ability.effect == Effect.COINS:
        report.players[player].coins = min(report.players[player].coins + whole, LARGEST)
        show(state, EventKind.COINS, holder.slot, NONE, whole, player)
    elif ability.effect == Effect.PHASE:
        if holder.phase != whole and is_active(holder):
            holder.phase = whole
            refresh(state, holder)
            poll_soon(state, holder)
            show(state, EventKind.PHASE, holder.slot, NONE, whole, 0)
    elif state.fixed.kind == FieldKind.BOSS:
        report.counters.life_lost = min(report.counters.life_lost + whole, LARGEST)
        show(state, EventKind.LIFE, holder.slot, NONE, whole, 0)


def _gain_layers(state: State, holder: Unit, player: int, bond: int, layers: int) -> None:
    if state.fixed.kind != FieldKind.NORMAL or bond == NONE:
        return
    place = state.fixed.bonds[bond].stakes[player].place
    layers = min(layers, state.fixed.rules.layer_cap - layers_of(state, player, bond))
    if place == NONE or layers <= 0:
        return
    state.live.report.players[player].layer_gains[place] += layers
    show(state, EventKind.LAYERS, holder.slot, NONE, layers, place)
    for unit in state.live.units:
        if unit.player == player and is_active(unit):
            refresh(state, unit)
