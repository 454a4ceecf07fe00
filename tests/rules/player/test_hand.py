import pytest

from rules.match import intents
from rules.refusal import Code
from rules.state.events import Merged
from rules.state.phases import Phase
from rules.state.player import PieceKind, Tally
from tests.rules.harness import Table, rule, to_hand, to_tile
from tests.rules.tiny import operator, tiny_pack


def ids(slots):
    return [piece and piece.id for piece in slots]


@rule("hand.slots")
def test_the_hand_fills_from_the_right_and_can_be_rearranged():
    table = Table().to_prep()
    guard, _, archer = map(table.give, ["guard", "pike", "archer"])
    table.act(to_hand(guard, 0))
    table.act(to_hand(archer, 8))
    table.act(to_hand(archer, 8))
    table.give("helm")
    assert ids(table.player.hand) == ["guard", *[None] * 6, "pike", "archer", "helm"]
    assert table.refusal(to_hand(guard, 10)) is table.refusal(to_hand(guard, -1)) is Code.BAD_TARGET


@rule("hand.full")
def test_a_full_hand_refuses_even_the_copy_that_would_merge():
    table = Table().to_prep()
    table.give("guard"), table.give("guard"), table.fill(8)
    table.stock_shop("guard")
    table.context().offer(PieceKind.OPERATOR, ["guard"], "Offer")
    assert table.refusal(intents.Buy(0)) is table.refusal(intents.PickReward(0)) is Code.HAND_FULL


@rule("hand.overflow")
def test_gains_with_hand_and_temp_full_wait_and_fill_freed_slots():
    table = Table().to_prep()
    pebbles = table.fill(15)
    guard, pike = table.give("guard"), table.give("pike")
    assert [piece.id for piece in table.private().waiting] == ["guard", "pike"]
    assert table.refusal(intents.Sell(guard.uid)) is table.refusal(to_tile(guard, (9, 5))) is Code.BAD_TARGET
    table.act(intents.Destroy(pebbles[3].uid))
    assert (table.player.hand[6], table.player.temp[4], table.player.waiting) == (pebbles[10], guard, [pike])


@rule("hand.overflow", "temp.due")
def test_what_waits_is_never_lost_unseen():
    table = Table(players=2).to_prep()
    table.fill(22)
    lengths = [(len(table.to_prep(n).context().temp()), len(table.player.waiting)) for n in (1, 2, 3, 4)]
    assert lengths == [(5, 7), (5, 2), (2, 0), (0, 0)]


@rule("temp.use")
def test_pieces_in_temp_can_be_used():
    table = Table().to_prep()
    pebbles = table.fill(10)
    guard, pike, archer, sword, helm = map(table.give, ["guard", "pike", "archer", "sword", "helm"])
    assert table.refusal(to_hand(archer)) is Code.HAND_FULL
    table.act(to_tile(guard, (9, 5)))
    table.act(intents.Equip(sword.uid, guard.uid))
    table.act(intents.Sell(pike.uid))
    table.act(intents.Destroy(helm.uid))
    table.act(to_hand(archer, 9))
    assert (table.player.hand[9], table.context().temp()) == (archer, [pebbles[0]])


@rule("temp.due")
@pytest.mark.parametrize(
    ("phase", "due"), [(Phase.ROUND_START, 1), (Phase.PREP, 1), (Phase.COMBAT, 2), (Phase.SETTLE, 2)]
)
def test_a_piece_in_temp_lasts_through_the_first_prep_in_which_it_can_be_used(phase, due):
    table = Table(players=2).to(phase, 1)
    last = table.fill(11)[10]
    assert table.to_prep(due).private().temp[4].due_round == due
    assert table.to(Phase.COMBAT, due).player.area_of(last) is None


@rule("temp.due")
def test_what_arrives_after_ready_is_kept_unless_ready_is_taken_back():
    table = Table(players=3).to_prep()
    for seat in (0, 1):
        table.act(intents.Ready(), seat)
        table.fill(11, seat)
    table.act(intents.Ready(False), 1)
    assert [any(player.temp) for player in table.to_prep(2).players] == [True, False, False]


