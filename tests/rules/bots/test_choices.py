"""Bands, cards and items."""

from rules.bots.drafts import band_weights
from rules.match import intents
from rules.state.phases import Phase
from tests.rules.bots.scenes import LONG, of_kind, scene
from tests.rules.harness import Table
from tests.rules.tiny import card, every_mode, item, operator, tiny_pack

OPERATORS = {
    "wall": operator(stats={"health": 5000, "attack": 50, "block": 3}),
    "gun": operator(stats={"health": 500, "attack": 900}, attack={"ranged": True, "range": ["@##"]}),
}
GIANT = {"giant": {"name": "Giant", "stats": {"health": 900_000, "moveSpeed": 1}}}


def boost(stat):
    return item(abilities=[{"effect": "modify", "stat": stat, "amount": 30}])


def bounty(enemy, coins, **fields):
    return card("bounty", bounty={"enemy": enemy, "coins": coins}, **fields)


def test_bands_weigh_their_life_less_for_a_teammates_bond_and_nothing_for_one_that_is_off():
    bands = {"frail": {"bonds": ["steel"]}, "stout": {"bonds": ["steel"]}, "social": {"bonds": ["wind"]}}
    table = Table(tiny_pack(bands=bands, modes=every_mode(inactiveBonds=["wind"])), 2).to(Phase.BAND_DRAFT)
    first, second = table.state.band_draft.order
    table.act(intents.PickBand("frail"), first)
    assert band_weights(table.game, table.players[second]) == {"plain": 3000, "stout": 1000, "thrifty": 2000}


def test_it_takes_the_best_paid_bounty_that_it_can_kill(driver):
    cards = {"huge": bounty("giant", 9), "small": bounty("mule", 1), "fair": bounty("mule", 3)}
    rounds = every_mode(
        prepSeconds=[60] * 15, cardRounds=[{"round": 2, "tiers": [1, 1], "families": {"bounty": 1}}]
    )
    pack = tiny_pack(**LONG | {"modes": rounds}, cards=cards, enemies=GIANT, operators=OPERATORS)
    table = Table(pack).to_prep()
    table.give("gun", (10, 5))
    table.to(Phase.CARD_DRAFT)
    assert table.state.card_draft.cards[driver(table).next().idx][0] == "fair"


def test_weapons_go_to_the_dealer_and_armour_to_the_blocker(driver):
    table = scene(operators=OPERATORS, items={"blade": boost("attack"), "plate": boost("health")})
    wall, gun = table.give("wall"), table.give("gun")
    table.give("blade"), table.give("plate")
    driver(table).prep()
    assert ([each.id for each in wall.items], [each.id for each in gun.items]) == (["plate"], ["blade"])


def test_a_full_carrier_gives_up_its_worst_item_only_for_a_better_one(driver):
    table = scene(operators=OPERATORS, items={"blade": boost("attack"), "grip": boost("attack_speed")})
    gun = table.give("gun", items=["grip", "sword"])
    table.give("blade"), table.give("shield")
    driver(table).prep()
    assert [each.id for each in gun.items] == ["grip", "blade"]


def test_promotion_goes_to_the_best_and_mutation_to_the_least_useful(driver):
    items = {
        "medal": item({"key": "promote"}, kind="consumable"),
        "cell": item({"key": "mutate", "on": ["battle_result"]}),
    }
    table = scene(operators=OPERATORS, items=items)
    gun, guard = table.give("gun"), table.give("guard")
    table.give("wall"), table.give("medal"), table.give("cell")
    driver(table).prep()
    assert gun.elite
    assert [each.id for each in guard.items] == ["cell"]


def test_an_art_is_cast_and_its_choice_made_only_when_the_bounties_are_safe(driver):
    horn = {"horn": item({"key": "private_choice", "params": {"deck": "drills"}}, kind="art")}
    for enemy, taken in (("mule", 1), ("giant", 0)):
        cards = {"poor": bounty(enemy, 1, deck="drills"), "rich": bounty(enemy, 4, deck="drills")}
        table = scene(operators=OPERATORS, items=horn, cards=cards, enemies=GIANT)
        table.give("gun"), table.give("horn")
        driver(table).prep()
        assert [each.bounty.coins for each in table.player.bounties] == [4] * taken


def test_temp_is_cleared_and_a_humans_items_outlast_their_spare_operators(driver):
    for bots, way in (((0,), intents.Destroy), ((), intents.Sell)):
        table = scene(cap=1, bots=bots, operators=OPERATORS)
        table.give("gun", (10, 5), elite=True)
        table.give("guard"), table.give("guard")
        table.fill(9)
        assert any(table.player.temp)
        moves = driver(table).prep()
        assert [type(move) for move in of_kind(moves, intents.Destroy | intents.Sell)] == [way]
        table.act(intents.Ready())
