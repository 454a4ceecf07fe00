"""Giving and ending statuses."""

from sim.kernel.buffs import drop_buffs, renew_buff
from sim.kernel.codes import BuffKind, DamageType, EventKind, Status
from sim.kernel.events import show
from sim.kernel.limits import NONE
from sim.kernel.live import Unit
from sim.kernel.numbers import has_bit
from sim.kernel.queries import has_status, kit_of, now
from sim.kernel.state import State
from sim.kernel.stats import refresh

HELPFUL = 1 << Status.STEALTH | 1 << Status.INVULNERABLE | 1 << Status.UNBLOCKABLE


def add_status(state: State, unit: Unit, key: int, status: Status, strength: int, ticks: int) -> int:
    """The buff's row if this strength now holds in it, or else NONE."""
    if has_bit(kit_of(state, unit).immune, status):
        return NONE
    index = renew_buff(state, unit, key, BuffKind.STATUS, status, ticks)
    if index == NONE:
        return NONE
    buff = state.live.buffs[index]
    if buff.stacks > 0 and strength <= buff.amount:
        return NONE
    if not has_status(unit, status):
        show(state, EventKind.STATUS, unit.slot, NONE, ticks, status)
    buff.stacks = 1
    buff.amount = strength
    refresh(state, unit)
    return index


def add_cold(state: State, unit: Unit, key: int, ticks: int) -> None:
    if has_status(unit, Status.COLD):
        add_status(state, unit, key, Status.FREEZE, 0, ticks)
    add_status(state, unit, key, Status.COLD, 0, ticks)


def add_poison(
    state: State, unit: Unit, key: int, power: int, damage: DamageType, ticks: int, credit: int
) -> None:
    index = add_status(state, unit, key, Status.POISON, power, ticks)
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


def cleanse(state: State, unit: Unit) -> None:
    index = unit.first_buff
    while index != NONE:
        buff = state.live.buffs[index]
        if buff.kind == BuffKind.STATUS and not has_bit(HELPFUL, buff.code):
            buff.until = 0
        index = buff.following
    expire_buffs(state, unit)


def expire_buffs(state: State, unit: Unit) -> None:
    if drop_buffs(state, unit, now(state)):
        refresh(state, unit)
