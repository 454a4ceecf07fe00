"""How much of a season an import plays exactly, by kind of entry."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

KINDS = (
    *("operators", "skills", "talents", "modules", "summons", "bonds"),
    *("items", "bands", "traits", "cards", "enemies", "leaders"),
)


class Share(msgspec.Struct, frozen=True):
    total: int
    exact: int
    approximate: int
    missing: int


class Coverage:
    """An entry that is counted twice, as its two forms are, is exact only if it was both times."""

    def __init__(self) -> None:
        self._differs: dict[str, dict[str, dict[str, None]]] = {kind: {} for kind in KINDS}
        self._missing: dict[str, set[str]] = defaultdict(set)

    def count(self, kind: str, key: str, differs: Iterable[str] = ()) -> None:
        self._differs.setdefault(kind, {}).setdefault(key, {}).update(dict.fromkeys(differs))

    def miss(self, kind: str, key: str, cause: str) -> None:
        """The tables hold it and the pack does not."""
        self.count(kind, key, [cause])
        self._missing[kind].add(key)

    def shares(self) -> dict[str, Share]:
        shares = {}
        for kind, entries in self._differs.items():
            exact, missing = sum(not differs for differs in entries.values()), len(self._missing[kind])
            shares[kind] = Share(len(entries), exact, len(entries) - exact - missing, missing)
        return shares

    def inexact(self) -> dict[str, dict[str, list[str]]]:
        return {
            kind: {key: list(differs) for key, differs in entries.items() if differs}
            for kind, entries in self._differs.items()
        }
