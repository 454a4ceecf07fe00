"""Battle abilities whose strength depends on the state of the match."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rules.effects.builtin.actions import Count, Scaled
from rules.effects.builtin.selectors import BOND_SELECTORS, Bonds, Whom, chosen_bonds, listed, operators
from rules.effects.builtin.sources import OWN, bearer, unknown
from rules.effects.context import Context
from rules.effects.events import BattleStart
from rules.effects.registry import Handler
from rules.effects.source import SourceKind
from rules.pack.roster import Grant
from rules.pack.schema import Pack
from rules.state.player import Piece
from sim.abilities import Ability, Basis, Effect, Mode, Stat, Target, Trigger
from sim.check import ability_problems
from sim.spec import TICKS_PER_SECOND


class BattleBonus(Scaled, frozen=True, kw_only=True):
    """Gives the ability, with this effect's amount, to the bearer; with no bearer, to every operator."""

    ability: Ability

    def on_battle_start(self, context: Context, event: BattleStart) -> None:
        amount = self.total(context, event, self.amount) if self.holds(context, event) else 0
        if not amount:
            return
        ability = replace(self.ability, amount=amount)
        if piece := bearer(context):
            event.give(piece, ability)
        else:
            event.grant(Grant(abilities=(ability,)))

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + row_problems(pack, [replace(self.ability, amount=1)])


def row_problems(pack: Pack, abilities: Iterable[Ability]) -> list[str]:
    return [
        problem
        for ability in abilities
        for problem in (
            *ability_problems(ability),
            *unknown("summon", [ability.kit], pack.summons),
            *unknown("bond", [ability.bond], [*pack.bonds, OWN]),
        )
    ]


class ForOperators(Scaled, frozen=True, kw_only=True):
    """Its condition and its amount are worked out for each of the operators, as if that were the bearer."""

    to: Whom = Whom.BEARER

    def on_battle_start(self, context: Context, event: BattleStart) -> None:
        for piece in operators(context, self.to):
            theirs = context.for_operator(piece)
            if self.holds(theirs, event) and (amount := self.total(theirs, event, self.amount)):
                self.give(theirs, event, piece, amount)

    def give(self, context: Context, event: BattleStart, piece: Piece, amount: int) -> None:
        raise NotImplementedError

    def problems(self, pack: Pack) -> list[str]:
        is_drawn = self.to is Whom.EACH_TIER
        return super().problems(pack) + ["a battle is previewed, so its operators cannot be drawn"] * is_drawn


class GiveAbilities(ForOperators, frozen=True, kw_only=True):
    """Each ability's own amount is multiplied by this effect's."""

    abilities: tuple[Ability, ...]

    def give(self, context: Context, event: BattleStart, piece: Piece, amount: int) -> None:
        for ability in self.abilities:
            event.give(piece, ability if amount == 1 else replace(ability, amount=ability.amount * amount))

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + row_problems(pack, self.abilities)


class BattleLayers(ForOperators, frozen=True, kw_only=True):
    """Bonds gain this effect's amount each time that one of the abilities fires."""

    abilities: tuple[Ability, ...]  # with the effect `layers`; their bond and amount are filled in
    bond: Bonds = OWN
    cap: Count = 0  # the most that each bond gains by one ability in a battle; 0 is no limit

    def give(self, context: Context, event: BattleStart, piece: Piece, amount: int) -> None:
        give = event.give_trait_layers if context.source.kind is SourceKind.TRAIT else event.give
        times, rest = divmod(self.cap, amount)
        for bond in chosen_bonds(context, self.bond):
            for ability in self.abilities:
                if times or not rest:
                    give(piece, replace(ability, bond=bond, amount=amount, limit=times))
                if rest:
                    give(
                        piece,
                        replace(ability, bond=bond, amount=rest, every=ability.every * (times + 1), limit=1),
                    )

    def problems(self, pack: Pack) -> list[str]:
        rows = [replace(ability, bond=OWN, amount=1) for ability in self.abilities]
        known = [*pack.bonds, *(key for key in BOND_SELECTORS if key != "random")]
        return super().problems(pack) + row_problems(pack, rows) + unknown("bond", listed(self.bond), known)


class RaiseTraitLayers(ForOperators, frozen=True, kw_only=True):
    """Each gain of layers that a trait gives these operators in battle is larger by the amount."""

    def give(self, context: Context, event: BattleStart, piece: Piece, amount: int) -> None:
        event.extra_layers += ((piece.uid, amount),)


class Devour(Handler, frozen=True, kw_only=True):
    """Of a bond: each member wounds the operator in front, for its attack, blocks and tier in layers."""

    damage: Annotated[int, Meta(ge=0)]

    def on_battle_start(self, context: Context, event: BattleStart) -> None:
        bond = context.source.id
        members = [
            each for each in context.board() if bond in context.piece_bonds(each) + context.joined_cores(each)
        ]
        # A tick apart, from the lowest row and its left end, since one that has fallen devours nobody.
        for turn, piece in enumerate(sorted(members, key=lambda each: each.tile or (0, 0)), 1):
            once = partial(Ability, on=Trigger.INTERVAL, period=turn / TICKS_PER_SECOND, limit=1)
            for prey in operators(context.for_operator(piece), Whom.FRONT):
                stats = context.kit(prey).stats
                for ability in (
                    once(
                        effect=Effect.DAMAGE,
                        target=Target.ALLY_IN_FRONT,
                        amount=self.damage,
                        basis=Basis.FLAT,
                    ),
                    once(effect=Effect.MODIFY, stat=Stat.ATTACK, mode=Mode.FLAT, amount=stats.attack),
                    once(effect=Effect.MODIFY, stat=Stat.BLOCK, mode=Mode.FLAT, amount=stats.block),
                    once(effect=Effect.LAYERS, bond=bond, amount=context.operator(prey.id).tier),
                ):
                    if ability.amount:
                        event.give(piece, ability)
