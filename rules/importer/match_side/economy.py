"""The season's shop, limits, drafts and rewards. What its tables do not hold stays as in the bundled game."""

from typing import Any

from msgspec.structs import replace

from rules.importer.blackboard import Blackboard
from rules.importer.match_side.tables import MatchTables
from rules.importer.season import official_mode
from rules.importer.source import Source
from rules.pack.roster import Family, StatScale, Training
from rules.pack.schema import Pack, mode_id
from rules.pack.settings import CardRound, GameMode, MatchRules, Mode
from rules.pack.world import Difficulty

# Seconds. An official board holds many auras, and a walker covers a fifth of a tile in this time.
AURA_PERIOD = 0.4
_SCALED = {"health": "max_hp", "attack": "atk", "defence": "def"}


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, ())}


def with_economy(source: Source, tables: MatchTables, pack: Pack) -> Pack:
    official = {
        mode_id(mode, level): official_mode(source, mode, level) for mode in GameMode for level in Difficulty
    }
    rewards = tuple(row.item.count for row in sorted(tables.base_reward_data_list, key=lambda row: row.round))
    titles = zip(pack.titles.items(), tables.player_title_data_dict.values(), strict=False)
    return replace(
        pack,
        battle=replace(pack.battle, summons_count_apart=True, aura_period=AURA_PERIOD),
        match=_match_rules(tables, pack, official[mode_id(GameMode.COOP, Difficulty.NORMAL)]),
        modes={key: _mode(tables, pack, pack.modes[key], official[key]) for key in official},
        titles=pack.titles | {key: replace(title, name=row.txt) for (key, title), row in titles},
        **_given(rewards=rewards, trainings=_trainings(tables)),
    )


def _match_rules(tables: MatchTables, pack: Pack, coop: str) -> MatchRules:
    rules, constants = pack.match, tables.const_data
    tiers = [
        min(rows, key=lambda row: row.is_golden)
        for _, rows in sorted(tables.shop_char_chess_info_data.items())
        if rows
    ]
    first_level = tables.shop_level_data_dict.get(coop, {}).get(1)
    economy = _given(
        prices=tuple(row.purchase_price for row in tiers),
        sale_price=tiers[0].chess_sold_price if tiers else None,
        refresh_price=constants.shop_refresh_price,
        item_slots=first_level and first_level.item_count,
    )
    limits = _given(
        hand=constants.max_deck_chess_cnt,
        deployed=constants.max_battle_chess_cnt,
        most_deployed=max(rules.limits.most_deployed, constants.max_battle_chess_cnt or 0),
        life_loss_per_round=constants.cost_player_hp_limit,
    )
    return replace(
        rules,
        economy=replace(rules.economy, **economy),
        limits=replace(rules.limits, **limits),
        timers=replace(rules.timers, **_given(later_card=tables.mode_data_dict[coop].special_phase_time)),
        default_band=next(iter(pack.bands)),
        temp_lost_last=True,
    )


def _mode(tables: MatchTables, pack: Pack, bundled: Mode, key: str) -> Mode:
    row, levels = (
        tables.mode_data_dict[key],
        [level for _, level in sorted(tables.shop_level_data_dict.get(key, {}).items())],
    )
    factors = (
        tables.mode_factor_info.get(row.mode_type),
        tables.difficulty_factor_info.get(row.mode_difficulty),
    )
    drafts = [
        number
        for number, rows in sorted(tables.battle_data_dict[key].items())
        if rows and rows[0].is_sp_prepare
    ]
    return replace(
        bundled,
        card_rounds=tuple(_card_round(pack, number) for number in drafts),
        inactive_bonds=tuple(bond for bond in row.inactive_bond_id_list or () if bond in pack.bonds),
        **_given(
            level_prices=tuple(level.initial_upgrade_price for level in levels[:-1]),
            operator_slots=tuple(level.char_chess_count for level in levels),
            reward_percent=round(100 * factors[0] * factors[1]) if factors[0] and factors[1] else None,
        ),
    )


def _card_round(pack: Pack, number: int) -> CardRound:
    """The tables say when there is a draft, but not of what: that is as in the nearest bundled one."""
    known = (each for mode in pack.modes.values() for each in mode.card_rounds)
    nearest = min(known, key=lambda each: abs(each.round - number))
    return replace(nearest, round=number, any_tier=(Family.BOUNTY, Family.TACTIC))


def _trainings(tables: MatchTables) -> tuple[Training, ...]:
    def scale(key: str) -> StatScale:
        board = Blackboard(*(buff.blackboard for buff in tables.buffs(key)))
        return StatScale(
            **{stat: round(100 * board.number(name)) for stat, name in _SCALED.items() if name in board}
        )

    return tuple(
        Training(name=row.effect_name or key, scale=scale(key))
        for key, row in tables.effect_info_data_dict.items()
        if row.effect_type == "CHAR_MAP"
    )
