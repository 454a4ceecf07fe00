"""Selling dead weight, and making room in the hand."""

from collections.abc import Iterator

from rules.bots.item_use import item_value, loose_items
from rules.bots.squad import Squad
from rules.match import intents
from rules.player import hand
from rules.state.player import Piece

WORTH_KEEPING = 0.9  # about what a sale pays


def _sellable(squad: Squad, pieces: list[Piece]) -> list[Piece]:
    room = hand.free_slots(squad.valuation.player)
    return [piece for piece in pieces if len(piece.items) <= room + (piece.tile is None)]


def selling_idle(squad: Squad) -> Iterator[intents.Intent]:
    """Spares what came in this round, and takes back the equipment of those who were benched."""
    this_round = squad.valuation.game.state.round
    for piece in _sellable(squad, squad.bench):
        if piece.gained_round < this_round and squad.keep_value(piece) < WORTH_KEEPING + 2 * len(piece.items):
            yield intents.Sell(piece.uid)


def ways_to_make_room(squad: Squad) -> list[tuple[float, intents.Intent]]:
    """Each with what it gives up, the best first. A human's items go only when no operator can."""
    game, player = squad.valuation.game, squad.valuation.player
    stored = [piece for piece in squad.bench if piece.tile is None]
    sales: list[tuple[float, intents.Intent]] = [
        (squad.keep_value(piece) - game.economy.sale_price, intents.Sell(piece.uid))
        for piece in _sellable(squad, stored)
    ]
    scraps = [(item_value(squad, item.id), intents.Destroy(item.uid)) for item in loose_items(squad)]
    last = () if game.is_bot(player) else (intents.Destroy,)
    return sorted([*sales, *scraps], key=lambda way: (isinstance(way[1], last), way[0]))


def clearing_temp(squad: Squad) -> Iterator[intents.Intent]:
    """Any slot that is freed in the hand pulls a piece in from temp."""
    if any(squad.valuation.player.temp):
        yield from (way for _, way in ways_to_make_room(squad))
        yield from (intents.Sell(piece.uid) for piece in (*squad.bench, *squad.weakest_first()))
