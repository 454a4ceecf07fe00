"""Conventions that a pack's tables share."""

from collections.abc import Sequence
from typing import Any, TypeVar

from sim.model import Model

M = TypeVar("M", bound=Model)


def of_round(by_round: Sequence[int], number: int) -> int:
    """Rounds count from 1, and the last entry repeats."""
    return by_round[min(number, len(by_round)) - 1]


def fields_of(kind: type[Model], value: Model) -> dict[str, Any]:
    return {name: getattr(value, name) for name in kind.__struct_fields__}


def narrowed(kind: type[M], value: Model) -> M:
    """A pack's struct as the plain one that it extends, without its names and texts."""
    return kind(**fields_of(kind, value))
