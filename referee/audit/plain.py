"""Compares a logged value with a derived one as plain data. Keys that a later release added are left out."""

from typing import Any

import msgspec


def first_difference(logged: Any, derived: object) -> str | None:
    """Such as "players[1].lp is 20, logged 27"."""
    return _difference(logged, msgspec.to_builtins(derived, builtin_types=(bytes,), str_keys=True), "")


def _difference(logged: Any, derived: Any, path: str) -> str | None:
    if isinstance(logged, dict) and isinstance(derived, dict):
        parts = [(logged[key], derived.get(key), f"{path}.{key}" if path else key) for key in logged]
    elif isinstance(logged, list) and isinstance(derived, list | tuple):
        if len(logged) != len(derived):
            return f"{path} has {len(derived)} entries, logged {len(logged)}"
        parts = [(each, derived[index], f"{path}[{index}]") for index, each in enumerate(logged)]
    else:
        return None if logged == derived else f"{path} is {derived!r:.80}, logged {logged!r:.80}"
    return next(filter(None, (_difference(*part) for part in parts)), None)
