"""Taking copies from the pool, giving them back, and drawing by what is left."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from rules.pack.roster import Item, Operator
from rules.player.state import Piece, PieceKind, Player
from rules.rng import Rng

if TYPE_CHECKING:
    from rules.game import Game


def _ledger(game: Game, player: Player, kind: PieceKind, key: str) -> dict[str, int]:
    if kind is PieceKind.ITEM:
        return game.state.pool.items
    return player.custom_stock if key in player.custom_stock else game.state.pool.operators


def copies_left(game: Game, player: Player, kind: PieceKind, key: str) -> int | None:
    """None for what is banned or hidden, and so outside the pool."""
    return _ledger(game, player, kind, key).get(key)


def take(game: Game, player: Player, piece: Piece, copies: int, on_credit: bool = False) -> None:
    """Takes as many as are left, or on credit all that were asked for."""
    ledger = _ledger(game, player, piece.kind, piece.id)
    if piece.id in ledger:
        taken = copies if on_credit else max(0, min(copies, ledger[piece.id]))
        ledger[piece.id] -= taken
        piece.copies += taken


def give_back(game: Game, player: Player, piece: Piece) -> None:
    if piece.copies:
        _ledger(game, player, piece.kind, piece.id)[piece.id] += piece.copies
        piece.copies = 0


def drawable(game: Game, player: Player, wanted: Callable[[Operator], bool]) -> dict[str, int]:
    """The operators that could be drawn, with their copies."""
    operators = game.roster(player).operators
    left = game.state.pool.operators | player.custom_stock
    return {key: copies for key, copies in left.items() if copies > 0 and wanted(operators[key])}


def draw(rng: Rng, weights: dict[str, int]) -> str | None:
    return rng.weighted(list(weights), list(weights.values())) if weights else None


def draw_different(game: Game, player: Player, rng: Rng, tier: int, number: int) -> list[str]:
    """A tier that runs short is topped up from the one below."""
    drawn: list[str] = []
    for each in range(tier, 0, -1):
        weights = drawable(game, player, _of_tier(each))
        while len(drawn) < number and (key := draw(rng, weights)):
            drawn.append(key)
            del weights[key]
    return drawn


def _of_tier(tier: int) -> Callable[[Operator], bool]:
    return lambda operator: operator.tier == tier


def items_in_stock(
    game: Game, wanted: Callable[[Item], bool], among: Collection[str] | None = None
) -> list[str]:
    items = game.pack.items
    return [
        key
        for key, left in game.state.pool.items.items()
        if left > 0 and wanted(items[key]) and (among is None or key in among)
    ]
