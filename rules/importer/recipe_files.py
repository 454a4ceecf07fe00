"""Our recipes: what each official entry does, with the blackboard keys that hold its numbers."""

import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from rules.importer.formulas import RecipeError

Recipe = dict[str, Any]

FOLDER = Path(__file__).parent / "recipes"


def recipes(kind: str) -> dict[str, Recipe]:
    """By official id. Do not change them: they are shared."""
    return _all().get(kind, {})


@cache
def _all() -> dict[str, dict[str, Recipe]]:
    found: dict[str, dict[str, Recipe]] = {}
    for path in sorted(FOLDER.rglob("*.toml")):
        for kind, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            if twice := found.setdefault(kind, {}).keys() & entries:
                raise RecipeError(f"{path.name}: {kind}.{min(twice)} has a recipe already")
            found[kind] |= {key: as_recipe(value) for key, value in entries.items()}
    return found


def as_recipe(value: Recipe | list[str] | str) -> Recipe:
    return value if isinstance(value, dict) else {"rows": value}


def lines_of(value: Iterable[str] | str) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


def expanded(rows: Iterable[str] | str) -> Iterator[str]:
    """With each `use` replaced by its snippets' rows, which get the rest of its line."""
    for row in lines_of(rows):
        optional = "? " * row.startswith("? ")
        verb, *words = row.removeprefix(optional).split()
        if verb != "use":
            yield row
            continue
        snippets = recipes("common") | recipes("snippets")
        count = next((index for index, word in enumerate(words) if word not in snippets), len(words))
        if not count:
            raise RecipeError(f"{row!r} names no snippet")
        for name in words[:count]:
            for line in expanded(snippets[name]["rows"]):
                yield " ".join([optional + line.removeprefix(optional), *words[count:]])
