from collections import Counter

from rules.match import intents
from rules.player.cards import apply_card
from rules.refusal import Code
from rules.state.phases import Phase
from tests.rules.harness import Table, rule, to_hand
from tests.rules.tiny import card, every_mode, item, tiny_pack

STRONGER = [{"abilities": [{"effect": "modify", "stat": "attack", "amount": 50}]}]


def band_draft(players, **options):
    table = Table(players=players, **options).to(Phase.BAND_DRAFT)
    return table, table.state.band_draft.order.copy()


@rule("band.pick")
def test_bands_are_picked_in_turn_and_not_shared():
    table, (first, second) = band_draft(2)
    assert table.refusal(intents.PickBand("stout"), second) is Code.NOT_YOUR_TURN
    assert table.refusal(intents.PickBand("none"), first) is Code.BAD_TARGET
    table.act(intents.PickBand("stout"), first)
    assert table.refusal(intents.PickBand("stout"), second) is Code.TAKEN
    table.act(intents.PickBand("social"), second)
    assert (table.players[first].life, table.players[second].life) == (40, 25)
    assert {tuple(band_draft(2, seed=seed)[1]) for seed in range(10)} == {(0, 1), (1, 0)}


@rule("band.pick")
def test_some_bands_belong_to_one_mode():
    assert band_draft(1)[0].refusal(intents.PickBand("social")) is Code.BAD_TARGET
    table, _ = band_draft(2, pack=tiny_pack(bands={"stout": {"soloOnly": True}}))
    assert table.public().draft.options == ("plain", "frail", "thrifty", "social")


@rule("band.skip")
def test_each_player_may_skip_once_while_someone_is_behind():
    table, (a, b, c) = band_draft(3, bots=[0])
    assert table.refusal(intents.SkipBand(), b) is Code.NOT_YOUR_TURN
    assert list(table.public().draft.skips_left.values())[-2:] == [1, 0]
    table.now += 9000
    table.act(intents.SkipBand(), a)
    assert (table.state.band_draft.order, table.match.next_deadline) == ([b, c, a], table.now + 50_000)
    table.act(intents.SkipBand(), b)
    table.act(intents.PickBand("plain"), c)
    assert table.refusal(intents.SkipBand(), a) is Code.LIMIT
    table, (a, b) = band_draft(2)
    table.act(intents.PickBand("plain"), a)
    assert table.refusal(intents.SkipBand(), b) is Code.LIMIT
    assert band_draft(1)[0].public().draft.skips_left == {"p0": 0}


@rule("band.bots_last")
def test_humans_go_before_bots_and_skip_among_themselves():
    for seed in range(4):
        drawn = band_draft(4, bots=[0, 2], seed=seed)[1]
        table, (a, b, *bots) = band_draft(4, bots=[0, 2], seed=seed, bots_last=True)
        assert ([a, b], bots) == ([s for s in drawn if s % 2], [s for s in drawn if not s % 2])
        table.act(intents.SkipBand(), a)
        assert table.state.band_draft.order == [b, a, *bots]
    table, (a, b, *bots) = band_draft(4, bots=[0, 2], bots_last=True)
    table.act(intents.PickBand("plain"), a)
    table.act(intents.SkipBand(), b)
    assert table.state.band_draft.order == [a, *bots, b]


@rule("band.timeout")
def test_a_turn_that_runs_out_takes_the_focus_the_default_or_the_first_free():
    table, order = band_draft(4, pack=tiny_pack(match={"defaultBand": "thrifty"}))
    assert table.refusal(intents.FocusBand("none")) is Code.BAD_TARGET
    for seat, band in zip(order, ["stout", "stout", "social"], strict=False):
        table.act(intents.FocusBand(band), seat)
    table.act(intents.FocusBand(None), order[2])
    for _ in order:
        table.time_out()
    assert [table.players[seat].band for seat in order] == ["stout", "thrifty", "plain", "frail"]


def draft_pack(cards, families=None, tiers=(1, 6), **changes):
    draft = {"round": 1, "tiers": tiers, "families": families or {"tactic": 1}}
    modes = every_mode(cardRounds=[draft], **changes.pop("mode", {}))
    return tiny_pack(cards=cards, modes=modes, **changes)


def laid_out(pack, players=2, **options):
    return [each.id for each in Table(pack, players, **options).to(Phase.CARD_DRAFT).public().sp.cards]


