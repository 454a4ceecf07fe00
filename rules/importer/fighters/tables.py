"""The parts of the character, skill and module tables that the importer reads."""

from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

from msgspec import Meta, field

from rules.importer.tables import Blackboard, CombatAttributes, Number, Row, Size

CHARACTER_TABLE = "excel/character_table.json"
SKILL_TABLE = "excel/skill_table.json"
MODULE_TABLE = "excel/uniequip_table.json"
MODULE_NUMBERS_TABLE = "excel/battle_equip_table.json"

Phase = Annotated[str, Meta(pattern=r"^PHASE_\d$")]


class Growth(Row, kw_only=True):
    """How far a form has grown."""

    evolve_phase: Phase
    char_level: int
    skill_level: int
    equip_level: int = 0


class FormRow(Row, kw_only=True):
    status: Growth
    upgrade_num: int = 0
    bond_ids: list[str] | None = None


class ShopRow(Row, kw_only=True):
    golden_chess_id: str
    chess_level: int
    chess_type: str = "NORMAL"
    char_id: str | None = None
    default_skill_index: int = 0
    default_uni_equip_id: str | None = None
    backup_char_id: str | None = None
    backup_char_skill_index: int = 0
    backup_char_uni_equip_id: str | None = None
    backup_char_pot_rank: int = 0
    is_hidden: bool = False


class BondRow(Row, kw_only=True):
    power_id_list: list[str] | None = None


class Constants(Row, kw_only=True):
    fallback_bond_id: str | None = None


class SeasonRoster(Row, kw_only=True):
    char_chess_data_dict: dict[str, FormRow] = {}
    char_shop_chess_datas: dict[str, ShopRow] = {}
    diy_chess_dict: dict[str, str] = {}
    bond_info_dict: dict[str, BondRow] = {}
    const_data: Constants


class Unlock(Row, kw_only=True):
    phase: Phase = "PHASE_0"
    level: int = 1

    def is_met(self, status: Growth) -> bool:
        return (self.phase, self.level) <= (status.evolve_phase, status.char_level)


class Variant(Row, kw_only=True):
    """One of the candidates of a trait or a talent."""

    unlock_condition: Unlock = field(default_factory=Unlock)
    required_potential_rank: int = 0
    blackboard: Blackboard = None
    range_id: str | None = None
    name: str | None = None
    description: str | None = None
    override_descripton: str | None = None  # the table's own spelling
    additional_description: str | None = None
    upgrade_description: str | None = None
    talent_index: int = -1
    is_hide_talent: bool = False


class Variants(Row, kw_only=True):
    candidates: list[Variant] | None = None

    def at(self, status: Growth, rank: int) -> Variant | None:
        """The last whose phase, level and potential rank are met."""
        met = (each for each in reversed(self.candidates or ()) if each.required_potential_rank <= rank)
        return next((each for each in met if each.unlock_condition.is_met(status)), None)


class Attributes(CombatAttributes, kw_only=True):
    cost: Size = 0
    block_cnt: Size = 0
    respawn_time: Size = 70
    taunt_level: Number = 0


class KeyFrame(Row, kw_only=True):
    level: int
    data: Attributes


class PhaseRow(Row, kw_only=True):
    range_id: str | None = None
    attributes_key_frames: Annotated[list[KeyFrame], Meta(min_length=1)]


class SkillLink(Row, kw_only=True):
    skill_id: str | None = None
    unlock_cond: Unlock = field(default_factory=Unlock)


class Modifier(Row, kw_only=True):
    attribute_type: str | int
    value: Number


class Modifiers(Row, kw_only=True):
    attribute_modifiers: list[Modifier] | None = None


class PotentialBuff(Row, kw_only=True):
    attributes: Modifiers


class PotentialRow(Row, kw_only=True):
    description: str | None = None
    buff: PotentialBuff | None = None


class Listing(Row, kw_only=True):
    """Enough of a character to tell whether it can fill a custom slot."""

    rarity: Any = None
    profession: Any = None
    is_not_obtainable: Any = False


class Character(Row, kw_only=True):
    name: str
    description: str | None = None
    position: str = "MELEE"
    profession: str = ""
    sub_profession_id: str = ""
    nation_id: str | None = None
    group_id: str | None = None
    team_id: str | None = None
    trait: Variants | None = None
    phases: Annotated[list[PhaseRow], Meta(min_length=1)]
    skills: list[SkillLink] | None = None
    talents: list[Variants] | None = None
    potential_ranks: list[PotentialRow] | None = None

    @property
    def factions(self) -> list[str]:
        return [each for each in (self.nation_id, self.group_id, self.team_id) if each]

    def phase(self, status: Growth) -> PhaseRow:
        return at_level(self.phases, int(status.evolve_phase[-1]) + 1)


class SkillPoints(Row, kw_only=True):
    sp_type: str | int
    sp_cost: Size = 0
    init_sp: Size = 0
    max_charge_time: int = 1


class SkillLevel(Row, kw_only=True):
    name: str
    description: str | None = None
    range_id: str | None = None
    duration_type: str | int = "NONE"
    duration: Number = 0
    sp_data: SkillPoints
    blackboard: Blackboard = None


class SkillRow(Row, kw_only=True):
    levels: Annotated[list[SkillLevel], Meta(min_length=1)]


class ModuleName(Row, kw_only=True):
    uni_equip_name: str
    type: str = "ADVANCED"


class Branch(Row, kw_only=True):
    sub_profession_name: str = ""


class ModuleNames(Row, kw_only=True):
    equip_dict: dict[str, ModuleName] = {}
    char_equip: dict[str, list[str]] = {}
    sub_prof_dict: dict[str, Branch] = {}


class ModulePart(Row, kw_only=True):
    is_token: bool = False
    add_or_override_talent_data_bundle: Variants = field(default_factory=Variants)
    override_trait_data_bundle: Variants = field(default_factory=Variants)


class ModuleLevel(Row, kw_only=True):
    parts: list[ModulePart] = []
    attribute_blackboard: Blackboard = None
    token_attribute_blackboard: dict[str, Blackboard] | None = None


class ModuleRow(Row, kw_only=True):
    phases: Annotated[list[ModuleLevel], Meta(min_length=1)]


T = TypeVar("T")


def at_level(levels: Iterable[T], level: int) -> T:
    """Counted from 1. Where the table ends sooner, its last."""
    return list(levels)[: max(1, level)][-1]
