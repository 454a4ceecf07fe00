from collections import Counter

from rules.match import intents
from rules.refusal import Code
from rules.state.phases import Phase
from rules.state.player import PieceKind
from tests.rules.harness import Table, rule, to_hand
from tests.rules.tiny import every_mode, operator, tiny_pack


def rich(pack=None, players=1, level=1):
    table = Table(pack, players).to_prep()
    table.player.funds, table.player.shop.level = 10_000, level
    return table


def displayed(table, refreshes):
    seen = Counter()
    for _ in range(refreshes):
        table.act(intents.Refresh())
        seen.update(slot.id for slot in table.player.shop.slots if slot)
    return seen


@rule("funds.income")
def test_income_rises_to_twelve_and_brings_the_pending_coins():
    table = Table(tiny_pack(modeWaves=every_mode(templates=["round"] * 11, combatSeconds=[40] * 11)))
    assert [table.to_prep(n).player.funds for n in range(1, 11)] == [4, 5, 6, 7, 8, 9, 10, 11, 12, 12]
    table.context().add_pending_funds(3)
    assert (table.to_prep(11).player.funds, table.player.pending_funds) == (15, 0)


@rule("prep.end")
def test_funds_and_the_shop_go_after_the_prep_end_effects():
    seen = []
    pack = tiny_pack(effects=[{"key": "look", "on": ["prep_end"]}])

    def look(context, event):
        seen.append((context.funds, len(context.temp()), all(context.shop_slots())))

    table = Table(pack, 2, bands=["plain", "thrifty"], handlers={"look": look}).to_prep()
    table.fill(11)
    table.to(Phase.COMBAT)
    assert seen == [(4, 0, True)] * 2
    assert [player.funds for player in table.players] == [0, 4]
    assert table.player.shop.slots == [None] * 4


@rule("shop.prices")
def test_prices_go_by_tier_and_a_slot_sells_once():
    table = rich(tiny_pack(operators={f"t{tier}": operator(tier=tier) for tier in range(1, 7)}))
    paid = []
    for key in ("t1", "t2", "t3", "t4", "t5", "t6", "helm"):
        before = table.player.funds
        table.buy(key)
        paid.append(before - table.player.funds)
    assert paid == [2, 3, 3, 3, 4, 4, 3]
    assert table.refusal(intents.Buy(0)) is Code.SOLD_OUT
    assert table.refusal(intents.Buy(-1)) is table.refusal(intents.Buy(4)) is Code.BAD_TARGET
    table.player.funds = 1
    assert table.refusal(intents.Buy(1)) is Code.NO_FUNDS
    table.player.funds = 2
    table.act(intents.Buy(1))


@rule("shop.odds")
def test_slots_are_drawn_by_the_copies_left():
    copies = {"guard": 60, "pike": 20, "archer": 0, "knight": 20, "keeper": 0, "hunter": 0}
    pack = tiny_pack(operators={key: {"copies": n} for key, n in copies.items()})
    assert set(displayed(rich(pack), 50)) == {"guard", "pike", "sword", "shield"}
    seen = displayed(rich(pack, level=2), 500)  # 2,000 operators and 500 items
    expected = {"guard": 1200, "pike": 400, "knight": 400, "sword": 200, "shield": 200, "helm": 100}
    assert set(seen) == set(expected)
    assert all(abs(seen[key] - number) < 3 * number**0.5 for key, number in expected.items())


@rule("shop.odds")
def test_a_tier_with_no_item_in_stock_falls_to_the_one_below():
    operators = {key: {"copies": 0} for key in ("guard", "pike", "archer", "keeper", "hunter")}
    pack = tiny_pack(operators=operators, items={"helm": {"stock": 0}, "shield": {"stock": 0}})
    assert displayed(rich(pack, level=2), 5) == {"knight": 20, "sword": 5}
    assert rich(pack).player.shop.slots[:3] == [None] * 3


