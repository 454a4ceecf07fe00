"""Effect handlers by key, and binding one to the numbers that a pack gives it."""

from collections.abc import Callable
from typing import Any

import msgspec

from rules.effects.context import Context
from rules.pack.roster import EffectUse, Hook
from rules.pack.schema import Pack
from rules.state.effect_events import EffectEvent
from sim.model import Model


class Handler(Model, frozen=True, kw_only=True):
    """Its fields are its params.

    It acts through `run`, on the hooks that the pack lists under `on`, and through methods named after
    a hook, such as `on_round_start(self, context, event)`, which need no listing.
    """

    def run(self, context: Context, event: EffectEvent) -> None:
        raise NotImplementedError

    def objection(self, context: Context, event: EffectEvent) -> str | None:
        """Why its item cannot be equipped or cast like this. Asked first, and may change nothing."""
        return None

    def problems(self, pack: Pack) -> list[str]:
        """What is wrong with its params, such as an id that the pack lacks."""
        return []

    def nested(self) -> tuple[EffectUse, ...]:
        """The effects among its params, which are checked like any others."""
        return ()


class BindingError(ValueError):
    pass


class Binding(msgspec.Struct, frozen=True):
    use: EffectUse
    handler: Handler
    calls: dict[Hook, Callable[[Context, Any], None]]


class Registry:
    def __init__(self) -> None:
        self.handlers: dict[str, type[Handler]] = {}

    def register(self, key: str, handler: type[Handler]) -> None:
        """A later handler replaces an earlier one with its key."""
        if not (isinstance(handler, type) and issubclass(handler, Handler)):
            raise TypeError(f"the handler of {key!r} must be a subclass of Handler")
        self.handlers[key] = handler

    def bind(self, use: EffectUse, elite: bool = False, default: Hook | None = None) -> Binding:
        """`default` is the hook for `run` where the pack lists none, such as a card's being picked."""
        kind = self.handlers.get(use.key)
        if kind is None:
            raise BindingError(f"no effect handler has the key {use.key!r}")
        try:
            handler = msgspec.convert(use.params | use.elite_params if elite else use.params, kind)
        except msgspec.ValidationError as error:
            raise BindingError(f"params of {use.key!r}: {error}") from error
        calls = {hook: getattr(handler, f"on_{hook}") for hook in Hook if hasattr(handler, f"on_{hook}")}
        runs = kind.run is not Handler.run
        if use.on and not runs:
            raise BindingError(f"{use.key!r} chooses its own hooks, so it takes no `on`")
        if runs:
            calls = dict.fromkeys(use.on or ([default] if default else []), handler.run) | calls
        if not calls:
            raise BindingError(f"{use.key!r} needs `on`, to say when it runs")
        if Hook.PRICE in calls and (use.every > 1 or use.per_round):
            raise BindingError("prices are quoted any number of times, so they take no `every` or `perRound`")
        return Binding(use, handler, calls)

    def problems(
        self, pack: Pack, use: EffectUse, elite: bool = False, default: Hook | None = None
    ) -> list[str]:
        """What is wrong with an effect's params, and with those of nested ones. Raises as `bind` does."""
        handler = self.bind(use, elite, default).handler
        found = handler.problems(pack)
        for nested in handler.nested():
            try:
                found += self.problems(pack, nested)
            except BindingError as error:
                found.append(str(error))
        return found
