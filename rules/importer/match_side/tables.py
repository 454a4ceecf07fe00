"""The parts of a season's table that describe the match. One that is absent counts as empty."""

from rules.importer.tables import Blackboard, Row


class BuffRow(Row, kw_only=True):
    key: str
    blackboard: Blackboard = None


class EffectRow(Row, kw_only=True):
    effect_type: str = ""
    effect_name: str | None = None
    effect_desc: str | None = None
    effect_deco_icon_id: str | None = None


class BondRow(Row, kw_only=True):
    name: str
    desc: str | None = None
    active_count: int = 1
    active_condition: str = "BOARD"
    active_condition_template: str = "count_threshold_upward"
    effect_id: str | None = None
    weight: int = 10
    desc_param_base_list: list[str] | None = None
    desc_param_per_stack_list: list[str] | None = None


class BandRow(Row, kw_only=True):
    sort_id: int = 0
    mode_type_list: list[str] | None = None
    band_desc: str | None = None
    total_hp: int
    effect_id: str | None = None


class ItemShopRow(Row, kw_only=True):
    golden_item_id: str | None = None
    hide_in_shop: bool = False
    item_level: int
    item_type: str = "EQUIP"


class ItemFormRow(Row, kw_only=True):
    purchase_price: int
    upgrade_num: int = 0
    effect_id: str | None = None
    give_bond_id: str | None = None
    can_give_bond: bool = False


class TraitRow(Row, kw_only=True):
    garrison_desc: str | None = None
    event_type: str = "IN_BATTLE"
    effect_type: str = "NONE"
    battle_rune_key: str | None = None
    blackboard: Blackboard = None


class OperatorFormRow(Row, kw_only=True):
    upgrade_chess_id: str | None = None
    garrison_ids: list[str] | None = None


class ShopLevelRow(Row, kw_only=True):
    initial_upgrade_price: int
    char_chess_count: int
    item_count: int = 1


class TierRow(Row, kw_only=True):
    is_golden: bool = False
    purchase_price: int
    chess_sold_price: int


class ModeRow(Row, kw_only=True):
    mode_type: str = ""
    mode_difficulty: str = ""
    special_phase_time: float | None = None
    inactive_bond_id_list: list[str] | None = None


class RoundRow(Row, kw_only=True):
    is_sp_prepare: bool = False


class Payment(Row, kw_only=True):
    count: int


class RewardRow(Row, kw_only=True):
    round: int
    item: Payment


class TitleRow(Row, kw_only=True):
    txt: str


class Constants(Row, kw_only=True):
    shop_refresh_price: int | None = None
    max_deck_chess_cnt: int | None = None
    max_battle_chess_cnt: int | None = None
    cost_player_hp_limit: int | None = None


class MatchTables(Row, kw_only=True):
    effect_info_data_dict: dict[str, EffectRow] = {}
    effect_buff_info_data_dict: dict[str, list[BuffRow] | None] = {}
    bond_info_dict: dict[str, BondRow] = {}
    band_data_list_dict: dict[str, BandRow] = {}
    trap_shop_chess_datas: dict[str, ItemShopRow] = {}
    trap_chess_data_dict: dict[str, ItemFormRow] = {}
    garrison_data_dict: dict[str, TraitRow] = {}
    char_chess_data_dict: dict[str, OperatorFormRow] = {}
    shop_level_data_dict: dict[str, dict[int, ShopLevelRow]] = {}
    shop_char_chess_info_data: dict[int, list[TierRow]] = {}
    mode_data_dict: dict[str, ModeRow] = {}
    battle_data_dict: dict[str, dict[int, list[RoundRow]]] = {}
    base_reward_data_list: list[RewardRow] = []
    mode_factor_info: dict[str, float] = {}
    difficulty_factor_info: dict[str, float] = {}
    player_title_data_dict: dict[str, TitleRow] = {}
    const_data: Constants

    def effect(self, key: str | None) -> EffectRow:
        return self.effect_info_data_dict.get(key or "", EffectRow())

    def buffs(self, key: str | None) -> list[BuffRow]:
        return self.effect_buff_info_data_dict.get(key or "") or []