@rule("shop.slots")
def test_a_new_level_adds_its_slot_after_the_item_at_the_next_roll():
    table = rich()
    table.act(intents.LevelUp())
    assert [slot.kind for slot in table.player.shop.slots] == ["operator"] * 3 + ["item"]
    table.act(intents.Refresh())
    assert [slot.kind for slot in table.player.shop.slots] == ["operator"] * 3 + ["item", "operator"]


@rule("shop.refresh")
def test_free_refreshes_are_used_first():
    table = Table().to_prep()
    table.buy("guard")
    table.context().grant_free_refreshes(1)
    table.context().grant_free_refreshes(1)
    funds = [table.act(intents.Refresh()) and table.player.funds for _ in range(4)]
    assert funds == [2, 2, 1, 0]
    assert not any(slot.sold for slot in table.player.shop.slots)
    assert table.refusal(intents.Refresh()) is Code.NO_FUNDS


@rule("shop.freeze")
def test_frozen_slots_stay_in_place_for_one_round():
    table = Table().to_prep()
    table.stock_shop("captain", 1)
    table.stock_shop("captain", 2)
    table.act(intents.Freeze())
    table.buy("guard")
    assert [slot and slot.frozen for slot in table.to(Phase.COMBAT).player.shop.slots] == [
        None,
        True,
        True,
        True,
    ]
    slots = table.to_prep(2).player.shop.slots
    assert ([slot.id for slot in slots[1:3]], slots[0].sold) == (["captain", "captain"], False)
    assert not table.player.shop.frozen
    assert "captain" not in [slot.id for slot in table.to_prep(3).player.shop.slots]


@rule("shop.freeze")
def test_a_refresh_rolls_frozen_slots_and_freezes_the_new_ones():
    table = Table().to_prep()
    table.stock_shop("captain")
    table.act(intents.Freeze())
    table.act(intents.Refresh())
    assert [slot.frozen and slot.id != "captain" for slot in table.player.shop.slots] == [True] * 4
    table.act(intents.Buy(0))
    table.act(intents.Freeze())
    assert not any(slot.frozen for slot in table.player.shop.slots)
    table.act(intents.Freeze())
    assert [slot.frozen for slot in table.player.shop.slots] == [False, True, True, True]


@rule("shop.level")
def test_the_level_price_falls_each_round_and_starts_afresh():
    table = Table(tiny_pack(modes=every_mode(levelPrices=[2, 8, 11, 12, 13])))
    assert [table.to_prep(n).private().shop.upgrade_price for n in (1, 2, 3, 4)] == [2, 1, 0, 0]
    table.act(intents.LevelUp())
    assert table.refusal(intents.LevelUp()) is Code.NO_FUNDS
    table.player.funds = 50
    assert [table.act(intents.LevelUp()) and table.player.funds for _ in range(4)] == [42, 31, 19, 6]
    assert (table.private().shop.level, table.private().shop.upgrade_price) == (6, None)
    assert table.refusal(intents.LevelUp()) is Code.MAX_LEVEL


@rule("shop.sell", "pool.held")
def test_a_sale_pays_one_and_returns_copies_and_equipment():
    table = Table().to_prep()
    elite = table.give("knight", (9, 5), elite=True, items=["sword"])
    assert table.state.pool.operators["knight"] == 11
    table.act(intents.Sell(elite.uid))
    assert (table.player.funds, table.state.pool.operators["knight"]) == (5, 14)
    [sword] = table.player.stored()
    assert table.refusal(intents.Sell(sword.uid)) is Code.BAD_TARGET
    table.act(intents.Destroy(sword.uid))
    assert (table.player.funds, table.state.pool.items["sword"]) == (5, 12)


@rule("shop.sell")
def test_a_sale_needs_room_for_the_equipment():
    table = Table().to_prep()
    guard = table.give("guard", (9, 5), items=["sword", "shield"])
    pike = table.give("pike", items=["helm"])
    table.fill(14)
    assert table.refusal(intents.Sell(guard.uid)) is Code.HAND_FULL
    table.act(intents.Sell(pike.uid))
    table.act(intents.Destroy(table.player.hand[0].uid))
    assert table.refusal(intents.Sell(guard.uid)) is Code.HAND_FULL
    table.act(intents.Destroy(table.player.hand[0].uid))
    table.act(intents.Sell(guard.uid))


