import os

import pytest
from msgspec.structs import replace

from referee.authority.bounds import Limits
from referee.authority.checkpoints import Checkpoints, compare, opening_counters
from referee.authority.gains import UNLIMITED, most_gained, offspring
from referee.protocol.battle import Progress, Result, hex_digest
from sim.abilities import Effect
from sim.battle import run
from sim.result import Ending, Leak
from sim.start import starting_record
from tests.referee.authority.rounds import boss, normal, unite
from tests.sim.builders import ability, foe, kit, spec, unit
from tests.sim.random_boards import Boards
from tools.cheats import counting, first_player

SWEEP = int(os.environ.get("REFEREE_SWEEP", "1"))
HEADER = {"battle_id": "b", "epoch": 1, "sim_id": "s"}


def claims(timeline):
    for point in timeline.checkpoints:
        counters = {name: getattr(point.counters, name) for name in point.counters.__struct_fields__}
        yield Progress(**HEADER, tick=point.tick, digest=hex_digest(point.digest), **counters), point.counters
    digest = hex_digest(point.digest)
    yield Result(**HEADER, tick=point.tick, digest=digest, result=timeline.result), point.counters


def test_no_true_report_of_a_random_board_is_refused(kernel):
    for seed in range(300 * SWEEP):
        battle = Boards(seed, extreme=seed % 5 == 0).spec()
        cut = (None, 1 + seed * 7 % 900)[seed % 3 == 0 or not battle.time_limit]
        timeline = run(kernel.engine, starting_record(battle), cut)
        limits, checkpoints, before = Limits(battle), Checkpoints(timeline), opening_counters(battle)
        for claim, counters in claims(timeline):
            assert limits.check(claim, before, cut) is None, seed
            assert compare(claim, checkpoints) == (), seed
            before = counters


def first_unit(result, **values):
    return first_player(result, units=(replace(result.players[0].units[0], **values),))


def leaking(result, *leaked):
    return replace(result, leaked=leaked)


# The true normal result: 5 of 7 killed; spawns 3 and 4 through; 2 coins; 5 layers of at most 10.
LIES = [
    (normal, "time_limit", lambda r: replace(r, tick=901)),
    (normal, "total", lambda r: counting(r, total=4)),
    (normal, "total", lambda r: counting(r, total=12)),  # three of the five split in two
    (normal, "kills", lambda r: counting(r, killed=6)),
    (normal, "kills", lambda r: first_player(r, kills=6)),
    (normal, "decrease", lambda r: counting(r, killed=-1)),
    (normal, "billing", lambda r: counting(r, left=(2,))),
    (normal, "billing", lambda r: counting(r, left=(1, 1, 0, 0))),
    (unite, "billing", lambda r: counting(r, left=(0, 0, 1, 1))),
    (normal, "boss_damage", lambda r: counting(r, boss_dmg=1, by=(1,))),
    (boss, "boss_damage", lambda r: counting(r, by=(1, 1))),
    (boss, "boss_damage", lambda r: counting(r, boss_dmg=0, by=())),
    (normal, "life", lambda r: counting(r, life_lost=1)),
    (boss, "life", lambda r: counting(r, life_lost=1)),
    (normal, "ending", lambda r: replace(r, ending=Ending.RUNNING)),
    (normal, "ending", lambda r: replace(r, ending=Ending.CUT)),
    (normal, "ending", lambda r: replace(r, ending=Ending.TIME_LIMIT)),
    (normal, "ending", lambda r: replace(r, tick=359)),
    (normal, "ending", lambda r: counting(leaking(r, r.leaked[0]), leaks=1)),
    (boss, "ending", lambda r: replace(counting(r, killed=1, left=(1, 0, 0, 0)), ending=Ending.CLEARED)),
    (normal, "leaks", lambda r: leaking(r, r.leaked[0], r.leaked[0])),
    (normal, "leaks", lambda r: leaking(r, r.leaked[0], Leak(5, 0, 0))),
    (normal, "leaks", lambda r: leaking(r, r.leaked[0], Leak(-1, 4, 0))),
    (normal, "leaks", lambda r: leaking(r, r.leaked[0], Leak(4, 0, 0))),
    (normal, "leaks", lambda r: leaking(r, r.leaked[0], Leak(0, 5, 1))),  # spawn 0 does not split
    (normal, "perfect", lambda r: replace(r, perfect=1)),
    (normal, "players", lambda r: replace(r, players=r.players * 2)),
    (normal, "units", lambda r: first_unit(r, health=1001)),
    (normal, "units", lambda r: first_unit(r, skill_running=1)),
    (normal, "units", lambda r: first_unit(r, charge=-1)),
    (normal, "units", lambda r: first_unit(r, damage=10**6)),
    (normal, "coins", lambda r: first_player(r, coins=3)),  # the other bounty got through
    (normal, "layers", lambda r: first_player(r, layer_gains=(11,))),
    (normal, "layers", lambda r: first_player(r, layer_gains=(-1,))),
    (normal, "layers", lambda r: first_player(r, layer_gains=())),
    (unite, "layers", lambda r: first_player(r, layer_gains=(1,))),
]


def bound_broken(kernel, battle, lie, cut=None):
    result = lie(run(kernel.engine, starting_record(battle), cut).result)
    claim = Result(**HEADER, tick=result.tick, digest="0" * 16, result=result)
    fault = Limits(battle).check(claim, opening_counters(battle), cut)
    return fault and fault.bound


@pytest.mark.parametrize(("make", "bound", "lie"), LIES)
def test_an_impossible_result_names_its_bound(kernel, make, bound, lie):
    assert bound_broken(kernel, make().fields[0].spec, lie, 300 if make is boss else None) == bound


@pytest.mark.parametrize(("gain", "bound"), [(4, None), (5, "layers")])
def test_layers_must_fit_the_bonds_room(kernel, gain, bound):
    battle = normal().fields[0].spec
    battle = replace(battle, players=(replace(battle.players[0], layers={"swift": 995}),))
    assert bound_broken(kernel, battle, lambda result: first_player(result, layer_gains=(gain,))) == bound


def summoning(child, amount, on="death", **fields):
    return kit(ability("summon", on=on, kit=child, amount=amount, **fields))


@pytest.mark.parametrize(
    ("parent", "kits", "expected"),
    [
        (summoning("a", 2), {"a": summoning("b", 3), "b": kit()}, {"a": 2, "b": 6}),
        (summoning("a", 2, "interval", period=10), {"a": kit()}, {"a": 22}),  # in 100 seconds
        (summoning("a", 2, "hurt", limit=3), {"a": kit()}, {"a": 6}),
        (summoning("a", 1, "hurt"), {"a": kit()}, {"a": UNLIMITED}),
        (summoning("a", 1), {"a": summoning("a", 1)}, {"a": UNLIMITED}),
    ],
)
def test_the_most_offspring(parent, kits, expected):
    assert offspring(spec(foes=[foe(parent)], kits=kits), "foe0") == expected


def test_coins_from_abilities_are_allowed_for():
    purse = ability("coins", on="kill", amount=2, limit=3)
    battle = spec([unit(kit(purse))], own=[ability("coins", on="battle_start", amount=1)])
    assert most_gained(battle, battle.players[0], Effect.COINS) == 7
