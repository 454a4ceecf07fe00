"""The one interface through which a rule fires effects. `rules.effects.dispatch` implements it."""

from typing import Protocol

from rules.pack.roster import EffectUse
from rules.state.effect_events import ArtCast, EffectEvent, Equipped
from rules.state.player import Piece, Player, ShopSlot


class Effects(Protocol):
    errors: dict[str, int]  # how often each handler has failed, by its key

    def fire(self, player: Player, event: EffectEvent) -> None:
        """Calls every handler of the player's that the event concerns."""

    def prices(self, player: Player, slots: list[ShopSlot]) -> list[int]:
        """What each slot costs now."""

    def objection(self, player: Player, event: Equipped | ArtCast) -> str | None:
        """Why the item cannot be used like this, if it cannot."""

    def run_trait(self, player: Player, piece: Piece, event: EffectEvent, acting_as: Piece | None) -> bool:
        """Calls one operator's trait alone. False if it does nothing on that event."""

    def require_valid(self, use: EffectUse) -> None:
        """Raises if no handler has its key, or the handler does not take its params."""
