"""Drawing operators and items from the shared pool, for the effects that hand them out."""

from collections.abc import Callable, Collection
from functools import partial

from rules.effects.context import Context
from rules.pack.roster import Operator


def top_tier(context: Context) -> int:
    return len(context.pack.match.economy.prices)


def _is_member(operator: Operator, bonds: Collection[str]) -> bool:
    return not bonds or any(bond in bonds for bond in operator.bonds)


def draw_operator(
    context: Context, tier: int | None = None, bonds: Collection[str] = (), excluding: Collection[str] = ()
) -> str | None:
    """Of the tier, or else of any that the shop sells. If none is left, of the nearest tier that has one."""

    is_member = partial(_is_member, bonds=bonds)
    if tier is None:
        if key := context.roll_operator(max_tier=context.shop_level, where=is_member, excluding=excluding):
            return key
        tier = context.shop_level
    return _nearest(
        context, tier, lambda each: context.roll_operator(tier=each, where=is_member, excluding=excluding)
    )


def draw_member(
    context: Context, tiers: range, bonds: Collection[str], excluding: Collection[str]
) -> str | None:
    """Of these tiers and no other."""

    def fits(operator: Operator) -> bool:
        return operator.tier in tiers and _is_member(operator, bonds)

    return context.roll_operator(where=fits, excluding=excluding)


def draw_item(context: Context, tier: int | None = None, excluding: Collection[str] = ()) -> str | None:
    """As `draw_operator`."""
    if tier is None:
        if key := context.roll_item(max_tier=context.shop_level, excluding=excluding):
            return key
        tier = context.shop_level
    return _nearest(context, tier, lambda each: context.roll_item(tier=each, excluding=excluding))


def _nearest(context: Context, tier: int, roll: Callable[[int], str | None]) -> str | None:
    tiers = sorted(range(1, top_tier(context) + 1), key=lambda each: abs(each - tier))
    return next(filter(None, map(roll, tiers)), None)


def different(number: int, draw: Callable[[list[str]], str | None]) -> list[str]:
    """`draw` is given what it must leave out."""
    drawn: list[str] = []
    while len(drawn) < number and (key := draw(drawn)):
        drawn.append(key)
    return drawn
