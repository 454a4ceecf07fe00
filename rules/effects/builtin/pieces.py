"""Effects that promote, replace or copy what a player already has."""

from rules.effects.builtin.actions import Count
from rules.effects.builtin.draws import draw_operator, top_tier
from rules.effects.builtin.rewards import tell_gain
from rules.effects.builtin.sources import bearer, end_lasting, own_bonds
from rules.effects.context import Context
from rules.effects.events import ArtCast, Bought, EffectEvent, Equipped, RoundStart
from rules.effects.registry import Handler
from rules.state.player import Piece, PieceKind


class Promote(Handler, frozen=True, kw_only=True):
    """Of a consumable: makes its target elite."""

    delayed: bool = False  # it stays in a slot, and works as the next round starts

    def objection(self, context: Context, event: EffectEvent) -> str | None:
        return "it is elite already" if isinstance(event, Equipped) and event.target.elite else None

    def on_equip(self, context: Context, event: Equipped) -> None:
        if self.delayed:
            event.keep = True
        else:
            context.promote(event.target)

    def on_round_start(self, context: Context, event: RoundStart) -> None:
        item, holder = context.source.piece, context.source.holder
        if item and holder:
            context.destroy(item)
            context.promote(holder)


class PromoteNextPurchase(Handler, frozen=True, kw_only=True):
    """Of a lasting effect, which it ends. It waits for a purchase that can be promoted."""

    kind: PieceKind

    def on_buy(self, context: Context, event: Bought) -> None:
        left = context.copies_left(self.kind, event.piece.id)
        out_of_stock = self.kind is PieceKind.ITEM and left is not None and left <= 0
        if event.piece.kind is self.kind and not out_of_stock and context.promote(event.piece):
            end_lasting(context)


class Mutate(Handler, frozen=True, kw_only=True):
    """Destroys the bearer, whose equipment returns to the hand, and grants a higher operator there."""

    tiers: Count = 1

    def run(self, context: Context, event: EffectEvent) -> None:
        piece = bearer(context)
        if piece is None:
            return
        tier = min(context.operator(piece.id).tier + self.tiers, top_tier(context))
        if key := draw_operator(context, tier, excluding=[piece.id]):
            context.destroy(piece)
            tell_gain(context, context.grant_operator(key))


class Mimic(Handler, frozen=True, kw_only=True):
    """Grants the copy that completes the bearer's merge; failing that, an operator that shares a bond."""

    def run(self, context: Context, event: EffectEvent) -> None:
        piece = bearer(context)
        if piece is None:
            return
        needed = context.operator(piece.id).merge_count or context.pack.match.economy.merge_count
        copies = sum(each.id == piece.id and not each.elite for each in context.operators())
        gained = context.grant_operator(piece.id) if copies == needed - 1 else None
        if gained is None and (key := draw_operator(context, bonds=own_bonds(context))):
            gained = context.grant_operator(key)
        tell_gain(context, gained)


def _first_operator(event: ArtCast) -> Piece | None:
    return next((piece for piece in event.targets if piece.kind is PieceKind.OPERATOR), None)


class CopyOperator(Handler, frozen=True, kw_only=True):
    """Of an art: copies the first operator under it, with its equipment. Copies merge as any others do."""

    def objection(self, context: Context, event: EffectEvent) -> str | None:
        return None if isinstance(event, ArtCast) and _first_operator(event) else "no operator stands there"

    def on_art(self, context: Context, event: ArtCast) -> None:
        original = _first_operator(event)
        if original is None:
            return
        worn = list(original.items)  # a merge would send them to the hand
        context.destroy(event.item)  # its slot may be the only room for the copy
        copy = context.grant_operator(original.id, elite=original.elite, require_pool=False)
        for item in worn:
            twin = context.grant_item(item.id, elite=item.elite, require_pool=False)
            if copy and twin and twin.elite == item.elite:
                context.equip_directly(twin, copy)
