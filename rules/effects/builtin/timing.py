"""Effects that make other effects run: from now on, or once more."""

from typing import Literal

from rules.effects.builtin.actions import Action, Conditional, Count
from rules.effects.builtin.selectors import Whom, operators
from rules.effects.builtin.sources import bearer, end_lasting, source_name
from rules.effects.context import Context
from rules.effects.events import EffectEvent
from rules.effects.registry import Handler
from rules.pack.roster import EffectUse, Hook
from rules.state.player import Piece


class AddLasting(Conditional, frozen=True, kw_only=True):
    """Leaves effects with the player for the rest of the match."""

    text: str
    effects: tuple[EffectUse, ...]
    team: bool = False  # with every living teammate too

    def run(self, context: Context, event: EffectEvent) -> None:
        if not self.holds(context, event):
            return
        for each in (context, *(context.teammates() if self.team else ())):
            each.add_lasting(source_name(context), self.text, uses=self.effects)

    def nested(self) -> tuple[EffectUse, ...]:
        return self.effects


class EndLasting(Handler, frozen=True, kw_only=True):
    """Ends the lasting effect that it is part of."""

    def run(self, context: Context, event: EffectEvent) -> None:
        end_lasting(context)


class CountEvents(Action, frozen=True, kw_only=True):
    """Adds to a count that starts afresh each round, which the measure `counter` reads."""

    name: str

    def act(self, context: Context, amount: int) -> None:
        context.add_counter(f"counted:{self.name}", amount, this_round=True)


class RunTraits(Handler, frozen=True, kw_only=True):
    """Runs what other operators' traits do on a hook."""

    whose: Whom
    hook: Literal["gain", "sold", "round_start", "prep_start", "prep_end", "refresh"]
    count: Count = 0  # only so many of those with such a trait, from the top row and its right end; 0 is all
    as_own: bool = False  # as if the bearer had the trait

    def run(self, context: Context, event: EffectEvent) -> None:
        hook, pieces = Hook(self.hook), operators(context, self.whose)
        if self.count:
            pieces = [piece for piece in pieces if context.has_trait(piece, hook)]
            pieces = sorted(pieces, key=lambda piece: piece.tile or (0, 0), reverse=True)[: self.count]
        if self.as_own:
            self._copy(context, pieces, hook)
        # A trait that is run this way sets off no more, or two that face each other would loop.
        elif not context.counter("running_traits", this_round=True):
            context.set_counter("running_traits", 1, this_round=True)
            for piece in pieces:
                context.trigger_trait(piece, hook)
            context.set_counter("running_traits", 0, this_round=True)

    def _copy(self, context: Context, pieces: list[Piece], hook: Hook) -> None:
        """From another operator with this same trait, it takes what that one copies."""
        seen: list[Piece] = []
        for piece in pieces:  # grows as it goes
            if piece in seen:
                continue
            seen.append(piece)
            if piece.id == context.source.id:
                pieces += operators(context.for_operator(piece), self.whose)
            else:
                context.trigger_trait(piece, hook, acting_as=bearer(context))
