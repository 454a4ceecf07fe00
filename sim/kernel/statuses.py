"""Giving and ending statuses."""

from sim.kernel.buffs import drop_buffs, renew_buff
from sim.kernel.codes import BuffKind, DamageType, EventKind, Status, Trigger
from sim.kernel.events import show
from sim.kernel.limits import NONE
from sim.kernel.live import Unit
from sim.kernel.numbers import has_bit
from sim.kernel.queries import HINDERING, has_status, kit_of, now
from sim.kernel.signals import signal_about
from sim.kernel.state import Origin, State
from sim.kernel.stats import refresh

HARMFUL = (
    HINDERING
    | 1 << Status.SLOW
    | 1 << Status.FRAGILE
    | 1 << Status.DISARM
    | 1 << Status.POISON
    | 1 << Status.REVEALED
)


def add_status(state: State, unit: Unit, origin: Origin, status: Status, strength: int, ticks: int) -> int:
    """The buff's row if this strength now holds in it, or else NONE."""
    if has_bit(
        kit_of(state, unit).immune | (HINDERING if has_status(unit, Status.UNSHAKABLE) else 0), status
    ):
        return NONE
    index = renew_buff(state, unit, origin, BuffKind.STATUS, status, ticks)
    if index == NONE:
        return NONE
    buff = state.live.buffs[index]
    if buff.stacks > 0 and (strength == buff.amount or (strength < buff.amount and not origin.replaces)):
        return NONE
    if not has_status(unit, status):
        show(state, EventKind.STATUS, unit.slot, NONE, ticks, status)
        signal_about(state, Trigger.STATUS, unit, NONE, 0, status, unit.skill_running)
    buff.stacks = 1
    buff.amount = strength
    refresh(state, unit)
    return index


def add_cold(state: State, unit: Unit, origin: Origin, ticks: int) -> None:
    if has_status(unit, Status.COLD):
        add_status(state, unit, origin, Status.FREEZE, 0, ticks)
    add_status(state, unit, origin, Status.COLD, 0, ticks)


def add_poison(
    state: State, unit: Unit, origin: Origin, power: int, damage: DamageType, ticks: int, credit: int
) -> None:
    index = add_status(state, unit, origin, Status.POISON, power, ticks)
    if index != NONE:
        state.live.buffs[index].damage = damage
        state.live.buffs[index].credit = credit


def strongest_poison(state: State, unit: Unit) -> int:
    """A buff's row, or NONE."""
    strongest = NONE
    power = 0
    index = unit.first_buff
    while index != NONE:
        buff = state.live.buffs[index]
        if buff.kind == BuffKind.STATUS and buff.code == Status.POISON and buff.amount > power:
            strongest = index
            power = buff.amount
        index = buff.following
    return strongest


def cleanse(state: State, unit: Unit, statuses: int) -> None:
    """Ends the given statuses whose bits these are."""
    index = unit.first_buff
    while index != NONE:
        buff = state.live.buffs[index]
        if buff.kind == BuffKind.STATUS and has_bit(statuses, buff.code):
            buff.until = 0
        index = buff.following
    expire_buffs(state, unit)


def expire_buffs(state: State, unit: Unit) -> None:
    if drop_buffs(state, unit, now(state), False):
        refresh(state, unit)
