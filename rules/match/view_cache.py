"""The parts of a player's views that were last built, each beside the state that it was built from."""

from rules.match.views import BondView, BriefView, LaneView, PieceView, TerrainView
from rules.state.player import Piece
from rules.waves import Preview
from sim.grid import Tile

Slots = tuple[PieceView | None, ...]
OwnPieces = tuple[Slots, Slots, tuple[PieceView, ...], tuple[PieceView, ...]]  # hand, temp, waiting, board
ComingWave = tuple[Preview, tuple[Tile, ...], tuple[LaneView, ...]]  # with its entrances and lanes


class ViewCache:
    def __init__(self) -> None:
        self.bond_views: tuple[object, tuple[BondView, ...]] = (None, ())
        self.pieces: tuple[int, TerrainView, OwnPieces] | None = None  # as of that many `piece_changes`
        self.piece_views: dict[Piece, tuple[object, PieceView]] = {}
        self.brief: tuple[object, BriefView] | None = None