@rule("temp.due")
def test_what_a_prep_end_effect_grants_is_kept():
    pack = tiny_pack(effects=[{"key": "gift", "on": ["prep_end"], "rounds": [1]}])
    table = Table(pack, handlers={"gift": lambda context, _: context.grant_item("helm")}).to_prep()
    table.fill(10)
    assert ids(table.to_prep(2).context().temp()) == ["helm"]


@rule("temp.loss")
def test_a_lost_operator_is_sold_and_leaves_its_equipment():
    sales = []
    pack = tiny_pack(effects=[{"key": "note", "on": ["sold"]}])
    table = Table(pack, 2, bands=["thrifty"], handlers={"note": lambda *_: sales.append(1)}).to_prep()
    table.fill(10)
    table.give("guard", items=["sword"]), table.give("helm")
    table.to(Phase.COMBAT)
    pool = table.state.pool
    assert (pool.operators["guard"], pool.items["helm"], table.player.funds, sales) == (24, 12, 5, [])
    assert ids(table.to_prep(2).context().temp()) == ["sword"]


@rule("merge.copies")
def test_three_copies_merge_from_board_hand_and_temp():
    table = Table().to_prep()
    table.give("pike"), table.give("guard", (9, 5)), table.fill(9), table.give("guard"), table.give("pike")
    assert ids(table.context().temp()) == ["pike", "guard"]
    guard, pike = table.give("guard"), table.give("pike")
    assert (guard.elite, guard.copies, table.player.board, table.player.hand[9]) == (True, 3, [guard], pike)
    assert (table.player.operators(), any(table.player.temp)) == ([guard, pike], False)


@rule("merge.copies")
def test_some_need_two_and_elites_never_merge():
    table = Table(tiny_pack(operators={"twin": operator(mergeCount=2)})).to_prep()
    assert [table.give("twin").elite for _ in range(7)] == [False, True] * 3 + [False]
    assert [piece.copies for piece in table.player.operators()] == [1, 2, 2, 2]


def by_purchase(table):
    table.buy("guard")


def by_pick(table):
    table.context().offer(PieceKind.OPERATOR, ["guard"], "Offer")
    table.act(intents.PickReward(0))


def by_transformation(table):
    table.context().transform(table.give("pike"), "guard")


def at_settlement(table):
    table.to(Phase.SETTLE).give("guard")
    table.to_prep(2)


@rule("merge.routes")
@pytest.mark.parametrize("complete", [by_purchase, by_pick, by_transformation, at_settlement])
def test_every_route_merges_alike(complete):
    table = Table().to_prep()
    table.give("guard", (9, 5)), table.give("guard")
    complete(table)
    table.check()
    [elite] = table.player.operators()
    assert (elite.elite, elite.tile, table.state.pool.operators["guard"]) == (True, (9, 5), 9)
    assert table.private().shop.reward_offer.label == "Merge reward"


@rule("merge.tile")
@pytest.mark.parametrize(
    ("tiles", "taken"),
    [([(9, 3), (10, 7)], 1), ([(10, 4), (10, 7)], 0), ([None, (9, 3)], 1), ([None, None], 0)],
)
def test_the_elite_takes_the_place_of_the_copy_that_deploys_first(tiles, taken):
    table, facings = Table().to_prep(), ["up", "down"]
    for tile, facing in zip(tiles, facings, strict=True):
        table.give("guard", tile, facing=facing)
    elite = table.give("guard")
    assert (elite.tile, elite.facing) == (tiles[taken], facings[taken] if tiles[taken] else "right")


@rule("merge.tile")
def test_a_transformed_operator_counts_with_its_tile_if_the_elite_may_stand_there():
    for tile, taken in (((11, 5), (11, 5)), ((12, 2), (9, 5))):
        table = Table().to_prep()
        table.give("guard", (9, 5)), table.give("guard")
        assert table.context().transform(table.give("archer", tile), "guard").tile == taken


@rule("merge.equipment")
def test_a_granted_copy_merges_three_carriers_and_nothing_is_lost():
    table = Table(tiny_pack(operators={"guard": {"mergeCount": 4}})).to_prep()
    table.give("guard", (9, 5), items=["sword", "pebble"])
    table.give("guard", (9, 6), items=["shield", "pebble"])
    table.give("guard", items=["helm", "pebble"])
    table.fill(13)
    elite = table.give("guard")
    loose = sorted(ids(table.player.stored()))
    assert loose == ["helm", *["pebble"] * 16, "shield", "sword"]
    assert (elite.items, elite.copies, len(table.player.waiting)) == ([], 4, 4)
    assert (table.state.pool.operators["guard"], table.state.pool.items["sword"]) == (8, 11)


