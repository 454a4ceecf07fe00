"""An official enemy's recipe, read with its talents and skills."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.entry import Entry
from rules.importer.recipe_files import Recipe, recipes
from rules.importer.source import Source
from rules.importer.tables import EnemyRecord, blackboard_values
from sim.abilities import Ability
from sim.kits import Charging, Skill, SkillKind

CAST_CHECKS = 0.25  # seconds between looks at whether a skill can be cast

_SKILL_TRIGGER = re.compile(r"(?P<how>cast|swing)\((?P<skill>[^()]+)\):")
_TEXT_KEY = re.compile(r"\{([^{}]+)\}")
_SUMMON = re.compile(r"(?<=\bsummon )\S+")
_CHARGING = {"INCREASE_WHEN_ATTACK": Charging.ATTACK, "INCREASE_WHEN_TAKEN_DAMAGE": Charging.HURT}


def enemy_recipe(key: str) -> Recipe | None:
    return _by_id().get(key.removeprefix("enemy_"))


@cache
def _by_id() -> dict[str, Recipe]:
    return {key: recipe for recipe in recipes("enemies").values() for key in recipe["ids"].split()}


def _blackboard(record: EnemyRecord) -> Blackboard:
    """A skill's keys start with `s.` and its name. A talent's key that starts with a digit gets `t.`."""
    values = {
        "t." * key[:1].isdigit() + key: value
        for key, value in blackboard_values(record.talent_blackboard).items()
    }
    unset = {"own.range": max(record.range_radius, 0)}
    for skill in record.skills or ():
        prefix = f"s.{skill.prefab_key.lower()}."
        values |= {prefix + key: value for key, value in blackboard_values(skill.blackboard).items()}
        for key, value in (
            ("cooldown", skill.cooldown),
            ("init", skill.init_cooldown),
            ("sp_cost", skill.sp_cost),
        ):
            (values if value > 0 else unset)[prefix + key] = max(value, 0)
    board = Blackboard(values, unset)
    board.explain(*unset, *(key for key, value in values.items() if value == 0))
    return board


class EnemyEntry(Entry):
    """`import_offspring` brings a summoned enemy into the pack, and gives its id there."""

    def __init__(
        self,
        source: Source,
        kind: str,
        key: str,
        official: str,
        record: EnemyRecord,
        import_offspring: Callable[[str], str],
    ) -> None:
        super().__init__(source, kind, key, _blackboard(record), enemy_recipe(official), record.description)
        self.record = record
        self._import_offspring = import_offspring
        patterns = [
            key for keys in self.recipe.get("unused", {}).values() for key in keys.split() if "*" in key
        ]
        self.board.explain(*(key for key in self.board.values for each in patterns if fnmatchcase(key, each)))
        if not self.has_recipe and not (self.text or self.board.unread() or record.skills):
            source.note("enemies of which the tables give only stats", official)
            self.differs = []
        if assumed := self.recipe.get("assumed"):
            source.note("figures that the tables lack, and that we assume", f"{official} ({assumed})")

    def skill(self) -> Skill | None:
        """One that charges up, and then changes the next attack."""
        recipe, points = self.recipe.get("skill"), self.record.sp_data
        cost = recipe and round(self.number_or(f"s.{recipe['of']}.sp_cost", 0))
        if not recipe or not cost:
            return None
        # A skill that its points pace has a token cooldown.
        self.board.explain(f"s.{recipe['of']}.cooldown", f"s.{recipe['of']}.init")
        return Skill(
            kind=SkillKind.NEXT_ATTACK,
            charging=_CHARGING.get(str(points.sp_type), Charging.TIME),
            cost=cost,
            initial=round(points.init_sp),
            abilities=self.abilities(recipe["rows"]),
        )

    def _ability(self, row: str, followed: Ability | None) -> Ability | None:
        try:
            line = _TEXT_KEY.sub(lambda key: self.board.text(key[1]), _with_cooldown(row))
            line = _SUMMON.sub(lambda key: self._import_offspring(key[0]), line)
        except MissingKeyError as error:
            if not row.startswith("? "):
                self.lack(error)
            return None
        return super()._ability(line, followed)


def _with_cooldown(row: str) -> str:
    """`cast(SKILL):` fires when that skill is ready and has a target, and `swing(SKILL):` with an attack."""
    trigger = _SKILL_TRIGGER.search(row)
    if trigger is None:
        return row
    skill = f"s.{trigger['skill']}"
    words = [row.replace(trigger[0], f"interval({CAST_CHECKS}):" if trigger["how"] == "cast" else "attack:")]
    words += [] if " cooldown=" in row else [f"cooldown={skill}.cooldown"]
    words += [] if f"{skill}.init" in row else [f"if seconds>={skill}.init"]
    return " ".join([*words, "silenceable=true if not helpless"])
