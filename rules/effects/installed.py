"""The effect handlers of this installation: the built-in ones and those of other packages."""

from functools import cache
from importlib.metadata import entry_points

from rules.effects import builtin
from rules.effects.registry import Registry
from rules.pack.problems import Problem, UnreadablePackError

ENTRY_POINT_GROUP = "stronghold_referee.effects"


@cache
def installed_registry() -> Registry:
    """The built-in handlers, then those of installed packages, each added by a `register(registry)`."""
    registry = Registry()
    builtin.register(registry)
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            entry.load()(registry)
        except Exception as error:  # going on without it could leave a built-in in its handler's place
            cause = f"could not register its effects: {error!r}. Mend or uninstall its package."
            raise UnreadablePackError([Problem("", f"entry point {entry.value}", cause)]) from error
    return registry
