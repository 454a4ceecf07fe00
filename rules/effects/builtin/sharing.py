"""Lending what an operator wears to the operators around it."""

from msgspec.structs import replace

from rules.effects.builtin.actions import Positive
from rules.effects.builtin.battle import ForOperators
from rules.effects.builtin.selectors import Whom, operators
from rules.effects.context import Context
from rules.effects.events import BattleStart
from rules.pack.fighters import in_form
from rules.pack.roster import form_in_force
from rules.state.player import Piece
from sim.abilities import Ability, Effect, Follows, Measure, Requirement, Target, Trigger


class ShareItems(ForOperators, frozen=True, kw_only=True):
    """For a time after one of them starts its skill, the eight around it have its items' abilities."""

    seconds: Positive
    highest_tier: Positive = 999

    def give(self, context: Context, event: BattleStart, piece: Piece, amount: int) -> None:
        worn = [(context.pack.items[item.id], item.elite) for item in piece.items]
        rows = [
            row
            for item, elite in worn
            if item.tier <= self.highest_tier
            for row in in_form(form_in_force(item, elite).abilities, elite)
        ]
        around, mark = operators(context, Whom.AROUND), f"items of {piece.uid}"
        if not (rows and around):
            return
        start = Ability(on=Trigger.SKILL_START, effect=Effect.MARK, name=mark, amount=1, seconds=self.seconds)
        event.give(piece, replace(start, target=Target.ALL_ALLIES))
        is_marked = Requirement(measure=Measure.ANY_MARK, name=mark)
        for neighbour in around:
            for row in rows:
                leads = row.follows is Follows.NOTHING
                event.give(neighbour, replace(row, requires=(*row.requires, is_marked)) if leads else row)
