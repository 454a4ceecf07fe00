"""Cards that come from a deck, outside any draft."""

from rules.effects.builtin.actions import Action, Positive
from rules.effects.builtin.sources import source_name, unknown
from rules.effects.context import Context
from rules.effects.events import EffectEvent
from rules.effects.registry import Handler
from rules.pack.schema import Pack

_EMPTY_DECK = "none of its cards can be offered in this match"


def _unknown_deck(deck: str, pack: Pack) -> list[str]:
    return unknown("deck", [deck], [card.deck for card in pack.cards.values() if card.deck])


class RandomBounty(Action, frozen=True, kw_only=True):
    deck: str

    def objection(self, context: Context, event: EffectEvent) -> str | None:
        return None if context.deck(self.deck) else _EMPTY_DECK

    def act(self, context: Context, amount: int) -> None:
        for key in context.rng.shuffled(context.deck(self.deck))[:amount]:
            card = context.pack.cards[key]
            if card.bounty and context.add_bounty(card.name, card.bounty):
                context.notify(f"{source_name(context)} added a bounty: {card.name}.")

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + _unknown_deck(self.deck, pack)


class OfferCards(Handler, frozen=True, kw_only=True):
    deck: str
    choices: Positive = 3

    def objection(self, context: Context, event: EffectEvent) -> str | None:
        if not context.can_choose:
            return "settle your open choice first"
        return None if context.deck(self.deck) else _EMPTY_DECK

    def run(self, context: Context, event: EffectEvent) -> None:
        context.offer_cards(context.rng.shuffled(context.deck(self.deck))[: self.choices])

    def problems(self, pack: Pack) -> list[str]:
        return _unknown_deck(self.deck, pack)