@rule("cards.layout")
def test_the_cards_are_of_one_family_and_the_rounds_tiers():
    cards = {f"t{n}": card(tier=2) for n in range(6)} | {"low": card(), "high": card(tier=4)}
    pack = draft_pack(cards | {"other": card("shop", tier=2, item="sword")}, tiers=(2, 3))
    assert sorted(laid_out(pack)) == ["t0", "t1", "t2", "t3", "t4", "t5"]
    assert len(set(laid_out(pack, 1))) == 3
    assert Counter(laid_out(draft_pack({"a": card(), "b": card()}))) == {"a": 3, "b": 3}


@rule("cards.layout")
def test_the_family_is_drawn_by_weight_among_those_with_cards():
    cards = {"a": card(), "b": card("shop", item="sword")}
    pack = draft_pack(cards, {"tactic": 9, "shop": 1, "bounty": 500})
    firsts = Counter(laid_out(pack, 1, seed=seed)[0] for seed in range(100))
    assert firsts["a"] > 75
    assert firsts["b"] > 0
    table = Table(draft_pack({})).to(Phase.ROUND_START)
    table.time_out()
    assert table.match.phase is Phase.PREP


@rule("cards.pick")
def test_each_player_takes_a_card_that_is_left():
    table = Table(draft_pack({"a": card()}, match={"draftCards": {"coop": 3}}), 3).to(Phase.CARD_DRAFT)
    first, second, third = table.state.card_draft.order
    assert table.refusal(intents.PickChoice(0), second) is Code.NOT_YOUR_TURN
    assert table.refusal(intents.PickChoice(-1), first) is Code.BAD_TARGET
    assert table.refusal(intents.PickChoice(3), first) is Code.BAD_TARGET
    table.act(intents.PickChoice(0), first)
    assert table.refusal(intents.PickChoice(0), second) is Code.TAKEN
    table.act(intents.PickChoice(2), second)
    table.time_out()
    assert (table.state.card_draft.picks[third], table.match.phase) == (1, Phase.PREP)
    assert [player.funds for player in table.players] == [4, 4, 4]


@rule("cards.families")
def test_each_family_does_its_part():
    bounty = card("bounty", bounty={"enemy": "mule", "count": 2, "coins": 1})
    table = Table(draft_pack({"a": bounty}, {"bounty": 1})).to(Phase.COMBAT)
    assert Counter(spawn.kit for spawn in table.spec().spawns) == {"grunt": 12, "mule": 2}

    table = Table(draft_pack({}, {"supply": 1}, tiers=(2, 2))).to_prep()
    assert (table.player.hand[9].id, table.state.pool.items["helm"]) == ("helm", 11)

    table = Table(draft_pack({"a": card("shop", item="pebble")}, {"shop": 1})).to_prep()
    assert table.player.hand[9].id == "pebble"

    pay = {"key": "pay"}
    tactic = card(grants=STRONGER, effects=[pay], lasting=[pay | {"on": ["round_start"]}])
    table = Table(draft_pack({"a": tactic}), handlers={"pay": lambda context, _: context.add_funds(100)})
    assert table.to_prep().player.funds == 104
    table.give("guard", (9, 5))
    assert table.to_prep(2).player.funds == 105
    assert [
        ability.amount for ability in table.to(Phase.COMBAT).spec().players[0].units[0].kit.abilities
    ] == [50]


@rule("cards.team")
def test_a_team_card_reaches_the_living_teammates():
    for team, holders in ((True, 2), (False, 1)):
        table = Table(draft_pack({"a": card("shop", item="pebble", team=team)}, {"shop": 1}), 3)
        table.to(Phase.CARD_DRAFT).act(intents.Leave(), 2)
        assert len(table.act(intents.PickChoice(0), table.state.card_draft.picker).touched) == holders
        assert sum(len(player.stored()) for player in table.players) == holders


@rule("cards.offered")
def test_cards_that_cannot_matter_are_not_offered():
    cards = {
        "live": card(bonds=["steel", "wind"]),
        "off": card(bonds=["wind"]),
        "memberless": card(bonds=["empty"]),
        "here": card(stages=["yard"]),
        "elsewhere": card(stages=["moon"]),
        "crates": card(devices=["crate"]),
        "rafts": card(devices=["raft"]),
        "of_a_deck": card(deck="secret"),
    }
    bonds = {"empty": {"name": "Empty", "text": "No members.", "thresholds": [2]}}
    pack = draft_pack(cards, bonds=bonds, mode={"inactiveBonds": ["wind"]})
    assert set(laid_out(pack)) == {"live", "here", "crates"}


