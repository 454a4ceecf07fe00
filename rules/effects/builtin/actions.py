"""The params that most built-in effects share: a condition, and an amount that can scale."""

from typing import Annotated

from msgspec import Meta

from rules.effects.builtin.measures import Measure, count
from rules.effects.builtin.sources import unknown
from rules.effects.context import Context
from rules.effects.events import Bought, EffectEvent, Gain, Merge
from rules.effects.registry import Handler
from rules.pack.schema import Pack
from rules.state.player import PieceKind

Count = Annotated[int, Meta(ge=0, le=999)]
Positive = Annotated[int, Meta(ge=1, le=999)]


class Conditional(Handler, frozen=True, kw_only=True):
    needs: Measure | None = None
    at_least: int = 0
    at_most: int | None = None
    of: str | None = None  # the bond that is measured; by default the one that has this effect

    def measure(self, measure: Measure, context: Context, event: EffectEvent, step: int = 1) -> int:
        return count(measure, context, event, self.of or context.source.id, step)

    def holds(self, context: Context, event: EffectEvent) -> bool:
        if self.needs is None:
            return True
        found = self.measure(self.needs, context, event)
        return self.at_least <= found and (self.at_most is None or found <= self.at_most)

    def problems(self, pack: Pack) -> list[str]:
        problems = unknown("bond", [self.of], pack.bonds)
        if (self.needs is None) != (not self.at_least and self.at_most is None):
            problems.append("a condition takes `needs` together with `atLeast` or `atMost`")
        return problems


class Scaled(Conditional, frozen=True, kw_only=True):
    amount: Count = 1
    per: Measure | None = None  # multiplies the amount
    step: Positive = 1  # divides that measure, rounding down
    most: Count = 999

    def total(self, context: Context, event: EffectEvent, amount: int) -> int:
        times = self.measure(self.per, context, event, self.step) if self.per else 1
        return min(amount * times, self.most)


class Action(Scaled, frozen=True, kw_only=True):
    """Does one thing, on whichever hooks the pack lists."""

    up_to: Count = 0  # the amount is drawn, up to this
    chance: Annotated[int, Meta(ge=1, le=100)] = 100
    only: PieceKind | None = None  # on a gain, purchase or merge: of this kind of piece

    def run(self, context: Context, event: EffectEvent) -> None:
        if self.only and not (isinstance(event, Gain | Bought | Merge) and event.piece.kind is self.only):
            return
        if not self.holds(context, event) or (self.chance < 100 and not context.rng.chance(self.chance)):
            return
        amount = context.rng.between(self.amount, self.up_to) if self.up_to > self.amount else self.amount
        if total := self.total(context, event, amount):
            self.act(context, total)

    def act(self, context: Context, amount: int) -> None:
        raise NotImplementedError
