"""The effects that happen once, however many targets an ability has."""

from sim.kernel.codes import Effect, EventKind, FieldKind, Stat, Trigger
from sim.kernel.conditions import amount_of
from sim.kernel.damage import set_health_share
from sim.kernel.events import show
from sim.kernel.fixed import AbilityRow
from sim.kernel.limits import LARGEST, MILLI, NONE, WHOLE
from sim.kernel.live import Unit
from sim.kernel.numbers import clamp
from sim.kernel.queries import is_active, is_enemy, layers_of
from sim.kernel.signals import poll_soon, signal_about
from sim.kernel.state import Signal, State
from sim.kernel.stats import refresh


def change_field(state: State, holder: Unit, ability: AbilityRow, cause: Signal) -> None:
    amount = amount_of(state, holder, ability, cause, cause.other)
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
    elif ability.effect == Effect.BALANCE:
        _balance(state)
    elif state.fixed.kind == FieldKind.BOSS:
        report.counters.life_lost = min(report.counters.life_lost + whole, LARGEST)
        show(state, EventKind.LIFE, holder.slot, NONE, whole, 0)


def _gain_layers(state: State, holder: Unit, player: int, bond: int, layers: int) -> None:
    if state.fixed.kind != FieldKind.NORMAL or bond == NONE:
        return
    place = state.fixed.bonds[bond].players[player].place
    layers = min(layers, state.fixed.rules.layer_cap - layers_of(state, player, bond))
    if place == NONE or layers <= 0:
        return
    state.live.report.players[player].layer_gains[place] += layers
    show(state, EventKind.LAYERS, holder.slot, NONE, layers, place)
    signal_about(state, Trigger.LAYERS, holder, NONE, layers, bond, holder.skill_running)
    for unit in state.live.units:
        if unit.player == player and is_active(unit):
            refresh(state, unit)


def _balance(state: State) -> None:
    health = 0
    maximum = 0
    for slot in state.scratch.chosen:
        health += state.live.units[slot].health
        maximum += state.live.units[slot].stats[Stat.HEALTH]
    for slot in state.scratch.chosen:
        set_health_share(state, state.live.units[slot], health * WHOLE // max(1, maximum))
