"""What a simulated player does, from its views alone: fill the board, collect copies, and level up."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from rules.match import intents
from rules.match.views import Phase, PieceKind, PieceView, Placement, PrivateView, PublicView, TerrainView
from sim.grid import Tile

GOAL = "E"
OPERATORS_PER_LEVEL = 2  # on the board, before funds go to the next shop level


def has_move(public: PublicView, own: PrivateView) -> bool:
    if public.phase in (Phase.BRIEFING, Phase.PREP):
        return own.alive and not own.ready
    draft = public.draft or public.sp
    return draft is not None and draft.turn == own.player_id


def moves(public: PublicView, own: PrivateView, ground: TerrainView, rng: Random) -> Iterator[intents.Intent]:
    """Best first. The rules may refuse some, as the views do not say everything."""
    if not has_move(public, own):
        return
    if public.draft:
        yield intents.PickBand(rng.choice(public.draft.options))
    elif public.sp:
        taken = public.sp.picks.values()
        yield from (intents.PickChoice(card.idx) for card in public.sp.cards if card.idx not in taken)
    elif public.phase is Phase.BRIEFING:
        yield intents.InfoReady()
    else:
        if own.personal_choice:
            yield intents.PickChoice(0, own.personal_choice.id)
        if own.shop.reward_offer:
            yield intents.PickReward(0)
        yield from _arrange(own, ground)
        yield from _shop(own)
        yield intents.Ready()


def _fighters(own: PrivateView) -> list[PieceView]:
    return [piece for piece in own.board if piece.kind is PieceKind.OPERATOR]


def _arrange(own: PrivateView, ground: TerrainView) -> Iterator[intents.Intent]:
    fighters = _fighters(own)
    for piece in filter(None, (*own.temp, *own.hand)):
        if piece.kind is PieceKind.ITEM:
            if bare := [each for each in fighters if not each.items]:
                yield intents.Equip(piece.uid, bare[0].uid)
            yield intents.Destroy(piece.uid)
        elif piece.kind is PieceKind.OPERATOR and len(fighters) < own.deploy_cap:
            for row, col in _free_tiles(own, ground, piece)[:1]:
                yield intents.Move(piece.uid, intents.Destination("board", row, col))
        elif piece.kind is PieceKind.OPERATOR and all(each.id != piece.id for each in fighters):
            plain = [each for each in fighters if not each.elite]
            yield intents.Sell(plain[0].uid if piece.elite and plain else piece.uid)
        elif piece in own.temp:
            yield intents.Sell(piece.uid)


def _free_tiles(own: PrivateView, ground: TerrainView, piece: PieceView) -> list[Tile]:
    """Nearest the goal first, where the lanes meet."""
    lowest, first = ground.origin
    goals = (
        (lowest + up, first + row.find(GOAL)) for up, row in enumerate(reversed(ground.rows)) if GOAL in row
    )
    row, col = next(goals, ground.origin)
    free = set(ground.tiles[piece.placement or Placement.LOW]) - {each.tile for each in own.board}
    return sorted(free, key=lambda tile: (2 * abs(tile[0] - row) + abs(tile[1] - col), tile))


def _shop(own: PrivateView) -> Iterator[intents.Intent]:
    shop, fighters = own.shop, _fighters(own)
    room = own.deploy_cap > len(fighters)
    settled = not room or len(fighters) > OPERATORS_PER_LEVEL * shop.level
    if settled and shop.upgrade_price is not None and shop.upgrade_price <= own.funds:
        yield intents.LevelUp()
    copies = Counter(piece.id for piece in fighters if not piece.elite)
    offers = [
        (copies[slot.id], slot.price, index)
        for index, slot in enumerate(shop.slots)
        if slot and slot.kind is PieceKind.OPERATOR and not slot.sold and slot.price <= own.funds
        if None in own.hand and (room or copies[slot.id])
    ]
    yield from (intents.Buy(index) for *_, index in sorted(offers, reverse=True))
    if own.funds > shop.refresh_price:
        yield intents.Refresh()
