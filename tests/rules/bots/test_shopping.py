import pytest
from msgspec.structs import replace

from rules.bots.focus import Focus, choose_focus
from rules.match import intents
from rules.state.loadout import Loadout, Pick
from tests.rules.bots.scenes import BUNDLED, fielded, of_kind, scene
from tests.rules.harness import Table
from tests.rules.tiny import bond, operator

ATTACK_BONUS = {"effect": "modify", "stat": "attack", "amount": 25, "perLayer": 1}
STEEL = {"steel": {"grants": [{"to": "members", "abilities": [ATTACK_BONUS]}]}}


def strong(power, **fields):
    return operator(stats={"health": 1000, "attack": power, "block": 1}, **fields)


def test_it_fills_the_board_with_what_it_can_afford(driver):
    table = scene(funds=4, shop=["guard", "archer", "captain"])
    driver(table).prep()
    assert fielded(table) == ["archer", "guard"]


def test_it_judges_operators_by_their_numbers(driver):
    for better in ("one", "two"):
        operators = {key: strong(900 if key == better else 300) for key in ("one", "two")}
        table = scene(funds=2, shop=["one", "two"], operators=operators)
        driver(table).prep()
        assert fielded(table) == [better]


def test_it_prefers_the_operator_that_activates_a_bond(driver):
    operators = {
        "ally": strong(500, bonds=["steel"]),
        "mate": strong(500, bonds=["steel"]),
        "loner": strong(550),
    }
    table = scene(funds=2, shop=["loner", "mate"], operators=operators, bonds=STEEL)
    table.give("ally", (9, 5))
    driver(table).prep()
    assert fielded(table) == ["ally", "mate"]


def test_it_prefers_a_layer_engine_while_rounds_remain(driver):
    engine = [{"key": "layers", "on": ["prep_end"], "params": {"amount": 3}}]
    operators = {
        "ally": strong(500, bonds=["steel"]),
        "engine": strong(400, bonds=["steel"], effects=engine),
        "brute": strong(500, bonds=["steel"]),
    }
    for round, expected in ((2, "engine"), (14, "brute")):
        table = scene(funds=2, shop=["brute", "engine"], round=round, operators=operators, bonds=STEEL)
        table.give("ally")
        driver(table).prep()
        assert fielded(table) == ["ally", expected]


def test_it_wants_ranged_operators_against_flyers(driver):
    operators = {"brute": strong(700), "bow": strong(500, attack={"ranged": True, "range": ["@#"]})}
    for flying, expected in ((False, "brute"), (True, "bow")):
        table = scene(
            funds=2, shop=["brute", "bow"], operators=operators, enemies={"grunt": {"flying": flying}}
        )
        table.give("guard"), table.give("pike")
        driver(table).prep()
        assert expected in fielded(table)


def test_a_merge_comes_before_a_level_and_its_reward_is_taken(driver):
    table = scene(funds=2, shop=["archer", "guard"], round=3)
    table.give("guard"), table.give("guard"), table.give("pike")
    table.player.shop.upgrade_price = 2
    moves = driver(table).prep()
    assert moves[0] == intents.Buy(1)
    assert isinstance(moves[1], intents.PickReward)
    assert table.player.shop.level == 1


def test_it_freezes_a_third_copy_that_it_cannot_afford(driver):
    for key, frozen in (("guard", True), ("pike", False)):
        table = scene(funds=1, shop=[key], cap=2)
        table.give("guard"), table.give("guard")
        table.give("pike", elite=True), table.give("archer", elite=True)
        driver(table).prep()
        assert table.player.shop.frozen is frozen


@pytest.mark.parametrize(("level", "due"), [(1, 3), (2, 5), (3, 7), (4, 10), (5, 12)])
def test_the_level_curve(driver, level, due):
    for round in (due - 1, due):
        table = scene(funds=5, round=round, cap=1)
        table.give("guard")
        table.player.shop.level, table.player.shop.upgrade_price = level, 5
        assert bool(of_kind(driver(table).prep(), intents.LevelUp)) is (round == due)


def test_a_free_level_is_always_taken(driver):
    table = scene()
    table.player.shop.upgrade_price = 0
    assert driver(table).next() == intents.LevelUp()


def test_funds_that_would_be_lost_go_on_refreshes_but_a_saver_keeps_five(driver):
    for band, left in (("plain", 0), ("thrifty", 5)):
        table = scene(funds=7, cap=1, bands=[band], match={"economy": {"prices": [50] * 6}})
        table.give("guard", elite=True)
        driver(table).prep()
        assert table.player.funds == left


def test_it_sells_dead_weight_but_not_a_pair_or_a_fresh_gain(driver):
    table = scene(round=3, cap=1, operators={"hero": strong(2000)})
    table.give("hero")
    for key in ("archer", "guard", "guard"):
        table.give(key).gained_round = 1
    table.give("pike")
    driver(table).prep()
    assert sorted(piece.id for piece in table.player.stored()) == ["guard", "guard", "pike"]


TWO_CORES = STEEL | {"oak": bond(2, 3, core=True, grants=STEEL["steel"]["grants"])}


def test_its_focus_follows_its_members_and_avoids_a_teammates_band():
    operators = {key: operator(bonds=["oak"]) for key in ("ash", "elm", "yew")}
    for taken, free in (("steel", "oak"), ("oak", "steel")):
        table = scene(players=2, bands=["plain", "frail"], operators=operators, bonds=TWO_CORES)
        table.pack.bands["frail"] = replace(table.pack.bands["frail"], bonds=(taken,))
        assert choose_focus(table.game, table.player, Focus(), table.state.pool.operators).core == free
    table.give("ash"), table.give("elm")
    assert choose_focus(table.game, table.player, Focus(), table.state.pool.operators).core == "oak"


def test_it_leaves_a_scarce_operator_to_the_teammate_whose_band_needs_it(driver):
    operators = {"wanted": strong(505, tier=5, bonds=["wind"]), "other": strong(500, tier=5)}
    for needs, expected in (((), "wanted"), (("wind",), "other")):
        table = scene(
            funds=4, shop=["wanted", "other"], players=2, bands=["plain", "frail"], operators=operators
        )
        table.pack.bands["frail"] = replace(table.pack.bands["frail"], bonds=needs)
        driver(table).prep()
        assert fielded(table) == [expected]


def test_under_autoplay_it_levels_a_round_early_to_reach_a_custom_pick(driver):
    slot, candidate = next(iter(BUNDLED.custom_slots)), next(iter(BUNDLED.candidates))
    for picks in ({}, {slot: Pick(candidate=candidate)}):
        table = Table(BUNDLED, loadout=Loadout(picks=picks)).to_prep(9)
        for key in [key for key, each in BUNDLED.operators.items() if each.tier == 1][:8]:
            table.give(key)
        player = table.player
        player.funds, player.shop.level, player.shop.upgrade_price = 5, 4, 5
        player.shop.slots = [None] * len(player.shop.slots)
        assert bool(of_kind(driver(table).prep(), intents.LevelUp)) is bool(picks)
