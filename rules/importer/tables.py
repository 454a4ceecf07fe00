"""The parts of the official tables that the importer reads. All other keys are passed over."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, field

Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Size = Annotated[float, Meta(ge=0, le=1e9)]


class Row(msgspec.Struct, kw_only=True, rename="camel"):
    pass


class BlackboardEntry(Row, kw_only=True):
    key: str
    value: Number | None = None
    value_str: str | None = None


Blackboard = list[BlackboardEntry] | dict[str, Number | str | None] | None


def blackboard_values(blackboard: Blackboard) -> dict[str, float | str]:
    """Either shape, under lower-case keys."""
    if isinstance(blackboard, list):
        blackboard = {entry.key: entry.value_str or entry.value for entry in blackboard}
    return {key.lower(): value for key, value in (blackboard or {}).items() if value is not None}


# excel/activity_table.json


class WaveConstants(Row, kw_only=True):
    min_replaced_enemy_count: int
    max_replaced_enemy_count: int
    template_enemy_normal: str
    template_enemy_elite: str
    template_enemy_special: str
    template_enemy_token: str
    template_enemy_normal_fly: str
    template_enemy_elite_fly: str
    template_enemy_special_fly: str
    template_enemy_token_fly: str
    max_level_cnt: int
    special_enemy_num: int
    enemy_type_identifier_to_fill_random: int
    enemy_max_hp_factor: Size
    enemy_atk_factor: Size
    enemy_def_factor: Size
    enemy_magic_resistance_factor: Size
    enemy_data_level_id: str | None = None


class TypeRow(Row, kw_only=True):
    type_identifier: int
    involve_random: bool


class WaveAttributes(Row, kw_only=True):
    level: int = 0
    is_fly_enemy: bool | None = None
    enemy_battle_effectiveness_factor: Size = 1


class BossEnemy(Row, kw_only=True):
    enemy_id: str


class Common(Row, kw_only=True):
    const_data: WaveConstants
    enemy_type_datas: dict[str, TypeRow]
    random_enemy_attribute_dict: dict[str, WaveAttributes]
    boss_info_dict: dict[str, BossEnemy]


class Activities(Row, kw_only=True):
    seasons: dict[str, Raw] = field(name="AUTOCHESS_SEASON")


class ActivityTable(Row, kw_only=True):
    activity: Activities
    auto_chess_data: Common


class ModeRow(Row, kw_only=True):
    mode_type: str
    mode_difficulty: str
    inactive_enemy_key: list[str] | None = None


class StageRow(Row, kw_only=True):
    mode: list[str] | None = None
    weight: int


class BattleRow(Row, kw_only=True):
    boss_id: str | None = None
    level_id: str


class BossRow(Row, kw_only=True):
    weight: int
    blood_point: int
    blood_point_normal: int = 0
    blood_point_hard: int = 0
    blood_point_abyss: int = 0
    is_hiding_boss: bool = False


class EntryRow(Row, kw_only=True):
    type: str
    special_enemy_key: str
    random_weight: int
    is_in_first_half: bool
    attached_normal_enemy_keys: Annotated[list[str], Meta(min_length=1)]
    attached_elite_enemy_keys: Annotated[list[str], Meta(min_length=1)]


class TypeRounds(Row, kw_only=True):
    count: int


class SeasonConstants(Row, kw_only=True):
    escaped_battle_template_map_single_player: str
    escaped_battle_template_map_multi_player: str


class EffectRow(Row, kw_only=True):
    blackboard: Blackboard = None


class Season(Row, kw_only=True):
    mode_data_dict: dict[str, ModeRow]
    stage_datas_dict: dict[str, StageRow]
    battle_data_dict: dict[str, dict[int, list[BattleRow]]]
    boss_info_dict: dict[str, BossRow]
    special_enemy_info_dict: dict[str, EntryRow]
    special_enemy_random_type_dict: dict[str, TypeRounds]
    enemy_info_dict: dict[str, list[str]] = {}
    effect_buff_info_data_dict: dict[str, list[EffectRow]] = {}
    const_data: SeasonConstants


# excel/stage_table.json, which a copy may lack


class StageText(Row, kw_only=True):
    name: str | None = None
    description: str | None = None


# levels/enemydata/enemy_database.json


class EnemyLevel(Row, kw_only=True):
    level: int = 0
    enemy_data: dict[str, Any]


class ListedEnemy(msgspec.Struct, rename="pascal"):
    key: str
    value: Raw


class CombatAttributes(Row, kw_only=True):
    """What the tables of enemies and of fighters give alike."""

    max_hp: Size
    atk: Size = 0
    defence: Size = field(default=0, name="def")
    magic_resistance: Size = 0
    attack_speed: Size = 100
    base_attack_time: Size = 1
    hp_recovery_per_sec: Number = 0


class Attributes(CombatAttributes, kw_only=True):
    move_speed: Size = 1
    mass_level: int = 0
    taunt_level: int = 0
    stun_immune: bool = False
    silence_immune: bool = False
    sleep_immune: bool = False
    frozen_immune: bool = False
    levitate_immune: bool = False
    feared_immune: bool = False
    disarmed_combat_immune: bool = False
    palsy_immune: bool = False
    ep_resistance: Number = 0
    ep_damage_resistance: Number = 0


class EnemySkill(Row, kw_only=True):
    prefab_key: str = ""
    cooldown: Number = 0
    init_cooldown: Number = 0
    sp_cost: Number = 0
    blackboard: Blackboard = None


class EnemyPoints(Row, kw_only=True):
    sp_type: str | int = ""
    init_sp: Size = 0


class EnemyRecord(Row, kw_only=True):
    """With its levels and overrides laid over one another, and undefined fields left out."""

    name: str = ""
    description: str = ""
    attributes: Attributes
    apply_way: str = "MELEE"
    motion: str = "WALK"
    level_type: str = "NORMAL"
    range_radius: Number = 0
    life_point_reduce: int = 1
    not_count_in_total: bool = False
    talent_blackboard: Blackboard = None
    skills: list[EnemySkill] | None = None
    sp_data: EnemyPoints = field(default_factory=EnemyPoints)
    enemy_tags: list[str] = []


# levels/activities/**


class Position(Row, kw_only=True):
    row: int
    col: int


class TileRow(Row, kw_only=True):
    tile_key: str
    height_type: str
    buildable_type: str
    passable_mask: str
    blackboard: Blackboard = None


class MapData(Row, kw_only=True):
    map: list[list[int]]
    tiles: list[TileRow]
    block_edges: Any = None


class DeviceIdentity(Row, kw_only=True):
    character_key: str
    level: int = 1


class DeviceRow(Row, kw_only=True):
    position: Position
    direction: str = "RIGHT"
    hidden: bool = False
    alias: str | None = None
    inst: DeviceIdentity
    override_skill_blackboard: Blackboard = None


class Predefines(Row, kw_only=True):
    token_insts: list[DeviceRow] | None = None


class Level(Row, kw_only=True):
    predefines: Predefines | None = None

    @property
    def devices(self) -> list[DeviceRow]:
        return (self.predefines and self.predefines.token_insts) or []


class StageLevel(Level, kw_only=True):
    map_data: MapData


class Vector(Row, kw_only=True):
    x: Number = 0
    y: Number = 0


class Checkpoint(Row, kw_only=True):
    type: str
    time: Number = 0
    position: Position | None = None
    reach_offset: Vector | None = None
    randomize_reach_offset: bool = False


class RouteRow(Row, kw_only=True):
    start_position: Position
    end_position: Position
    checkpoints: list[Checkpoint] | None = None
    allow_diagonal_move: bool = True
    motion_mode: str | int = ""
    spawn_random_range: Vector | None = None
    spawn_offset: Vector | None = None


class ActionRow(Row, kw_only=True):
    action_type: str
    key: str | None = None
    count: int = 1
    pre_delay: Number = 0
    interval: Number = 1
    route_index: int = 0
    hidden_group: str | None = None
    random_spawn_group_key: str | None = None


class Fragment(Row, kw_only=True):
    pre_delay: Number = 0
    actions: list[ActionRow] | None = None


class WaveRow(Row, kw_only=True):
    pre_delay: Number = 0
    fragments: Annotated[list[Fragment], Meta(min_length=1)]


class Branch(Row, kw_only=True):
    phases: list[Fragment] | None = None


class EnemyReference(Row, kw_only=True):
    id: str
    use_db: bool = True
    level: int = 0
    overwritten_data: dict[str, Any] | None = None


class EnemyLevelFile(Level, kw_only=True):
    enemy_db_refs: list[EnemyReference] | None = None


class Options(Row, kw_only=True):
    max_play_time: Number


class RoundLevel(EnemyLevelFile, kw_only=True):
    options: Options
    waves: Annotated[list[WaveRow], Meta(min_length=1)]
    routes: list[RouteRow | None]
    extra_routes: list[RouteRow | None] | None = None
    branches: dict[str, Branch] | None = None
