"""Spending a round's funds: rewards, levels, purchases, refreshes and freezing."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.bots.item_use import item_value
from rules.bots.pack_values import trait_values
from rules.bots.selling import ways_to_make_room
from rules.bots.squad import Squad
from rules.match import intents
from rules.player import shop
from rules.state.player import PieceKind, ShopSlot

# The share of the way to the boss round at which each level from 2 is due: rounds 3, 5, 7, 10 and 12 of 14.
LEVEL_CURVE = (0.2, 0.35, 0.5, 0.7, 0.85)
CHEAP_LEVEL = 1
FUND_VALUE = 0.7  # what a fund usually buys, when it is spent on refreshes and what they turn up
WORTH_A_SLOT = 0.2
WORTH_FREEZING = 3.0  # beyond its price, since a frozen shop forgoes a free roll
RESERVE = 5  # held back by a band that keeps its funds
COURTESY_TIER = 5
COURTESY_FUNDS = 2.5  # off a scarce operator whose bond a teammate's band is built around
CUSTOM_SLOT_FUNDS = 1.5  # for what a human chose to bring


class Deal(NamedTuple):
    value: float
    price: int
    slot: int
    merges: bool


def operator_value(squad: Squad, key: str) -> float:
    """Of gaining one more copy."""
    valuation, held = squad.valuation, squad.copies[key]
    rated, pack = valuation.rated(key, False), valuation.game.pack
    merges = held + 1 >= valuation.roster.merge_count(key)
    value = squad.effect_funds(trait_values(pack, key, merges).once, rated.bonds)
    if merges:
        return value + squad.merge_gain(key)
    value += max(0, squad.gain(rated)) + (squad.merge_hope(key, held + 1) if held else 0)
    if key in pack.custom_slots:
        return value + CUSTOM_SLOT_FUNDS
    is_scarce = valuation.roster.operators[key].tier >= COURTESY_TIER
    return value - COURTESY_FUNDS * (is_scarce and not valuation.reserved.isdisjoint(rated.bonds))


class Shopper:
    """Good for as long as the player's pieces stay the same."""

    def __init__(self, squad: Squad) -> None:
        self._squad = squad
        self._game, self._player = squad.valuation.game, squad.valuation.player
        self._values: dict[tuple[PieceKind, str], float] = {}

    def _value(self, slot: ShopSlot) -> float:
        if (slot.kind, slot.id) not in self._values:
            worth = item_value if slot.kind is PieceKind.ITEM else operator_value
            self._values[slot.kind, slot.id] = worth(self._squad, slot.id)
        return self._values[slot.kind, slot.id]

    def _on_offer(self, slots: list[ShopSlot | None]) -> dict[int, ShopSlot]:
        return {index: slot for index, slot in enumerate(slots) if slot and not slot.sold}

    def _deals(self) -> list[Deal]:
        """Of what it cannot afford, only a merge or a member of its focus bond is worth a thought."""
        slots, squad, deals = self._on_offer(self._player.shop.slots), self._squad, []
        roster, focus = squad.valuation.roster, squad.valuation.focus
        prices = self._game.effects.prices(self._player, list(slots.values()))
        for (index, slot), price in zip(slots.items(), prices, strict=True):
            is_operator = slot.kind is PieceKind.OPERATOR
            merges = is_operator and squad.copies[slot.id] + 1 >= roster.merge_count(slot.id)
            in_focus = is_operator and focus.core in roster.operators[slot.id].bonds
            if price <= self._player.funds or merges or in_focus:
                deals.append(Deal(self._value(slot), price, index, merges))
        return deals

    def _with_room(self, intent: intents.Intent, value: float) -> Iterator[intents.Intent]:
        if None in self._player.hand:
            yield intent
        else:
            yield from (way for loss, way in ways_to_make_room(self._squad)[:1] if loss < value)

    def taking_rewards(self) -> Iterator[intents.Intent]:
        for offer in self._player.shop.offers[:1]:
            values = {index: self._value(slot) for index, slot in self._on_offer(list(offer.slots)).items()}
            for best in sorted(values, key=values.__getitem__, reverse=True):  # an item may be out of stock
                yield from self._with_room(intents.PickReward(best), values[best] + 1)

    def _funds(self) -> int:
        """Those that it is willing to spend."""
        player = self._player
        saves = player.band and self._game.pack.bands[player.band].keeps_funds
        is_time = self._squad.is_full and self._squad.valuation.rounds_left > 1
        return max(0, player.funds - RESERVE) if saves and is_time else player.funds

    def _level_is_due(self, price: int) -> bool:
        game, level = self._game, self._player.shop.level
        opens_own_pick = any(
            game.pack.custom_slots[key].tier == level + 1 for key in self._player.custom_stock
        )
        progress = (game.state.round + opens_own_pick) / game.boss_round
        is_due = progress >= LEVEL_CURVE[min(level, len(LEVEL_CURVE)) - 1] and not game.in_boss_round
        is_manned = self._squad.is_full or len(self._squad.team) >= game.state.round
        return price <= CHEAP_LEVEL or (is_due and is_manned)

    def _fund_value(self) -> float:
        """What a fund brings when spent on refreshes, which is more with merges in reach."""
        squad, roster = self._squad, self._squad.valuation.roster
        pairs = [key for key, held in squad.copies.items() if held == roster.merge_count(key) - 1]
        return FUND_VALUE + 0.3 * sum(
            squad.valuation.odds().get(key, 0) * squad.merge_gain(key) for key in pairs
        )

    def spending(self) -> Iterator[intents.Intent]:
        game, player = self._game, self._player
        deals, funds = self._deals(), self._funds()
        for deal in deals:
            if deal.merges and deal.price <= player.funds:
                yield from self._with_room(intents.Buy(deal.slot), deal.value)
        level_price = shop.upgrade_price(game, player)
        if level_price is not None and level_price <= player.funds and self._level_is_due(level_price):
            yield intents.LevelUp()
        refresh_price = shop.refresh_price(game, player)
        usual_price = max(game.economy.prices[: player.shop.level])
        bar = self._fund_value() if funds >= refresh_price + usual_price else 0
        for deal in sorted(deals, key=lambda deal: deal.price * (bar or FUND_VALUE) - deal.value):
            if deal.price <= funds and deal.value > max(WORTH_A_SLOT, deal.price * bar):
                yield from self._with_room(intents.Buy(deal.slot), deal.value)
        if refresh_price <= funds and not self._is_worth_freezing(deals):
            yield intents.Refresh()
        if self._is_worth_freezing(deals) != player.shop.frozen:
            yield intents.Freeze()

    def _is_worth_freezing(self, deals: list[Deal]) -> bool:
        return bool(self._squad.valuation.rounds_left and self._squad.is_full) and any(
            deal.price > self._player.funds and (deal.merges or deal.value > deal.price + WORTH_FREEZING)
            for deal in deals
        )
