"""Pack files laid out for reading, and written without harm to what else is in the folder."""

from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from rules.importer.source import ImportFailedError
from rules.loading.files import pack_paths

MANIFEST = ".imported.json"  # the hash of each file as the last import wrote it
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


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replaces the unedited files of an earlier import, and refuses a folder with any other pack files."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        earlier = _earlier_hashes(folder)
        present = {path.as_posix(): (folder / path).read_bytes() for path in pack_paths(folder)}
        foreign = [
            name
            for name, data in present.items()
            if data != files.get(name) and _hash(data) != earlier.get(name)
        ]
        if foreign:
            raise ImportFailedError(
                f"{folder} holds {', '.join(sorted(foreign)[:5])}, which no import wrote as it is now;"
                " nothing was changed, so choose another folder or move that away"
            )
        for name in present.keys() - files.keys():
            (folder / name).unlink()
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        (folder / MANIFEST).write_bytes(
            msgspec.json.encode({name: _hash(data) for name, data in files.items()})
        )
    except OSError as error:
        raise ImportFailedError(f"{folder}: cannot be written: {error}") from error


def _earlier_hashes(folder: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=dict[str, str])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        raise ImportFailedError(f"{folder / MANIFEST}: is not an import's list of files: {error}") from error


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()
