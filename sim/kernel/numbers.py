"""Integer arithmetic that cannot overflow."""

from sim.kernel.limits import LARGEST, WHOLE
from sim.kernel.live import Live


def clamp(value: int, lowest: int, highest: int) -> int:
    return max(lowest, min(value, highest))


def portion(value: int, share: int) -> int:
    """`share` thousandths of a percent of `value`, rounded down. Neither counts below zero."""
    value = clamp(value, 0, LARGEST)
    share = clamp(share, 0, LARGEST)
    return min(value // WHOLE * share + value % WHOLE * share // WHOLE, LARGEST)


def has_bit(bits: int, place: int) -> bool:
    return bits >> place & 1 != 0


def sign(value: int) -> int:
    return clamp(value, -1, 1)


def hypotenuse(across: int, up: int) -> int:
    """Rounded down, by Newton's method from above."""
    length = abs(across) + abs(up)
    square = across * across + up * up
    while length * length > square:
        length = (length + square // length) >> 1
    return length


def roll(live: Live, sides: int) -> int:
    """A draw from 0 to `sides` - 1, by xorshift32."""
    bits = live.random
    bits ^= bits << 13 & 0xFFFFFFFF
    bits ^= bits >> 17
    bits ^= bits << 5 & 0xFFFFFFFF
    live.random = bits
    return bits * sides >> 32
