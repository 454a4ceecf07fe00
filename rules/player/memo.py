"""What was last worked out for a player, each beside what it was worked out from.

Entries are checked against the state itself, never cleared by the rules, so no rule can leave one stale.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rules.match.views import BondView, BriefView, PieceView
    from rules.player.bonds import Standing
    from rules.player.state import Piece


class Memo:
    def __init__(self) -> None:
        self.standings: tuple[object, dict[str, Standing]] = (None, {})
        self.bond_views: tuple[object, tuple[BondView, ...]] = (None, ())
        self.piece_views: dict[Piece, tuple[object, PieceView]] = {}
        self.brief: tuple[object, BriefView] | None = None
