"""The effect engine, apart from any built-in handler."""

import pytest

from rules.effects.registry import Handler
from rules.match import intents, specs
from rules.pack.roster import Bounty, EffectUse, Hook
from rules.refusal import Code
from rules.state.phases import Phase
from rules.state.player import PieceKind
from sim.abilities import Ability, Effect
from sim.grid import Footing
from tests.rules.harness import Table, rule, whole_state
from tests.rules.tiny import bond, card, every_mode, item, operator, tiny_pack


def use(*hooks, key="note", **fields):
    return {"key": key, "on": hooks} | fields


def noting(describe, players=1, handlers=None, **changes):
    """A table in its first prep, and the list to which "note" adds `describe(context, event)`."""
    notes = []
    note = {"note": lambda context, event: notes.append(describe(context, event))}
    return Table(tiny_pack(**changes), players, handlers=note | (handlers or {})).to_prep(), notes


def source_id(context, event):
    return context.source.id


@rule("effect.hooks")
def test_each_hook_fires_at_its_moment():
    draft = every_mode(cardRounds=[{"round": 1, "tiers": [1, 1], "families": {"tactic": 1}}])
    own = use("equip", "art", "destroy")
    table, notes = noting(
        lambda context, event: event.hook.value,
        effects=[use(*Hook)],
        cards={"blank": card()},
        modes=draft,
        items={"charm": item(own), "wand": item(own, kind="art")},
    )

    def fired():
        return " ".join(notes.pop(0) for _ in notes.copy())

    assert fired() == "income round_start card_pick prep_start"
    table.player.funds = 50
    table.give("guard"), table.give("guard")
    assert fired() == "gain gain"
    table.buy("guard")
    assert fired() == "price merge gain buy spend"
    for intent, expected in [
        (lambda: intents.PickReward(0), "gain"),
        (intents.Refresh, "refresh spend"),
        (intents.LevelUp, "level_up spend"),
        (lambda: intents.Equip(table.give("charm").uid, table.player.hand[9].uid), "gain equip"),
        (lambda: intents.CastArt(table.give("wand").uid, 9, 5), "gain art"),
        (lambda: intents.Sell(table.player.hand[9].uid), "sold"),
        (lambda: intents.Destroy(table.player.hand[9].uid), "destroy destroy"),
        (intents.Ready, "prep_end battle_start"),
    ]:
        table.act(intent())
        assert fired() == expected
    table.to(Phase.SETTLE).context().add_layers("steel", 1)
    assert fired() == "battle_result layers"


@rule("effect.hooks")
def test_events_carry_their_facts():
    table, notes = noting(lambda _, event: event, effects=[use("spend", "merge", "battle_result", "refresh")])
    first, second = table.give("guard", (9, 5)), table.give("guard")
    table.buy("guard")
    table.context().grant_free_refreshes(1)
    table.act(intents.Refresh())
    assert table.context().spend_funds(1)
    table.play_round({"leaks": 2}).to(Phase.RESULT)
    merge, bought, refreshed, spent, leaky, *_, boss = notes
    assert (merge.area, merge.consumed[1:]) == ("board", (second.uid, first.uid))
    assert [(each.amount, each.reason, each.total) for each in (bought, spent)] == [
        (2, "buy", 2),
        (1, "effect", 3),
    ]
    assert (refreshed.free, leaky.life_lost, leaky.perfect, boss.kind) == (True, 2, False, "boss")


@rule("effect.order")
def test_sources_run_in_order():
    note = [use("refresh", fromHand=True)]
    table, notes = noting(
        source_id,
        effects=note,
        bands={"plain": {"effects": note}},
        bonds={"steel": {"effects": note}, "wind": {"effects": note}},
        operators={key: operator(effects=note) for key in ("low", "high", "held")},
        items={"charm": item(*note), "loose": item(*note)},
    )
    for key in ("first", "second"):
        table.context().add_lasting(key, key=key, uses=[EffectUse(key="note", on=(Hook.REFRESH,))])
    table.give("held", items=["charm"]), table.give("loose")
    table.give("low", (9, 5)), table.give("high", (11, 5))
    table.act(intents.Refresh())
    assert notes == ["", "plain", "steel", "wind", "high", "low", "held", "charm", "first", "second"]


@rule("effect.order")
def test_a_things_own_handler_goes_first():
    table, notes = noting(
        source_id,
        bands={"plain": {"effects": [use("card_pick", "destroy", "price")]}},
        cards={"trick": card(effects=[use()])},
        items={"charm": item(use("destroy"))},
        operators={"cheap": operator(effects=[use("price")])},
    )
    table.context().offer_cards(["trick"])
    table.act(intents.PickChoice(0, table.player.choice.id))
    table.act(intents.Destroy(table.give("charm").uid))
    table.buy("cheap")
    assert notes == ["trick", "plain", "charm", "plain", "cheap", "plain"]


