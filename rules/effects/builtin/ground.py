"""Changes to one player's board, for the rest of the match."""

from rules.effects.builtin.actions import Count
from rules.effects.context import Context
from rules.effects.events import EffectEvent
from rules.effects.registry import Handler
from rules.pack.schema import Pack
from rules.player.terrain import is_on_board
from sim.grid import DeviceKind, Footing, Tile


class DeployCap(Handler, frozen=True, kw_only=True):
    by: Count = 0
    at_least: Count = 0

    def objection(self, context: Context, event: EffectEvent) -> str | None:
        cap = context.deploy_cap
        wanted = min(max(cap + self.by, self.at_least), context.pack.match.limits.most_deployed)
        return None if wanted > cap else f"you may deploy {cap} operators already"

    def run(self, context: Context, event: EffectEvent) -> None:
        context.raise_deploy_cap(by=self.by, at_least=self.at_least)


class ReplaceDevices(Handler, frozen=True, kw_only=True):
    kind: DeviceKind
    into: DeviceKind | None = None  # none removes them

    def run(self, context: Context, event: EffectEvent) -> None:
        context.replace_devices(self.kind, self.into)


class SwitchDevices(Handler, frozen=True, kw_only=True):
    """By the aliases that a stage gives them."""

    off: tuple[str, ...] = ()
    on: tuple[str, ...] = ()

    def run(self, context: Context, event: EffectEvent) -> None:
        for alias in (*self.off, *self.on):
            context.set_device_active(alias, alias in self.on)


class SetFooting(Handler, frozen=True, kw_only=True):
    """Who may be placed on these tiles. Enemies walk as before."""

    tiles: tuple[Tile, ...]
    footing: Footing

    def run(self, context: Context, event: EffectEvent) -> None:
        for tile in self.tiles:
            context.set_footing(tile, self.footing)

    def problems(self, pack: Pack) -> list[str]:
        return [
            f"tile [{row}, {column}] is off the board"
            for row, column in self.tiles
            if not is_on_board(pack.match.geometry, (row, column))
        ]
