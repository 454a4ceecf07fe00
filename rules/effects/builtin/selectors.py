"""The words by which an effect's params pick out operators and bonds."""

from collections.abc import Sequence
from enum import StrEnum, auto

from rules.effects.builtin.sources import OWN, bearer, own_bonds
from rules.effects.context import Context
from rules.state.player import Piece, PieceKind
from sim.grid import RangePicture, range_offsets


class Whom(StrEnum):
    BEARER = auto()
    # Around the bearer.
    FRONT = auto()
    TWO_IN_FRONT = auto()
    BEHIND = auto()
    NEIGHBOURS = auto()  # on its four sides
    AROUND = auto()  # on the eight tiles
    ROW_END = auto()  # the rightmost in its row, which may be itself
    # Of the player.
    BOARD = auto()
    HAND = auto()
    RIGHTMOST = auto()  # all in the rightmost column that has any, summons included
    EACH_TIER = auto()  # of the board, a random one of each tier


_PICTURES: dict[Whom, RangePicture] = {
    Whom.FRONT: ("@#",),
    Whom.TWO_IN_FRONT: ("@##",),
    Whom.BEHIND: ("#@",),
    Whom.NEIGHBOURS: (".#.", "#@#", ".#."),
    Whom.AROUND: ("###", "#@#", "###"),
}


def _column(piece: Piece) -> int:
    assert piece.tile is not None
    return piece.tile[1]


def operators(context: Context, whom: Whom) -> list[Piece]:
    """In deployment order."""
    piece = bearer(context)
    match whom:
        case Whom.BEARER:
            return [piece] if piece else []
        case Whom.BOARD:
            return context.board()
        case Whom.HAND:
            return [each for each in context.hand() if each.kind is PieceKind.OPERATOR]
        case Whom.RIGHTMOST:
            placed = context.board() + context.placed_summons()
            return [each for each in placed if _column(each) == max(map(_column, placed))]
        case Whom.EACH_TIER:
            by_tier: dict[int, list[Piece]] = {}
            for each in context.board():
                by_tier.setdefault(context.operator(each.id).tier, []).append(each)
            return [context.rng.pick(group) for group in by_tier.values()]
    if piece is None or piece.tile is None:
        return []
    if whom is Whom.ROW_END:
        return in_row(context)[-1:]
    row, column = piece.tile
    tiles = {(row + up, column + across) for up, across in range_offsets(_PICTURES[whom], piece.facing)}
    return [each for each in context.board() if each.tile in tiles and each is not piece]


def in_row(context: Context) -> list[Piece]:
    """The operators in the bearer's row, itself included, from left to right."""
    piece = bearer(context)
    if piece is None or piece.tile is None:
        return []
    return [other for other in context.board() if other.tile and other.tile[0] == piece.tile[0]]


BOND_SELECTORS = (OWN, "front", "active", "highest", "lowest", "random", "largest")

Bonds = str | tuple[str, ...]  # ids or selectors


def listed(keys: Bonds | None) -> tuple[str, ...]:
    return (keys,) if isinstance(keys, str) else keys or ()


def chosen_bonds(context: Context, keys: Bonds) -> list[str]:
    return [
        bond for key in listed(keys) for bond in (_selected(context, key) if key in BOND_SELECTORS else [key])
    ]


def _selected(context: Context, selector: str) -> Sequence[str]:
    if selector == OWN:
        return own_bonds(context)
    if selector == "front":
        return [bond for piece in operators(context, Whom.FRONT) for bond in context.piece_bonds(piece)]
    if selector == "largest":
        present = dict.fromkeys(bond for piece in context.board() for bond in context.piece_bonds(piece))
        return sorted(present, key=lambda bond: -context.bond(bond).members)[:1]
    active = context.active_bonds()
    if selector == "active" or not active:
        return active
    if selector == "random":
        return [context.rng.pick(active)]
    return [(max if selector == "highest" else min)(active, key=context.layers)]
