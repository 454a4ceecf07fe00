"""The built-in effects that hand out, promote, copy and pass on pieces, or change the board."""

import pytest
from msgspec.structs import replace

from rules.match.intents import CastArt, Destroy, Equip, PickChoice, PickReward, Ready, Refresh, Sell
from rules.match.specs import preview_spec
from rules.pack.roster import Placement
from rules.player.terrain import terrain
from rules.refusal import Code
from rules.state.player import PieceKind
from tests.rules.effects.table import effect, quiet_pack, sit_down
from tests.rules.harness import whole_state

PACK = quiet_pack()


def tiers(keys, table=PACK.operators):
    return {table[key].tier for key in keys}


def refuses(me, intent):
    before = whole_state(me.table.match)
    error = me.attempt(intent)
    assert (error.code, whole_state(me.table.match)) == (Code.BAD_TARGET, before)
    return str(error)


def test_a_named_operator_takes_its_copies_from_the_pool():
    me = sit_down()
    me.run(
        effect("grant_operator", operator="jolt", elite=True), effect("grant_operator", operator="old_tam")
    )
    assert me.held() == ["jolt*", "old_tam"]
    assert me.game.state.pool.operators["jolt"] == 12 - 3


def test_a_drawn_operator_is_of_the_shops_tiers_and_the_targets_bonds():
    for seed in range(5):
        me = sit_down(seed=seed)
        me.use("carrier_pigeon", me.deploy("marshal_quill", (10, 4)))
        assert me.held() in (["tuppence"], ["anvil_annie"])
        assert any(text.startswith("Carrier Pigeon gave you") for text, _ in me.table.tickers())


def test_a_draw_goes_to_the_nearest_tier_that_has_a_member():
    me = sit_down()
    me.run(effect("grant_operator", bond="lone_wolf"))
    assert me.held() == ["longacre"]


def test_an_empty_pool_grants_and_offers_nothing():
    economy = replace(PACK.match.economy, copies=(0,) * 6, item_stock=(0,) * 6)
    operators, items = (
        {key: table[key]} for table, key in ((PACK.operators, "jolt"), (PACK.items, "tar_pot"))
    )
    bare = replace(PACK, match=replace(PACK.match, economy=economy), operators=operators, items=items)
    me = sit_down(pack=bare)
    me.run(*(effect(key) for key in ("grant_operator", "offer_operators", "grant_item", "offer_items")))
    me.run(effect("grant_operator", operator="jolt"), effect("grant_item", items=["tar_pot"]))
    assert (me.held(), me.offered()) == ([], [])


def test_a_fixed_gift_goes_past_the_stock():
    me = sit_down()
    me.game.state.pool.items["borrowed_face"] = 0
    me.operator("greenmantle")
    assert me.held() == ["borrowed_face", "greenmantle"]
    assert me.game.state.pool.items["borrowed_face"] == -1


def test_offers_hold_different_free_picks_of_their_tier():
    me = sit_down()
    me.run(
        effect("offer_operators", aboveShop=2, choices=4), effect("offer_items", tier=5), effect("grant_item")
    )
    operators, items = me.offered()
    assert (len(set(operators)), tiers(operators)) == (4, {3})
    assert (len(set(items)), tiers(items, PACK.items)) == (3, {5})
    assert tiers(me.held(), PACK.items) == {1}
    me.do(PickReward(0))
    assert operators[0] in me.held() and me.player.funds == 4


def test_a_refresh_is_stocked_with_a_member():
    me = sit_down("weather_station")
    me.do(Refresh())
    assert me.player.shop.slots[0].id == "jolt"  # the only Stormwright of tier 1


def test_taking_from_the_shop_empties_its_slots():
    me = sit_down()
    target = me.deploy("vesper", (10, 4))
    for slot, key in zip(me.player.shop.slots, ("jolt", "adder", "gaff"), strict=False):
        slot.id = key
    me.use("press_warrant", target, elite=True)
    assert (me.held(), me.player.funds) == (["adder", "gaff", "jolt"], 4)
    assert [slot.kind for slot in me.player.shop.slots if slot] == [PieceKind.ITEM]
    assert "no operator" in refuses(me, Equip(me.item("press_warrant").uid, target.uid))


