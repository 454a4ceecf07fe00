"""The table of buffs: modifiers, statuses and shields that one unit puts on another."""

from sim.kernel.codes import BuffKind, Mode, Stat
from sim.kernel.limits import LARGEST, NEVER, NONE, WHOLE
from sim.kernel.live import Buff, Unit
from sim.kernel.queries import now
from sim.kernel.state import State
from sim.kernel.stats import refresh


def renew_buff(state: State, unit: Unit, key: int, kind: BuffKind, code: int, ticks: int) -> int:
    """The row of this buff, made to last `ticks` more, or for 0 until the unit falls.

    A new one has no stacks yet. NONE if the table is full.
    """
    index = unit.first_buff
    while index != NONE and not _is_same(state.live.buffs[index], key, kind, code):
        index = state.live.buffs[index].following
    if index == NONE:
        index = _link_buff(state, unit)
        if index == NONE:
            return NONE
    buff = state.live.buffs[index]
    buff.key = key
    buff.kind = kind
    buff.code = code
    buff.until = max(buff.until, now(state) + ticks if ticks > 0 else NEVER)
    unit.expiry_at = min(unit.expiry_at, buff.until)
    unit.review_at = min(unit.review_at, buff.until)
    return index


def _is_same(buff: Buff, key: int, kind: BuffKind, code: int) -> bool:
    return buff.key == key and buff.kind == kind and buff.code == code


def _link_buff(state: State, unit: Unit) -> int:
    live = state.live
    index = live.free_buff
    if index != NONE:
        live.free_buff = live.buffs[index].following
        live.buffs[index].clear()
    elif live.buffs.full:
        return NONE
    else:
        index = len(live.buffs)
        live.buffs.add()
    live.buffs[index].unit = unit.slot
    live.buffs[index].following = unit.first_buff
    unit.first_buff = index
    return index


def drop_buffs(state: State, unit: Unit, until: int) -> bool:
    """Frees those that last no longer than `until`. True if there were any."""
    live = state.live
    dropped = False
    unit.expiry_at = NEVER
    previous = NONE
    index = unit.first_buff
    while index != NONE:
        buff = live.buffs[index]
        following = buff.following
        if buff.until > until:
            unit.expiry_at = min(unit.expiry_at, buff.until)
            previous = index
        else:
            if previous == NONE:
                unit.first_buff = following
            else:
                live.buffs[previous].following = following
            buff.unit = NONE
            buff.following = live.free_buff
            live.free_buff = index
            dropped = True
        index = following
    return dropped


def add_modifier(
    state: State, unit: Unit, key: int, stat: Stat, mode: Mode, amount: int, ticks: int, stacks: int
) -> None:
    index = renew_buff(state, unit, key, BuffKind.STAT, stat, ticks)
    if index == NONE:
        return
    buff = state.live.buffs[index]
    neutral = WHOLE if mode == Mode.MULTIPLY else 0
    is_stronger = buff.stacks == 0 or abs(amount - neutral) > abs(buff.amount - neutral)
    if is_stronger:
        buff.mode = mode
        buff.amount = amount
    if is_stronger or buff.stacks < stacks:
        buff.stacks = min(buff.stacks + 1, stacks)
        refresh(state, unit)


def add_shield(state: State, unit: Unit, key: int, amount: int, ticks: int, stacks: int) -> None:
    """One ability's shield is topped up, to `stacks` times its size."""
    index = renew_buff(state, unit, key, BuffKind.SHIELD, 0, ticks)
    if index != NONE:
        buff = state.live.buffs[index]
        buff.stacks = 1
        buff.amount = max(buff.amount, min(buff.amount + amount, amount * stacks, LARGEST))


def shield_of(state: State, unit: Unit) -> int:
    total = 0
    index = unit.first_buff
    while index != NONE:
        buff = state.live.buffs[index]
        total += buff.amount if buff.kind == BuffKind.SHIELD else 0
        index = buff.following
    return total


def past_shields(state: State, unit: Unit, damage: int) -> int:
    """What is left of the damage once the shields, newest first, have taken what they can."""
    index = unit.first_buff
    while index != NONE and damage > 0:
        buff = state.live.buffs[index]
        if buff.kind == BuffKind.SHIELD:
            taken = min(buff.amount, damage)
            buff.amount -= taken
            damage -= taken
        index = buff.following
    return damage