def choosing(players=1):
    pack = tiny_pack(
        cards={key: card("shop", item=key, deck="gifts") for key in ("sword", "shield")},
        items={"stick": item({"key": "private_choice", "params": {"deck": "gifts"}}, kind="art")},
    )
    table = Table(pack, players).to_prep()
    table.act(intents.CastArt(table.give("stick").uid, 9, 5))
    return table, table.private().personal_choice


@rule("prep.choice", "prep.ready")
def test_a_private_choice_must_be_made_before_ready():
    table, choice = choosing()
    assert table.refusal(intents.Ready()) is Code.CHOICE_PENDING
    assert table.refusal(intents.CastArt(table.give("stick").uid, 9, 5)) is Code.BAD_TARGET
    assert table.refusal(intents.PickChoice(0, choice.id + 1)) is Code.BAD_TARGET
    assert table.refusal(intents.PickChoice(2, choice.id)) is Code.BAD_TARGET
    table.act(intents.PickChoice(1, choice.id))
    assert (table.player.hand[8].id, table.private().personal_choice) == (choice.cards[1].id, None)
    table.act(intents.Ready())
    assert not table.context().offer_cards(["sword"])


@rule("prep.choice")
def test_the_deadline_makes_the_choice_and_its_gain_survives():
    table, _ = choosing(2)
    table.fill(10)
    table.to_prep(2)
    assert table.player.choice is None
    assert table.player.temp[4].id in ("sword", "shield")


@rule("prep.ready")
def test_a_ready_player_must_take_it_back_first():
    table = Table(players=2).to_prep()
    pebbles = table.fill(11)
    assert table.refusal(intents.Ready()) is Code.TEMP_NOT_EMPTY
    table.act(intents.Destroy(pebbles[0].uid))
    table.act(intents.Ready())
    assert table.refusal(intents.Refresh()) is table.refusal(to_hand(pebbles[1], 0)) is Code.ALREADY_READY
    table.act(intents.Ready(False))
    table.act(intents.Refresh())


@rule("prep.ready")
def test_ready_can_be_taken_back_or_repeated_with_a_piece_in_temp():
    table = Table(players=2).to_prep()
    table.act(intents.Ready())
    table.fill(11)
    assert [table.act(intents.Ready(on)) and table.player.ready for on in (True, False, False)] == [
        True,
        False,
        False,
    ]


@rule("cards.offered")
def test_a_deck_leaves_out_bounties_on_enemies_that_the_mode_lacks():
    cards = {key: card("bounty", deck="hunt", bounty={"enemy": key, "coins": 1}) for key in ("mule", "king")}
    table = Table(tiny_pack(cards=cards, modeWaves=every_mode(inactiveEnemies=["king"])))
    assert table.context().deck("hunt") == ["mule"]


@rule("cards.families")
def test_an_item_that_is_out_of_stock_is_no_supply():
    assert set(laid_out(draft_pack({}, {"supply": 1}, items={"helm": {"stock": 0}}))) == {
        "item:sword",
        "item:shield",
    }


@rule("pool.grants")
def test_a_cards_item_is_given_even_from_an_empty_stock():
    gift = card("shop", item="sword", team=True)
    table = Table(tiny_pack(items={"sword": {"stock": 1}}, cards={"gift": gift}), players=2).to_prep()
    apply_card(table.game, table.player, "gift", table.pack.cards["gift"])
    table.check()
    assert [[piece.id for piece in player.stored()] for player in table.players] == [["sword"], ["sword"]]
    assert table.state.pool.items["sword"] == -1


def test_a_band_whose_whole_bonus_is_for_a_bond_that_is_off_is_not_offered():
    def band(*effects):
        return {"name": "B", "text": "B.", "life": 20, "bonds": ["steel"], "effects": list(effects)}

    layers = {"key": "layers", "on": ["sold"], "params": {"bond": "steel", "amount": 2}}
    gift = {"key": "grant_item", "on": ["round_start"], "params": {"items": ["pebble"]}}
    bands = {"narrow": band(layers), "broad": band(layers, gift)}
    for off, offered in (([], {"narrow", "broad"}), (["steel"], {"broad"})):
        table = Table(tiny_pack(bands=bands, modes=every_mode(inactiveBonds=off))).to(Phase.BAND_DRAFT)
        assert set(table.public().draft.options) & set(bands) == offered