def test_delayed_promotion_holds_a_slot_until_the_next_round():
    me = sit_down()
    target = me.deploy("jolt", (10, 3))
    me.use("field_commission", target)
    assert (target.elite, len(target.items)) == (False, 1)
    me.next_round()
    assert (target.elite, target.items, me.held()) == (True, [], [])
    assert me.game.state.pool.items["field_commission"] == 4


def test_elite_promotion_is_immediate_and_refuses_an_elite():
    me = sit_down()
    target = me.deploy("jolt", (10, 3))
    me.use("field_commission", target, elite=True)
    assert (target.elite, target.items) == (True, [])
    assert "elite already" in refuses(me, Equip(me.item("field_commission").uid, target.uid))


@pytest.mark.parametrize(
    ("card", "expected"),
    [
        ("master_smith", ["adder", "gaff", "jolt", "metronome", "mutation_cell", "tar_pot*"]),
        ("rising_star", ["adder", "gaff", "jolt*", "metronome", "mutation_cell", "tar_pot"]),
    ],
)
def test_only_the_next_purchase_that_can_be_is_promoted(card, expected):
    me = sit_down()
    me.player.funds = 20
    me.pick(card)
    me.operator("gaff")
    for key in ("mutation_cell", "jolt", "tar_pot", "adder", "metronome"):
        me.buy(key)
    assert (me.held(), me.player.lasting) == (expected, [])


@pytest.mark.parametrize(("key", "tier"), [("jolt", 2), ("vesper", 6)])
def test_mutation_destroys_its_carrier_and_grants_to_the_hand(key, tier):
    me = sit_down()
    carrier = me.deploy(key, (10, 3))
    copies = me.game.state.pool.operators[key]
    me.wear(carrier, "mutation_cell")
    me.wear(carrier, "echo_chamber")
    me.next_round()
    [gained] = me.player.operators()
    assert (me.player.board, PACK.operators[gained.id].tier) == ([], tier)
    assert gained.id != key and {"mutation_cell", "echo_chamber"} <= set(me.held())
    assert me.game.state.pool.operators[key] == copies + 1


def test_mimic_completes_a_pair_or_finds_a_bond_mate():
    me = sit_down()
    me.operator("vesper")
    me.use("changeling_clay", me.operator("vesper"))
    assert me.held() == ["vesper*"]
    me.use("changeling_clay", me.operator("tempest_ida"))
    assert {"jolt", "tinder"} & set(me.held())


def test_the_copy_art_copies_an_operator_with_its_equipment():
    me = sit_down()
    original = me.deploy("jolt", (10, 4), elite=True)
    me.wear(original, "tar_pot", elite=True)
    me.wear(original, "metronome")
    art = me.item("mirror_sketch")
    assert "no operator" in refuses(me, CastArt(art.uid, 10, 5))
    me.do(CastArt(art.uid, 10, 3))
    assert me.held() == ["jolt*", "metronome*"]  # the two plain metronomes have merged
    assert [[item.id for item in each.items] for each in me.player.operators()] == [["tar_pot"], ["tar_pot"]]


def test_a_transfer_reaches_the_teammate_with_most_members_next_round():
    me = sit_down(players=3)
    me.seat(2).deploy("kite", (10, 4))
    me.use("transfer_order", me.deploy("jolt", (10, 3), elite=True))
    [choices] = me.offered()
    assert (len(choices), tiers(choices), me.player.operators()) == (2, {1}, [])
    assert "jolt" not in choices and me.seat(2).held() == []
    me.next_round()
    me.next_round()
    assert (me.seat(1).held(), me.seat(2).held()) == ([], ["jolt*"])
    assert ("P0 sent Jolt as a gift.", 2) in me.table.tickers()


def test_a_solo_transfer_leaves_no_gift_waiting():
    me = sit_down()
    me.use("transfer_order", me.operator("jolt"))
    assert (len(me.offered()), me.player.lasting) == (1, [])


def test_a_destroyed_letter_passes_on_and_pays_each_player_once_a_round():
    me = sit_down(players=2)
    mate = me.seat(1)
    me.item("chain_letter")
    for holder in (me, mate, me, mate, me):
        [letter] = holder.player.stored()
        holder.do(Destroy(letter.uid))
    assert (me.player.funds, mate.player.funds) == (5, 5)
    assert (me.held(), mate.held()) == ([], ["chain_letter"])


def test_a_cast_letter_adds_a_bounty_of_its_deck():
    me = sit_down(players=2)
    me.do(CastArt(me.item("chain_letter").uid, 10, 4))
    [taken] = me.player.bounties
    assert taken.name in ("Good News", "Poison Pen", "Final Demand")
    assert (me.held(), me.seat(1).held()) == ([], [])


