"""Effect handlers by key, and binding one to the numbers that a pack gives it."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Any

import msgspec

from rules.effects.events import EffectEvent
from rules.pack.problems import Problem, UnreadablePackError
from rules.pack.roster import EffectUse, Hook
from sim.model import Model

if TYPE_CHECKING:
    from rules.effects.context import Context
    from rules.pack.schema import Pack

ENTRY_POINT_GROUP = "stronghold_referee.effects"


class Handler(Model, frozen=True, kw_only=True):
    """Its fields are its params.

    It acts through `run`, on the hooks that the pack lists under `on`, and through methods named after
    a hook, such as `on_round_start(self, context, event)`, which need no listing.
    """

    def run(self, context: "Context", event: EffectEvent) -> None:
        raise NotImplementedError

    def objection(self, context: "Context", event: EffectEvent) -> str | None:
        """Why its item cannot be equipped or cast like this. Asked first, and may change nothing."""
        return None

    def problems(self, pack: "Pack") -> list[str]:
        """What is wrong with its params, such as an id that the pack lacks."""
        return []


class BindingError(ValueError):
    pass


class Binding(msgspec.Struct, frozen=True):
    use: EffectUse
    handler: Handler
    calls: dict[Hook, Callable[["Context", Any], None]]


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


@cache
def installed_registry() -> Registry:
    """The built-in handlers, then those of installed packages, each added by a `register(registry)`."""
    registry = Registry()
    import_module("rules.effects.builtin").register(registry)
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            entry.load()(registry)
        except Exception as error:  # going on without it could leave a built-in in its handler's place
            cause = f"could not register its effects: {error!r}. Mend or uninstall its package."
            raise UnreadablePackError([Problem("", f"entry point {entry.value}", cause)]) from error
    return registry
