"""Says how two live states differ: "unit 3, health: 0 here, 212 there"."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.layout import INTEGER, WORD, Field, Layout, parse_layout

MOST_DIFFERENCES = 100


class Difference(NamedTuple):
    unit: int | None  # its slot: the players come first, then their units in the spec's order
    field: str
    ours: int | None  # None where only the other state has that row
    theirs: int | None


class _Value(NamedTuple):
    unit: int | None
    path: str


def differences(layout: Layout | bytes, ours: bytes, theirs: bytes) -> list[Difference]:
    """The first hundred, those about units first. Raises ValueError for bytes that are no live state."""
    if isinstance(layout, bytes):
        layout = parse_layout(layout)
    here = _Reader(layout, ours).values()
    there = _Reader(layout, theirs).values()
    found = [
        Difference(key.unit, key.path, here.get(key), there.get(key))
        for key in here | there
        if here.get(key) != there.get(key)
    ]
    found.sort(key=lambda difference: (None in (difference.ours, difference.theirs), difference.unit is None))
    return found[:MOST_DIFFERENCES]


def unit_kits(layout: bytes, state: bytes) -> dict[int, int]:
    """The index of each unit's kit, by slot. The spec's kits come first."""
    values = _Reader(parse_layout(layout), state).values()
    return {key.unit: kit for key, kit in values.items() if key.unit is not None and key.path == "kit"}


class _Reader:
    """Names each word of a live state. Its outermost tables hold only their used rows."""

    def __init__(self, layout: Layout, state: bytes) -> None:
        if len(state) % WORD or len(state) > layout.size_of("Live"):
            raise ValueError(f"{len(state)} bytes cannot be a live state")
        self._layout = layout
        self._words = iter(memoryview(state).cast("q"))

    def values(self) -> dict[_Value, int]:
        values = dict(self._record("Live", None, "", packed=True))
        if next(self._words, None) is not None:
            raise ValueError("the live state goes on past its end")
        return values

    def _word(self) -> int:
        word = next(self._words, None)
        if word is None:
            raise ValueError("the live state is cut short")
        return word

    def _record(self, type: str, unit: int | None, path: str, packed: bool) -> Iterator[tuple[_Value, int]]:
        if type == INTEGER:
            yield _Value(unit, path), self._word()
            return
        for field in self._layout.records[type].fields:
            name = f"{path}.{field.name}" if path else field.name
            if field.sequence:
                yield from self._sequence(field, unit, name, packed)
            elif not field.undigested:
                yield from self._record(field.type, unit, name, packed)

    def _sequence(
        self, field: Field, unit: int | None, path: str, packed: bool
    ) -> Iterator[tuple[_Value, int]]:
        rows = field.capacity
        if field.sequence == "table":
            used = self._word()
            if not 0 <= used <= field.capacity:
                raise ValueError(f"the live state claims {used} rows of {path}")
            yield _Value(unit, f"{path}.count"), used
            rows = used if packed else rows
        labels = self._layout.enums.get(field.labels or "", ())
        for row in range(rows):
            if field.type == "Unit":
                yield from self._record(field.type, row, "", packed=False)
            else:
                name = f"{path}.{labels[row]}" if row < len(labels) else f"{path}[{row}]"
                yield from self._record(field.type, unit, name, packed=False)