@rule("effect.order")
def test_each_step_sees_what_earlier_handlers_did():
    def arm(context, event):
        context.equip_directly(context.grant_item("bomb"), context.board()[0])

    def explode(context, event):
        context.destroy(context.board()[1])
        context.remove_lasting("doomed")

    table, notes = noting(
        source_id,
        handlers={"arm": arm, "explode": explode},
        effects=[use("refresh", key="arm")],
        items={"bomb": item(use("refresh"), use("refresh", key="explode")), "charm": item(use("refresh"))},
    )
    table.give("guard", (9, 5)), table.give("pike", (9, 6), items=["charm"])
    table.context().add_lasting("Doomed", key="doomed", uses=[EffectUse(key="note", on=(Hook.REFRESH,))])
    table.act(intents.Refresh())
    assert notes == ["bomb"]


@rule("effect.order")
def test_a_source_that_has_gone_is_passed_over():
    def purge(context, event):
        context.destroy(context.board()[1])

    def strip(context, event):
        context.destroy(context.source.holder.items[1])

    table, notes = noting(
        source_id,
        handlers={"purge": purge, "strip": strip},
        operators={
            "first": operator(effects=[use("refresh", key="purge")]),
            "second": operator(effects=[use("refresh")]),
        },
        items={"acid": item(use("refresh", key="strip")), "charm": item(use("refresh"))},
    )
    first, _ = table.give("first", (9, 5), items=["acid", "charm"]), table.give("second", (9, 6))
    table.act(intents.Refresh())
    assert (notes, table.player.board, len(first.items)) == ([], [first], 1)


@rule("effect.traits")
def test_nothing_answers_for_anothers_price_or_destruction():
    table, notes = noting(
        source_id,
        operators={"cheap": operator(effects=[use("price")], hidden=True)},
        items={"charm": item(use("destroy"))},
    )
    table.give("cheap", (9, 5), items=["charm"])
    table.buy("sword")
    table.act(intents.Destroy(table.player.hand[9].uid))
    assert notes == []


@rule("effect.limits")
def test_each_copy_has_its_own_limit():
    table, notes = noting(source_id, operators={"twin": operator(effects=[use("refresh", perRound=1)])})
    table.give("twin", (9, 5)), table.give("twin", (9, 6))
    table.act(intents.Refresh()), table.act(intents.Refresh())
    assert notes == ["twin", "twin"]


@rule("effect.traits")
def test_where_and_for_whom_a_trait_works():
    operators = {
        "lazy": operator(effects=[use("refresh", "gain", "sold")]),
        "keen": operator(effects=[use("refresh", fromHand=True)]),
    }
    table, notes = noting(lambda context, event: f"{context.source.id} {event.hook}", operators=operators)
    table.give("lazy", (9, 5)), table.give("keen"), table.fill(8)
    held, _ = table.give("lazy"), table.give("keen")
    table.act(intents.Refresh())
    table.act(intents.Sell(held.uid))
    assert notes == ["lazy gain", "lazy gain", "lazy refresh", "keen refresh", "lazy sold"]


@rule("effect.traits")
def test_a_bond_repeats_gain_traits():
    table, notes = noting(
        source_id,
        bonds={"wind": {"gainRepeats": [[0, 2], [100, 3]]}},
        operators={"giver": operator(effects=[use("gain")])},
    )

    def runs():
        table.act(intents.Sell(table.give("giver").uid))
        return len([notes.pop() for _ in notes.copy()])

    table.context().add_layers("wind", 99)
    assert runs() == 1
    table.give("archer", (9, 5)), table.give("knight", (9, 6))
    assert runs() == 2
    table.context().add_layers("wind", 1)
    assert runs() == 3
    assert table.context().trigger_trait(table.give("giver"), Hook.GAIN)
    assert len(notes) == 6


@rule("effect.limits")
@pytest.mark.parametrize(
    ("limit", "calls"),
    [
        ({}, [1, 2, 3, 4, 5, 6]),
        ({"rounds": [2]}, [4, 5, 6]),
        ({"every": 2}, [2, 4, 6]),
        ({"perRound": 2}, [1, 2, 4, 5]),
        ({"tier": 1}, [4, 5, 6]),
        ({"tier": 2}, []),
    ],
)
def test_a_pack_limits_when_an_effect_runs(limit, calls):
    bonds = {"odd": bond(1, 2, effects=[use("refresh", **limit)])}
    table, notes = noting(lambda context, _: context.tally.refreshes, bonds=bonds)
    for number in (1, 2):
        table.to_prep(number).context().set_bond_bonus("odd", number - 1)
        for _ in range(3):
            table.act(intents.Refresh())
    assert notes == calls


@rule("effect.settable")
@pytest.mark.parametrize(("value", "funds"), [(3, [6, 3, 6]), (-3, [0, 0, 0])])
def test_handlers_set_income_prices_and_sales(value, funds):
    def change(context, event):
        for name in {"income": ["income", "pending"], "price": ["price"], "sold": ["gain"]}[event.hook]:
            setattr(event, name, value)

    table, _ = noting(change, effects=[use("income", "price", "sold")])
    seen = [table.player.funds]
    seen.append(table.buy("guard") and table.player.funds)
    seen.append(table.act(intents.Sell(table.player.hand[9].uid)) and table.player.funds)
    assert seen == funds
    assert table.private().shop.slots[1].price == max(0, value)


