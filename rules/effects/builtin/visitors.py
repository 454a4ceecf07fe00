"""Effects that bring other units into a battle: guests on the player's side, and other enemies."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rules.effects.builtin.actions import Conditional, Count
from rules.effects.builtin.battle import row_problems
from rules.effects.builtin.sources import unknown
from rules.effects.context import Context
from rules.effects.events import BattleStart, Guest
from rules.pack.schema import Pack
from rules.player.terrain import is_on_board
from sim.abilities import Ability
from sim.grid import Facing, Tile
from sim.kits import Rank
from sim.spec import FieldKind

Percent = Annotated[int, Meta(ge=0, le=100)]


class AddGuest(Conditional, frozen=True, kw_only=True):
    """A summon fights beside the board. It takes no piece's place, and may share a tile with one."""

    summon: str
    tile: Tile
    facing: Facing = Facing.RIGHT
    share: Count = 0  # of a bond: its health and attack are this percentage of the members' sums
    abilities: tuple[Ability, ...] = ()

    def on_battle_start(self, context: Context, event: BattleStart) -> None:
        if not self.holds(context, event):
            return
        stats = None
        if self.share:
            members = [each for each in context.board() if context.source.id in context.piece_bonds(each)]
            theirs = [context.kit(each).stats for each in members]
            stats = replace(
                context.pack.summons[self.summon].stats,
                health=max(1, sum(each.health for each in theirs) * self.share // 100),
                attack=sum(each.attack for each in theirs) * self.share // 100,
            )
        event.add_guest(Guest(self.summon, self.tile, self.facing, stats, self.abilities))

    def problems(self, pack: Pack) -> list[str]:
        return [
            *super().problems(pack),
            *unknown("summon", [self.summon], pack.summons),
            *row_problems(pack, self.abilities),
            *(
                []
                if is_on_board(pack.match.geometry, self.tile)
                else [f"tile {list(self.tile)} is off the board"]
            ),
        ]


class ReplaceEnemies(Conditional, frozen=True, kw_only=True):
    """In a normal battle, some of the wave's enemies become others, whose killer is paid."""

    enemies: Annotated[tuple[str, ...], Meta(min_length=1)]
    fewest: Count = 0
    most: Count = 1
    coins: Count = 0
    between: tuple[Percent, Percent] = (0, 100)  # the part of the wave, in order of arrival

    def on_battle_start(self, context: Context, event: BattleStart) -> None:
        if event.preview or event.kind is not FieldKind.NORMAL or not self.holds(context, event):
            return
        spawns, known = list(event.spawns), context.pack.enemies
        first, last = (-(-len(spawns) * percent // 100) for percent in self.between)
        places = [
            place
            for place in range(first, last)
            if not spawns[place].coins and known[spawns[place].kit].rank in (Rank.NORMAL, Rank.ELITE)
        ]
        for place in context.rng.shuffled(places)[
            : context.rng.between(self.fewest, max(self.fewest, self.most))
        ]:
            # It keeps the route, which a walker can follow only if it was a walker's.
            able = [key for key in self.enemies if known[key].flying or not known[spawns[place].kit].flying]
            if able:
                spawns[place] = replace(spawns[place], kit=context.rng.pick(able), coins=self.coins)
        event.spawns = tuple(spawns)

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + unknown("enemy", self.enemies, pack.enemies)