@rule("shop.offers")
def test_offers_queue_cost_nothing_and_expire():
    table = Table().to_prep()
    assert table.refusal(intents.PickReward(0)) is Code.BAD_TARGET
    table.context().offer(PieceKind.OPERATOR, ["guard", "captain"], "First")
    table.context().offer(PieceKind.ITEM, ["helm"], "Second")
    assert (table.private().shop.reward_offer.label, table.private().shop.reward_offer.queued) == ("First", 1)
    assert table.refusal(intents.PickReward(2)) is Code.BAD_TARGET
    table.act(intents.PickReward(1))
    assert (table.player.hand[9].id, table.player.funds) == ("captain", 4)
    assert table.private().shop.reward_offer.label == "Second"
    assert table.to_prep(2).private().shop.reward_offer is None


@rule("shop.offers")
def test_an_offer_that_comes_after_ready_is_kept_unless_ready_is_taken_back():
    table = Table(players=3).to_prep()
    for seat in (0, 1):
        table.act(intents.Ready(), seat)
        table.context(seat).offer(PieceKind.ITEM, ["helm"], "Late")
    table.act(intents.Ready(False), 1)
    assert [len(player.shop.offers) for player in table.to_prep(2).players] == [1, 0, 0]
    assert table.to_prep(3).player.shop.offers == []


@rule("pool.copies")
def test_co_op_doubles_the_operators_but_not_the_items():
    operators = {f"t{tier}": operator(tier=tier) for tier in range(1, 7)}
    items = {
        key: {"name": "I", "text": "I", "tier": each["tier"], "price": 1} for key, each in operators.items()
    }
    pack = tiny_pack(operators=operators | {"secret": operator(hidden=True)}, items=items)
    solo, coop = Table(pack).state.pool, Table(pack, 2).state.pool
    assert [solo.operators[key] for key in operators] == [12, 14, 18, 16, 8, 5]
    assert [coop.operators[key] for key in operators] == [24, 28, 36, 32, 16, 10]
    assert [solo.items[key] for key in items] == [coop.items[key] for key in items] == [12, 12, 10, 10, 8, 6]
    assert "secret" not in solo.operators
    assert "pebble" not in solo.items


@rule("pool.debt", "pool.held")
def test_a_displayed_operator_can_be_bought_on_credit():
    table = rich(tiny_pack(operators={"guard": {"copies": 1}}))
    table.stock_shop("guard", 1)
    assert table.state.pool.operators["guard"] == 1
    table.buy("guard")
    table.act(intents.Buy(1))
    assert table.state.pool.operators["guard"] == -1
    table.act(intents.Sell(table.player.hand[9].uid))
    assert "guard" not in displayed(table, 40)
    table.context().offer(PieceKind.OPERATOR, ["guard"], "Offer")
    table.act(intents.PickReward(0))
    assert table.state.pool.operators["guard"] == -1


@rule("pool.debt")
def test_an_item_that_has_run_out_cannot_be_bought():
    table = rich(tiny_pack(items={"helm": {"stock": 1}}), 2)
    table.stock_shop("helm")
    table.buy("helm", seat=1)
    assert table.refusal(intents.Buy(0)) is Code.SOLD_OUT


@rule("pool.grants")
def test_grants_need_a_copy_unless_they_say_otherwise():
    table = Table(tiny_pack(operators={"guard": {"copies": 0}}, items={"helm": {"stock": 0}})).to_prep()
    context, pool = table.context(), table.state.pool
    assert (context.grant_operator("guard"), context.grant_item("helm")) == (None, None)
    guard, helm = table.give("guard"), table.give("helm")
    assert (guard.copies, pool.operators["guard"], helm.copies, pool.items["helm"]) == (0, 0, 1, -1)
    table.act(intents.Sell(guard.uid))
    table.act(to_hand(helm, 0))
    assert pool.operators["guard"] == 0
