"""Selectors, conditions and limits, and the effects on the shop and income. Income runs 4, 5, 6."""

import pytest

from rules.match import intents
from rules.refusal import Code
from rules.state.loadout import Loadout, Pick
from rules.state.phases import Phase
from tests.rules.effects.scenes import use, with_band, with_trait
from tests.rules.harness import Table, rule
from tests.rules.tiny import bond, card, every_mode, fighter, item, operator, tiny_pack


def surround(table):
    """Returns the hero, on (10, 4): a and b before it, c behind it, d at a corner, and e in the hand."""
    for key, tile in {"a": (10, 5), "b": (10, 6), "c": (10, 3), "d": (11, 5), "e": None}.items():
        table.give(key, tile)
    return table.give("hero", (10, 4))


@pytest.mark.parametrize(
    ("whose", "gainers"),
    [
        ("front", "a"),
        ("two_in_front", "ab"),
        ("behind", "c"),
        ("neighbours", "ac"),
        ("around", "acd"),
        ("row_end", "b"),
        ("rightmost", "b"),
        ("hand", "e"),
    ],
)
def test_a_selector_picks_operators_by_their_place(whose, gainers):
    table = with_trait(use("layers", "prep_end", whose=whose, amount=3, inactive=True))
    surround(table)
    assert table.to(Phase.COMBAT).player.layers == dict.fromkeys(gainers, 3)


def test_one_operator_of_each_tier_is_drawn():
    table = with_trait(use("layers", "prep_end", whose="each_tier", inactive=True))
    surround(table)
    layers = set(table.to(Phase.COMBAT).player.layers)
    assert layers in ({"a", "b", "c", "d"}, {"a", "steel", "c", "d"})  # the hero and b are both of tier 2


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"per": "in_front"}, 1),
        ({"per": "fullest_row"}, 4),
        ({"per": "hand_pieces"}, 2),
        ({"per": "tier"}, 2),
        ({"per": "copies"}, 2),
        ({"per": "bond_mates"}, 2),
        ({"per": "member_tiers", "of": "steel"}, 2),
        ({"per": "members", "of": ["steel", "a"]}, 3),
        ({"per": "members", "of": "largest"}, 2),
        ({"per": "worn_elites"}, 1),
        ({"deployed": True}, 1),
        ({"deployed": False}, 0),
        ({"per": "is_elite"}, 0),
        ({"needs": "row", "among": [2, 4]}, 1),
        ({"needs": "row", "among": [3]}, 0),
        ({"member": "steel", "wearing": ["ring", "pebble"]}, 1),
        ({"member": "a"}, 0),
        ({"wearing": ["pebble"]}, 0),
        ({"notWearing": ["ring"]}, 0),
        ({"fielded": ["ring"], "band": "plain"}, 1),
        ({"fielded": ["pebble"]}, 0),
        ({"notBand": "plain"}, 0),
    ],
)
def test_measures_and_conditions_of_the_bearer(params, expected):
    table = with_trait(
        use("funds", "refresh", nextRound=True, **params), items={"ring": item(eliteText="Better.")}
    )
    hero = surround(table)
    table.give("guard", (12, 7)), table.give("pebble")
    assert table.context().equip_directly(table.give("ring", elite=True), hero)
    table.give("hero", (9, 9), elite=True)
    assert table.context().trigger_trait(hero, "refresh")
    assert table.player.pending_funds == expected


def test_only_the_first_purchase_of_a_bond_is_cheap_and_only_two_pay():
    table = with_band(
        use("count", "buy", onlyBond="steel", name="steel"),
        use("price", bond="steel", set=1, needs="counter", of="steel", atMost=0),
        use("funds", "buy", onlyBond="steel", nextRound=True, timesARound=2),
    )
    table.player.funds = 20
    for key in ("archer", "guard", "pike", "guard"):
        table.buy(key)
    assert (table.player.funds, table.player.pending_funds) == (20 - 2 - 1 - 2 - 2, 2)
    table.to_prep(2).buy("pike")
    assert table.player.funds == 5 + 2 - 1


def test_funds_that_come_too_late_to_spend_wait_for_the_next_round():
    table = with_band(use("funds", "refresh", "prep_end", amount=3, neverLost=True))
    table.act(intents.Refresh())
    assert table.player.funds == 4 - 1 + 3
    assert table.to_prep(2).player.funds == 5 + 3


@pytest.mark.parametrize(("layers", "least", "most"), [(0, 15, 45), (100, 100, 140), (300, 300, 300)])
def test_a_chance_grows_with_layers(layers, least, most):
    table = with_band(use("funds", "refresh", chance=10, chancePerLayer=0.3, of="steel", nextRound=True))
    table.context().add_layers("steel", layers)
    table.player.funds = 300
    for _ in range(300):
        table.act(intents.Refresh())
    assert least <= table.player.pending_funds <= most


def test_income_is_set_and_interest_counts_whole_capitals():
    effects = [use("set_income", amount=11) | {"rounds": [1]}, use("interest", capital=3, times=2)]
    table = Table(tiny_pack(bands={"plain": {"effects": effects, "keepsFunds": True}})).to_prep()
    assert table.player.funds == 11
    assert table.to_prep(2).player.funds == 11 + 5 + 2


def test_a_lasting_effect_can_work_once_and_reach_the_team():
    once = [use("funds", "refresh", amount=7), use("end_lasting", "refresh")]
    table = with_band(use("lasting", "prep_start", text="", effects=once, team=True), players=2)
    table.act(intents.Refresh(), 1), table.act(intents.Refresh(), 1)
    assert [(player.funds, len(player.lasting)) for player in table.players] == [(4, 1), (4 - 2 + 7, 0)]


