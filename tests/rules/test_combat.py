from collections import Counter

import pytest
from msgspec.structs import replace

from rules.battles import Live
from rules.match import intents
from rules.match.events import Phase
from rules.match.inputs import FieldOutcome
from rules.match.results import result_view
from rules.pack.roster import Bounty, Payout
from rules.player.state import PieceKind
from rules.run_battles import outcomes, run_round
from sim.result import Counters, Leak, UnitResult
from sim.spec import Carried
from sim.start import starting_record
from tests.rules.harness import UNHURT, Table, made_up_result, rule
from tests.rules.tiny import every_mode, tiny_pack

DOWN = replace(UNHURT, health=0)
BANDS = ["plain", "stout", "thrifty", "social"]  # 30, 40, 20 and 25 life points


def lives(table):
    return [player.life for player in table.players]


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
    assert (table.players[1].contracts, table.players[1].pending_funds) == ([], 6)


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


@rule("bounty.coins")
def test_a_helper_collects_a_bounty_that_got_through():
    table = Table(players=2).to_prep()
    table.context().add_bounty("Mule", Bounty(enemy="mule", coins=3))
    spawns = table.to(Phase.COMBAT).spec().spawns
    table.fight({"leaks": [[spawn.kit for spawn in spawns].index("mule")]})
    assert mules(table.to(Phase.UNITE)) == [(3, 0)]
    table.fight({"coins": 3})
    assert [player.funds for player in table.to_prep(2).players] == [5, 8]


@rule("unite.when")
@pytest.mark.parametrize(
    ("leaks", "helpers"), [([0, 0], None), ([1, 2], None), ([1, 0], 1), ([0, 3, 0, 0], 2)]
)
def test_a_unite_needs_a_leaker_and_a_helper(leaks, helpers):
    table = Table(players=len(leaks)).play_round(*({"leaks": number} for number in leaks))
    assert table.match.phase is (Phase.UNITE if helpers else Phase.SETTLE)
    if helpers:
        assert (len(table.spec().players), len(table.spec().spawns)) == (helpers, sum(leaks))
        assert table.spec().time_limit == 40 * 2 * 30


def helpers_of(*boards):
    """Seat 0 leaks. A board is its operators, how many of them end down, and its steel layers."""
    table = Table(players=len(boards) + 1).to_prep()
    plans = [{"leaks": 1}]
    for seat, (keys, down, layers) in enumerate(boards, 1):
        pieces = [table.give(key, (9, 3 + n), seat=seat) for n, key in enumerate(keys.split())]
        table.context(seat).add_layers("steel", layers)
        plans.append({"ends": {piece.uid: DOWN for piece in pieces[:down]}})
    return table.play_round(*plans).state.unite.helpers


@rule("unite.helpers")
def test_helpers_are_chosen_by_numbers_bond_standing_and_seat():
    plain, bonded = ("guard archer", 0, 0), ("guard pike", 0, 0)
    assert helpers_of(bonded, bonded, ("guard archer captain", 3, 0)) == [3, 1]
    assert helpers_of(plain, plain, ("guard pike", 2, 0)) == [3, 1]
    assert helpers_of(("guard archer", 1, 0), plain, plain) == [2, 3]
    assert helpers_of(bonded, bonded, ("guard pike", 0, 500)) == [1, 2]


@rule("unite.sides")
def test_the_better_helper_takes_the_right():
    assert helpers_of(("guard pike", 0, 0), ("guard pike", 2, 1)) == [2, 1]
    table = Table(players=3).to_prep()
    (
        table.give("guard", (9, 5), seat=1),
        table.give("pike", (9, 6), seat=1),
        table.give("guard", (9, 5), seat=2),
    )
    fielded = table.play_round({"leaks": 1}).spec().players
    assert [(each.seat, each.units[0].tile, each.units[0].facing) for each in fielded] == [
        (2, (9, 5), "right"),
        (1, (9, 13), "right"),
    ]


