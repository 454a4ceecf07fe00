"""(base + flat) * (1 + sum of percentages) * product of multipliers, for the stats that have modifiers."""

from sim.kernel.codes import Mode, Stat
from sim.kernel.limits import LARGEST, MILLI, NONE, SECOND, WHOLE
from sim.kernel.numbers import clamp, has_bit, portion
from sim.kernel.state import Scratch


def modify(scratch: Scratch, stat: int, mode: Mode, amount: int) -> None:
    total = scratch.sums[stat]
    if not has_bit(scratch.touched, stat):
        scratch.touched |= 1 << stat
        total.base = NONE
        total.flat = 0
        total.percent = 0
        total.product = WHOLE
    if stat == Stat.INTERVAL and mode != Mode.PERCENT and mode != Mode.MULTIPLY:
        amount *= SECOND  # it is held in thousandths of a tick
    if mode == Mode.FLAT or mode == Mode.SHARE:
        total.flat += amount
    elif mode == Mode.PERCENT:
        total.percent += amount
    elif mode == Mode.SET:
        total.base = max(total.base, amount, 0)
    else:
        total.product = portion(total.product, amount)


def modified(scratch: Scratch, stat: int, base: int) -> int:
    if not has_bit(scratch.touched, stat):
        return base
    total = scratch.sums[stat]
    is_whole = stat < Stat.MOVE_SPEED
    start = total.base if total.base != NONE else base * MILLI if is_whole else base
    value = clamp(start + total.flat, -LARGEST, LARGEST)
    size = portion(portion(abs(value), WHOLE + total.percent), total.product)
    if is_whole:
        size //= MILLI
    if value >= 0:
        return size
    return -size if stat == Stat.TAUNT or stat == Stat.REGENERATION or stat == Stat.FORCE else 0
