"""Gaining, merging, promoting and losing operators and items, by whatever route."""

from collections.abc import Iterable

from rules.pack.settings import TickerKind
from rules.player import hand, stock, summons
from rules.player.terrain import legal_tiles
from rules.state.effect_events import Gain, Merge
from rules.state.events import Merged
from rules.state.game import Game
from rules.state.player import Area, Offer, Piece, PieceKind, Player, ShopSlot
from sim.grid import Facing, Tile

Post = tuple[Tile, Facing]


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
    post: Post | None = None,
) -> Piece:
    """Returns what the player ends up with: the new piece, or the elite that it completed.

    `post` is a place on the board that has just been left for it.
    """
    needed = merge_count(game, player, kind, key)
    piece = Piece(game.next_serial(), kind, key, elite=elite and needed > 0, gained_round=game.state.round)
    stock.take(game, player, piece, needed if piece.elite else 1, on_credit)
    twins = [each for each in player.pieces() if each.id == key and each.kind is kind and not each.elite]
    posts = [post] if post else []
    if not piece.elite and 0 < needed <= len(twins) + 1:
        piece, source = _merge(game, player, piece, twins[: needed - 1], posts), "merge"
    else:
        _put_away(game, player, piece, posts)
    game.effects.fire(player, Gain(piece, source))
    return piece


def _put_away(
    game: Game, player: Player, piece: Piece, posts: list[Post], worn: Iterable[Piece] = ()
) -> None:
    """On the post that deploys first among those where it may stand, or else in the hand."""
    usable = [post for post in posts if post[0] in legal_tiles(game, player, piece)]
    if usable:
        hand.place(player, piece, *min(usable, key=lambda post: hand.tile_order(post[0])))
    else:
        hand.store(game, player, piece)
    for item in worn:
        hand.store(game, player, item)
    if usable:
        summons.top_up(game, player, piece)


def _merge(game: Game, player: Player, incoming: Piece, twins: list[Piece], posts: list[Post]) -> Piece:
    consumed = [incoming, *twins]
    elite = Piece(game.next_serial(), incoming.kind, incoming.id, elite=True, gained_round=game.state.round)
    elite.copies = sum(piece.copies for piece in consumed)
    posts = posts + [(twin.tile, twin.facing) for twin in twins if twin.tile]
    for twin in twins:
        summons.dismiss(player, twin)
        hand.remove(player, twin)
    _put_away(game, player, elite, posts, [item for twin in twins for item in twin.items])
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
        slots = [ShopSlot(kind, key, price=0) for key in keys]
        player.shop.offers.append(Offer(label, slots, hand.due_round(game, player)))


def promote(game: Game, player: Player, piece: Piece) -> bool:
    """Makes it elite where it is, keeping its equipment."""
    needed = 0 if piece.kind is PieceKind.SUMMON else merge_count(game, player, piece.kind, piece.id)
    if piece.elite or not needed:
        return False
    piece.elite = True
    player.piece_changes += 1
    stock.take(game, player, piece, needed - piece.copies)
    if piece.tile:
        summons.top_up(game, player, piece)
    return True


def discard(game: Game, player: Player, piece: Piece) -> None:
    """Its copies return to the pool, and its equipment to the hand."""
    if piece.tile:
        summons.dismiss(player, piece)
    hand.remove(player, piece)
    stock.give_back(game, player, piece)
    while piece.items:
        hand.store(game, player, piece.items.pop(0))
    hand.close_gaps(game, player)


def return_all_to_pool(game: Game, player: Player) -> None:
    for piece in player.pieces():
        stock.give_back(game, player, piece)
    player.final_board, player.board, player.waiting = player.board, [], []
    player.hand = [None] * len(player.hand)
    player.temp = [None] * len(player.temp)
    player.piece_changes += 1
