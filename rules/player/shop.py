"""The shop: rolling it, its prices, and everything that spends or earns funds."""

from collections.abc import Sequence

from rules.pack.settings import TickerKind
from rules.player import hand, pieces, stock, summons
from rules.refusal import Code, RefusedError, require
from rules.state.effect_events import Bought, LevelledUp, Refreshed, Sold, Spend
from rules.state.game import Game
from rules.state.player import PieceKind, Player, ShopSlot


def new_slot(game: Game, player: Player, kind: PieceKind, key: str) -> ShopSlot:
    if kind is PieceKind.ITEM:
        return ShopSlot(kind, key, game.pack.items[key].price)
    return _operator_slot(game, player, key)


def _operator_slot(game: Game, player: Player, key: str) -> ShopSlot:
    tier = game.rosters[player.seat].operators[key].tier
    return ShopSlot(PieceKind.OPERATOR, key, game.economy.prices[tier - 1])


def roll(game: Game, player: Player, keep_frozen: bool) -> None:
    """Slots that later levels add come after the item's, so that no slot ever moves."""
    shop, counts = player.shop, game.mode.operator_slots
    item_places = range(counts[0], counts[0] + game.economy.item_slots)
    shop.slots += [None] * (counts[shop.level - 1] + len(item_places) - len(shop.slots))
    places: Sequence[int] = range(len(shop.slots))
    if keep_frozen:
        places = [place for place, slot in enumerate(shop.slots) if not (slot and slot.frozen)]
    for place, key in zip(places, stock.draw_for_shop(game, player, len(places)), strict=True):
        if place in item_places:
            # An operator is drawn for it too, which gives items the same odds of each tier.
            tier = game.roster(player).operators[key].tier if key else shop.level
            item = stock.draw_item(game, shop.rng, tier)
            shop.slots[place] = new_slot(game, player, PieceKind.ITEM, item) if item else None
        else:
            shop.slots[place] = _operator_slot(game, player, key) if key else None


def set_frozen(player: Player, frozen: bool) -> None:
    player.shop.frozen = frozen
    for slot in player.shop.slots:
        if slot:
            slot.frozen = frozen and not slot.sold


def open_round(game: Game, player: Player) -> None:
    shop = player.shop
    if game.state.round > 1:
        shop.upgrade_price = max(0, shop.upgrade_price - game.economy.level_discount)
    roll(game, player, keep_frozen=True)
    set_frozen(player, False)


def close(player: Player) -> None:
    player.shop.slots = [slot if slot and slot.frozen else None for slot in player.shop.slots]


def pay(player: Player, amount: int) -> None:
    if player.funds < amount:
        raise RefusedError(Code.NO_FUNDS, f"that costs {amount}, and you have {player.funds}")
    player.funds -= amount
    player.count("funds_spent", amount)


def report_spending(game: Game, player: Player, amount: int, reason: str) -> None:
    if amount:
        game.effects.fire(player, Spend(amount, reason, player.tally.funds_spent))


def _claimable(game: Game, player: Player, slots: list[ShopSlot | None], index: int) -> ShopSlot:
    slot = slots[index] if 0 <= index < len(slots) else None
    if slot is None:
        raise RefusedError(Code.BAD_TARGET, "there is nothing in that slot")
    require(not slot.sold, Code.SOLD_OUT, "that slot is sold")
    left = stock.copies_left(game, player, slot.kind, slot.id)
    in_stock = slot.kind is PieceKind.OPERATOR or left is None or left > 0
    require(in_stock, Code.SOLD_OUT, "that item is out of stock")
    require(None in player.hand, Code.HAND_FULL, "your hand is full")
    return slot


def buy(game: Game, player: Player, index: int) -> None:
    slot = _claimable(game, player, player.shop.slots, index)
    [price] = game.effects.prices(player, [slot])
    pay(player, price)
    slot.sold, slot.frozen = True, False
    player.count("buys")
    piece = pieces.acquire(game, player, slot.kind, slot.id, "buy", on_credit=True)
    game.effects.fire(player, Bought(piece, index, price))
    report_spending(game, player, price, "buy")


def pick_reward(game: Game, player: Player, index: int) -> None:
    require(player.shop.offers, Code.BAD_TARGET, "you have no offer")
    slot = _claimable(game, player, list(player.shop.offers[0].slots), index)
    del player.shop.offers[0]
    pieces.acquire(game, player, slot.kind, slot.id, "reward", on_credit=True)


def refresh_price(game: Game, player: Player) -> int:
    return 0 if player.shop.free_refreshes else game.economy.refresh_price


def refresh(game: Game, player: Player) -> None:
    shop = player.shop
    free, price = shop.free_refreshes > 0, refresh_price(game, player)
    pay(player, price)
    shop.free_refreshes -= free
    player.count("refreshes")
    roll(game, player, keep_frozen=False)
    if shop.frozen:
        set_frozen(player, True)
    game.effects.fire(player, Refreshed(free, price))
    report_spending(game, player, price, "refresh")


def upgrade_price(game: Game, player: Player) -> int | None:
    """None at the highest level."""
    return player.shop.upgrade_price if player.shop.level <= len(game.mode.level_prices) else None


def level_up(game: Game, player: Player) -> None:
    shop, price = player.shop, upgrade_price(game, player)
    if price is None:
        raise RefusedError(Code.MAX_LEVEL, "your shop is at its highest level")
    pay(player, price)
    shop.level += 1
    shop.upgrade_price = (*game.mode.level_prices, 0)[shop.level - 1]
    if game.threshold_reached(TickerKind.SHOP_LEVEL, shop.level) == shop.level:
        game.announce(game.ticker(TickerKind.SHOP_LEVEL, player, amount=shop.level))
    game.effects.fire(player, LevelledUp(shop.level, price))
    report_spending(game, player, price, "level_up")


def sell(game: Game, player: Player, uid: int) -> None:
    piece = hand.owned(player, uid, PieceKind.OPERATOR)
    freed = sum(bool(hand.slot_of(player, each)) for each in (piece, *summons.summons_of(player, piece)))
    require(
        len(piece.items) <= hand.free_slots(player) + freed,
        Code.HAND_FULL,
        "there is no room for its equipment",
    )
    pieces.discard(game, player, piece)
    player.count("sales")
    event = Sold(piece, game.economy.sale_price)
    game.effects.fire(player, event)
    player.funds += max(0, event.gain)
