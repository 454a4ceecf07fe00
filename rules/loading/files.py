"""A folder of TOML files, read into one tree that remembers which file each entry came from."""

import tomllib
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from rules.pack.problems import Finding, Key, Problem, UnreadablePackError, key_text

MAX_FILES = 1000
MAX_BYTES = 8 * 2**20  # of all files together
BEFORE_IMPORT = ".before-import"  # holds the pack while an import replaces its files


class Tree(msgspec.Struct):
    tables: dict[str, Any] = {}
    origins: dict[Key, str] = {}  # of each top-level key and each key just under it
    problems: list[Problem] = []
    whole: bool = True  # false when a file could not be read, so that absences prove nothing

    def problem(self, finding: Finding) -> Problem:
        key, cause = finding
        return Problem(self.origins.get(key[:2]) or self.origins.get(key[:1], ""), key_text(key), cause)


def pack_paths(folder: Path) -> Iterator[Path]:
    """Relative to the folder."""
    return (path for path in _entries(folder) if path.suffix.lower() == ".toml")


def passed_over(folder: Path) -> Iterator[Problem]:
    """What looks like a part of the pack, and is not read."""
    for path in sorted(_entries(folder)):
        if (folder / path).is_dir():
            yield Problem(path.as_posix(), "", "is a link to a folder, which is not followed")
        elif path.name.lower().endswith((".toml.txt", ".tml")):
            yield Problem(path.as_posix(), "", "is not read, as its name does not end in .toml")


def _entries(folder: Path) -> Iterator[Path]:
    """Files and links. Names that start with a dot are editors' leavings."""
    waiting = [folder]
    while waiting:
        for path in waiting.pop().iterdir():
            if path.name.startswith("."):
                continue
            if path.is_dir() and not path.is_symlink():
                waiting.append(path)
            elif path.is_file() or path.is_dir() or not path.exists():  # never a pipe, which would block
                yield path.relative_to(folder)


def read_folder(folder: Path) -> dict[str, bytes]:
    """The pack's files by their relative paths."""

    def refuse(cause: str) -> UnreadablePackError:
        return UnreadablePackError([Problem(str(folder), "", cause)])

    try:
        if not folder.is_dir():
            raise refuse("is not a folder" if folder.exists() else "no such folder")
        if (folder / BEFORE_IMPORT).is_dir():
            return read_folder(folder / BEFORE_IMPORT)
        paths = list(islice(pack_paths(folder), MAX_FILES + 1))
        if not paths:
            raise refuse("holds no .toml files")
        if len(paths) > MAX_FILES:
            raise refuse(f"holds more than {MAX_FILES} .toml files")
        if sum((folder / path).stat().st_size for path in paths) > MAX_BYTES:
            raise refuse(f"its .toml files come to more than {MAX_BYTES // 2**20} MB")
        return {path.as_posix(): (folder / path).read_bytes() for path in paths}
    except OSError as error:
        raise refuse(str(error)) from error


def parse(data: bytes) -> dict[str, Any]:
    return tomllib.loads(data.decode("utf-8-sig"))


def merge_files(files: Mapping[str, bytes]) -> Tree:
    tree = Tree()
    for name in sorted(files, key=lambda name: (name.lower(), name)):
        try:
            tables = parse(files[name])
        except (ValueError, RecursionError) as error:
            tree.problems.append(Problem(name, "", _why_unreadable(error)))
            tree.whole = False
            continue
        for table, value in tables.items():
            if not isinstance(value, dict) or not isinstance(tree.tables.get(table, {}), dict):
                _claim(tree, name, (table,), tree.tables, value)
                continue
            tree.origins.setdefault((table,), name)
            entries = tree.tables.setdefault(table, {})
            for entry, content in value.items():
                _claim(tree, name, (table, entry), entries, content)
    return tree


def _claim(tree: Tree, file: str, key: Key, table: dict[Any, Any], value: object) -> None:
    if key in tree.origins:
        tree.problems.append(Problem(file, key_text(key), f"is already defined in {tree.origins[key]}"))
    else:
        tree.origins[key] = file
        table[key[-1]] = value


def _why_unreadable(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return f"is not UTF-8 text (at byte {error.start}); save it as UTF-8"
    return "is nested too deeply" if isinstance(error, RecursionError) else f"is not valid TOML: {error}"
