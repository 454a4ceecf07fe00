"""The things that an effect can count, to scale its amount or as a condition."""

from collections import Counter
from collections.abc import Callable
from enum import StrEnum, auto

from rules.effects.builtin.selectors import Bonds, Whom, chosen_bonds, in_row, listed, operators
from rules.effects.builtin.sources import bearer
from rules.effects.context import Context
from rules.effects.events import BattleEnd, EffectEvent, LayersGained, Spend
from rules.state.player import Piece, PieceKind


class Measure(StrEnum):
    ROUND = auto()
    SHOP_LEVEL = auto()
    FUNDS = auto()
    LIFE = auto()
    TOTAL_SPENT = auto()

    # In this round.
    SPENT = auto()
    PURCHASES = auto()
    SALES = auto()
    REFRESHES = auto()
    COUNTER = auto()  # what `count` has counted under a name

    # On the board.
    DEPLOYED = auto()
    ELITES = auto()
    CLASSES = auto()  # different ones
    TIERS = auto()
    ITEMS = auto()
    SUMMONS = auto()
    ACTIVE_BONDS = auto()
    HAND = auto()  # operators in it
    HAND_PIECES = auto()
    FULLEST_ROW = auto()

    # Of the bearer.
    NEIGHBOURS = auto()
    ROW = auto()  # operators in its row, itself included
    WORN = auto()
    WORN_ELITES = auto()
    IN_FRONT = auto()
    COPIES = auto()  # on the board, itself included
    BOND_MATES = auto()  # other operators on the board that share a bond with it
    TIER = auto()
    IS_ELITE = auto()

    # Of bonds, summed.
    MEMBER_TIERS = auto()  # different ones on the board
    MEMBERS = auto()
    BOND_TIER = auto()
    LAYERS = auto()

    # Of the event.
    LIFE_LOST = auto()
    MILESTONES = auto()  # the multiples of the step that a bond's layers have just passed
    SPENDING_MILESTONES = auto()  # the same, of all funds spent


def _of_bearer(measure: Callable[[Context, Piece], int]) -> Callable[[Context], int]:
    return lambda context: measure(context, piece) if (piece := bearer(context)) else 0


def _bond_mates(context: Context, piece: Piece) -> int:
    own = set(context.piece_bonds(piece))
    return sum(
        other is not piece and not own.isdisjoint(context.piece_bonds(other)) for other in context.board()
    )


def _fullest_row(context: Context) -> int:
    return max(Counter(piece.tile[0] for piece in context.board() if piece.tile).values(), default=0)


def _member_tiers(context: Context, bond: str) -> int:
    return len(
        {context.operator(each.id).tier for each in context.board() if bond in context.piece_bonds(each)}
    )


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
    Measure.NEIGHBOURS: lambda context: len(operators(context, Whom.NEIGHBOURS)),
    Measure.ROW: lambda context: len(in_row(context)),
    Measure.TOTAL_SPENT: lambda context: context.tally.funds_spent,
    Measure.HAND_PIECES: lambda context: len(context.hand()),
    Measure.FULLEST_ROW: _fullest_row,
    Measure.IN_FRONT: lambda context: len(operators(context, Whom.FRONT)),
    Measure.WORN: _of_bearer(lambda _, piece: len(piece.items)),
    Measure.WORN_ELITES: _of_bearer(lambda _, piece: sum(item.elite for item in piece.items)),
    Measure.COPIES: _of_bearer(lambda context, piece: sum(each.id == piece.id for each in context.board())),
    Measure.BOND_MATES: _of_bearer(_bond_mates),
    Measure.TIER: _of_bearer(lambda context, piece: context.operator(piece.id).tier),
    Measure.IS_ELITE: _of_bearer(lambda _, piece: piece.elite),
}
_OF_BOND: dict[Measure, Callable[[Context, str], int]] = {
    Measure.MEMBER_TIERS: _member_tiers,
    Measure.MEMBERS: lambda context, bond: context.bond(bond).members,
    Measure.BOND_TIER: lambda context, bond: context.bond(bond).tier,
    Measure.LAYERS: lambda context, bond: context.layers(bond),
}


def count(measure: Measure, context: Context, event: EffectEvent, of: Bonds, step: int = 1) -> int:
    """In whole steps. `of` names the bonds or the counter. A measure of an event is 0 on any other."""
    if measure in _OF_PLAYER:
        return _OF_PLAYER[measure](context) // step
    if measure in _OF_BOND:
        return sum(_OF_BOND[measure](context, bond) for bond in chosen_bonds(context, of)) // step
    if measure is Measure.COUNTER:
        return sum(context.counter(f"counted:{name}", this_round=True) for name in listed(of)) // step
    match measure, event:
        case Measure.LIFE_LOST, BattleEnd(life_lost=lost):
            return lost // step
        case Measure.MILESTONES, LayersGained(before=before, after=after) as gain if gain.bond in listed(of):
            return after // step - before // step
        case Measure.SPENDING_MILESTONES, Spend(total=total, amount=amount):
            return total // step - (total - amount) // step
    return 0
