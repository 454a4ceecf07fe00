"""Funds, prices, layers, and the conditions and amounts that effects share. Income runs 4, 5, 6, 7."""

import pytest
from msgspec.structs import replace

from rules.effects.installed import installed_registry
from rules.effects.registry import BindingError
from rules.match.intents import LevelUp, Refresh, Sell
from sim.grid import Facing
from tests.rules.effects.table import effect, quiet_pack, sit_down, with_traits


def test_funds_now_and_next_round():
    me = sit_down()
    me.run(effect("funds", amount=3), effect("funds", amount=2, nextRound=True))
    assert me.player.funds == 4 + 3
    me.next_round()
    assert me.player.funds == 5 + 2


def test_a_random_amount_covers_its_range_and_a_chance_sometimes_fails():
    me, drawn, lucky = sit_down(), set(), 0
    for _ in range(200):
        me.player.funds = me.player.pending_funds = 0
        me.run(effect("funds", amount=3, upTo=5), effect("funds", chance=25, nextRound=True))
        drawn.add(me.player.funds)
        lucky += me.player.pending_funds
    assert drawn == {3, 4, 5}
    assert 30 <= lucky <= 70


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"per": "round"}, 3),
        ({"per": "shop_level"}, 2),
        ({"per": "life"}, 100),
        ({"per": "funds"}, 12),  # 20 - 5 for the level - 2 for Adder - 2 refreshes + 1 sale
        ({"per": "spent"}, 9),
        ({"per": "spent", "step": 4, "amount": 5}, 10),
        ({"per": "spent", "amount": 5, "most": 17}, 17),
        ({"per": "purchases"}, 1),
        ({"per": "sales"}, 1),
        ({"per": "refreshes"}, 2),
        ({"per": "deployed"}, 4),
        ({"per": "elites"}, 1),
        ({"per": "classes"}, 3),
        ({"per": "tiers"}, 3),
        ({"per": "items"}, 2),
        ({"per": "summons"}, 1),
        ({"per": "hand"}, 1),
        ({"per": "active_bonds"}, 2),  # Ironclad and Steadfast
        ({"per": "members", "of": "ironclad"}, 3),
        ({"per": "bond_tier", "of": "ironclad"}, 1),
        ({"per": "layers", "of": "venom"}, 7),
        ({"per": "life_lost"}, 0),
        ({"needs": "deployed", "atLeast": 4}, 1),
        ({"needs": "deployed", "atLeast": 5}, 0),
        ({"needs": "deployed", "atMost": 4}, 1),
        ({"needs": "deployed", "atMost": 3}, 0),
    ],
)
def test_measures(params, expected):
    me = sit_down(pack=with_traits(), first_round=3)
    me.player.funds, me.player.shop.upgrade_price = 20, 5
    me.do(LevelUp())
    me.buy("adder")
    me.do(Refresh())
    me.do(Refresh())
    me.do(Sell(me.operator("jolt").uid))
    me.deploy("brannock", (10, 3), elite=True)
    me.deploy("dame_orrery", (10, 4))
    me.deploy("queen_barbican", (10, 5))
    wearer = me.deploy("sergeant_mantlet", (11, 5))
    me.place(next(piece for piece in me.player.stored() if piece.id == "pavise"), (11, 4))
    me.wear(wearer, "tar_pot")
    me.wear(wearer, "metronome")
    me.context.add_layers("venom", 7)
    me.run(effect("funds", nextRound=True, **params))
    assert me.player.pending_funds == expected


@pytest.mark.parametrize(("measure", "expected"), [("neighbours", 2), ("row", 3), ("worn", 1)])
def test_measures_of_the_bearer(measure, expected):
    me = sit_down(pack=with_traits(jolt=[effect("funds", "prep_end", per=measure, nextRound=True)]))
    me.wear(me.deploy("jolt", (10, 4)), "tar_pot")
    for key, tile in {"limpet": (10, 3), "gaff": (11, 4), "adder": (10, 8), "tinder": (11, 5)}.items():
        me.deploy(key, tile)
    me.end_prep()
    assert me.player.pending_funds == expected


def test_life_lost_is_that_of_the_battle():
    me = sit_down()
    me.pick("insurance")
    me.next_round(leaks=2)
    assert me.player.funds == 5 + 2
    me.next_round(leaks=6)
    assert me.player.funds == 6 + 3


