"""Funds, refreshes and prices."""

from rules.effects.builtin.actions import Action, Conditional, Count, Positive, Scaled
from rules.effects.builtin.sources import unknown
from rules.effects.context import Context
from rules.effects.events import Income, Price, Sold
from rules.effects.registry import Handler
from rules.pack.schema import Pack
from rules.state.player import PieceKind


class Funds(Action, frozen=True, kw_only=True):
    next_round: bool = False
    never_lost: bool = False  # is paid next round if it comes too late to be spent in this one

    def act(self, context: Context, amount: int) -> None:
        if self.next_round or (self.never_lost and not context.can_spend):
            context.add_pending_funds(amount)
        else:
            context.add_funds(amount)


class FreeRefreshes(Action, frozen=True, kw_only=True):
    def act(self, context: Context, amount: int) -> None:
        context.grant_free_refreshes(amount)


class PriceChange(Conditional, frozen=True, kw_only=True):
    kind: PieceKind = PieceKind.OPERATOR
    bond: str | None = None  # only its members
    set: Count | None = None
    change: int = 0
    least: Count = 1  # a discount stops here
    most: Count = 999

    def on_price(self, context: Context, event: Price) -> None:
        slot = event.slot
        if slot.kind is not self.kind or not self.holds(context, event):
            return
        if self.bond and self.bond not in context.operator(slot.id).bonds:
            return
        price = event.price if self.set is None else self.set
        event.price = min(max(price + self.change, min(price, self.least)), self.most)

    def problems(self, pack: Pack) -> list[str]:
        problems = super().problems(pack) + unknown("bond", [self.bond], pack.bonds)
        if self.bond and self.kind is not PieceKind.OPERATOR:
            problems.append("only operators are priced by their bond")
        return problems


class SaleBonus(Scaled, frozen=True, kw_only=True):
    def on_sold(self, context: Context, event: Sold) -> None:
        if self.holds(context, event):
            event.gain += self.total(context, event, self.amount)


class Interest(Handler, frozen=True, kw_only=True):
    """On the funds carried into a round, so it needs a band that keeps them."""

    capital: Positive
    amount: Count = 1
    times: Count = 1  # the most multiples of the capital that earn it

    def on_income(self, context: Context, event: Income) -> None:
        event.income += self.amount * min(context.funds // self.capital, self.times)


class SetIncome(Handler, frozen=True, kw_only=True):
    amount: Count

    def on_income(self, context: Context, event: Income) -> None:
        event.income = self.amount


class WithholdIncome(Handler, frozen=True, kw_only=True):
    until: Positive  # the round that pays it out
    bonus: Count = 0

    def on_income(self, context: Context, event: Income) -> None:
        counter = f"withheld:{context.source.id}"
        if context.round < self.until:
            context.add_counter(counter, event.income)
            event.income = 0
        elif context.round == self.until:
            event.income += context.counter(counter) + self.bonus