def test_the_shops_highest_operator_gets_a_frozen_twin():
    table = with_band(use("twin_in_shop", "level_up"))
    for slot, key in enumerate(("guard", "captain", "knight")):
        table.stock_shop(key, slot)
    table.player.funds = 5
    table.act(intents.LevelUp())
    shown = [(slot.id, slot.frozen) for slot in table.player.shop.slots[:3]]
    assert shown == [("captain", True), ("captain", False), ("knight", False)]


def test_the_first_normal_operator_sold_in_a_round_trades_places_with_the_shops():
    seller = operator(effects=[use("funds", "sold", amount=10)])
    table = with_band(use("swap_with_shop"), operators={"seller": seller})
    table.player.shop.slots[:] = [None] * 4
    table.stock_shop("captain")
    table.act(intents.Sell(table.give("guard", elite=True).uid))
    table.act(intents.Sell(table.give("seller").uid))
    [captain] = table.player.operators()
    assert (captain.id, table.player.shop.slots[0].id, table.player.funds) == ("captain", "seller", 4 + 1)
    table.act(intents.Sell(captain.uid))
    assert (table.player.operators(), table.player.funds) == ([], 4 + 2)


@pytest.mark.parametrize(
    ("params", "gained"),
    [
        ({"fromTier": 2, "bond": "steel"}, ["knight"]),
        ({"fromTier": 3, "bond": "steel"}, []),
        ({"withinShop": True, "bond": "late"}, []),
        ({"operators": ["pike", "captain"]}, ["captain"]),
        ({"operators": ["pike"]}, []),
    ],
)
def test_a_draw_keeps_to_its_tiers_and_to_what_is_in_the_pool(params, gained):
    operators = {"pike": {"copies": 0}, "captain": {"bonds": ["late"]}}
    table = with_band(
        use("grant_operator", "prep_start", **params), operators=operators, bonds={"late": bond(1)}
    )
    assert [piece.id for piece in table.player.operators()] == gained


def test_a_copied_trait_acts_for_the_copier_also_down_a_chain():
    source = operator(bonds=["a"], effects=[use("layers", "prep_end", amount=5, inactive=True)])
    table = with_trait(
        use("run_traits", "prep_end", whose="front", hook="prep_end", asOwn=True), operators={"a": source}
    )
    table.give("hero", (10, 3)), table.give("hero", (10, 4)), table.give("a", (10, 5))
    assert table.to(Phase.COMBAT).player.layers == {"steel": 10, "a": 5}


def test_a_sale_runs_the_one_trait_nearest_the_top_right():
    traits = {key: {"trait": {"text": "", "effects": [use("layers", "prep_end")]}} for key in "abc"}
    operators = {key: operator(bonds=[key]) | trait for key, trait in traits.items()}
    table = with_trait(
        use("run_traits", "sold", whose="board", hook="prep_end", count=1), operators=operators
    )
    for key, tile in {"a": (11, 4), "b": (11, 5), "c": (10, 7), "d": (12, 7)}.items():
        table.give(key, tile)
    table.act(intents.Sell(table.give("hero").uid))
    assert table.player.layers == {"b": 1}


def test_an_elite_form_replaces_what_a_trait_or_an_item_does():
    refreshes = {"eliteText": "Other.", "eliteForm": {"effects": [use("free_refreshes", "gain", "equip")]}}
    trait = {"text": "", "effects": [use("funds", "gain")]} | refreshes
    coin = item(use("funds"), kind="consumable") | refreshes
    table = Table(tiny_pack(operators={"guard": {"trait": trait}}, items={"coin": coin})).to_prep()
    for elite, expected in ((False, (6, 0)), (True, (6, 2))):
        table.act(intents.Equip(table.give("coin", elite=elite).uid, table.give("guard", elite=elite).uid))
        assert (table.player.funds, table.player.shop.free_refreshes) == expected


def test_a_transfer_can_refuse_a_custom_slots_operator():
    pack = tiny_pack(
        items={"beacon": item(use("transfer", refusesCustom=True), kind="consumable")},
        candidates={"hero": fighter(bonds=[])},
        customSlots={"own": {"tier": 5}},
    )
    table = Table(pack, loadout=Loadout(picks={"own": Pick(candidate="hero")})).to_prep()
    assert table.refusal(intents.Equip(table.give("beacon").uid, table.give("own").uid)) is Code.BAD_TARGET


@rule("prep.temp_last")
@pytest.mark.parametrize(("last", "counted"), [(False, 4 + 1), (True, 4)])
def test_a_pack_says_whether_temp_is_lost_before_or_after_the_effects_of_a_preps_end(last, counted):
    table = with_band(
        use("funds", "prep_end", per="funds", nextRound=True), players=2, match={"tempLostLast": last}
    )
    table.fill(10), table.give("guard")
    table.time_out()
    assert (table.player.pending_funds, table.player.operators()) == (counted, [])


@rule("cards.any_tier")
@pytest.mark.parametrize(("any_tier", "laid_out"), [([], {"low"}), (["tactic"], {"low", "high"})])
def test_a_family_can_ignore_the_rounds_tiers(any_tier, laid_out):
    draft = {"round": 1, "tiers": [1, 2], "families": {"tactic": 1}, "anyTier": any_tier}
    pack = tiny_pack(modes=every_mode(cardRounds=[draft]), cards={"low": card(), "high": card(tier=6)})
    assert {key for key, _ in Table(pack).to(Phase.CARD_DRAFT).state.card_draft.cards} == laid_out
