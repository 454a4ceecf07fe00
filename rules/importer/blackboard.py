"""The named numbers of one official entry, and which of them have been read."""

from collections.abc import Mapping
from typing import Self

from rules.importer.tables import Blackboard as BlackboardRows
from rules.importer.tables import blackboard_values


class MissingKeyError(LookupError):
    """A recipe names something that these tables lack."""


class Blackboard:
    """Keys are lower case. Of several lists of rows, the later hold."""

    def __init__(self, *layers: BlackboardRows | Mapping[str, float | str]) -> None:
        self.values: dict[str, float | str] = {}
        self._read: set[str] = set()
        for rows in layers:
            self.values |= blackboard_values(dict(rows) if isinstance(rows, Mapping) else rows)

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def number(self, key: str) -> float:
        value = self.values.get(key)
        if value is None or isinstance(value, str):
            raise MissingKeyError(key)
        self._read.add(key)
        return value

    def text(self, key: str) -> str:
        value = self.values.get(key)
        if not isinstance(value, str):
            raise MissingKeyError(key)
        self._read.add(key)
        return value

    def explain(self, *keys: str) -> None:
        """Counts them as read."""
        self._read.update(keys)

    def unread(self, texts: bool = False) -> list[str]:
        """The keys of the numbers, or else of the texts, that nothing has read or explained."""
        return [
            key
            for key, value in self.values.items()
            if key not in self._read and isinstance(value, str) == texts
        ]

    def sharing(self, *layers: BlackboardRows | Mapping[str, float | str]) -> Self:
        """Another blackboard, whose keys count as read in this one too."""
        other = type(self)(*layers)
        other._read = self._read
        return other
