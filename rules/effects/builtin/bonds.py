"""Layers and members."""

from collections.abc import Sequence

from rules.effects.builtin.actions import Action
from rules.effects.builtin.sources import OWN, operator_in_front, own_bonds, unknown
from rules.effects.context import Context
from rules.pack.schema import Pack

_SELECTORS = (OWN, "front", "active", "highest", "lowest", "random")


class Layers(Action, frozen=True, kw_only=True):
    bond: str = OWN  # an id, or one of the selectors
    inactive: bool = False  # reaches inactive bonds too

    def act(self, context: Context, amount: int) -> None:
        for bond in self._chosen(context):
            context.add_layers(bond, amount, require_active=not self.inactive)

    def _chosen(self, context: Context) -> Sequence[str]:
        if self.bond not in _SELECTORS:
            return [self.bond]
        if self.bond == OWN:
            return own_bonds(context)
        if self.bond == "front":
            front = operator_in_front(context)
            return context.piece_bonds(front) if front else []
        active = context.active_bonds()
        if self.bond == "active" or not active:
            return active
        if self.bond == "random":
            return [context.rng.pick(active)]
        return [(max if self.bond == "highest" else min)(active, key=context.layers)]

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + unknown("bond", [self.bond], [*pack.bonds, *_SELECTORS])


class ExtraMembers(Action, frozen=True, kw_only=True):
    """For the rest of the match. Those of several sources add up."""

    bond: str

    def act(self, context: Context, amount: int) -> None:
        context.set_bond_bonus(self.bond, context.add_counter(f"extra_members:{self.bond}", amount))

    def problems(self, pack: Pack) -> list[str]:
        return super().problems(pack) + unknown("bond", [self.bond], pack.bonds)
