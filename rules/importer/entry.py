"""One official entry on its way into a pack: its recipe, read with its own numbers."""

from collections.abc import Container, Iterable
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.descriptions import describe, written_numbers
from rules.importer.formulas import RecipeError, evaluate
from rules.importer.recipe_files import Recipe, expanded, lines_of, recipes
from rules.importer.shorthand import Shorthand
from rules.importer.source import Source
from sim.abilities import Ability
from sim.check import ability_problems, lacks_amount
from sim.grid import COLUMNS, RangePicture, range_picture

T = TypeVar("T")

NO_RECIPE = "Only its plain bonuses act: we have no recipe for the rest."
_ACROSS = range(1 - COLUMNS, COLUMNS)
WHOLE_FIELD = range_picture((row, column) for row in _ACROSS for column in _ACROSS)


class Entry:
    """Whatever the tables lack is left out, and said in `differs`."""

    def __init__(
        self,
        source: Source,
        kind: str,
        key: str,
        board: Blackboard,
        recipe: Recipe | None,
        description: str | None = "",
        range_id: str | None = None,
    ) -> None:
        self.source = source
        self.kind = kind
        self.key = key
        self.board = board
        self.has_recipe = recipe is not None
        self.recipe = recipe or {}
        self.text = describe(description, board)
        self.shorthand = Shorthand(self.number, self.picture)
        self.differs: list[str] = lines_of(self.recipe.get("differs", ())) if self.has_recipe else [NO_RECIPE]
        self.kits: Container[str] | None = None  # those that it can summon, if not all
        self.facts: dict[str, float] = {}  # numbers from outside the blackboard, for formulas: `$duration`
        self._description = description
        self._range_id = range_id
        for keys in self.recipe.get("unused", {}).values():
            board.explain(*keys.split())

    def number(self, formula: str | float) -> float:
        """Raises MissingKeyError."""
        return evaluate(formula, self._number_of) if isinstance(formula, str) else formula

    def number_or(self, formula: str | float, default: float) -> float:
        try:
            return self.number(formula)
        except MissingKeyError as error:
            self.lack(error)
            return default

    def picture(self, range_id: str) -> RangePicture:
        """Of the tables or of the recipes; `own` is the entry's, and `field` all. Raises MissingKeyError."""
        if range_id == "field":
            return WHOLE_FIELD
        drawn = recipes("ranges").get(range_id)
        if drawn:
            return tuple(drawn["rows"])
        return self.source.range((self._range_id or "of its own") if range_id == "own" else range_id)

    def abilities(self, rows: Iterable[str] | str | None = None) -> tuple[Ability, ...]:
        """These rows, or else the recipe's. With no recipe, what the blackboard's common keys say."""
        if rows is None:
            rows = self.recipe.get("rows", ()) if self.has_recipe else self._common_rows()
        found: list[Ability] = []
        followed: Ability | None = None
        for row in expanded(rows):
            follows = row.removeprefix("? ").startswith(("then ", "else "))
            ability = None if follows and followed is None else self._ability(row, followed)
            found += [ability] if ability else []
            if not follows:
                followed = ability
        return tuple(found)

    def resolve(self, tree: Any) -> Any:
        """With each text that starts with `=` worked out, and each `rows` turned into `abilities`."""
        if isinstance(tree, dict):
            resolved = {key: self.resolve(value) for key, value in tree.items() if key != "rows"}
            return resolved | (
                {"abilities": msgspec.to_builtins(self.abilities(tree["rows"]))} if "rows" in tree else {}
            )
        if isinstance(tree, list):
            return [self.resolve(item) for item in tree]
        if isinstance(tree, str) and tree.startswith("="):
            if isinstance(self.board.values.get(tree[1:]), str):
                return self.board.text(tree[1:])
            number = self.number(tree[1:])
            return int(number) if number == int(number) else number
        return tree

    def build(self, kind: type[T], tree: Any) -> T | None:
        """A part of the recipe as a pack's struct, or None if the tables lack what it needs."""
        try:
            return msgspec.convert(self.resolve(tree), kind)
        except MissingKeyError as error:
            self.lack(error)
        except msgspec.ValidationError as error:
            self.differ(f"A part is left out, as its numbers do not fit: {error}.")
        return None

    def differ(self, *texts: str) -> None:
        self.differs += [text for text in texts if text not in self.differs]

    def lack(self, error: MissingKeyError) -> None:
        self.differ(f"A part is left out, as the tables lack {error}.")

    def conclude(self) -> tuple[str, ...]:
        """All that differs, once all has been read."""
        if self.has_recipe and (unread := self.board.unread()):
            self.differ(f"These of its numbers do nothing: {', '.join(unread[:20])}.")
        return tuple(self.differs)

    def finish(self) -> tuple[str, ...]:
        """Concludes it, and counts it in the coverage."""
        self.source.coverage.count(self.kind, self.key, self.conclude())
        return tuple(self.differs)

    def _common_rows(self) -> list[str]:
        """A stat that is lowered is nearly always the enemy's, so those keys are passed over."""
        return [
            row
            for key, recipe in recipes("common").items()
            if isinstance(value := self.board.values.get(key), int | float)
            and (value > 0 or recipe.get("signed"))
            for row in lines_of(recipe["rows"])
        ]

    def _ability(self, row: str, followed: Ability | None) -> Ability | None:
        try:
            ability = self.shorthand.ability(row.removeprefix("? "), followed)
            if ability.kit and self.kits is not None and ability.kit not in self.kits:
                raise MissingKeyError(ability.kit)
        except MissingKeyError as error:
            if not row.startswith("? "):
                self.lack(error)
            return None
        except RecipeError as error:
            raise RecipeError(f"{self.kind}.{self.key}: {error}") from error
        if lacks_amount(ability) or ability.chance <= 0 or ability.times <= 0:
            return None
        ability = replace(ability, label=ability.label or self.key, chance=min(ability.chance, 100))
        if problems := ability_problems(ability):
            self.differ(f"A part is left out, as {problems[0]}.")
            return None
        return ability

    def _number_of(self, key: str) -> float:
        """`$1` is the first number that the description spells out, `$p1` its first percentage."""
        if not key.startswith("$"):
            return self.board.number(key)
        if key in self.facts:
            return self.facts[key]
        numbers = written_numbers(self._description, percentages=key.startswith("$p"))
        place = len(numbers) if key == "$last" else int(key.lstrip("$p"))
        if not 0 < place <= len(numbers):
            raise MissingKeyError("a number in its description")
        return numbers[place - 1]
