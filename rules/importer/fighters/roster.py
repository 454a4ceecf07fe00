"""Who the season's shop sells, who stands in for them, and who can fill a custom slot."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.coverage import Coverage
from rules.importer.fighters.modules import import_modules
from rules.importer.fighters.parts import FULL_RANK, Parts
from rules.importer.fighters.skills import import_skill
from rules.importer.fighters.stats import potentials_of, stats_at
from rules.importer.fighters.summons import import_summon
from rules.importer.fighters.tables import (
    CHARACTER_TABLE,
    MODULE_TABLE,
    SKILL_TABLE,
    Character,
    Growth,
    Listing,
    ModuleNames,
    SeasonRoster,
    ShopRow,
    SkillRow,
    at_level,
)
from rules.importer.source import ACTIVITY_TABLE, RANGE_TABLE, ImportFailedError, Source
from rules.pack.fighters import fighter_kit, with_bonus
from rules.pack.reading import fields_of
from rules.pack.roster import (
    Candidate,
    CustomSlot,
    Fighter,
    Form,
    Operator,
    OperatorClass,
    OperatorSkill,
    Placement,
    Summon,
    Talent,
)
from sim.kits import Kit, SkillKind

NO_RECIPE = "Only its stats, its branch and its plain bonuses act: we have no recipe for the rest."
MOST_CANDIDATES = 128  # keeps a pack within its size; the game has fewer
_CLASSES = {
    "PIONEER": OperatorClass.VANGUARD,
    "WARRIOR": OperatorClass.GUARD,
    "TANK": OperatorClass.DEFENDER,
    "SNIPER": OperatorClass.SNIPER,
    "CASTER": OperatorClass.CASTER,
    "MEDIC": OperatorClass.MEDIC,
    "SUPPORT": OperatorClass.SUPPORTER,
    "SPECIAL": OperatorClass.SPECIALIST,
}


class Fighters(msgspec.Struct):
    """Tables of a pack. An operator's id is its normal form's, and it has no season trait yet."""

    operators: dict[str, Operator] = {}
    stand_ins: dict[str, Fighter] = {}
    candidates: dict[str, Candidate] = {}
    custom_slots: dict[str, CustomSlot] = {}
    summons: dict[str, Summon] = {}


def absent_tables(source: Source) -> list[str]:
    """Those without which there are no official operators. Modules can be done without."""
    absent = [name for name in (CHARACTER_TABLE, SKILL_TABLE, RANGE_TABLE) if not source.has(name)]
    return absent + [f"charShopChessDatas of {ACTIVITY_TABLE}"] * (
        not source.season_as(SeasonRoster).char_shop_chess_datas
    )


def import_fighters(source: Source) -> Fighters:
    return _Importer(source).run()


def import_kit(source: Source, key: str, growth: Growth, skill: int) -> tuple[str, Kit, tuple[str, ...]]:
    """One operator at one level, with its name and what differs. Raises MissingKeyError."""
    return _Importer(source).kit(key, growth, skill)


class _Importer:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.season = source.season_as(SeasonRoster)
        self.names = source.read(MODULE_TABLE, ModuleNames) if source.has(MODULE_TABLE) else ModuleNames()
        self.found = Fighters()
        self.prototypes: dict[str, ShopRow] = {}  # each with the last operator that it stands in for
        if not source.has(MODULE_TABLE):
            source.note("absent tables, so that there are no modules", MODULE_TABLE)

    def run(self) -> Fighters:
        shop = self.season.char_shop_chess_datas
        slots = {key: row for key, row in shop.items() if row.chess_type == "DIY"}
        for key, row in shop.items():
            if key not in slots:
                self._add_operator(key, row)
        if not self.found.operators:
            raise ImportFailedError(f"{CHARACTER_TABLE}: has none of the season's operators")
        self._add_candidates(slots)
        if self.found.candidates:
            self.found.custom_slots = {key: CustomSlot(tier=row.chess_level) for key, row in slots.items()}
        return self.found

    def kit(self, key: str, growth: Growth, skill: int) -> tuple[str, Kit, tuple[str, ...]]:
        parts = self._parts(key)
        if parts is None:
            raise MissingKeyError(key)
        fighter = self._fighter(parts, (growth, growth), skill, None)
        return (
            fighter.name,
            fighter_kit(fighter, False, 0, None, 1),
            fighter.differs + fighter.skills[0].differs,
        )

    def _growths(self, key: str, row: ShopRow) -> tuple[Growth, Growth]:
        forms = self.season.char_chess_data_dict
        for form in (key, row.golden_chess_id):
            if form not in forms:
                raise ImportFailedError(f"{ACTIVITY_TABLE}: charChessDataDict has no form {form!r}")
        return forms[key].status, forms[row.golden_chess_id].status

    def _parts(self, key: str | None) -> Parts | None:
        character = self.source.record(CHARACTER_TABLE, key or "", Character)
        if key and character:
            return Parts(self.source, self.names, key, character)
        self.source.note("operators and stand-ins that the tables lack, left out", str(key))
        return None

    def _add_operator(self, key: str, row: ShopRow) -> None:
        parts = self._parts(row.char_id)
        if parts is None:
            return
        form = self.season.char_chess_data_dict.get(key)
        fighter = self._fighter(
            parts, self._growths(key, row), row.default_skill_index, row.default_uni_equip_id
        )
        assert form is not None and fighter.elite_form is not None
        fighter = replace(fighter, elite_form=replace(fighter.elite_form, id=row.golden_chess_id))
        self.found.operators[key] = Operator(
            **fields_of(Fighter, fighter),
            tier=row.chess_level,
            bonds=tuple(form.bond_ids or ()),
            stand_in=self._stand_in(key, row),
            merge_count=form.upgrade_num or None,
            hidden=row.is_hidden,
        )

    def _stand_in(self, key: str, row: ShopRow) -> str | None:
        """Its skill, module and potential are fixed, so each such choice is an entry of its own."""
        parts = self._parts(row.backup_char_id) if row.backup_char_id not in (None, row.char_id) else None
        if parts is None:
            return None
        self.prototypes[parts.key] = row
        fighter = self._fighter(
            parts, self._growths(key, row), row.backup_char_skill_index, row.backup_char_uni_equip_id
        )
        fighter = _fixed(
            fighter, row.backup_char_pot_rank, has_module=row.backup_char_uni_equip_id is not None
        )
        stand_ins = self.found.stand_ins
        alike = [name for name in stand_ins if name.partition("__")[0] == parts.key]
        name = next(
            (name for name in alike if stand_ins[name] == fighter),
            f"{parts.key}__{len(alike) + 1}" if alike else parts.key,
        )
        stand_ins[name] = fighter
        return name

    def _add_candidates(self, slots: dict[str, ShopRow]) -> None:
        """Those that the season does not name are counted apart, each as one entry."""
        growths = {row.chess_level: self._growths(key, row) for key, row in slots.items()}
        rarities = {self.season.diy_chess_dict.get(key) for key in slots} - {None}
        keys = sorted(self._candidates(rarities), key=lambda key: key not in self.prototypes)
        season = self.source.coverage
        for key in keys[MOST_CANDIDATES:]:
            season.miss("candidates", key, f"Custom slots take {MOST_CANDIDATES} candidates at most.")
        for key in keys[:MOST_CANDIDATES]:
            self.source.coverage = season if key in self.prototypes else Coverage()
            self.found.candidates[key] = self._candidate(key, growths)
            if key not in self.prototypes:
                season.count("candidates", key, self.found.candidates[key].differs)
        self.source.coverage = season

    def _candidate(self, key: str, growths: dict[int, tuple[Growth, Growth]]) -> Candidate:
        """`growths` are by the slots' tiers, which differ only in the level of the module."""
        parts, row = self._parts(key), self.prototypes.get(key)
        assert parts is not None
        skill, module = (row.backup_char_skill_index, row.backup_char_uni_equip_id) if row else (0, None)
        first, *others = growths
        fighter = self._fighter(parts, growths[first], skill, module)
        by_tier = {str(tier): import_modules(parts, growths[tier][1], module) for tier in others}
        if row:
            fighter = _fixed(fighter, 0, has_module=True)
            by_tier = {tier: modules[:1] for tier, modules in by_tier.items()}
        return Candidate(
            **fields_of(Fighter, fighter),
            bonds=self._faction_bonds(parts.character),
            prototype=row is not None,
            slot_modules={tier: modules for tier, modules in by_tier.items() if modules != fighter.modules},
        )

    def _candidates(self, rarities: set[str | None]) -> Iterator[str]:
        """Those of a slot's rarity that the shop does not sell, if they can be owned or are stand-ins."""
        sold = {row.char_id for row in self.season.char_shop_chess_datas.values()}
        for key in self.source.records(CHARACTER_TABLE) if rarities else ():
            listing = self.source.record(CHARACTER_TABLE, key, Listing) if key not in sold else None
            if (
                listing
                and str(listing.rarity) in rarities
                and str(listing.profession) in _CLASSES
                and (key in self.prototypes or not listing.is_not_obtainable)
            ):
                yield key

    def _faction_bonds(self, character: Character) -> tuple[str, ...]:
        factions, bonds = character.factions, self.season.bond_info_dict
        own = [
            key
            for key, row in bonds.items()
            if any(each in (row.power_id_list or [key.removesuffix("Ship")]) for each in factions)
        ]
        fallback = self.season.const_data.fallback_bond_id
        return tuple(own or ([fallback] if fallback in bonds and fallback else []))

    def _fighter(
        self, parts: Parts, growths: tuple[Growth, Growth], skill: int, module: str | None
    ) -> Fighter:
        """Its default skill and module come first. A skill must be open to both forms."""
        character = parts.character
        links = sorted(enumerate(character.skills or ()), key=lambda link: link[0] != skill)
        keys = [link.skill_id or "" for _, link in links if all(map(link.unlock_cond.is_met, growths))]
        (normal, differs), (elite, elite_differs) = (self._form(parts, growth, keys) for growth in growths)
        differs = (
            tuple(dict.fromkeys((*differs, *elite_differs))) if parts.recipe is not None else (NO_RECIPE,)
        )
        self.source.coverage.count("operators", parts.key, differs)
        recipe = parts.branch(growths[0], Blackboard()).recipe
        is_melee = character.position == "MELEE"
        fighter = Fighter(
            name=character.name,
            role=_CLASSES.get(character.profession, OperatorClass.SPECIALIST),
            placement=Placement.LOW if is_melee and not recipe.get("anyGround") else Placement.ANY,
            stats=normal.stats,
            attack=normal.attack,
            skills=normal.skills,
            talents=normal.talents,
            modules=import_modules(parts, growths[1], module),
            elite_form=elite,
            potentials=potentials_of(character),
            tags=(
                "operator",
                "melee" if is_melee else "ranged",
                character.sub_profession_id,
                *character.factions,
            ),
            differs=differs,
        )
        for key in _summoned(fighter):
            self.found.summons[key] = import_summon(self.source, key, *growths)
        return fighter

    def _form(self, parts: Parts, growth: Growth, skill_keys: list[str]) -> tuple[Form, tuple[str, ...]]:
        """With what differs in its trait and its talents."""
        branch = parts.branch(growth, Blackboard(parts.trait_variant(growth).blackboard))
        attack = parts.attack(growth, branch)
        trait = replace(parts.trait(branch), differs=branch.conclude())
        talents = (trait, *parts.talents(growth))
        skills = []
        for key in skill_keys:
            if row := self.source.record(SKILL_TABLE, key, SkillRow):
                skills.append(import_skill(parts, key, at_level(row.levels, growth.skill_level), attack))
            else:
                self.source.note("skills that the tables lack, left out", key)
        form = Form(
            stats=stats_at(parts.character, growth),
            attack=attack,
            skills=tuple(skills) or (_NO_SKILL,),
            talents=talents,
        )
        return form, tuple(text for talent in talents for text in talent.differs)