@rule("merge.equipment")
def test_the_elite_brings_its_own_summons_after_the_equipment():
    table = Table().to_prep()
    table.give("keeper", (9, 5), items=["sword"]), table.give("keeper", (9, 6))
    table.act(to_tile(table.player.hand[9], (10, 5)))
    elite = table.give("keeper")
    assert table.player.board == [elite]
    assert [(each.id, each.count, each.owner) for each in table.player.hand[8:]] == [
        ("turret", 2, elite.uid),
        ("sword", 1, None),
    ]


@rule("merge.reward")
@pytest.mark.parametrize(("level", "tiers"), [(1, [2, 2, 2]), (2, [3, 2, 2]), (5, [6, 3, 2]), (6, [6, 3, 2])])
def test_a_merge_offers_three_different_operators_of_the_next_tier(level, tiers):
    table = Table(tiny_pack(operators={"hero": operator(tier=6)})).to_prep()
    table.player.shop.level = level
    for _ in range(3):
        table.give("guard")
    keys = [slot.id for slot in table.private().shop.reward_offer.slots]
    assert ([table.pack.operators[key].tier for key in keys], len(set(keys))) == (tiers, 3)


@rule("merge.items")
def test_two_items_merge_into_the_hand_even_from_a_wearer():
    table = Table().to_prep()
    guard = table.give("guard", (9, 5), items=["sword"])
    table.buy("sword")
    [sword] = table.player.stored()
    assert (sword.elite, sword.copies, guard.items, table.player.shop.offers) == (True, 2, [], [])
    assert not any(piece.elite for piece in (table.give("sword"), *table.fill(3)))


@rule("merge.promote")
def test_a_promotion_keeps_equipment_and_takes_what_the_pool_has():
    table = Table(tiny_pack(operators={"pike": {"copies": 2}})).to_prep()
    guard, pike = table.give("guard", (9, 5), items=["sword"]), table.give("pike")
    context = table.context()
    assert [context.promote(each) for each in (guard, pike, guard.items[0])] == [True] * 3
    assert [context.promote(each) for each in (guard, table.give("pebble"))] == [False] * 2
    assert (guard.tile, guard.copies, pike.copies, guard.items[0].copies) == ((9, 5), 3, 2, 2)
    assert table.player.shop.offers == []


@rule("merge.copies", "hand.overflow")
def test_a_merge_takes_a_copy_from_the_queue_and_closes_the_gaps():
    table = Table().to_prep()
    table.give("pike"), table.give("pike"), table.fill(13), table.give("guard"), table.give("guard")
    elite = table.give("guard")
    assert table.player.waiting == [elite]
    table.give("pike")
    assert (table.player.waiting, table.player.temp[4]) == ([], elite)


@rule("merge.copies")
def test_a_granted_elite_completes_no_set():
    table = Table().to_prep()
    table.give("guard"), table.give("guard"), table.give("guard", elite=True)
    assert (len(table.player.operators()), table.give("pebble", elite=True).elite) == (3, False)


@rule("merge.promote")
def test_a_promotion_brings_the_modules_summons():
    module = {"name": "Module", "text": "One more.", "summons": {"turret": 1}}
    table = Table(tiny_pack(operators={"keeper": {"modules": [module]}})).to_prep()
    table.context().promote(table.give("keeper", (9, 5)))
    assert table.player.hand[9].count == 3


@rule("result.rows")
def test_the_tally_counts_what_a_player_does():
    table = Table().to_prep()
    table.player.funds = 20
    steps = [table.buy("guard") for _ in range(3)]
    table.act(intents.Equip(table.give("sword").uid, table.player.hand[9].uid))
    table.act(intents.Sell(table.player.hand[9].uid)), table.act(intents.Refresh())
    assert table.player.tally == Tally(
        funds_spent=7, buys=3, sales=1, refreshes=1, merges=1, items_equipped=1
    )
    assert Merged(0) in steps[2].events
