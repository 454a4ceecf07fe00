"""The well-typed part of a pack under inspection, so that one error never hides another."""

from collections.abc import Iterable, Iterator
from typing import Any, get_args, get_origin

import msgspec

from rules.loading.files import Tree
from rules.loading.shapes import LONGEST_LIST, shape_findings, size_findings
from rules.pack.problems import Finding, Key, suggestion
from rules.pack.schema import Pack

LONGEST_ID = 64


class Draft:
    """In `pack`, a table of entries lacks its broken ones, and any other broken table is None."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.findings: list[Finding] = []
        self.broken: set[str] = set()  # tables
        self.broken_ids: set[str] = set()
        fields = {field.encode_name: field for field in msgspec.structs.fields(Pack)}
        for name in tree.tables:
            if name not in fields:
                self.findings.append(((name,), "is not a known table" + suggestion(name, fields)))
        self.pack = Pack(**{field.name: self._table(field) for field in fields.values()})

    def sound(self, *tables: str) -> bool:
        """Whether these are complete, so that what they lack is really missing."""
        return self.tree.whole and self.broken.isdisjoint(tables)

    def reference(self, key: Key, name: str | None, table: str) -> Iterator[Finding]:
        known = self.tree.tables.get(table, {})
        if name is not None and self.tree.whole and isinstance(known, dict) and name not in known:
            yield key, f"{name!r} is not in {table}{suggestion(name, known)}"

    def references(self, key: Key, names: Iterable[str], table: str) -> Iterator[Finding]:
        for index, name in enumerate(names):
            yield from self.reference((*key, index), name, table)

    def _table(self, field: msgspec.structs.FieldInfo) -> Any:
        name, has_entries = field.encode_name, get_origin(field.type) is dict
        value = self.tree.tables.get(name)
        if value is None and not field.required:
            return {} if has_entries else field.default
        if value is None:
            self.broken.add(name)
            self.findings += [((name,), "is missing from the pack")] if self.tree.whole else []
            return {} if has_entries else None
        if has_entries and isinstance(value, dict) and len(value) <= LONGEST_LIST:
            return self._entries(name, value, *get_args(field.type))
        converted = self._converted(value, field.type, (name,))
        return {} if has_entries else converted

    def _entries(self, table: str, entries: dict[str, Any], id_type: Any, entry_type: Any) -> dict[Any, Any]:
        sound = {}
        for name, content in entries.items():
            if not 0 < len(name) <= LONGEST_ID:
                self.findings.append(((table, name), f"an id has from 1 to {LONGEST_ID} characters"))
            typed_id = self._converted(name, id_type, (table, name))
            entry = self._converted(content, entry_type, (table, name))
            if typed_id is None or entry is None:
                self.broken_ids.add(name)
            else:
                sound[typed_id] = entry
        return sound

    def _converted(self, value: object, wanted: Any, key: Key) -> Any:
        found = dict(size_findings(value, key))
        if key in found:
            wanted = Any  # too big or too deep to be worth a walk
        try:
            converted = msgspec.convert(value, wanted)
        except msgspec.ValidationError:
            found = dict(shape_findings(value, wanted, key)) | found
        if not found:
            return converted
        self.findings += found.items()
        self.broken.add(str(key[0]))
        return None


def within(key: Key, value: float | None, low: float, high: float | None = None) -> Iterator[Finding]:
    if value is not None and (value < low or (high is not None and value > high)):
        yield (
            key,
            f"is {value}, but must be " + (f"at least {low}" if high is None else f"from {low} to {high}"),
        )