def test_the_horn_opens_one_private_choice():
    me = sit_down()
    me.do(CastArt(me.item("challenge_horn").uid, 10, 4))
    choice = me.player.choice
    assert [PACK.cards[key].deck for key in set(choice.cards)] == ["drills"] * 3
    assert "open choice" in refuses(me, CastArt(me.item("challenge_horn").uid, 10, 4))
    assert me.attempt(Ready()).code is Code.CHOICE_PENDING
    me.do(PickChoice(1, choice.id))
    me.next_round()
    assert me.player.funds == 5 + PACK.cards[choice.cards[1]].bounty.coins


def test_every_fifth_sale_recruits_for_the_wearer():
    me = sit_down()
    me.wear(me.deploy("tempest_ida", (10, 4)), "recruiting_poster")
    for _ in range(5):
        assert me.held() == []
        me.do(Sell(me.operator("adder").uid))
    assert me.held() in (["jolt"], ["tinder"])


def test_the_deploy_cap_rises_and_a_useless_item_is_refused():
    me = sit_down()
    target = me.operator("jolt")
    me.use("extra_billet", target)
    assert me.player.deploy_cap == 9
    assert "9 operators already" in refuses(me, Equip(me.item("extra_billet").uid, target.uid))
    me.pick("overstrength")
    me.pick("overstrength")
    assert me.player.deploy_cap == 10


@pytest.mark.parametrize(
    ("change", "kinds", "high"),
    [
        (effect("replace_devices", kind="crate", into="platform"), {"platform"}, True),
        (effect("switch_devices", off=["crate"], on=["platform"]), {"platform"}, True),
        (effect("replace_devices", kind="crate"), set(), False),
    ],
)
def test_devices_change_for_the_board_and_the_battle(change, kinds, high):
    me, crate = sit_down(pack=quiet_pack("crate_yard")), (9, 7)
    assert crate not in terrain(me.game, me.player).tiles[Placement.ANY]
    me.run(change)
    tiles = terrain(me.game, me.player).tiles
    assert (crate in tiles[Placement.ANY], crate in tiles[Placement.LOW]) == (True, not high)
    assert {device.kind for device in preview_spec(me.game, me.player).devices} == kinds


def test_new_high_ground_sends_a_melee_operator_back():
    me = sit_down()
    me.deploy("jolt", (11, 3))
    me.deploy("tuppence", (11, 4))
    me.run(effect("set_footing", tiles=[[11, 3], [11, 4]], footing="high"))
    assert me.held() == ["jolt"]


def attack_bonuses(me):
    [player] = preview_spec(me.game, me.player).players
    return [[row.amount for row in unit.kit.abilities if row.stat == "attack"] for unit in player.units]


def test_a_battle_bonus_scales_for_its_wearer_or_for_all():
    me = sit_down()
    me.wear(me.deploy("jolt", (10, 3)), "gilded_hilt")
    me.deploy("limpet", (10, 5))
    assert attack_bonuses(me) == [[], []]
    me.buy("adder")
    me.pick("combined_arms")
    assert attack_bonuses(me) == [[4 * 2, 3 * 2], [4 * 2]]


def test_selling_what_sales_grant_comes_to_an_end():
    """With no limit, each five sales would grant eight more operators to sell."""
    me = sit_down()
    me.player.shop.level = 6
    for column, key in enumerate(("tempest_ida", "adder", "gaff", "brannock"), 4):
        me.wear(me.deploy(key, (10, column), elite=True), "recruiting_poster", elite=True)
    for key in ("jolt", "halvard", "marlin", "kite", "morel"):
        me.operator(key)
    sales = 0
    while sales < 100 and (spare := [each for each in me.context.hand() if each.kind is PieceKind.OPERATOR]):
        me.do(Sell(spare[0].uid))
        sales += 1
    assert 5 < sales <= 5 + 4 * 2 * 2


def test_an_item_is_promoted_on_purchase_only_from_stock():
    me = sit_down(pack=replace(PACK, items=PACK.items | {"tar_pot": replace(PACK.items["tar_pot"], stock=1)}))
    me.player.funds = 20
    me.pick("master_smith")
    me.buy("tar_pot"), me.buy("metronome")
    assert me.held() == ["metronome*", "tar_pot"]
