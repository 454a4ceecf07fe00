"""Gaining, merging, promoting and losing operators and items, by whatever route."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rules.effects.events import Gain, Merge
from rules.match.events import Merged
from rules.pack.settings import TickerKind
from rules.player import hand, stock, summons
from rules.player.state import Area, Offer, Piece, PieceKind, Player, Slot
from rules.player.terrain import legal_tiles

if TYPE_CHECKING:
    from rules.game import Game


def merge_count(game: Game, player: Player, kind: PieceKind, key: str) -> int:
    """0 for an item that has no elite form."""
    if kind is PieceKind.OPERATOR:
        return game.roster(player).merge_count(key)
    return game.economy.item_merge_count if game.pack.items[key].elite_text else 0


def acquire(
    game: Game,
    player: Player,
    kind: PieceKind,
    key: str,
    source: str,
    *,
    elite: bool = False,
    on_credit: bool = False,
) -> Piece:
    """Returns what the player ends up with: the new piece, or the elite that it completed."""
    needed = merge_count(game, player, kind, key)
    piece = Piece(game.next_serial(), kind, key, elite=elite and needed > 0, gained_round=game.state.round)
    stock.take(game, player, piece, needed if piece.elite else 1, on_credit)
    twins = [each for each in player.pieces() if (each.kind, each.id, each.elite) == (kind, key, False)]
    if not piece.elite and 0 < needed <= len(twins) + 1:
        piece, source = _merge(game, player, piece, twins[: needed - 1]), "merge"
    else:
        hand.stow(game, player, piece)
    game.effects.fire(player, Gain(piece, source))
    return piece


def _merge(game: Game, player: Player, incoming: Piece, twins: list[Piece]) -> Piece:
    consumed = [incoming, *twins]
    elite = Piece(game.next_serial(), incoming.kind, incoming.id, elite=True, gained_round=game.state.round)
    elite.copies = sum(piece.copies for piece in consumed)
    tiles = legal_tiles(game, player, elite) if elite.kind is PieceKind.OPERATOR else ()
    posts = [(twin.tile, twin.facing) for twin in twins if twin.tile and twin.tile in tiles]
    for twin in twins:
        summons.dismiss(player, twin)
        hand.lift(player, twin)
    if posts:
        hand.place(player, elite, *posts[0])
    else:
        hand.stow(game, player, elite)
    for twin in twins:
        _unequip(game, player, twin)
    if posts:
        summons.top_up(game, player, elite)
    hand.close_gaps(game, player)
    if elite.kind is PieceKind.OPERATOR:
        _reward_merge(game, player, elite)
    area = player.area_of(elite) or Area.HAND
    game.effects.fire(player, Merge(elite, tuple(piece.uid for piece in consumed), area))
    return elite


def _reward_merge(game: Game, player: Player, elite: Piece) -> None:
    player.count("merges")
    tier = min(player.shop.level + 1, len(game.economy.prices))
    keys = stock.draw_different(game, player, player.shop.rng, tier, game.economy.reward_choices)
    offer(game, player, "Merge reward", PieceKind.OPERATOR, keys)
    game.events.append(Merged(player.seat))
    game.announce(game.ticker(TickerKind.ELITE, player, game.piece_name(player, elite)))


def offer(game: Game, player: Player, label: str, kind: PieceKind, keys: list[str]) -> None:
    if keys:
        slots = [Slot(kind, key, price=0) for key in keys]
        player.shop.offers.append(Offer(label, slots, hand.due_round(game, player)))


def promote(game: Game, player: Player, piece: Piece) -> bool:
    """Makes it elite where it is, keeping its equipment."""
    needed = 0 if piece.kind is PieceKind.SUMMON else merge_count(game, player, piece.kind, piece.id)
    if piece.elite or not needed:
        return False
    piece.elite = True
    stock.take(game, player, piece, needed - piece.copies)
    if piece.tile:
        summons.top_up(game, player, piece)
    return True


def discard(game: Game, player: Player, piece: Piece, *, with_items: bool = False) -> None:
    """Its copies return to the pool, and its equipment to the hand."""
    summons.dismiss(player, piece)
    hand.lift(player, piece)
    stock.give_back(game, player, piece)
    if with_items:
        while piece.items:
            stock.give_back(game, player, piece.items.pop())
    _unequip(game, player, piece)
    hand.close_gaps(game, player)


def _unequip(game: Game, player: Player, piece: Piece) -> None:
    while piece.items:
        hand.stow(game, player, piece.items.pop(0))


def surrender_all(game: Game, player: Player) -> None:
    for piece in list(player.pieces()):
        stock.give_back(game, player, piece)
    player.final_board, player.board, player.waiting = player.board, [], []
    player.hand = [None] * len(player.hand)
    player.temp = [None] * len(player.temp)
