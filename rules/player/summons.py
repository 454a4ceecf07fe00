"""Placeable summons, which a player has only while their operator is on the board."""

from rules.player import hand
from rules.state.game import Game
from rules.state.player import Piece, PieceKind, Player


def summons_of(player: Player, owner: Piece) -> list[Piece]:
    return [piece for piece in (*player.board, *player.stored()) if piece.owner == owner.uid]


def stack_of(player: Player, summon: Piece) -> Piece | None:
    return next(
        (piece for piece in player.stored() if (piece.owner, piece.id) == (summon.owner, summon.id)), None
    )


def top_up(game: Game, player: Player, owner: Piece) -> None:
    """Hands over what a deployed operator's summons lack of their number."""
    for key, number in game.roster(player).summons(owner.id, owner.elite).items():
        missing = number - sum(piece.count for piece in summons_of(player, owner) if piece.id == key)
        if missing > 0:
            restack(
                game, player, Piece(game.next_serial(), PieceKind.SUMMON, key, count=missing, owner=owner.uid)
            )


def restack(game: Game, player: Player, summon: Piece) -> None:
    hand.remove(player, summon)
    if stack := stack_of(player, summon):
        stack.count += summon.count
    else:
        hand.store(game, player, summon)


def recall(game: Game, player: Player, owner: Piece, spared: Piece | None = None) -> None:
    for summon in summons_of(player, owner):
        if summon.tile and summon is not spared:
            restack(game, player, summon)


def dismiss(player: Player, owner: Piece) -> None:
    for summon in summons_of(player, owner):
        hand.remove(player, summon)


def take_one(game: Game, player: Player, stack: Piece) -> Piece:
    if stack.count == 1:
        hand.remove(player, stack)
        return stack
    stack.count -= 1
    player.piece_changes += 1
    return Piece(game.next_serial(), PieceKind.SUMMON, stack.id, owner=stack.owner)
