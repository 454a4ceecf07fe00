from collections import Counter

import pytest
from msgspec.structs import replace

from rules.match import intents
from rules.match.inputs import FieldOutcome
from rules.pack.roster import Bounty
from rules.run_battles import outcomes, run_round
from rules.state.battles import Live
from rules.state.phases import Phase
from sim.grid import DeviceKind
from sim.result import Counters, Leak, UnitResult
from sim.spec import Carried
from sim.start import starting_record
from tests.rules.harness import UNHURT, Table, made_up_result, rule
from tests.rules.tiny import every_mode, tiny_pack

DOWN = replace(UNHURT, health=0)
BANDS = ["plain", "stout", "thrifty", "social"]  # 30, 40, 20 and 25 life points


def lives(table):
    return [player.life for player in table.players]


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
    live = Live(counters={"m-1-u": Counters(0, 2048, 0, (9, 1, 0, 0), 0, (0,), 0)})
    assert [player.unite_left for player in table.public(live).players] == [9, 1 + 3, None]
    assert lives(table.to(Phase.SETTLE)) == [30, 37, 20]


@rule("bounty.coins", "unite.when")
def test_offspring_come_again_by_their_own_route_and_carry_no_bounty():
    actions = [{"slot": "normal", "route": "lane"}, {"slot": "offspring", "route": "far_lane"}]
    table = Table(tiny_pack(templates={"unite_single": {"actions": actions}}), 2).to_prep()
    table.context().add_bounty("Mule", Bounty(enemy="mule", coins=3))
    own = table.to(Phase.COMBAT).spec()
    mule, kits = [spawn.kit for spawn in own.spawns].index("mule"), list(own.kits)
    end_field(table, 0, [Leak(mule, kits.index("mule"), 0), Leak(mule, kits.index("grunt"), 1)])
    spec = table.to(Phase.UNITE).spec()
    came = {spawn.kit: (spawn.coins, spec.routes[spawn.route].start) for spawn in spec.spawns}
    assert came == {"mule": (3, (9, 10)), "grunt": (0, (9, 18))}


@rule("effect.hooks")
def test_effects_learn_who_helped_and_what_the_unite_left_to_pay():
    notes = []
    note = {"note": lambda _, end: notes.append((end.life_lost, end.perfect, end.helped))}
    table = Table(tiny_pack(effects=[{"key": "note", "on": ["battle_result"]}]), 4, handlers=note)
    table.play_round({"leaks": 5}).fight({"leaks": 2})
    table.to(Phase.SETTLE)
    assert notes == [(2, False, False), (0, True, True), (0, True, True), (0, True, False)]


@rule("board.terrain")
def test_each_half_of_a_unite_has_its_own_helpers_ground():
    crates = [{"kind": "crate", "tile": [10, column]} for column in (8, 16)]
    table = Table(tiny_pack(stages={"yard": {"devices": crates}}), 3).to_prep()
    table.context(1).replace_devices(DeviceKind.CRATE, DeviceKind.PLATFORM)
    spec = table.play_round({"leaks": 1}).spec()
    assert [player.seat for player in spec.players] == [2, 1]
    assert [(each.kind, each.tile) for each in spec.devices] == [("crate", (10, 8)), ("platform", (10, 16))]


@rule("settle.life", "unite.when")
def test_each_round_is_settled_on_its_own_battles():
    table = Table(players=2, bands=BANDS).play_round({"leaks": 2, "kills": 10}, {"kills": 12})
    table.fight({"leaks": 1, "kills": 1})
    table.to_prep(2).play_round({"leaks": 3}, {"leaks": 4})
    assert (lives(table), [player.tally.kills for player in table.players]) == ([26, 36], [10, 13])
