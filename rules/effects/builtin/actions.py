"""The params that most built-in effects share: a condition, and an amount that can scale."""

from typing import Annotated

from msgspec import Meta

from rules.effects.builtin.measures import Measure, count
from rules.effects.builtin.selectors import BOND_SELECTORS, Bonds, listed
from rules.effects.builtin.sources import bearer, unknown
from rules.effects.context import Context
from rules.effects.events import Bought, EffectEvent, Gain, Merge
from rules.effects.registry import Handler
from rules.effects.source import SourceKind
from rules.pack.schema import Pack
from rules.state.player import PieceKind

Count = Annotated[int, Meta(ge=0, le=999)]
Positive = Annotated[int, Meta(ge=1, le=999)]


class Conditional(Handler, frozen=True, kw_only=True):
    needs: Measure | None = None
    at_least: int = 0
    at_most: int | None = None
    among: tuple[int, ...] = ()
    of: Bonds | None = (
        None  # the bonds or the counter that are measured; by default the bond with this effect
    )
    member: str | None = None  # the bearer is in this bond
    deployed: bool | None = None  # whether the bearer is on the board
    wearing: tuple[str, ...] = ()  # the bearer wears one of these items
    not_wearing: tuple[str, ...] = ()
    fielded: tuple[str, ...] = ()  # some operator on the board wears one of these
    band: str | None = None  # the player has this one
    not_band: str | None = None

    def measure(self, measure: Measure, context: Context, event: EffectEvent, step: int = 1) -> int:
        return count(measure, context, event, self.of or context.source.id, step)

    def holds(self, context: Context, event: EffectEvent) -> bool:
        is_about_bearer = self.member or self.wearing or self.not_wearing or self.deployed is not None
        if is_about_bearer and not self._bearer_fits(context):
            return False
        if self.fielded and not any(
            item.id in self.fielded for each in context.board() for item in each.items
        ):
            return False
        if self.band not in (None, context.band) or (self.not_band and self.not_band == context.band):
            return False
        if self.needs is None:
            return True
        found = self.measure(self.needs, context, event)
        is_within = self.at_least <= found and (self.at_most is None or found <= self.at_most)
        return is_within and (not self.among or found in self.among)

    def _bearer_fits(self, context: Context) -> bool:
        piece = bearer(context)
        if piece is None or self.deployed not in (None, piece.tile is not None):
            return False
        worn, bonds = {item.id for item in piece.items}, context.piece_bonds(piece)
        if self.member and context.source.kind is SourceKind.BOND:
            bonds += context.joined_cores(piece)
        has_items = worn.isdisjoint(self.not_wearing) and not (self.wearing and worn.isdisjoint(self.wearing))
        return has_items and self.member in (None, *bonds)

    def measures(self) -> tuple[Measure | None, ...]:
        return (self.needs,)

    def problems(self, pack: Pack) -> list[str]:
        measured = () if Measure.COUNTER in self.measures() else listed(self.of)
        problems = [
            *unknown("bond", measured, [*pack.bonds, *BOND_SELECTORS]),
            *unknown("bond", [self.member], pack.bonds),
            *unknown("band", [self.band, self.not_band], pack.bands),
            *unknown("item", self.wearing + self.not_wearing + self.fielded, pack.items),
        ]
        if (self.needs is None) != (not self.at_least and self.at_most is None and not self.among):
            problems.append("a condition takes `needs` together with `atLeast`, `atMost` or `among`")
        return problems


class Scaled(Conditional, frozen=True, kw_only=True):
    amount: Count = 1
    per: Measure | None = None  # multiplies the amount
    step: Positive = 1  # divides that measure, rounding down
    most: Count = 999

    def total(self, context: Context, event: EffectEvent, amount: int) -> int:
        times = self.measure(self.per, context, event, self.step) if self.per else 1
        return min(amount * times, self.most)

    def measures(self) -> tuple[Measure | None, ...]:
        return self.needs, self.per


class Action(Scaled, frozen=True, kw_only=True):
    """Does one thing, on whichever hooks the pack lists."""

    up_to: Count = 0  # the amount is drawn, up to this
    chance: Annotated[int, Meta(ge=1, le=100)] = 100
    chance_per_layer: Annotated[float, Meta(ge=0, le=100)] = 0  # of the bond `of`
    only: PieceKind | None = None  # on a gain, purchase or merge: of this kind of piece
    only_bond: str | None = None  # likewise: of a member of this bond
    times_a_round: Count = 0  # the most that it acts, where `perRound` limits calls; 0 is no limit

    def run(self, context: Context, event: EffectEvent) -> None:
        if not (
            self._concerns(context, event) and self.holds(context, event) and self._is_lucky(context, event)
        ):
            return
        if self.times_a_round:
            source = context.source
            name = f"acts:{source.id}:{source.piece.uid if source.piece else 0}:{type(self).__name__}"
            if context.add_counter(name, this_round=True) > self.times_a_round:
                return
        amount = context.rng.between(self.amount, self.up_to) if self.up_to > self.amount else self.amount
        if total := self.total(context, event, amount):
            self.act(context, total)

    def _concerns(self, context: Context, event: EffectEvent) -> bool:
        if not (self.only or self.only_bond):
            return True
        if not isinstance(event, Gain | Bought | Merge):
            return False
        return self.only in (None, event.piece.kind) and self.only_bond in (
            None,
            *context.piece_bonds(event.piece),
        )

    def _is_lucky(self, context: Context, event: EffectEvent) -> bool:
        if not self.chance_per_layer:
            return self.chance == 100 or context.rng.chance(self.chance)
        percent = self.chance + self.chance_per_layer * self.measure(Measure.LAYERS, context, event)
        return context.rng.below(10_000) < round(100 * percent)

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + unknown("bond", [self.only_bond], pack.bonds)

    def act(self, context: Context, amount: int) -> None:
        raise NotImplementedError
