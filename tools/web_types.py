"""Writes the server's structs as TypeScript types, in the global namespace `Wire`, to check the pages by.

python -m tools.web_types && npx tsc
"""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from msgspec import inspect

from referee.admin.acts import Act
from referee.api.routes import all_endpoints
from referee.protocol.catalogue import ClientMessage, ServerMessage
from referee.settings import Settings
from rules.pack.schema import Pack
from sim.layout import Layout

TARGET = Path(__file__).parents[1] / "referee" / "web" / "wire.d.ts"
UNIONS = {"ClientMessage": ClientMessage, "ServerMessage": ServerMessage}
DOCUMENTS = (
    Pack,
    Layout,
    Act,
    *(each.answer for each in all_endpoints(Settings()) if not isinstance(each.answer, str)),
)

SCALARS = {
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
    inspect.BytesType: "string",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
    inspect.AnyType: "any",
}


def members(kind: Any) -> list[Any]:
    """The types directly inside one."""
    if isinstance(kind, inspect.StructType):
        return [field.type for field in kind.fields]
    single = [getattr(kind, part) for part in ("type", "item_type", "value_type") if hasattr(kind, part)]
    return [*single, *getattr(kind, "types", ()), *getattr(kind, "item_types", ())]


def named_within(roots: list[Any]) -> dict[type, Any]:
    found: dict[type, Any] = {}
    waiting = list(roots)
    while waiting:
        kind = waiting.pop()
        if isinstance(kind, inspect.StructType | inspect.EnumType):
            if kind.cls in found:
                continue
            found[kind.cls] = kind
        waiting += members(kind)
    return found


class Writer:
    def __init__(self, named: dict[type, Any], requests: set[type]) -> None:
        self._requests = requests
        uses = Counter(cls.__name__ for cls in named)
        # Classes that share a name get that of their module in front: `BattleProgress`, `ViewsProgress`.
        self._names = {
            cls: cls.__module__.rpartition(".")[2].title() * (uses[cls.__name__] > 1) + cls.__name__
            for cls in named
        }

    def declaration(self, kind: Any) -> str:
        name = self._names[kind.cls]
        if isinstance(kind, inspect.EnumType):
            return f"type {name} = {' | '.join(json.dumps(each.value) for each in kind.cls)};"
        omits = kind.cls.__struct_config__.omit_defaults or kind.cls in self._requests
        lines = [f"{kind.tag_field}: {json.dumps(kind.tag)};"] if kind.tag_field else []
        for field in kind.fields:
            lines.append(
                f"{field.encode_name}{'?' * (omits and not field.required)}: {self.use(field.type)};"
            )
        return f"interface {name} {{ {' '.join(lines)} }}"

    def use(self, kind: Any) -> str:
        match kind:
            case inspect.StructType() | inspect.EnumType():
                return self._names[kind.cls]
            case inspect.Metadata():
                return self.use(kind.type)
            case inspect.UnionType():
                return f"({' | '.join(map(self.use, kind.types))})"
            case inspect.LiteralType():
                return f"({' | '.join(map(json.dumps, kind.values))})"
            case inspect.TupleType():
                return f"[{', '.join(map(self.use, kind.item_types))}]"
            case inspect.CollectionType():
                return f"{self.use(kind.item_type)}[]"
            case inspect.DictType():
                return f"Record<string, {self.use(kind.value_type)}>"
        return SCALARS[type(kind)]


def wire_types() -> str:
    unions = {name: [inspect.type_info(each) for each in union.__args__] for name, union in UNIONS.items()}
    roots = [*(kind for kinds in unions.values() for kind in kinds), *map(inspect.type_info, DOCUMENTS)]
    named = named_within(roots)
    writer = Writer(named, {kind.cls for kind in unions["ClientMessage"]})
    lines = [f"type {name} = {' | '.join(map(writer.use, kinds))};" for name, kinds in unions.items()]
    lines += sorted(map(writer.declaration, named.values()))
    return "declare namespace Wire {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


if __name__ == "__main__":
    TARGET.write_text(wire_types())
