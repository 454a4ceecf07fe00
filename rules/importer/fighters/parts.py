"""What one character's trait and talents do, at a level and with a module's changes."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.entry import Entry
from rules.importer.fighters.tables import CHARACTER_TABLE, Character, Growth, ModuleNames, Variant, Variants
from rules.importer.recipe_files import Recipe, as_recipe, recipes
from rules.importer.source import Source
from rules.pack.roster import Talent
from sim.abilities import DamageType
from sim.kits import Attack

FULL_RANK = 5  # of potential, counted from 0 as the tables do
BRANCH_SLOT = 0  # talents follow it
_DAMAGE = {"CASTER": DamageType.ARTS, "SUPPORT": DamageType.ARTS, "MEDIC": DamageType.HEAL}
NO_BRANCH = "Its branch's trait does not act: we have no recipe for it."


class Parts:
    def __init__(self, source: Source, names: ModuleNames, key: str, character: Character) -> None:
        self.source = source
        self.names = names
        self.key = key
        self.character = character
        self.recipe = recipes("operators").get(key)
        talents = range(len(character.talents or ()))
        # What a skill's boosts call them, and their abilities' labels.
        self.labels = {"trait": character.sub_profession_id} | {f"t{n}": f"{key}.{n}" for n in talents}

    def entry(
        self,
        kind: str,
        key: str,
        board: Blackboard,
        recipe: Recipe | None,
        text: str | None,
        range_id: str | None,
    ) -> Entry:
        entry = Entry(self.source, kind, key, board, recipe, text, range_id)
        entry.kits = self.source.records(CHARACTER_TABLE)
        return entry

    def trait_variant(self, growth: Growth) -> Variant:
        return (self.character.trait and self.character.trait.at(growth, FULL_RANK)) or Variant()

    def branch(self, growth: Growth, board: Blackboard, change: Variant | None = None) -> Entry:
        """Not yet read or counted. `change` is a module's."""
        own, key = self.trait_variant(growth), self.character.sub_profession_id
        change = change or Variant()
        text = change.override_descripton or own.override_descripton or self.character.description
        recipe = recipes("branches").get(key, {"differs": NO_BRANCH})
        return self.entry("operators", key, board, recipe, text, change.range_id or own.range_id)

    def trait(self, branch: Entry) -> Talent:
        names = self.names.sub_prof_dict.get(branch.key)
        abilities = branch.abilities()
        name = names.sub_profession_name if names else branch.key
        return Talent(
            name=name, text=branch.text, abilities=abilities, slot=BRANCH_SLOT, differs=tuple(branch.differs)
        )

    def attack(self, growth: Growth, branch: Entry) -> Attack:
        character = self.character
        attack = Attack(
            damage=_DAMAGE.get(character.profession, DamageType.PHYSICAL),
            ranged=character.position != "MELEE",
        )
        try:
            attack = replace(attack, range=self.source.range(character.phase(growth).range_id or ""))
            lines = (recipe.get("attack", "") for recipe in (branch.recipe, self.recipe or {}))
            return branch.shorthand.attack(" ".join(lines), attack)
        except MissingKeyError as error:
            branch.lack(error)
            return attack

    def talents(self, growth: Growth) -> Iterator[Talent]:
        """Each as it is at every potential that changes it."""
        for index, variants in enumerate(self.character.talents or ()):
            for rank, variant in by_rank(variants, growth):
                if _is_shown(variant):
                    yield self.talent(index, rank, variant, Blackboard(variant.blackboard), Entry.finish)

    def talent(
        self,
        index: int,
        rank: int,
        variant: Variant,
        board: Blackboard,
        finish: Callable[[Entry], tuple[str, ...]],
    ) -> Talent:
        recipe = (self.recipe or {}).get(f"t{index}")
        text = variant.upgrade_description or variant.description
        key = f"{self.key}.{index}"
        entry = self.entry(
            "talents", key, board, None if recipe is None else as_recipe(recipe), text, variant.range_id
        )
        return Talent(
            name=variant.name or "",
            text=entry.text,
            abilities=entry.abilities(),
            summons=summons_of(entry),
            slot=BRANCH_SLOT + 1 + index,
            potential=rank + 1,
            differs=finish(entry),
        )


def by_rank(variants: Variants, growth: Growth) -> Iterator[tuple[int, Variant]]:
    before = None
    for rank in range(FULL_RANK + 1):
        variant = variants.at(growth, rank)
        if variant and variant is not before:
            yield rank, variant
        before = variant


def _is_shown(variant: Variant) -> bool:
    """Hidden talents are the game's own bookkeeping for the others."""
    return not variant.is_hide_talent and (variant.description or "-") != "-"


def summons_of(entry: Entry) -> dict[str, int]:
    """Those that the player places, with their number."""
    numbers = {}
    for key, formula in entry.recipe.get("summons", {}).items():
        if entry.kits is not None and key not in entry.kits:
            entry.lack(MissingKeyError(key))
        elif number := round(entry.number_or(formula, 0)):
            numbers[key] = number
    return numbers
