"""Where pieces are kept: the hand, its overflow into temp, and the queue behind that."""

from bisect import insort

from rules.refusal import Code, RefusedError
from rules.state.game import Game
from rules.state.phases import Phase
from rules.state.player import Piece, PieceKind, Player
from sim.grid import Facing, Tile


def owned(player: Player, uid: int, kind: PieceKind | None = None) -> Piece:
    """A piece that the player can act on."""
    piece = player.find(uid)
    if piece is None or (kind and piece.kind is not kind):
        raise RefusedError(Code.BAD_TARGET, f"you have no such {kind or 'piece'}")
    if piece in player.waiting:
        raise RefusedError(Code.BAD_TARGET, "that piece is still waiting for a free slot")
    return piece


def free_slot(slots: list[Piece | None]) -> int | None:
    """Slots fill from the right."""
    return len(slots) - 1 - slots[::-1].index(None) if None in slots else None


def free_slots(player: Player) -> int:
    return player.hand.count(None) + player.temp.count(None)


def due_round(game: Game, player: Player) -> int:
    """The first round in whose prep the player can act on something that arrives now."""
    phase = game.state.phase
    in_time = phase in (Phase.ROUND_START, Phase.CARD_DRAFT) or (phase is Phase.PREP and not player.ready)
    return game.state.round + (not in_time)


def store(game: Game, player: Player, piece: Piece) -> None:
    piece.tile, piece.due = None, 0
    for slots in (player.hand, player.temp):
        if (index := free_slot(slots)) is not None:
            put(game, player, slots, index, piece)
            return
    player.waiting.append(piece)
    player.piece_changes += 1


def put(game: Game, player: Player, slots: list[Piece | None], index: int, piece: Piece) -> None:
    piece.tile = None
    piece.due = due_round(game, player) if slots is player.temp else 0
    slots[index] = piece
    player.piece_changes += 1


def place(player: Player, piece: Piece, tile: Tile, facing: Facing) -> None:
    piece.tile, piece.facing, piece.due = tile, facing, 0
    insort(player.board, piece, key=deployment_order)
    player.piece_changes += 1


def tile_order(tile: Tile) -> tuple[int, int]:
    """Top row first, left to right."""
    return -tile[0], tile[1]


def deployment_order(piece: Piece) -> tuple[bool, tuple[int, int]]:
    """Operators before summons."""
    assert piece.tile is not None
    return piece.kind is PieceKind.SUMMON, tile_order(piece.tile)


def slot_of(player: Player, piece: Piece) -> tuple[list[Piece | None], int] | None:
    for slots in (player.hand, player.temp):
        if piece in slots:
            return slots, slots.index(piece)
    return None


def remove(player: Player, piece: Piece) -> None:
    """Takes a piece from wherever it is."""
    player.piece_changes += 1
    if slot := slot_of(player, piece):
        slots, index = slot
        slots[index] = None
    elif piece in player.board:
        player.board.remove(piece)
        piece.tile = None
    elif piece in player.waiting:
        player.waiting.remove(piece)
    elif holder := player.holder_of(piece):
        holder.items.remove(piece)


def close_gaps(game: Game, player: Player) -> None:
    """Free hand slots pull pieces in from temp, and any free slot from the queue."""
    for piece in filter(None, reversed(player.temp)):
        if None in player.hand:
            remove(player, piece)
            store(game, player, piece)
    while player.waiting and free_slots(player):
        store(game, player, player.waiting.pop(0))
