"""The helpers that effect handlers are given."""

import pytest

from rules.effects.registry import BindingError
from rules.match import intents
from rules.pack.roster import EffectUse, Hook
from rules.state.events import Gifted
from rules.state.player import PieceKind
from sim.grid import Facing
from tests.rules.harness import Table
from tests.rules.tiny import item, operator, tiny_pack


def test_counters_last_for_the_match_or_the_round():
    table = Table().to_prep()
    context = table.context()
    context.set_counter("n", 5)
    assert (context.add_counter("n"), context.add_counter("n", 2, this_round=True)) == (6, 2)
    table.to_prep(2)
    assert (context.counter("n"), context.counter("n", this_round=True)) == (6, 0)


def test_teammates_are_the_living_from_the_next_seat_on():
    table = Table(players=4).to_prep()
    table.act(intents.Leave(), 3)
    context = table.context(1)
    assert [mate.seat for mate in context.teammates()] == [2, 0]
    assert (context.player(0).name, context.player(1), context.player(3)) == ("P0", context, None)
    assert table.context(3).grant_item("sword") is None


def test_a_shop_slot_can_be_rewritten_or_emptied():
    table = Table().to_prep()
    context = table.context()
    context.set_shop_slot(0, PieceKind.ITEM, "helm", price=1, frozen=True)
    context.set_shop_slot(1, PieceKind.ITEM, None)
    assert not context.set_shop_slot(2, PieceKind.SUMMON, "guard")
    first, second, *_ = table.private().shop.slots
    assert (first.id, first.price, first.frozen, second) == ("helm", 1, True, None)


@pytest.mark.parametrize(
    ("roll", "limits", "keys"),
    [
        ("roll_operator", {"tier": 2}, {"knight", "keeper", "hunter"}),
        ("roll_operator", {"max_tier": 1, "excluding": ["pike"]}, {"guard", "archer"}),
        ("roll_operator", {"bond": "wind"}, {"archer", "knight"}),
        ("roll_operator", {"where": lambda each: each.role == "sniper"}, {"archer"}),
        ("roll_operator", {"tier": 6}, {None}),
        ("roll_item", {"tier": 2}, {"helm"}),
        ("roll_item", {"max_tier": 1, "excluding": ["sword"]}, {"shield"}),
        ("roll_item", {"among": ["sword", "pebble"]}, {"sword"}),
        ("roll_item", {"tier": 6}, {None}),
    ],
)
def test_a_roll_keeps_to_its_limits(roll, limits, keys):
    context = Table().to_prep().context()
    assert {getattr(context, roll)(**limits) for _ in range(60)} == keys


def test_a_grant_needs_no_copy_of_what_is_outside_the_pool_and_takes_no_more_than_is_left():
    table = Table(tiny_pack(items={"helm": {"stock": 1}})).to_prep()
    assert table.context().grant_item("pebble").copies == 0
    assert (table.context().grant_item("helm", elite=True).copies, table.state.pool.items["helm"]) == (1, 0)


def test_a_transformation_keeps_the_tile_and_brings_its_summons():
    table = Table().to_prep()
    keeper = table.context().transform(
        table.give("guard", (9, 5), facing=Facing.UP, items=["sword"]), "keeper"
    )
    assert (keeper.tile, keeper.facing, table.state.pool.operators["guard"]) == ((9, 5), "up", 12)
    assert [piece.id for piece in table.player.stored()] == ["turret", "sword"]


def test_only_loose_equipment_is_equipped_directly():
    table = Table(tiny_pack(items={"tonic": item(kind="consumable")})).to_prep()
    context, guard, pike = table.context(), table.give("guard", items=["sword"]), table.give("pike")
    assert not any(
        context.equip_directly(each, pike) for each in (guard, guard.items[0], table.give("tonic"))
    )
    assert context.equip_directly(table.fill(8)[0], pike)
    assert context.temp() == []


def test_a_trait_can_be_run_as_another_operator():
    bearers = []
    pack = tiny_pack(operators={"giver": operator(effects=[{"key": "note", "on": ["prep_end", "price"]}])})
    table = Table(pack, handlers={"note": lambda context, _: bearers.append(context.source.piece)}).to_prep()
    context, giver, guard = table.context(), table.give("giver"), table.give("guard")
    assert context.trigger_trait(giver, Hook.PREP_END, acting_as=guard)
    assert not context.trigger_trait(giver, Hook.PRICE)
    assert not context.trigger_trait(guard, Hook.PREP_END)
    assert bearers == [guard]


def test_lasting_effects_are_replaced_by_key_and_shown_unless_hidden():
    table = Table().to_prep()
    context = table.context()
    context.add_lasting("Old", key="k"), context.add_lasting("New", key="k", counter=1)
    context.add_lasting("Secret", hidden=True)
    context.set_lasting_counter("k", 4)
    assert [(each.name, each.counter) for each in table.private().effects] == [("New", 4)]
    with pytest.raises(BindingError):
        context.add_lasting("Broken", uses=[EffectUse(key="none")])


def test_a_device_that_appears_evicts():
    table = Table().to_prep()
    table.context().set_device_active("crate", False)
    guard = table.give("guard", (10, 8))
    table.context().set_device_active("crate", True)
    assert table.player.hand[9] is guard


def test_messages_reach_whom_they_should():
    table = Table(players=2).to_prep()
    context = table.context(1)
    context.notify("For you"), context.ticker("For all"), context.announce_gift(0, "Pike")
    assert table.tickers() == [("For you", 1), ("For all", None), ("P0 gift Pike", 1)]
    assert Gifted(0, 1) in table.game.events
