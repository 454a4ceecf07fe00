"""Triggers are queued rather than called, so no chain of abilities can recurse or run for ever."""

from sim.kernel.codes import Role, Trigger
from sim.kernel.live import Slots, Unit
from sim.kernel.numbers import has_bit
from sim.kernel.queries import is_active, is_enemy, kit_of, now
from sim.kernel.state import State


def signal(state: State, trigger: Trigger, holder: Unit, other: int, amount: int, skilled: bool) -> None:
    """A full queue drops it."""
    if has_bit(kit_of(state, holder).triggers, trigger) and not state.scratch.signals.full:
        queued = state.scratch.signals.add()
        queued.trigger = trigger
        queued.holder = holder.slot
        queued.other = other
        queued.amount = amount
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
    if kit.conditional or kit.has_aura:
        unit.poll_at = now(state)
        unit.review_at = now(state)
