"""What a player can tell of the shared pool. Its exact counts are secret, since teammates' hands are."""

from functools import lru_cache

from rules.pack.schema import Pack
from rules.pack.settings import GameMode
from rules.state.game import Game
from rules.state.player import PieceKind, Player
from rules.state.pool import full_pool


@lru_cache(maxsize=256)
def _opening_copies(pack: Pack, mode: GameMode, banned: tuple[str, ...]) -> dict[str, int]:
    return full_pool(pack, mode, banned).operators


def estimated_copies(game: Game, player: Player) -> dict[str, int]:
    """By operator: the full pool, less the player's own pieces and those on teammates' boards."""
    left = _opening_copies(game.pack, game.setup.mode, game.state.pool.banned).copy()
    roster = game.roster(player)
    for each in game.living():
        for piece in player.operators() if each is player else each.board:
            if piece.kind is PieceKind.OPERATOR and piece.id in left:
                left[piece.id] = max(0, left[piece.id] - (roster.merge_count(piece.id) if piece.elite else 1))
    return left
