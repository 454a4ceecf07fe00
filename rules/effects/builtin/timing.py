"""Effects that make other effects run: from now on, or once more."""

from typing import Literal

from rules.effects.builtin.sources import neighbours, operator_in_front, source_name
from rules.effects.context import Context
from rules.effects.events import EffectEvent
from rules.effects.registry import Handler
from rules.pack.roster import EffectUse, Hook


class AddLasting(Handler, frozen=True, kw_only=True):
    """Leaves effects with the player for the rest of the match."""

    text: str
    effects: tuple[EffectUse, ...]

    def run(self, context: Context, event: EffectEvent) -> None:
        context.add_lasting(source_name(context), self.text, uses=self.effects)

    def nested(self) -> tuple[EffectUse, ...]:
        return self.effects


class RunTraits(Handler, frozen=True, kw_only=True):
    """Runs what other operators' traits do on a hook."""

    whose: Literal["front", "neighbours"]
    hook: Literal["gain", "sold", "round_start", "prep_start", "prep_end", "refresh"]

    def run(self, context: Context, event: EffectEvent) -> None:
        # A trait that is run this way sets off no more, or two that face each other would loop.
        if context.counter("running_traits", this_round=True):
            return
        context.set_counter("running_traits", 1, this_round=True)
        for piece in neighbours(context) if self.whose == "neighbours" else [operator_in_front(context)]:
            if piece:
                context.trigger_trait(piece, Hook(self.hook))
        context.set_counter("running_traits", 0, this_round=True)
