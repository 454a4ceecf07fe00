"""Effects that hand something to a teammate."""

from rules.effects.builtin.actions import Count, Positive
from rules.effects.builtin.draws import different, draw_operator
from rules.effects.builtin.sources import bearer, end_lasting, source_name, unknown
from rules.effects.context import Context
from rules.effects.events import Destroyed, EffectEvent
from rules.effects.registry import Handler
from rules.pack.roster import EffectUse, Hook
from rules.pack.schema import Pack
from rules.state.player import PieceKind


class Transfer(Handler, frozen=True, kw_only=True):
    """Trades the bearer for a pick among others of its tier. Next round it goes to a teammate."""

    choices: Positive = 2
    refuses_custom: bool = False  # a custom slot's operator
    draws_ties: bool = False

    def objection(self, context: Context, event: EffectEvent) -> str | None:
        piece = bearer(context)
        is_refused = self.refuses_custom and piece and piece.id in context.pack.custom_slots
        return "a custom slot's operator cannot be sent away" if is_refused else None

    def run(self, context: Context, event: EffectEvent) -> None:
        piece = bearer(context)
        if piece is None:
            return
        operator, label = context.operator(piece.id), source_name(context)
        context.destroy(piece)
        keys = different(
            self.choices, lambda drawn: draw_operator(context, operator.tier, excluding=[piece.id, *drawn])
        )
        context.offer(PieceKind.OPERATOR, keys, label)
        # A custom slot's operator exists for its own player alone.
        if piece.id in context.pack.operators and context.teammates():
            params = {"operator": piece.id, "elite": piece.elite} | (
                {"drawsTies": True} if self.draws_ties else {}
            )
            gift = EffectUse(key="send_gift", on=(Hook.ROUND_START,), params=params)
            context.add_lasting(label, f"{operator.name} joins a teammate next round.", uses=[gift])


class SendGift(Handler, frozen=True, kw_only=True):
    """To whichever teammate has gone furthest in its bonds. As a lasting effect it works once."""

    operator: str
    elite: bool = False
    draws_ties: bool = False  # or else the next seat wins them

    def run(self, context: Context, event: EffectEvent) -> None:
        end_lasting(context)
        operator = context.pack.operators[self.operator]
        receiver = max(
            context.rng.shuffled(context.teammates()) if self.draws_ties else context.teammates(),
            key=lambda mate: sum(mate.bond(bond).members for bond in operator.bonds),
            default=None,
        )
        if receiver and receiver.grant_operator(self.operator, elite=self.elite, require_pool=False):
            receiver.announce_gift(context.seat, operator.name)

    def problems(self, pack: Pack) -> list[str]:
        return unknown("operator", [self.operator], pack.operators)


class PassOn(Handler, frozen=True, kw_only=True):
    """Of an item: when its owner destroys it, it goes to the next living player."""

    funds: Count = 0

    def on_destroy(self, context: Context, event: Destroyed) -> None:
        if event.reason != "player" or event.item is not context.source.piece:
            return
        # Paid once a round, or a team could pass it in a circle for ever.
        if context.add_counter(f"passed_on:{event.item.id}", this_round=True) == 1:
            context.add_funds(self.funds)
        for receiver in context.teammates()[:1]:
            if receiver.grant_item(event.item.id, elite=event.item.elite, require_pool=False):
                receiver.announce_gift(context.seat, source_name(context))
