"""The parts of a player's views that were last built, each beside the state that it was built from.

Entries are checked against the state itself, never cleared by the rules, so no rule can leave one stale.
"""

from rules.match.views import BondView, BriefView, PieceView
from rules.state.player import Piece


class ViewCache:
    def __init__(self) -> None:
        self.bond_views: tuple[object, tuple[BondView, ...]] = (None, ())
        self.piece_views: dict[Piece, tuple[object, PieceView]] = {}
        self.brief: tuple[object, BriefView] | None = None