@rule("unite.carry")
def test_helpers_enter_as_they_ended():
    table = Table(players=2).to_prep()
    keeper, guard = table.give("keeper", (9, 5)), table.give("guard", (9, 6))
    table.act(intents.Move(table.player.hand[9].uid, intents.Destination("board", 10, 5)))
    ends = {keeper.uid: UnitResult(400, 900, 1, 0), guard.uid: DOWN, table.player.at((10, 5)).uid: DOWN}
    units = table.play_round({"ends": ends}, {"leaks": 1}).spec().players[0].units
    assert [unit.carried for unit in units] == [
        Carried(health=400, charge=900, skill_running=True),
        Carried(health=0, charge=0),
        None,
    ]


def end_field(table, number, leaked):
    field = table.match.battles.fields[number]
    table.apply(FieldOutcome(field.battle_id, replace(made_up_result(field.spec), leaked=tuple(leaked))))


@rule("unite.billing", "view.status")
def test_survivors_and_their_offspring_are_billed_to_their_source():
    table = Table(players=4, bands=BANDS).play_round({"leaks": 12}, {"leaks": 2}, {"leaks": 5})

    def counters(*live):
        return [(each.unite_left, each.pending_lp) for each in table.public(*live).players]

    assert counters() == [(12, 10), (2, 2), (5, 5), (None, None)]
    live = Live(counters={"m-1-u": Counters(3, 19, 0, (11, 4, 1, 0), 0, (0,), 0)})
    assert counters(live) == [(11, 10), (4, 4), (1, 1), (None, None)]
    sources = [spawn.source for spawn in table.spec().spawns]
    survivors = [Leak(index, 0, 0) for index, source in enumerate(sources) if source == 0]
    end_field(table, 0, [*survivors[:11], *[Leak(sources.index(1), 0, 1)] * 3])
    assert counters() == [(11, 10), (3, 3), (0, 0), (None, None)]
    assert lives(table.to(Phase.SETTLE)) == [20, 37, 20, 25]
    shown = table.public().unite_result
    assert (shown.cleared, shown.charged) == (False, {"p0": 10, "p1": 3, "p2": 0})


@rule("unite.billing")
def test_the_kernels_survivors_are_billed_to_their_sources_even_if_they_never_came(kernel):
    """The helper has no operator, and the unite's one second ends before its last enemy is due."""
    pack = tiny_pack(modeWaves=every_mode(combatSeconds=[1, 1, 1]))
    table = Table(pack, players=3, bands=BANDS).play_round({"leaks": 2}, {}, {"leaks": 8})
    battles, spec = table.match.battles, table.spec()
    assert max(spawn.tick for spawn in spec.spawns) > spec.time_limit
    [outcome] = outcomes(battles, run_round(kernel.engine, battles, [starting_record(spec)]))
    table.apply(outcome)
    assert lives(table.to(Phase.SETTLE)) == [28, 40, 12]


@rule("unite.billing")
def test_enemies_beyond_the_fields_capacity_are_billed():
    table = Table(players=3, bands=BANDS).to(Phase.COMBAT)
    end_field(table, 0, [Leak(0, 0, 1)] * 2044)
    end_field(table, 1, [Leak(0, 0, 1)] * 7)
    assert Counter(spawn.source for spawn in table.to(Phase.UNITE).spec().spawns) == {0: 2044, 1: 4}
    assert lives(table.to(Phase.SETTLE)) == [30, 37, 20]


@rule("settle.life", "unite.when")
def test_each_round_is_settled_on_its_own_battles():
    table = Table(players=2, bands=BANDS).play_round({"leaks": 2, "kills": 10}, {"kills": 12})
    table.fight({"leaks": 1, "kills": 1})
    table.to_prep(2).play_round({"leaks": 3}, {"leaks": 4})
    assert (lives(table), [player.tally.kills for player in table.players]) == ([26, 36], [10, 13])


@rule("settle.elimination")
def test_elimination_drops_the_shop_offers_and_bounties():
    table = Table(players=2).to_prep()
    table.act(intents.Freeze())
    table.context().offer(PieceKind.ITEM, ["helm"], "Offer")
    table.context().add_bounty("Mule", Bounty(enemy="mule", coins=1))
    table.act(intents.Leave())
    private = table.private()
    assert (private.shop.slots, private.shop.reward_offer, private.effects) == ((None,) * 4, None, ())
