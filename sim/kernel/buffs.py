"""The table of buffs: modifiers, statuses, shields and marks that one unit puts on another."""

from sim.kernel.codes import BuffKind, DamageType, Mode, Stat, Status
from sim.kernel.limits import LARGEST, NEVER, NONE
from sim.kernel.live import Buff, Unit
from sim.kernel.numbers import clamp
from sim.kernel.queries import has_status, kit_of, now
from sim.kernel.state import Origin, State
from sim.kernel.stats import refresh, strength


def renew_buff(state: State, unit: Unit, origin: Origin, kind: BuffKind, code: int, ticks: int) -> int:
    """The row of this buff, made to last `ticks` more, or for 0 until the unit falls.

    A new one has no stacks yet. NONE if the table is full.
    """
    index = unit.first_buff
    while index != NONE and not _is_same(state.live.buffs[index], origin.key, kind, code):
        index = state.live.buffs[index].following
    if index == NONE:
        index = _link_buff(state, unit)
        if index == NONE:
            return NONE
    buff = state.live.buffs[index]
    buff.key = origin.key
    buff.group = origin.group
    buff.lender = origin.lender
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


def drop_buffs(state: State, unit: Unit, until: int, keeps_marks: bool) -> bool:
    """Frees those that last no longer than `until`. True if there were any."""
    live = state.live
    dropped = False
    unit.expiry_at = NEVER
    previous = NONE
    index = unit.first_buff
    while index != NONE:
        buff = live.buffs[index]
        following = buff.following
        if buff.until > until or (keeps_marks and buff.kind == BuffKind.MARK):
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
    state: State, unit: Unit, origin: Origin, stat: Stat, mode: Mode, amount: int, ticks: int, stacks: int
) -> None:
    index = renew_buff(state, unit, origin, BuffKind.STAT, stat, ticks)
    if index == NONE:
        return
    buff = state.live.buffs[index]
    is_stronger = buff.stacks == 0 or strength(mode, amount) > strength(mode, buff.amount)
    is_stronger = is_stronger or (origin.replaces and amount != buff.amount)
    if is_stronger:
        buff.mode = mode
        buff.amount = amount
    if is_stronger or buff.stacks < stacks:
        buff.stacks = min(buff.stacks + 1, stacks)
        refresh(state, unit)


def top_up(
    state: State, unit: Unit, origin: Origin, kind: BuffKind, code: int, amount: int, most: int, ticks: int
) -> None:
    """Adds to a shield, a ward or a guard, up to `most`. An amount below zero wears it down."""
    index = renew_buff(state, unit, origin, kind, code, ticks)
    if index != NONE:
        buff = state.live.buffs[index]
        buff.stacks = 1
        buff.amount = clamp(buff.amount + amount, 0, max(buff.amount, min(most, LARGEST)))
        if kind == BuffKind.GUARD:
            refresh(state, unit)


def absorb(state: State, unit: Unit, kind: BuffKind, amount: int) -> int:
    """What is left of the amount once the buffs of that kind, newest first, have taken what they can."""
    index = unit.first_buff
    while index != NONE and amount > 0:
        buff = state.live.buffs[index]
        if buff.kind == kind:
            taken = min(buff.amount, amount)
            buff.amount -= taken
            amount -= taken
        index = buff.following
    return amount


def breaks_guard(state: State, unit: Unit, damage: DamageType) -> bool:
    """Uses up the newest that stops this damage. One whose code is 1 stops only physical and arts."""
    index = unit.first_buff if has_status(unit, Status.GUARDED) else NONE
    while index != NONE:
        buff = state.live.buffs[index]
        if buff.kind == BuffKind.GUARD and buff.amount > 0 and (buff.code == 0 or damage <= DamageType.ARTS):
            buff.amount -= 1
            refresh(state, unit)
            return True
        index = buff.following
    return False


def set_mark(state: State, unit: Unit, origin: Origin, name: int, amount: int, ticks: int) -> None:
    index = renew_buff(state, unit, origin, BuffKind.MARK, name, ticks)
    if index == NONE:
        return
    buff = state.live.buffs[index]
    before = buff.amount
    buff.amount = clamp(amount, 0, LARGEST)
    if buff.amount == 0:
        buff.until = 0
        drop_buffs(state, unit, 0, False)
    if before != max(0, amount) and kit_of(state, unit).reads_marks:
        refresh(state, unit)


def recall_loans(state: State, lender: Unit) -> None:
    """Ends the buffs and timers that were to last as long as its skill."""
    for buff in state.live.buffs:
        if buff.unit != NONE and buff.lender == lender.slot:
            unit = state.live.units[buff.unit]
            buff.until = unit.expiry_at = unit.review_at = now(state)
    for timer in state.live.timers:
        if timer.lender == lender.slot:
            timer.left = 0
