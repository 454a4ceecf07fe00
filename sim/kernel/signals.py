"""Triggers are queued rather than called, so no chain of abilities can recurse or run for ever."""

from sim.kernel.codes import Actor, Role, Trigger
from sim.kernel.limits import NONE
from sim.kernel.live import Slots, Unit
from sim.kernel.numbers import has_bit
from sim.kernel.queries import ability_of, is_active, is_enemy, kit_of, now
from sim.kernel.state import Scratch, State


def signal(state: State, trigger: Trigger, actor: Unit, other: int, amount: int, skilled: bool) -> None:
    signal_about(state, trigger, actor, other, amount, NONE, skilled)


def signal_about(
    state: State, trigger: Trigger, actor: Unit, other: int, amount: int, detail: int, skilled: bool
) -> None:
    """To the actor, and to all who overhear it."""
    scratch = state.scratch
    heard = scratch.heard_by_defenders | scratch.heard_by_enemies
    if has_bit((kit_of(state, actor).triggers | heard) & ~scratch.muted, trigger):
        news = scratch.news
        news.trigger = trigger
        news.actor = actor.slot
        news.other = other
        news.amount = amount
        news.detail = detail
        _send(state, actor, skilled)


def _send(state: State, actor: Unit, skilled: bool) -> None:
    trigger = state.scratch.news.trigger
    if has_bit(kit_of(state, actor).triggers, trigger):
        _queue(state.scratch, actor, skilled)
    if has_bit(state.scratch.heard_by_defenders, trigger):
        _pass_on(state, state.live.defenders, actor)
    if has_bit(state.scratch.heard_by_enemies, trigger):
        _pass_on(state, state.live.enemies, actor)


def _pass_on(state: State, listeners: Slots, actor: Unit) -> None:
    for slot in listeners:
        listener = state.live.units[slot]
        if not has_bit(kit_of(state, listener).overhears, state.scratch.news.trigger):
            continue
        listens = is_active(listener) or _listens_while_down(state, listener)
        if listens and slot != actor.slot and actor.role != Role.PLAYER and concerns(listener, actor):
            _queue(state.scratch, listener, listener.skill_running)


def _listens_while_down(state: State, listener: Unit) -> bool:
    kit = kit_of(state, listener)
    for place in range(kit.triggered):
        ability = ability_of(state, kit, place)
        if ability.by == Actor.SQUAD and ability.on == state.scratch.news.trigger:
            return True
    return False


def _queue(scratch: Scratch, holder: Unit, skilled: bool) -> None:
    """A full queue drops it."""
    if not scratch.signals.full:
        queued = scratch.signals.add()
        scratch.signals[len(scratch.signals) - 1] = scratch.news
        queued.holder = holder.slot
        queued.muted = scratch.muted
        queued.skilled = skilled


def tell(state: State, trigger: Trigger, holder: Unit, other: int) -> None:
    signal(state, trigger, holder, other, 0, holder.skill_running)


def announce(state: State, trigger: Trigger, listeners: Slots, subject: Unit) -> None:
    for slot in listeners:
        listener = state.live.units[slot]
        if slot != subject.slot and is_active(listener) and concerns(listener, subject):
            tell(state, trigger, listener, subject.slot)


def concerns(holder: Unit, unit: Unit) -> bool:
    """A player's own abilities leave a partner's units out."""
    return holder.role != Role.PLAYER or is_enemy(unit) or unit.player == holder.player


def poll_soon(state: State, unit: Unit) -> None:
    """Has its passive abilities checked before it next acts."""
    kit = kit_of(state, unit)
    if kit.watched | kit.auras != 0:
        unit.stirred = True
        unit.poll_at = now(state)
        unit.review_at = now(state)