@rule("bond.battle_layers")
def test_a_unite_shows_effects_its_enemies_and_the_layers_just_gained():
    gain = {"on": "kill", "effect": "layers", "amount": 1}
    table, notes = noting(
        lambda context, event: (event.kind, len(event.spawns), context.layers("steel")),
        players=2,
        effects=[use("battle_start")],
        bonds={"steel": {"grants": [{"abilities": [gain]}]}},
    )
    table.give("guard", (9, 5)), table.give("pike", (9, 6))
    table.context().add_layers("steel", 10)
    table.play_round({"layers": {"steel": 4}}, {"leaks": 3})
    assert notes[-1] == ("unite", 3, 14)


@rule("effect.helpers")
def test_helpers_do_nothing_with_nonsense():
    table = Table(players=2).to_prep()
    context, theirs, sword = table.context(), table.give("guard", seat=1), table.give("sword")
    full = table.give("pike", items=["helm", "shield"])
    before = whole_state(table.match)
    results = [
        context.spend_funds(5),
        context.spend_funds(-1),
        context.add_layers("none", 1),
        context.grant_operator("sword"),
        context.grant_item("guard"),
        context.grant_free_refreshes(-1),
        context.set_shop_slot(4, PieceKind.ITEM, "sword"),
        context.set_shop_slot(0, PieceKind.ITEM, "none"),
        context.set_bond_bonus("none", 1),
        context.raise_deploy_cap(by=-1),
        context.offer(PieceKind.ITEM, ["none"], "Nothing"),
        context.offer_cards(["none"]),
        context.promote(theirs),
        context.destroy(theirs),
        context.transform(theirs, "pike"),
        context.transform(sword, "pike"),
        context.transform(full, "none"),
        context.equip_directly(sword, theirs),
        context.equip_directly(sword, full),
        context.trigger_trait(full, Hook.PRICE),
        context.add_bounty("Nobody", Bounty(enemy="none", coins=1)),
        context.add_bounty("Horde", Bounty(enemy="mule", count=10**6, coins=1)),
        context.add_bounty("Fine", Bounty(enemy="mule", coins=-5)),
        context.set_footing((0, 0), Footing.HIGH),
        context.announce_gift(2, "Nothing"),
        context.bond_is_live("none"),
        context.set_device_active("none", True),
        context.player(3),
    ]
    assert not any(results)
    assert whole_state(table.match) == before
    context.add_funds(-9), context.add_pending_funds(-9)
    assert (table.player.funds, table.player.pending_funds) == (0, 0)


@rule("effect.depth")
def test_effects_that_set_each_other_off_stop_six_deep():
    table, _ = noting(lambda context, _: context.add_layers("steel", 1), effects=[use("layers")])
    for total in (7, 14):
        table.context().add_layers("steel", 1)
        assert table.player.layers["steel"] == total


@rule("effect.errors")
@pytest.mark.parametrize(
    "fail",
    [
        lambda context, event: 1 / 0,
        lambda context, event: context.add_funds(0.5),
        lambda context, event: setattr(event, "income", None),
    ],
)
def test_a_failing_handler_harms_no_other(fail, caplog):
    pack = tiny_pack(effects=[use("income", key="fail", rounds=[2, 3]), use("income", key="pay")])
    table = Table(pack, handlers={"fail": fail, "pay": lambda context, _: context.add_funds(10)})
    table.expects_errors = True
    assert table.to_prep(3).player.funds == 16
    assert (table.game.effects.errors, len(caplog.records)) == ({"fail": 2}, 1)


@rule("effect.pure")
@pytest.mark.parametrize(
    "meddle",
    [
        lambda context: context.add_funds(1),
        lambda context: context.rng.below(2),
        lambda context: context.add_counter("looks"),
        lambda context: context.teammates()[0].grant_item("sword"),
    ],
)
def test_prices_previews_and_objections_cannot_change_the_match(meddle):
    class Meddler(Handler, frozen=True, kw_only=True):
        def run(self, context, event):
            meddle(context)

        objection = run

    pack = tiny_pack(
        effects=[use("price"), use("battle_start", perRound=1)], items={"charm": item(use("equip"))}
    )
    table = Table(pack, 2, handlers={"note": Meddler}).to_prep()
    guard, charm = table.give("guard"), table.give("charm")
    before = whole_state(table.match)
    table.private(), specs.preview_spec(table.game, table.player)
    assert table.refusal(intents.Equip(charm.uid, guard.uid)) is Code.BAD_TARGET
    assert (whole_state(table.match), table.game.effects.errors) == (before, {"note": 4 + 1 + 1})


def test_an_unsound_battle_ability_fails_its_handler_and_spares_the_field():
    def add_junk(context, event):
        event.give(context.board()[0], Ability(effect=Effect.MODIFY, amount=50))  # names no stat

    table = Table(tiny_pack(effects=[use("battle_start", key="junk")]), handlers={"junk": add_junk}).to_prep()
    table.give("guard", (9, 5))
    [unit] = specs.preview_spec(table.match.game, table.player).players[0].units
    assert unit.kit.abilities == ()
    assert table.match.game.effects.errors == {"junk": 1}