_NO_SKILL = OperatorSkill(name="No skill", text="", kind=SkillKind.PASSIVE)


def _fixed(fighter: Fighter, rank: int, has_module: bool) -> Fighter:
    """With its first skill and module alone, at one rank of potential."""

    def at_rank(talents: tuple[Talent, ...]) -> tuple[Talent, ...]:
        return tuple(
            replace(each, potential=1) for each in talents if each.potential <= min(rank, FULL_RANK) + 1
        )

    assert fighter.elite_form is not None
    stats, elite = fighter.stats, fighter.elite_form
    for potential in fighter.potentials[: rank + 1]:
        stats = with_bonus(stats, potential.bonus)
        elite = replace(elite, stats=with_bonus(elite.stats, potential.bonus))
    return replace(
        fighter,
        stats=stats,
        skills=fighter.skills[:1],
        talents=at_rank(fighter.talents),
        modules=tuple(replace(each, talents=at_rank(each.talents)) for each in fighter.modules[:has_module]),
        elite_form=replace(elite, skills=elite.skills[:1], talents=at_rank(elite.talents)),
        potentials=(),
    )


def _summoned(fighter: Fighter) -> list[str]:
    assert fighter.elite_form is not None
    elite = fighter.elite_form
    parts: list[Talent | OperatorSkill] = [*fighter.skills, *fighter.talents, *elite.skills, *elite.talents]
    parts += [each for module in fighter.modules for each in (module, *module.talents)]
    called = (ability.kit for part in parts for ability in part.abilities if ability.kit)
    return list(dict.fromkeys((*called, *(key for part in parts for key in part.summons))))