def test_milestones_count_each_multiple_once_and_stop_at_the_cap():
    me = sit_down(pack=with_traits())
    me.run(
        lasting=[
            effect("funds", "layers", amount=2, per="milestones", step=10, of="foresight", nextRound=True)
        ]
    )
    for bond, gain, pending in [
        ("foresight", 9, 0),
        ("foresight", 1, 2),
        ("venom", 50, 2),
        ("foresight", 25, 6),
        ("foresight", 5000, 99 * 2),
        ("foresight", 5000, 99 * 2),
    ]:
        me.context.add_layers(bond, gain)
        assert me.player.pending_funds == pending


def test_spending_milestones_span_rounds():
    me = sit_down()
    me.run(lasting=[effect("free_refreshes", "spend", per="spending_milestones", step=5)])
    me.buy("jolt")
    me.buy("adder")
    assert me.player.shop.free_refreshes == 0
    me.next_round()
    me.buy("gaff")
    assert me.player.shop.free_refreshes == 1


def test_only_one_kind_of_piece():
    me = sit_down()
    me.run(lasting=[effect("funds", "buy", only="item", nextRound=True)])
    me.buy("jolt")
    assert me.player.pending_funds == 0
    me.buy("tar_pot")
    assert me.player.pending_funds == 1


def test_free_refreshes_are_used_before_funds():
    me = sit_down()
    me.run(effect("free_refreshes", amount=2))
    for _ in range(3):
        me.do(Refresh())
    assert me.player.funds == 3


def test_a_trait_sets_the_price_and_discounts_stop_at_one():
    me = sit_down(pack=with_traits(farthing=[effect("price", set=1)]))
    me.run(lasting=[effect("price", change=-1, bond="foresight")])
    me.run(lasting=[effect("price", change=-1, needs="layers", of="foresight", atLeast=120)])
    me.context.add_layers("foresight", 119)
    assert [me.price(key) for key in ("farthing", "jolt", "almanac", "vesper")] == [1, 2, 2, 4]
    me.context.add_layers("foresight", 1)
    assert [me.price(key) for key in ("farthing", "jolt", "almanac", "vesper")] == [1, 1, 1, 3]


def test_a_price_cap_and_an_item_discount():
    me = sit_down("flat_rate")
    me.pick("trade_discount")
    assert [me.price(key) for key in ("jolt", "vesper", "extra_billet", "tar_pot")] == [2, 3, 4, 1]


def test_sale_bonus_of_a_band_and_of_the_operator_sold():
    me = sit_down("flea_market", pack=with_traits(limpet=[effect("sale_bonus", amount=4)]))
    me.do(Sell(me.operator("limpet").uid))
    assert me.player.funds == 4 + 1 + 4 + 1
    me.do(Sell(me.operator("jolt").uid))
    assert me.player.funds == 11


def test_interest_needs_its_capital():
    me = sit_down("counting_house")
    me.next_round()
    assert me.player.funds == 4 + 5
    me.next_round()
    assert me.player.funds == 9 + 6 + 1


def test_withheld_income_is_paid_once_with_its_bonus():
    me, funds = sit_down("long_game"), []
    for _ in range(4):
        funds.append(me.player.funds)
        me.next_round()
    assert funds == [0, 0, 4 + 5 + 6 + 5, 7]


def test_a_lasting_effect_outlives_its_item_and_adds_up():
    me = sit_down()
    target = me.operator("jolt")
    me.use("piggy_bank", target)
    me.use("piggy_bank", target, elite=True)
    me.do(Sell(target.uid))
    me.next_round()
    me.next_round()
    assert me.player.funds == 6 + 1 + 2


def two_active_bonds():
    me = sit_down(pack=with_traits())
    for column, key in enumerate(("limpet", "halvard", "jolt", "ermine"), 3):
        me.deploy(key, (12, column))
    me.player.layers = {"steadfast": 10, "ambush": 5, "venom": 50}
    return me


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"bond": "active"}, (13, 8, 50)),
        ({"bond": "highest"}, (13, 5, 50)),
        ({"bond": "lowest"}, (10, 8, 50)),
        ({"bond": "venom"}, (10, 5, 50)),
        ({"bond": "venom", "inactive": True}, (10, 5, 53)),
        ({"bond": "own"}, (10, 5, 50)),
        ({"bond": "front"}, (10, 5, 50)),
    ],
)
def test_layers_reach_the_chosen_bonds(params, expected):
    me = two_active_bonds()
    me.run(effect("layers", amount=3, **params))
    assert tuple(me.player.layers.values()) == expected


