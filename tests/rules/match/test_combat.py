import pytest

from rules.match import intents
from rules.match.results import result_view
from rules.pack.roster import Bounty, Payout
from rules.state.phases import Phase
from rules.state.player import PieceKind
from tests.rules.harness import Table, rule
from tests.rules.tiny import BOSS_ROUND, tiny_pack


@rule("combat.fields")
def test_each_living_player_has_a_field():
    table = Table(players=3).to_prep(2)
    table.act(intents.Leave(), 1)
    fields = table.to(Phase.COMBAT).match.battles.fields
    assert [(field.field_id, field.seats) for field in fields] == [("n:p0", (0,)), ("n:p2", (2,))]
    assert [field.spec.time_limit for field in fields] == [50 * 2 * 30] * 2
    assert {spawn.source for spawn in fields[1].spec.spawns} == {2}
    assert fields[0].spec.seed != fields[1].spec.seed


@rule("settle.life")
@pytest.mark.parametrize(("leaks", "life"), [(0, 30), (3, 27), (12, 20)])
def test_leaks_cost_life_up_to_ten(leaks, life):
    table = Table().play_round({"leaks": leaks})
    tally = table.player.tally
    assert (table.player.life, tally.leaks, tally.life_lost, tally.perfect_rounds) == (
        life,
        leaks,
        30 - life,
        not leaks,
    )


@rule("settle.elimination", "pool.held")
def test_a_player_without_life_is_out_and_the_bots_play_on():
    table = (
        Table(players=2, bots=[1], bands=["frail", "plain"])
        .play_round({"leaks": 9}, {"leaks": 10})
        .to_prep(2)
    )
    table.give("guard", (9, 5), elite=True, items=["sword"]), table.give("pike")
    table.play_round({"leaks": 5}, {"leaks": 10})
    assert (table.player.eliminated_round, table.player.rounds_passed, table.player.tally.life_lost) == (
        2,
        1,
        10,
    )
    assert [table.state.pool.operators[key] for key in ("guard", "pike")] == [24, 24]
    table.to_prep(3).play_round({"leaks": 10}).time_out()
    assert (table.match.finished, result_view(table.match).reason) == (True, "eliminated")


def mules(table, field=0):
    return [(spawn.coins, spawn.source) for spawn in table.spec(field).spawns if spawn.kit == "mule"]


@rule("bounty.battles")
def test_a_bounty_lasts_its_battles_through_a_unite_and_into_the_boss_field():
    table = Table(players=2).to_prep(2)
    table.context(1).add_bounty("Mules", Bounty(enemy="mule", count=2, coins=3, battles=3))
    assert [mules(table.to(Phase.COMBAT), field) for field in (0, 1)] == [[], [(3, 1), (3, 1)]]
    table.fight({"leaks": 1})
    assert [effect.counter for effect in table.to_prep(3).private(1).effects] == [2]
    assert mules(table.to(Phase.FINAL_ASSAULT)) == [(3, 1), (3, 1)]
    table.end_boss_round({"coins": 6})
    assert (table.players[1].bounties, table.players[1].pending_funds) == ([], 6)


@rule("bounty.battles")
def test_a_bounty_added_at_settlement_keeps_its_battle():
    def burden(context, event):
        for mate in context.teammates():
            mate.add_bounty("Mule", Bounty(enemy="mule", coins=1))

    pack = tiny_pack(effects=[{"key": "burden", "on": ["battle_result"]}])
    table = Table(pack, 2, handlers={"burden": burden}).to(Phase.COMBAT, 2)
    assert [len(mules(table, field)) for field in (0, 1)] == [1, 1]


@rule("bounty.coins")
def test_a_perfect_bounty_needs_a_perfect_field_of_ones_own():
    table = Table(players=2).to_prep()
    for seat in (0, 1):
        table.context(seat).add_bounty("Drill", Bounty(enemy="mule", coins=4, payout=Payout.PERFECT))
    assert mules(table.to(Phase.COMBAT)) == [(0, 0)]
    table.fight({"leaks": 1, "coins": 2})
    assert [player.funds for player in table.to_prep(2).players] == [5 + 2, 5 + 4]


@rule("bounty.battles")
def test_on_a_boss_field_a_bounty_heads_for_its_players_goal():
    table = Table(players=2).to_prep(BOSS_ROUND)
    for seat in (0, 1):
        table.context(seat).add_bounty("Mule", Bounty(enemy="mule", coins=1))
    spec = table.to(Phase.FINAL_ASSAULT).spec()
    goals = {spawn.source: spec.routes[spawn.route].end for spawn in spec.spawns if spawn.kit == "mule"}
    assert [goals[player.seat] for player in spec.players] == [(2, 2), (2, 18)]


@rule("bounty.coins")
@pytest.mark.parametrize(("leaks", "coins"), [(0, 4), (1, 0)])
def test_a_perfect_bounty_is_judged_on_a_boss_field_too(leaks, coins):
    table = Table().to_prep(BOSS_ROUND)
    table.context().add_bounty("Drill", Bounty(enemy="mule", coins=4, payout=Payout.PERFECT))
    table.to(Phase.FINAL_ASSAULT).end_boss_round({"leaks": leaks})
    assert table.player.pending_funds == coins


@rule("bounty.coins")
def test_a_helper_collects_a_bounty_that_got_through():
    table = Table(players=2).to_prep()
    table.context().add_bounty("Mule", Bounty(enemy="mule", coins=3))
    spawns = table.to(Phase.COMBAT).spec().spawns
    table.fight({"leaks": [[spawn.kit for spawn in spawns].index("mule")]})
    assert mules(table.to(Phase.UNITE)) == [(3, 0)]
    table.fight({"coins": 3})
    assert [player.funds for player in table.to_prep(2).players] == [5, 8]


@rule("settle.elimination")
def test_elimination_drops_the_shop_offers_and_bounties():
    table = Table(players=2).to_prep()
    table.act(intents.Freeze())
    table.context().offer(PieceKind.ITEM, ["helm"], "Offer")
    table.context().add_bounty("Mule", Bounty(enemy="mule", coins=1))
    table.act(intents.Leave())
    private = table.private()
    assert (private.shop.slots, private.shop.reward_offer, private.effects) == ((None,) * 4, None, ())
