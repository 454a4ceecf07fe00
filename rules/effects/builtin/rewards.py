"""Operators and items that are given, offered or put in the shop."""

from collections.abc import Collection

from rules.effects.builtin.actions import Action, Count, Positive
from rules.effects.builtin.draws import different, draw_item, draw_member, draw_operator, top_tier
from rules.effects.builtin.selectors import BOND_SELECTORS, chosen_bonds
from rules.effects.builtin.sources import source_name, unknown
from rules.effects.context import Context
from rules.effects.events import EffectEvent, Sold
from rules.effects.registry import Handler
from rules.pack.schema import Pack
from rules.state.player import Piece, PieceKind


def tell_gain(context: Context, piece: Piece | None) -> None:
    if piece:
        gained = context.pack.items[piece.id] if piece.kind is PieceKind.ITEM else context.operator(piece.id)
        context.notify(f"{source_name(context)} gave you {gained.name}.")


def _unsold_operators(context: Context) -> dict[int, str]:
    return {
        place: slot.id
        for place, slot in enumerate(context.shop_slots())
        if slot and slot.kind is PieceKind.OPERATOR and not slot.sold
    }


class Drawing(Action, frozen=True, kw_only=True):
    """With neither tier param, it draws from all the tiers that the shop sells."""

    tier: Positive | None = None
    above_shop: Count | None = None  # the tier this far above the shop's level

    def wanted_tier(self, context: Context) -> int | None:
        return self.tier if self.above_shop is None else context.shop_level + self.above_shop


class DrawingOperators(Drawing, frozen=True, kw_only=True):
    bond: str | None = None  # only its members; it may be a selector, such as "own"
    from_tier: Positive | None = None  # of this tier or any above
    within_shop: bool = False  # draws nothing rather than from above the shop's level

    def draw(self, context: Context, excluding: Collection[str] = ()) -> str | None:
        bonds = chosen_bonds(context, self.bond or ())
        if self.from_tier or self.within_shop:
            highest = context.shop_level if self.within_shop else top_tier(context)
            return draw_member(context, range(self.from_tier or 1, highest + 1), bonds, excluding)
        return draw_operator(context, self.wanted_tier(context), bonds, excluding)

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + unknown("bond", [self.bond], [*pack.bonds, *BOND_SELECTORS])


class GrantOperator(DrawingOperators, frozen=True, kw_only=True):
    operator: str | None = None  # in place of a draw
    operators: tuple[str, ...] = ()  # one of these that is in the pool; list one twice for twice the odds
    elite: bool = False

    def act(self, context: Context, amount: int) -> None:
        for _ in range(amount):
            left = [key for key in self.operators if (context.copies_left(PieceKind.OPERATOR, key) or 0) > 0]
            if self.operators and not left:
                return
            if key := self.operator or (context.rng.pick(left) if left else self.draw(context)):
                tell_gain(context, context.grant_operator(key, elite=self.elite))

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + unknown("operator", [self.operator, *self.operators], pack.operators)


class OfferOperators(DrawingOperators, frozen=True, kw_only=True):
    choices: Positive = 3

    def act(self, context: Context, amount: int) -> None:
        for _ in range(amount):
            keys = different(self.choices, lambda drawn: self.draw(context, drawn))
            context.offer(PieceKind.OPERATOR, keys, source_name(context))


class StockShop(DrawingOperators, frozen=True, kw_only=True):
    """Rewrites the shop's first operator slots."""

    def act(self, context: Context, amount: int) -> None:
        for place in list(_unsold_operators(context))[:amount]:
            if key := self.draw(context):
                context.set_shop_slot(place, PieceKind.OPERATOR, key)


class TakeFromShop(Action, frozen=True, kw_only=True):
    """Random operators on display, for nothing."""

    def objection(self, context: Context, event: EffectEvent) -> str | None:
        return None if _unsold_operators(context) else "the shop shows no operator"

    def act(self, context: Context, amount: int) -> None:
        for place, key in context.rng.shuffled(list(_unsold_operators(context).items()))[:amount]:
            context.set_shop_slot(place, PieceKind.OPERATOR, None)
            tell_gain(context, context.grant_operator(key, require_pool=False))


class TwinInShop(Action, frozen=True, kw_only=True):
    """Puts copies of the shop's highest operator in place of its lowest, and freezes them."""

    def act(self, context: Context, amount: int) -> None:
        shown = _unsold_operators(context)
        places = sorted(shown, key=lambda place: -context.operator(shown[place]).tier)
        for place in places[1:][-amount:]:
            context.set_shop_slot(place, PieceKind.OPERATOR, shown[places[0]], frozen=True)


class SwapWithShop(Handler, frozen=True, kw_only=True):
    """A normal operator that is sold trades places with a random one on display, and pays nothing."""

    times_a_round: Positive = 1

    def on_sold(self, context: Context, event: Sold) -> None:
        shown = _unsold_operators(context)
        if event.piece.elite or not shown:
            return
        if context.add_counter(f"swaps:{context.source.id}", this_round=True) <= self.times_a_round:
            place = context.rng.pick(list(shown))
            event.gain, event.exchanged = 0, True
            context.set_shop_slot(place, PieceKind.OPERATOR, event.piece.id)
            tell_gain(context, context.grant_operator(shown[place], require_pool=False))


class GrantItem(Drawing, frozen=True, kw_only=True):
    items: tuple[str, ...] = ()  # one of these, in place of a draw
    elite: bool = False
    fixed: bool = False  # is given even when its stock has run out

    def act(self, context: Context, amount: int) -> None:
        for _ in range(amount):
            key = (
                context.rng.pick(self.items) if self.items else draw_item(context, self.wanted_tier(context))
            )
            if key:
                tell_gain(context, context.grant_item(key, elite=self.elite, require_pool=not self.fixed))

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + unknown("item", self.items, pack.items)


class OfferItems(Drawing, frozen=True, kw_only=True):
    choices: Positive = 3

    def act(self, context: Context, amount: int) -> None:
        for _ in range(amount):
            keys = different(self.choices, lambda drawn: draw_item(context, self.wanted_tier(context), drawn))
            context.offer(PieceKind.ITEM, keys, source_name(context))
