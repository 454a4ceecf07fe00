"""Taking copies from the pool, giving them back, and drawing by what is left."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import repeat

from rules.pack.roster import Item
from rules.pack.schema import Pack
from rules.rng import Rng
from rules.state.game import Game
from rules.state.player import Piece, PieceKind, Player


def _stock_of(game: Game, player: Player, kind: PieceKind, key: str) -> dict[str, int]:
    if kind is PieceKind.ITEM:
        return game.state.pool.items
    return player.custom_stock if key in player.custom_stock else game.state.pool.operators


def copies_left(game: Game, player: Player, kind: PieceKind, key: str) -> int | None:
    """None for what is banned or hidden, and so outside the pool."""
    return _stock_of(game, player, kind, key).get(key)


def take(game: Game, player: Player, piece: Piece, copies: int, on_credit: bool = False) -> None:
    """Takes as many as are left, or on credit all that were asked for."""
    left_of = _stock_of(game, player, piece.kind, piece.id)
    if piece.id in left_of:
        taken = copies if on_credit else max(0, min(copies, left_of[piece.id]))
        left_of[piece.id] -= taken
        piece.copies += taken


def give_back(game: Game, player: Player, piece: Piece) -> None:
    if piece.copies:
        _stock_of(game, player, piece.kind, piece.id)[piece.id] += piece.copies
        piece.copies = 0


@lru_cache(maxsize=128)
def _operators_of(pack: Pack, tiers: range | None) -> tuple[str, ...]:
    """In the pack's order, which is the pool's."""
    return tuple(key for key, each in pack.operators.items() if tiers is None or each.tier in tiers)


@lru_cache(maxsize=64)
def _items_of(pack: Pack, tier: int) -> tuple[str, ...]:
    return tuple(key for key, each in pack.items.items() if each.tier == tier)


def _operator_stock(game: Game, player: Player, tiers: range | None) -> tuple[Sequence[str], list[int]]:
    """Operators, and the copies of each that could be drawn, which may be none."""
    keys = _operators_of(game.pack, tiers)
    copies = list(map(game.state.pool.operators.get, keys, repeat(0)))
    for key, left in player.custom_stock.items():
        if tiers is None or game.roster(player).operators[key].tier in tiers:
            keys += (key,)
            copies.append(left)
    return keys, [max(0, each) for each in copies] if copies and min(copies) < 0 else copies


def drawable(game: Game, player: Player, tiers: range | None = None) -> dict[str, int]:
    """The operators that could be drawn, with their copies."""
    return {key: copies for key, copies in zip(*_operator_stock(game, player, tiers), strict=True) if copies}


def draw_for_shop(game: Game, player: Player, number: int) -> Sequence[str | None]:
    """A display reserves nothing, so the same one may come again."""
    keys, copies = _operator_stock(game, player, range(1, player.shop.level + 1))
    return player.shop.rng.weighted_many(keys, copies, number) if any(copies) else [None] * number


def draw(rng: Rng, weights: dict[str, int]) -> str | None:
    return rng.weighted(list(weights), list(weights.values())) if weights else None


def draw_different(game: Game, player: Player, rng: Rng, tier: int, number: int) -> list[str]:
    """A tier that runs short is topped up from the one below."""
    drawn: list[str] = []
    for each in range(tier, 0, -1):
        weights = drawable(game, player, range(each, each + 1))
        while len(drawn) < number and (key := draw(rng, weights)):
            drawn.append(key)
            del weights[key]
        if len(drawn) == number:
            break
    return drawn


def draw_item(game: Game, rng: Rng, tier: int) -> str | None:
    """Of the highest tier up to this one that has any stock."""
    left_of = game.state.pool.items
    for each in range(tier, 0, -1):
        if stocked := [key for key in _items_of(game.pack, each) if left_of.get(key, 0) > 0]:
            return rng.pick(stocked)
    return None


def items_in_stock(
    game: Game, wanted: Callable[[Item], bool], among: Collection[str] | None = None
) -> list[str]:
    items = game.pack.items
    return [
        key
        for key, left in game.state.pool.items.items()
        if left > 0 and wanted(items[key]) and (among is None or key in among)
    ]
