"""The moves that take a board from how it stands to a planned layout."""

from collections.abc import Iterator, Sequence

from rules.bots.layout import Layout
from rules.bots.posts import Post
from rules.match import intents
from rules.player.terrain import legal_tiles
from rules.state.game import Game
from rules.state.player import Piece, PieceKind, Player

_TO_HAND = intents.Destination("hand")


def _to(piece: Piece, post: Post) -> intents.Move:
    return intents.Move(piece.uid, intents.Destination("board", *post.tile), post.facing)


def _is_at(piece: Piece, post: Post) -> bool:
    return (piece.tile, piece.facing) == post


def arranging(
    game: Game, player: Player, layout: Layout, summons: Sequence[Piece]
) -> Iterator[intents.Intent]:
    """Operators first, since moving one recalls its summons. `summons` are as the layout names them."""
    operators = player.operators()
    astray = [piece for piece in operators if piece.uid in layout and not _is_at(piece, layout[piece.uid])]
    for piece in operators:
        if piece.tile and piece.uid not in layout:
            yield from _benching(game, player, piece, astray)
    for piece in sorted(astray, key=lambda piece: player.at(layout[piece.uid].tile) not in (None, piece)):
        yield from _moving(game, player, piece, layout[piece.uid])
    yield from _summoning(game, player, [(each, layout[each.uid]) for each in summons if each.uid in layout])


def _benching(game: Game, player: Player, piece: Piece, astray: list[Piece]) -> Iterator[intents.Intent]:
    assert piece.tile is not None
    if None in player.hand:
        yield intents.Move(piece.uid, _TO_HAND)
        return
    for other in astray:
        if other.tile is None and piece.tile in legal_tiles(game, player, other):
            yield _to(other, Post(piece.tile, other.facing))
    yield intents.Sell(piece.uid)


def _moving(game: Game, player: Player, piece: Piece, post: Post) -> Iterator[intents.Intent]:
    other = player.at(post.tile)
    if other in (None, piece) or piece.tile is None or piece.tile in legal_tiles(game, player, other):
        yield _to(piece, post)
    elif None in player.hand:
        yield intents.Move(other.uid, _TO_HAND)
    else:
        free = [tile for tile in legal_tiles(game, player, other) if not player.at(tile)]
        yield from (_to(other, Post(tile, other.facing)) for tile in free[:1])


def _summoning(game: Game, player: Player, wanted: list[tuple[Piece, Post]]) -> Iterator[intents.Intent]:
    real = [
        piece
        for piece in (*player.board, *player.temp, *player.hand)
        if piece and piece.kind is PieceKind.SUMMON
    ]
    for planned, post in wanted:
        kin = [piece for piece in real if (piece.owner, piece.id) == (planned.owner, planned.id)]
        other = player.at(post.tile)
        if other in kin:
            if not _is_at(other, post):
                yield _to(other, post)
        elif other and other.kind is PieceKind.SUMMON:
            yield intents.Move(other.uid, _TO_HAND)
        elif other is None:
            kept = [
                each.tile for twin, each in wanted if (twin.owner, twin.id) == (planned.owner, planned.id)
            ]
            spare = [piece for piece in kin if piece.tile not in kept]
            yield from (
                _to(piece, post) for piece in spare[:1] if post.tile in legal_tiles(game, player, piece)
            )
