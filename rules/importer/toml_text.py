"""Pack files laid out for reading."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec
import tomli_w

LINE_WIDTH = 110


def toml_text(tables: Mapping[str, Any], comment: str) -> bytes:
    """A section for each entry, with its parts inline. tomli_w's own layout gives every number a line."""
    lines = [f"# {comment}"]
    for table, content in msgspec.to_builtins(tables).items():
        if not isinstance(content, dict):
            lines.append(_assignment(table, content))
            continue
        has_entries = content and all(isinstance(entry, dict) for entry in content.values())
        sections = {f"{table}.{_key(key)}": entry for key, entry in content.items()} if has_entries else None
        for title, section in (sections or {table: content}).items():
            lines += ["", f"[{title}]", *(_assignment(_key(key), value) for key, value in section.items())]
    return "\n".join([*lines, ""]).encode()


def _assignment(path: str, value: Any) -> str:
    line = f"{path} = {_inline(value)}"
    if len(line) <= LINE_WIDTH or not isinstance(value, dict | list | tuple):
        return line
    if isinstance(value, dict):
        return "\n".join(_assignment(f"{path}.{_key(key)}", item) for key, item in value.items())
    return "\n".join([f"{path} = [", *(f"  {_inline(item)}," for item in value), "]"])


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_inline(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return _scalar(value)


@lru_cache(maxsize=4096, typed=True)
def _scalar(value: str | float) -> str:
    return tomli_w.dumps({"x": value}).removeprefix("x = ").removesuffix("\n")


@lru_cache(maxsize=4096)
def _key(key: str) -> str:
    return tomli_w.dumps({str(key): 0}).removesuffix(" = 0\n")
