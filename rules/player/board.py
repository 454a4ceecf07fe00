"""Moving and turning pieces between the hand and the board."""

from rules.player import hand, summons
from rules.player.terrain import legal_tiles
from rules.refusal import Code, require
from rules.state.game import Game
from rules.state.player import Area, Piece, PieceKind, Player
from sim.grid import Facing, Tile
from sim.kernel.limits import MAX_PLACED


def move_to_hand(game: Game, player: Player, uid: int, index: int | None) -> None:
    """Without an `index`, to the first free slot."""
    piece = _movable(player, uid)
    require(index is None or 0 <= index < len(player.hand), Code.BAD_TARGET, "there is no such hand slot")
    (_withdraw if piece.tile else _rearrange)(game, player, piece, index)
    hand.close_gaps(game, player)


def move_to_tile(game: Game, player: Player, uid: int, tile: Tile, facing: Facing | None) -> None:
    """Without a `facing`, the piece keeps its own."""
    piece = _movable(player, uid)
    require(piece.kind is not PieceKind.ITEM, Code.BAD_TARGET, "an item cannot stand on the board")
    facing = facing or piece.facing
    if piece.tile == tile:
        _turn(game, player, piece, tile, facing)
    elif piece.tile:
        _shift(game, player, piece, piece.tile, tile, facing)
    else:
        _deploy(game, player, piece, tile, facing)
    hand.close_gaps(game, player)


def _movable(player: Player, uid: int) -> Piece:
    piece = hand.owned(player, uid)
    require(player.area_of(piece) is not Area.EQUIPPED, Code.BAD_TARGET, "equipped items are locked")
    return piece


def _require_legal(
    game: Game, player: Player, piece: Piece, tile: Tile, owner_at: tuple[Tile, Facing] | None = None
) -> None:
    require(tile in legal_tiles(game, player, piece, owner_at), Code.BAD_TILE, "it cannot stand on that tile")


def _deploy(game: Game, player: Player, piece: Piece, tile: Tile, facing: Facing) -> None:
    _require_legal(game, player, piece, tile)
    occupant = player.at(tile)
    if piece.kind is PieceKind.SUMMON:
        require(occupant is None, Code.BAD_TILE, "that tile is taken")
        placed, most = len(player.board) - len(player.deployed()), MAX_PLACED - game.limits.most_deployed
        require(placed < most, Code.BOARD_FULL, f"a board holds at most {most} summons")
        hand.place(player, summons.take_one(game, player, piece), tile, facing)
        return
    swaps = occupant is not None and occupant.kind is PieceKind.OPERATOR
    require(swaps or len(player.deployed()) < player.deploy_cap, Code.BOARD_FULL, "your board is full")
    slot = hand.slot_of(player, piece)
    assert slot is not None
    hand.remove(player, piece)
    if occupant and swaps:
        summons.dismiss(player, occupant)
        hand.remove(player, occupant)
        hand.put(game, player, *slot, occupant)
    elif occupant:
        summons.restack(game, player, occupant)
    hand.place(player, piece, tile, facing)
    summons.top_up(game, player, piece)


def _shift(game: Game, player: Player, piece: Piece, origin: Tile, tile: Tile, facing: Facing) -> None:
    """To another tile, trading places with whatever stands there."""
    other = player.at(tile)
    onto_owner = other is not None and piece.owner == other.uid
    _require_legal(game, player, piece, tile, (origin, other.facing) if other and onto_owner else None)
    if other and other.owner == piece.uid:
        summons.restack(game, player, other)
        other = None
    if other:
        _require_legal(game, player, other, origin)
        hand.remove(player, other)
        hand.place(player, other, origin, other.facing)
        summons.recall(game, player, other, spared=piece)
    hand.remove(player, piece)
    hand.place(player, piece, tile, facing)
    summons.recall(game, player, piece)


def _turn(game: Game, player: Player, piece: Piece, tile: Tile, facing: Facing) -> None:
    strays = [
        summon
        for summon in summons.summons_of(player, piece)
        if summon.tile and summon.tile not in legal_tiles(game, player, summon, (tile, facing))
    ]
    new_stacks = {summon.id for summon in strays if summons.stack_of(player, summon) is None}
    require(len(new_stacks) <= hand.free_slots(player), Code.HAND_FULL, "there is no room for its summons")
    piece.facing = facing
    player.piece_changes += 1
    evict_illegal(game, player)


def _withdraw(game: Game, player: Player, piece: Piece, index: int | None) -> None:
    occupant = None if index is None else player.hand[index]
    if piece.kind is PieceKind.SUMMON:
        if summons.stack_of(player, piece):
            summons.restack(game, player, piece)
            return
    elif occupant and occupant.kind is PieceKind.OPERATOR:
        assert piece.tile is not None
        _deploy(game, player, occupant, piece.tile, piece.facing)
        return
    has_room = any(each is None or each.owner == piece.uid for each in player.hand)
    require(has_room, Code.HAND_FULL, "your hand is full")
    summons.dismiss(player, piece)
    hand.remove(player, piece)
    if index is not None and player.hand[index] is None:
        hand.put(game, player, player.hand, index, piece)
    else:
        hand.store(game, player, piece)


def _rearrange(game: Game, player: Player, piece: Piece, index: int | None) -> None:
    """Within the hand, or from temp in exchange for a piece of the hand."""
    if index is None:
        require(piece in player.hand, Code.HAND_FULL, "your hand is full")
        return
    slot, occupant = hand.slot_of(player, piece), player.hand[index]
    assert slot is not None
    hand.remove(player, piece)
    if occupant:
        hand.put(game, player, *slot, occupant)
    hand.put(game, player, player.hand, index, piece)


def evict_illegal(game: Game, player: Player) -> None:
    """Withdraws what may no longer stand where it does, as after a change of terrain or of field."""
    for piece in list(player.board):
        if piece.tile is None or piece.tile in legal_tiles(game, player, piece):
            continue
        if piece.kind is PieceKind.SUMMON:
            summons.restack(game, player, piece)
        else:
            summons.dismiss(player, piece)
            hand.remove(player, piece)
            hand.store(game, player, piece)
        game.notify(player, f"{game.piece_name(player, piece)} can no longer stand there, and was withdrawn.")
    hand.close_gaps(game, player)
