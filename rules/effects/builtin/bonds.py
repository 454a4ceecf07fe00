"""Layers and members."""

from rules.effects.builtin.actions import Action
from rules.effects.builtin.selectors import BOND_SELECTORS, Bonds, Whom, chosen_bonds, listed, operators
from rules.effects.builtin.sources import OWN, unknown
from rules.effects.context import Context
from rules.pack.schema import Pack


class Layers(Action, frozen=True, kw_only=True):
    bond: Bonds = OWN
    whose: Whom | None = None  # once for each of these operators, as if it were the bearer
    inactive: bool = False  # reaches inactive bonds too

    def act(self, context: Context, amount: int) -> None:
        for each in map(context.for_operator, operators(context, self.whose)) if self.whose else [context]:
            for bond in chosen_bonds(each, self.bond):
                context.add_layers(bond, amount, require_active=not self.inactive)

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + unknown("bond", listed(self.bond), [*pack.bonds, *BOND_SELECTORS])


class ExtraMembers(Action, frozen=True, kw_only=True):
    """For the rest of the match. Those of several sources add up."""

    bond: str

    def act(self, context: Context, amount: int) -> None:
        context.set_bond_bonus(self.bond, context.add_counter(f"extra_members:{self.bond}", amount))

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + unknown("bond", [self.bond], pack.bonds)
