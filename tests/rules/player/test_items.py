from rules.effects.registry import Handler
from rules.match import intents
from rules.refusal import Code
from rules.state.phases import Phase
from sim.grid import Facing
from tests.rules.harness import Table, rule, to_hand
from tests.rules.tiny import item, tiny_pack


def worn(piece):
    return [each.id for each in piece.items]


@rule("item.slots")
def test_a_third_item_replaces_the_named_one_or_the_oldest():
    table = Table().to_prep()
    guard = table.give("guard")
    sword, shield, helm, pebble = map(table.give, ["sword", "shield", "helm", "pebble"])
    table.act(intents.Equip(sword.uid, guard.uid))
    table.act(intents.Equip(shield.uid, guard.uid, sword.uid))
    assert table.refusal(intents.Equip(helm.uid, guard.uid, pebble.uid)) is Code.BAD_TARGET
    assert table.refusal(intents.Equip(helm.uid, pebble.uid)) is Code.BAD_TARGET
    table.act(intents.Equip(helm.uid, guard.uid, shield.uid))
    assert (worn(guard), table.state.pool.items["shield"]) == (["sword", "helm"], 12)
    table.act(intents.Equip(pebble.uid, guard.uid))
    assert (worn(guard), table.player.stored()) == (["helm", "pebble"], [guard])


@rule("item.slots")
def test_worn_items_fight_in_their_own_form():
    sharp = {"abilities": [{"effect": "modify", "stat": "attack", "amount": 10, "eliteAmount": 30}]}
    table = Table(tiny_pack(items={"sword": sharp, "shield": sharp})).to_prep()
    guard = table.give("guard", (9, 5), elite=True, items=["sword"])
    table.act(intents.Equip(table.give("shield", elite=True).uid, guard.uid))
    [unit] = table.to(Phase.COMBAT).spec().players[0].units
    assert [ability.amount for ability in unit.kit.abilities] == [10, 30]


@rule("item.locked")
def test_a_worn_item_is_locked_until_its_wearer_goes():
    table = Table().to_prep()
    guard, pike = table.give("guard", items=["sword"]), table.give("pike")
    [sword] = guard.items
    for intent in (to_hand(sword), intents.Destroy(sword.uid), intents.Equip(sword.uid, pike.uid)):
        assert table.refusal(intent) is Code.BAD_TARGET
    assert table.refusal(intents.Destroy(guard.uid)) is Code.BAD_TARGET
    table.context().destroy(guard)
    table.act(intents.Equip(sword.uid, pike.uid))


class Tonic(Handler, frozen=True, kw_only=True):
    keep: bool = False

    def objection(self, context, event):
        return "not for elites" if event.target.elite else None

    def on_equip(self, context, event):
        context.add_funds(10)
        event.keep = self.keep


def with_tonics():
    items = {
        "tonic": item({"key": "tonic"}, kind="consumable"),
        "slow_tonic": item({"key": "tonic", "params": {"keep": True}}, kind="consumable"),
        "dud": item(kind="consumable"),
    }
    return Table(tiny_pack(items=items), handlers={"tonic": Tonic}).to_prep()


@rule("item.consumable")
def test_a_consumable_replaces_an_item_and_is_used_up_or_kept():
    table = with_tonics()
    guard = table.give("guard", items=["sword", "shield"])
    table.act(intents.Equip(table.give("tonic").uid, guard.uid))
    assert (worn(guard), table.player.funds, table.state.pool.items["tonic"]) == (["shield"], 14, 12)
    table.act(intents.Equip(table.give("slow_tonic").uid, guard.uid))
    assert (worn(guard), table.player.stored()) == (["shield", "slow_tonic"], [guard])


@rule("item.consumable")
def test_an_objection_keeps_every_item():
    table = with_tonics()
    elite, guard = table.give("pike", elite=True, items=["sword", "shield"]), table.give("guard")
    assert table.refusal(intents.Equip(table.give("tonic").uid, elite.uid)) is Code.BAD_TARGET
    assert table.refusal(intents.Equip(table.give("dud").uid, guard.uid)) is Code.BAD_TARGET


@rule("item.art")
def test_an_art_acts_under_its_range_twice_a_round():
    hit = []

    def cast(context, event):
        hit.append([piece.id for piece in event.targets])
        event.used = bool(event.targets)

    pack = tiny_pack(items={"wand": item({"key": "cast", "on": ["art", "equip"]}, kind="art", range=["@#"])})
    table = Table(pack, handlers={"cast": cast}).to_prep()
    guard, _, _ = table.give("guard", (9, 5)), table.give("pike", (10, 5)), table.give("archer", (9, 6))
    first, second = table.fill(2, key="wand")
    assert table.refusal(intents.Equip(first.uid, guard.uid)) is Code.BAD_TARGET
    assert table.refusal(intents.CastArt(table.give("sword").uid, 9, 5)) is Code.BAD_TARGET
    for tile in ((8, 5), (13, 5), (9, 1), (9, 11)):
        assert table.refusal(intents.CastArt(first.uid, *tile)) is Code.BAD_TILE
    table.act(intents.CastArt(first.uid, 12, 10))
    table.act(intents.CastArt(first.uid, 9, 5, Facing.UP))
    assert (table.player.area_of(first), table.private().arts_left) == (None, 0)
    assert table.refusal(intents.CastArt(second.uid, 9, 5)) is Code.LIMIT
    table.to_prep(2).act(intents.CastArt(second.uid, 9, 5))
    assert hit == [[], ["pike", "guard"], ["guard", "archer"]]


@rule("item.slots", "effect.hooks", "hand.overflow")
def test_a_replaced_item_counts_as_destroyed_and_equipping_frees_a_slot():
    reasons = []
    pack = tiny_pack(items={"charm": item({"key": "note", "on": ["destroy"]})})
    table = Table(pack, handlers={"note": lambda _, event: reasons.append(event.reason)}).to_prep()
    guard = table.give("guard", (9, 5), items=["charm"])
    first, *_, in_temp, _ = table.fill(12)
    table.act(intents.Equip(in_temp.uid, guard.uid))
    assert table.private().board[0].items[1].due_round is None
    table.act(intents.Equip(first.uid, guard.uid))
    assert (reasons, table.context().temp()) == (["replaced"], [])


@rule("item.consumable")
def test_a_consumable_is_not_kept_by_a_wearer_that_has_gone():
    def backfire(context, event):
        event.keep = context.destroy(event.target)

    pack = tiny_pack(items={"tonic": item({"key": "backfire"}, kind="consumable")})
    table = Table(pack, handlers={"backfire": backfire}).to_prep()
    table.act(intents.Equip(table.give("tonic").uid, table.give("guard").uid))
    assert table.state.pool.items["tonic"] == 12