def test_random_layers_go_to_one_active_bond_at_a_time():
    me = two_active_bonds()
    me.run(*[effect("layers", bond="random")] * 20)
    steadfast, ambush, venom = me.player.layers.values()
    assert (steadfast + ambush, venom) == (35, 50)
    assert steadfast > 10 and ambush > 5


def test_layers_of_the_wearer_and_of_the_operator_in_front():
    me = sit_down(pack=with_traits(pennant=[effect("layers", "prep_end", bond="front", amount=2)]))
    me.use("dog_tags", me.deploy("jolt", (11, 4)))
    assert me.player.layers == {"stormwrights": 3, "ambush": 3}
    me.deploy("ermine", (12, 8))
    me.deploy("pennant", (10, 4), facing=Facing.UP)
    me.end_prep()
    assert me.player.layers == {"stormwrights": 3, "ambush": 5}


def test_extra_members_add_up():
    me = sit_down()
    me.deploy("moth", (10, 4))
    me.pick("silent_partner")
    me.pick("silent_partner")
    assert me.context.bond("night_market")[:2] == (3, 1)


@pytest.mark.parametrize(("whose", "runs"), [("front", 1), ("neighbours", 2)])
def test_traits_of_others_are_run_again(whose, runs):
    gift = [effect("free_refreshes", "gain")]
    runner = [effect("run_traits", "round_start", whose=whose, hook="gain")]
    me = sit_down(pack=with_traits(snowdrop=runner, jolt=gift, gaff=gift, adder=gift))
    for key, tile in {"snowdrop": (10, 4), "jolt": (10, 5), "gaff": (11, 4), "adder": (11, 5)}.items():
        me.deploy(key, tile)
    me.next_round()
    assert me.player.shop.free_refreshes == 3 + runs


def test_traits_that_run_each_other_do_so_once():
    trait = [
        effect("run_traits", "prep_end", whose="front", hook="prep_end"),
        effect("free_refreshes", "prep_end"),
    ]
    me = sit_down(pack=with_traits(lodestone=trait))
    me.deploy("lodestone", (10, 4))
    me.deploy("lodestone", (10, 5), facing=Facing.LEFT)
    me.end_prep()
    assert me.player.shop.free_refreshes == 2 + 2


@pytest.mark.parametrize(
    ("use", "problem"),
    [
        (effect("layers", "gain", bond="irnoclad"), "there is no bond 'irnoclad'"),
        (effect("funds", "gain", per="members", of="x"), "there is no bond 'x'"),
        (effect("funds", "gain", atLeast=3), "takes `needs` together with"),
        (effect("price", kind="item", bond="venom"), "only operators"),
        (effect("grant_item", "gain", items=["sock"]), "there is no item 'sock'"),
        (effect("grant_operator", "gain", operator="bob"), "there is no operator 'bob'"),
        (effect("private_choice", "art", deck="tarot"), "there is no deck 'tarot'"),
        (effect("set_footing", "gain", tiles=[[1, 1]], footing="high"), "off the board"),
        (effect("battle_bonus", ability={"effect": "modify"}), "needs stat"),
        (effect("lasting", "gain", text="", effects=[{"key": "nothing"}]), "no effect handler"),
    ],
)
def test_wrong_params_are_named(use, problem):
    [found] = installed_registry().problems(quiet_pack(), use)
    assert problem in found


@pytest.mark.parametrize("params", [{"step": 0}, {"amount": 10**9}, {"per": "moons"}, {"amuont": 1}])
def test_params_of_the_wrong_shape_are_refused(params):
    with pytest.raises(BindingError, match="params of 'funds'"):
        installed_registry().bind(effect("funds", "gain", **params))


@pytest.mark.parametrize("limit", [{"every": 2}, {"per_round": 1}])
def test_a_price_cannot_be_limited_by_its_calls(limit):
    with pytest.raises(BindingError, match="take no `every` or `perRound`"):
        installed_registry().bind(replace(effect("price", change=-1), **limit))
