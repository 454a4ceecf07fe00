"""The things that an effect can count, to scale its amount or as a condition."""

from collections.abc import Callable
from enum import StrEnum, auto

from rules.effects.builtin.sources import bearer, neighbours
from rules.effects.context import Context
from rules.effects.events import BattleEnd, EffectEvent, LayersGained, Spend
from rules.state.player import PieceKind


class Measure(StrEnum):
    ROUND = auto()
    SHOP_LEVEL = auto()
    FUNDS = auto()
    LIFE = auto()

    # In this round.
    SPENT = auto()
    PURCHASES = auto()
    SALES = auto()
    REFRESHES = auto()

    # On the board.
    DEPLOYED = auto()
    ELITES = auto()
    CLASSES = auto()  # different ones
    TIERS = auto()
    ITEMS = auto()
    SUMMONS = auto()
    ACTIVE_BONDS = auto()
    HAND = auto()  # operators in it

    # Of the bearer.
    NEIGHBOURS = auto()
    ROW = auto()  # operators in its row, itself included
    WORN = auto()

    # Of one bond.
    MEMBERS = auto()
    BOND_TIER = auto()
    LAYERS = auto()

    # Of the event.
    LIFE_LOST = auto()
    MILESTONES = auto()  # the multiples of the step that a bond's layers have just passed
    SPENDING_MILESTONES = auto()  # the same, of all funds spent


def _in_row(context: Context) -> int:
    piece = bearer(context)
    if piece is None or piece.tile is None:
        return 0
    return sum(other.tile is not None and other.tile[0] == piece.tile[0] for other in context.board())


_OF_PLAYER: dict[Measure, Callable[[Context], int]] = {
    Measure.ROUND: lambda context: context.round,
    Measure.SHOP_LEVEL: lambda context: context.shop_level,
    Measure.FUNDS: lambda context: context.funds,
    Measure.LIFE: lambda context: context.life,
    Measure.SPENT: lambda context: context.round_tally.funds_spent,
    Measure.PURCHASES: lambda context: context.round_tally.buys,
    Measure.SALES: lambda context: context.round_tally.sales,
    Measure.REFRESHES: lambda context: context.round_tally.refreshes,
    Measure.DEPLOYED: lambda context: len(context.board()),
    Measure.ELITES: lambda context: sum(piece.elite for piece in context.board()),
    Measure.CLASSES: lambda context: len({context.operator(piece.id).role for piece in context.board()}),
    Measure.TIERS: lambda context: len({context.operator(piece.id).tier for piece in context.board()}),
    Measure.ITEMS: lambda context: sum(len(piece.items) for piece in context.board()),
    Measure.SUMMONS: lambda context: len(context.placed_summons()),
    Measure.ACTIVE_BONDS: lambda context: len(context.active_bonds()),
    Measure.HAND: lambda context: sum(piece.kind is PieceKind.OPERATOR for piece in context.hand()),
    Measure.NEIGHBOURS: lambda context: len(neighbours(context)),
    Measure.ROW: _in_row,
    Measure.WORN: lambda context: len(piece.items) if (piece := bearer(context)) else 0,
}
_OF_BOND: dict[Measure, Callable[[Context, str], int]] = {
    Measure.MEMBERS: lambda context, bond: context.bond(bond).members,
    Measure.BOND_TIER: lambda context, bond: context.bond(bond).tier,
    Measure.LAYERS: lambda context, bond: context.layers(bond),
}


def count(measure: Measure, context: Context, event: EffectEvent, bond: str, step: int = 1) -> int:
    """In whole steps. A measure of an event is 0 on any other."""
    if measure in _OF_PLAYER:
        return _OF_PLAYER[measure](context) // step
    if measure in _OF_BOND:
        return _OF_BOND[measure](context, bond) // step
    match measure, event:
        case Measure.LIFE_LOST, BattleEnd(life_lost=lost):
            return lost // step
        case Measure.MILESTONES, LayersGained(before=before, after=after) as gain if gain.bond == bond:
            return after // step - before // step
        case Measure.SPENDING_MILESTONES, Spend(total=total, amount=amount):
            return total // step - (total - amount) // step
    return 0
